"""The network, its loss and its decoder, against enumeration and against themselves."""

from dataclasses import replace
from itertools import product

import pytest
import torch
import toy
from enumeration import trees

from syntagma.corpus import Annotation, Sentence
from syntagma.models.analysis import NOTHING
from syntagma.prior import beliefs
from syntagma.prior.decoding import Decoder, Preferences
from syntagma.prior.examples import Targets
from syntagma.prior.kernels import both_ways
from syntagma.prior.network import QUIET
from syntagma.prior.relations import settled
from syntagma.prior.stage import NetworkParser
from syntagma.prior.training import Lesson, loss
from syntagma.prior.weights import SHIPPED, load_prior

NO_PREFERENCES = Preferences({}, {}, 0.0)


@pytest.fixture(scope="module")
def read(model):
    stage = model.pipeline.find(NetworkParser)

    def passage(sentences, given=None):
        pairs = [(Sentence(words), given or Annotation()) for words in sentences]
        return stage.reader(*model.pipeline.before(stage).read(pairs))

    return passage


@pytest.fixture(scope="module")
def network():
    return load_prior().networks[0]


def test_the_shipped_weights_are_small_and_have_a_card():
    assert all(path.stat().st_size <= 10_000_000 for path in SHIPPED.iterdir())
    assert "CC BY-SA 4.0" in (SHIPPED / "README.md").read_text("utf-8")


def test_padding_changes_nothing(read, network):
    sentences = toy.sentences(8)
    together = network(read(sentences).examples.window(torch.arange(8)))
    for number, words in enumerate(sentences):
        alone, size = network(read([words]).examples.window(torch.arange(1))), len(words)
        assert torch.allclose(together.tags[number, :size], alone.tags[0], atol=1e-3)
        assert torch.allclose(together.heads[number, :size, : size + 1], alone.heads[0], atol=1e-3)


def test_the_prior_reads_no_vector_and_its_copy_for_a_text_starts_as_it_is(
    read, network, generator
):
    examples = read(toy.sentences(5)).examples
    window = examples.window(torch.arange(5))
    expected = network(window._replace(vectors=0 * window.vectors))
    copy = network.for_text(len(examples.statistics), examples.vectors.shape[1], generator)
    assert torch.equal(network(window).heads, expected.heads)
    assert torch.allclose(copy(window).heads, expected.heads, atol=1e-4)


def test_the_loss_is_the_marginal_likelihood_of_what_is_given(read, network):
    examples, only = read([["the", "balet", "dined"]]).examples, torch.arange(1)
    scores = network(examples.window(only))
    chances = scores.heads[0].softmax(1)
    total = sum(
        chances[0, first] * chances[1, 3] * chances[2, third]
        for first, third in product(range(4), repeat=2)
    )
    tags = torch.tensor([5, NOTHING, NOTHING])
    targets = Targets.of(tags, torch.tensor([NOTHING, 3, NOTHING]), torch.full([3], NOTHING))
    expected = -(total * scores.tags[0, 0].softmax(0)[5]).log()
    found = loss(network, Lesson(examples, targets, only, 1.0), QUIET)
    assert found.item() == pytest.approx(expected.item(), abs=1e-4)


@pytest.mark.parametrize("given", [None, Annotation(heads=[None, None, 1, None, None])])
def test_marginals_are_those_of_the_trees_that_keep_what_is_given(read, network, given):
    passage = read([["of", "we", "balet", "the", "dined"]], given)
    window = passage.examples.window(torch.arange(1))
    with torch.no_grad():
        arcs = network(window).heads[0].log_softmax(1).clamp(min=-25).double()
        found = Decoder([network], window, passage.given(network), NO_PREFERENCES).marginals()
    expected = torch.zeros_like(arcs)
    for heads in trees(5):
        if given is None or heads[2] == 1:
            expected[range(5), heads] += arcs[range(5), heads].sum().exp()
    assert torch.allclose(found.double(), expected / expected[0].sum(), atol=1e-4)


