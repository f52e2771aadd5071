"""The rival taggers and the PCFGs, each against an identity."""

from collections import Counter
from itertools import combinations, product
from math import log

import nltk
import numpy as np
import pytest
import torch
import toy
from torch.testing import assert_close

import syntagma
from syntagma.corpus import Annotation, Bracket, Corpus, Sentence, read, write
from syntagma.learning.classes.brown import brown_classes
from syntagma.learning.objectives.base import Anchored
from syntagma.learning.starts import random_gaussian
from syntagma.models import PCFG, AdditiveCoupling, GenerativeModel, WordFeatures


def test_word_features_alone_normalise_the_counts(generator):
    counts = torch.rand(3, 5, generator=generator).double() + 0.1
    rules = WordFeatures(torch.zeros(6, 3), torch.arange(1, 6)[:, None], l2=0.0, steps=100)
    rules.estimate(counts)
    assert_close(rules().exp(), (counts / counts.sum(1, keepdim=True)).float(), atol=1e-3, rtol=0)


@pytest.mark.parametrize("variant", ["basic", "convolution", "lstm"])
def test_a_neural_hmm_gives_all_strings_a_total_of_one(variant, tmp_path):
    strings = [list(words) for words in product(["a", "bb", "C3"], repeat=3)]
    settings = {"variant": variant, "epochs": 3, "hidden": 8, "rate": 0.1}
    text = strings + strings[:5] * 9
    syntagma.induce(text, recipe="neural-hmm", tags=2, settings=settings).save(tmp_path)
    probabilities = np.exp(syntagma.load(tmp_path).log_likelihood(strings))
    assert probabilities.sum() == pytest.approx(1, abs=1e-4) and probabilities.std() > 1e-3


def information(stream, classes):
    """Mutual information times the length, over adjacent words that both have a class."""
    cycle = zip(stream, stream[1:] + stream[:1], strict=True)
    pairs = Counter((classes[a], classes[b]) for a, b in cycle if a in classes and b in classes)
    sizes = Counter(classes[word] for word in stream if word in classes)
    return sum(n * log(n * len(stream) / (sizes[a] * sizes[b])) for (a, b), n in pairs.items())


@pytest.mark.parametrize("seed", range(3))
def test_brown_equals_trying_every_merge(seed):
    stream = [f"w{x}" for x in np.random.default_rng(seed).zipf(1.3, 1500) % 25]
    classes = {}
    for word, _ in Counter(stream).most_common():
        classes[word] = word
        if len(set(classes.values())) > 4:
            pairs = combinations(sorted(set(classes.values())), 2)
            merges = ({w: a if c == b else c for w, c in classes.items()} for a, b in pairs)
            classes = max(merges, key=lambda merged: information(stream, merged))
    corpus = Corpus.from_sentences([stream])
    found = brown_classes(corpus, 4).tolist()
    assert len(set(zip(found, map(classes.get, corpus.forms), strict=True))) == len(set(found)) == 4


def test_browns_likelihood_is_its_information_less_the_words_entropy():
    stream = [word for sentence in toy.sentences(600) for word in sentence]
    model = syntagma.induce([stream], recipe="brown", tags=5)
    classes = dict(zip(stream, model([stream])[0].tags, strict=True))
    entropy = -sum(n * log(n / len(stream)) for n in Counter(stream).values())
    expected = information(stream, classes) - entropy
    assert model.log_likelihood([stream])[0] == pytest.approx(expected, rel=1e-3)


def test_an_identity_flow_gives_the_gaussian_pcfg_and_no_penalty(generator):
    batch = toy.batch(10, vectors=True)[0]
    model = GenerativeModel(PCFG.of(3), random_gaussian(3, batch, generator))
    plain, dim = model.chart(batch).log_partition(), batch.vectors.shape[1]
    model.emission.flow = AdditiveCoupling.random(dim, 2, generator, identity=True)
    assert_close(Anchored(10.0).given(model, batch)(model.chart(batch), batch), plain)


def test_a_pcfg_writes_one_binary_tree_for_every_sentence(tmp_path):
    text = [*toy.sentences(20), ["(", "New York", ":)"], ["word"], ["the", "balet", ","] * 50]
    syntagma.induce(text, tmp_path, recipe="pcfg", tags=4, settings={"epochs": 2})
    trees = [nltk.Tree.fromstring(x)[0] for x in (tmp_path / "corpus.mrg").read_text().splitlines()]
    text[20] = ["-LRB-", "New_York", ":-RRB-"]
    assert [tree.leaves() for tree in trees] == text
    assert all(len(node) == 2 or node.height() == 2 for tree in trees for node in tree.subtrees())


def test_bracket_f1_by_hand(tmp_path):
    gold = "(S (NP (DT the) (NN dog)) (VP (VBD saw) (NP (DT a) (NN cat))) (. .))"
    (tmp_path / "gold.mrg").write_text(gold)
    ((sentence, _),) = read(tmp_path / "gold.mrg")
    spans = [(0, 6), (0, 2), (2, 6), (2, 4), (4, 6)]
    guess = Annotation(xpos="000000", brackets=[Bracket(*span, "1") for span in spans])
    write([(Sentence(sentence.forms), guess)], tmp_path / "system.mrg")
    scores = syntagma.evaluate(tmp_path / "gold.mrg", tmp_path / "system.mrg")
    assert tuple(scores.brackets) == pytest.approx((200 / 3, 100 / 3, 200 / 3))
    syntagma.convert(tmp_path / "gold.mrg", tmp_path / "again.mrg")
    assert (tmp_path / "again.mrg").read_text() == f"( {gold})\n"
