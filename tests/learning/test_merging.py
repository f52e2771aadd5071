import numpy as np
import pytest
import toy
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.metrics import adjusted_rand_score

from syntagma.corpus import Corpus
from syntagma.learning.classes import merging
from syntagma.learning.classes.merging import States, agglomerate
from syntagma.models import Batch
from syntagma.vectors import adopt_vectors


@pytest.mark.parametrize("groups", [1, 4, 11, 30])
def test_with_the_constants_of_wards_method_it_is_wards_method(monkeypatch, groups):
    monkeypatch.setattr(merging, "_SIZE", 1.0)
    monkeypatch.setattr(merging, "_PULL", 1.0)
    points = np.random.default_rng(0).normal(size=(30, 3))
    found = agglomerate(points, np.ones(30), groups)
    assert adjusted_rand_score(found, fcluster(linkage(points, "ward"), groups, "maxclust")) == 1
    sizes = np.bincount(found).tolist()
    assert len(sizes) == groups and sizes == sorted(sizes, reverse=True)


def test_an_unused_state_takes_no_group():
    groups = agglomerate(np.array([[0.0], [1.0], [99.0]]), np.array([5.0, 3.0, 0.0]), 2)
    assert groups[0] != groups[1]


def test_states_are_described_by_their_tokens_and_neighbours():
    text, labels = toy.batch(vectors=True)
    tags, count = text.tags.numpy(), len(labels)
    states = States.of(text, [tags], count)
    noun, determiner = labels.index("NOUN"), labels.index("DET")
    assert states.sizes.tolist() == np.bincount(tags, minlength=count).tolist()
    expected = text.vectors[text.rows][tags == noun].mean(0)
    np.testing.assert_allclose(states.means[noun], expected, atol=1e-5)
    after, before = np.split(2 * states.company[determiner] ** 2, 2)
    assert after[noun] == pytest.approx((tags[1:] == noun)[tags[:-1] == determiner].mean())
    assert before[-1] == pytest.approx(
        (text.layout.positions == 0).numpy()[tags == determiner].mean()
    )


def test_pooling_recovers_the_means_of_taggings_that_differ_only_in_their_numbers():
    text, labels = toy.batch(vectors=True)
    tags, count = text.tags.numpy(), len(labels) - 1
    pooled = States.of(text, [tags, (tags + 3) % count], count).pooled_means(count)
    alone = States.of(text, [tags], count).means
    np.testing.assert_allclose(np.sort(pooled, axis=0), np.sort(alone, axis=0), atol=1e-5)


def test_a_states_family_is_the_other_inflections_of_its_stems():
    stems = ["stone", "house", "river"], ["write", "speak", "climb"]
    forms = [[stem + ending for stem in kind] for kind in stems for ending in "ao"]
    corpus = Corpus.from_sentences([form] for state in forms for form in state)
    corners = np.repeat([[1, 1, 1], [-1, -1, 1], [1, 1, -1], [-1, -1, -1]], 3, axis=0)
    text = Batch.of(corpus, adopt_vectors(corpus.forms, corners, corpus))
    states = States.of(text, [np.repeat(np.arange(4), 3)], 4)
    relatives = states.means[[1, 0, 3, 2]]
    np.testing.assert_allclose(np.sign(states.families), np.sign(relatives))