@torch.no_grad()
def test_relations_keep_to_the_rules_for_any_tree(read, network):
    passage = read([["she", "we", "the", "dined", "balet", "kinet", "."]])
    window = passage.examples.window(torch.arange(1))
    decoder = Decoder([network], window, passage.given(network), NO_PREFERENCES)
    names = "PRON", "PRON", "DET", "VERB", "NOUN", "NOUN", "PUNCT"
    tags = torch.tensor(list(map(network.tags.index, names)))
    found = decoder.relations(tags, torch.tensor([4, 4, 4, 0, 4, 4, 4])).argmax(1)
    relations = [network.relations[x] for x in found]
    assert relations.count("nsubj") == 1 and relations.count("obj") <= 1
    assert relations.count("root") == 1 and relations[3] == "root" and relations[6] == "punct"


def test_reading_each_group_once_gives_what_reading_each_token_does(read, network):
    examples = read(toy.sentences(100)).examples
    together = network(examples.window(torch.arange(100)))
    for number in range(0, 100, 20):
        alone = network(examples.window(torch.tensor([number]))).tags[0]
        assert torch.allclose(together.tags[number, : len(alone)], alone, atol=1e-3)


def test_the_kernels_give_what_pytorch_does(read, network):
    sentences = [*toy.sentences(20), ["so"], ["we", ",", "she", ",", "it", ";", "they", ","] * 5]
    window = read(sentences).examples.window(torch.arange(len(sentences)))
    expected = network(window)
    with torch.no_grad():
        found = network(window)
    for ours, theirs in zip(found, expected, strict=True):
        assert torch.allclose(ours[window.real], theirs[window.real], atol=1e-3)
        assert not torch.equal(ours, theirs)  # or else no kernel ran


@pytest.mark.parametrize("scale", [0.01, 1, 100])
@torch.no_grad()
def test_the_compiled_lstm_holds_when_its_gates_saturate(scale, generator):
    onward, back = (torch.nn.LSTM(5, 3, batch_first=True) for _ in range(2))
    inputs, lengths = scale * torch.randn(3, 6, 5, generator=generator), [2, 6, 1]
    found = both_ways(onward, back, inputs, torch.tensor(lengths))
    for states, words, length in zip(found, inputs, lengths, strict=True):
        expected = onward(words[:length])[0], back(words[:length].flip(0))[0].flip(0)
        assert torch.allclose(states[:length], torch.cat(expected, 1), atol=1e-4)


def test_a_head_keeps_its_surest_subject_and_a_function_word_heads_no_phrase():
    names = "root", "nsubj", "obj", "case", "obl"
    scores = [[9, 0, 0, 0, 0], [0, 5, 4, 0, 1], [0, 9, 0, 0, 0], [0, 0, 9, 0, 0], [0, 0, 0, 9, 1]]
    scores = torch.tensor([*scores, [0, 9, 0, 0, 0]]).float()
    found = settled(scores, torch.tensor([0, 0, 0, 0, 0, 4]), names).argmax(1)
    assert [names[x] for x in found] == ["root", "obl", "nsubj", "obj", "obl", "nsubj"]


def test_in_a_long_text_each_scout_reads_a_part(read, monkeypatch):
    examples, scouts = read(toy.sentences(100)).examples, load_prior().scouts
    bare = replace(examples, beliefs=examples.beliefs[:, :0])
    bare = replace(bare, summary=bare.summary[:, : scouts[0].shape.summary])
    monkeypatch.setattr(beliefs, "WINDOW", 100)
    alone = [beliefs.scouting([scout], bare) for scout in scouts]
    assert beliefs.scouting(scouts, bare) == pytest.approx(sum(alone) / 2, abs=1e-5)
    monkeypatch.setattr(beliefs, "_LONG", 0)
    first, second = ((beliefs.scouting(scouts, bare) == x).all(1) for x in alone)
    assert (first ^ second).all() and 0.3 < first.mean() < 0.7
