from itertools import product

import pytest
import torch
import toy
from enumeration import is_projective_tree, trees
from hypothesis import given, settings
from hypothesis import strategies as st
from torch.testing import assert_close

from syntagma import SyntagmaError
from syntagma.charts import LEFT, RIGHT, STOP, Structure, Tree
from syntagma.corpus import Corpus
from syntagma.learning.starts import random_categorical, random_gaussian
from syntagma.models import (
    DMV,
    AffineCoupling,
    Batch,
    Distance,
    GenerativeModel,
    MarkovChain,
    Separation,
    Table,
    pieces,
)


def random_tables(generator):
    return lambda *shape: Table(torch.randn(shape, generator=generator))


def test_gaussian_density_equals_change_of_variables(generator):
    batch, _ = toy.batch(vectors=True)
    flow = AffineCoupling.random(batch.vectors.shape[1], 2, generator)
    emission = random_gaussian(3, batch, generator, flow, noise=1.0)
    latent, log_determinant = flow(batch.vectors[batch.rows])
    normal = torch.distributions.Normal(emission.means, emission.variance.sqrt())
    expected = normal.log_prob(latent[:, None]).sum(2) + log_determinant[:, None]
    assert_close(emission(batch)[emission.index(batch)], expected, atol=1e-3, rtol=1e-4)


def test_hmm_probabilities_of_all_strings_sum_to_one(generator):
    batch = toy.batch_of(list(product(range(3), repeat=3)))
    chain = MarkovChain(Table.random(2, 2, generator=generator))
    model = GenerativeModel(chain, random_categorical(2, batch, generator))
    assert model.chart(batch).log_partition().exp().sum().item() == pytest.approx(1)


def test_one_word_has_the_probability_of_its_root_and_two_stops(generator):
    grammar = DMV.of(3, random_tables(generator))
    found = GenerativeModel(grammar).chart(toy.batch_of([[2]])).log_partition()
    stops = grammar.decide()[2, [LEFT, RIGHT], 0, STOP].sum()
    assert_close(found[0], grammar.root()[2] + stops)


def test_extended_dmv_with_tied_tables_is_the_dmv(generator):
    plain, extended = DMV.of(8, random_tables(generator)), DMV.extended(8, weight=1.0)
    extended.root, extended.decide = plain.root, plain.decide
    extended.attach.specific = Table(plain.attach.logits.detach().expand(2, 2, 8, 8))
    batch, _ = toy.batch()
    assert_close(*(GenerativeModel(x).chart(batch).log_partition() for x in (plain, extended)))


def test_biases_add_their_scores_to_each_tree(generator):
    batch = Batch.of(Corpus.from_sentences([["a", ",", "b", "c", ";", ",", "d"]]))
    batch = pieces.pieces_of(batch).tagged(torch.tensor([0, 1, 1, 0]))
    grammar, marks = DMV.of(2, random_tables(generator)), [0, 1, 1, 3]
    plain = GenerativeModel(grammar).chart(batch)
    biased = GenerativeModel(grammar, biases=[Separation(0.3, 2.0), Distance(0.5)]).chart(batch)
    for heads in trees(4):
        arcs = [(abs(h - 1 - c), abs(marks[h - 1] - marks[c])) for c, h in enumerate(heads) if h]
        cost = sum(
            0.3 * far + 2.0 * crossed + 0.5 * torch.tensor(far).log() for far, crossed in arcs
        )
        tree = Structure(heads=torch.tensor(heads))
        assert_close(biased.score(tree), plain.score(tree) - cost)


def test_senseless_combinations_are_refused(generator):
    batch, _ = toy.batch()
    emission = random_categorical(2, batch, generator)
    refused = {
        "no arcs": GenerativeModel(MarkovChain(Table.uniform(2, 2)), emission, [Distance(1)]),
        "needs observed tags": GenerativeModel(DMV.of(2), emission, [Distance(1)]),
        "valence": GenerativeModel(DMV.extended(2), emission),
    }
    for reason, model in refused.items():
        with pytest.raises(SyntagmaError, match=reason):
            model.chart(batch)


def test_shards_hold_every_sentence_once():
    batch = toy.batch(200)[0].select(torch.randperm(200, generator=torch.Generator()))
    shards = batch.shards(2, 1000)
    assert len(shards) > 4
    assert torch.equal(batch.gather(shards, [shard.words for shard in shards]), batch.words)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.lists(st.sampled_from("aa,"), min_size=1, max_size=14), min_size=1, max_size=4))
def test_pieces_join_into_one_projective_tree(sentences):
    batch = Batch.of(Corpus.from_sentences(sentences))
    seen = pieces.pieces_of(batch, 4)
    assert seen.layout.longest <= 4
    scores = torch.rand(len(seen.tokens), 1 + seen.layout.longest, generator=torch.Generator())
    heads = pieces.join_pieces(batch, seen, Tree.from_heads(scores, seen.layout).best_heads())
    for words, tree in zip(sentences, heads.split(batch.layout.lengths.tolist()), strict=True):
        assert is_projective_tree(tree.tolist())
        assert "a" not in words or all(words[head - 1] == "a" for head in tree if head)
