"""Each grammar and rule distribution against the simpler one that it contains."""

from functools import partial
from math import log

import pytest
import torch
import toy
from enumeration import structures, tree_score, trees
from torch.testing import assert_close

from syntagma.charts import Structure
from syntagma.learning.updates.base import expectations
from syntagma.models import (
    DMV,
    ArcFeatures,
    Autoencoder,
    Bigrams,
    BoundaryModel,
    GenerativeModel,
    GrandparentDMV,
    LexicalDMV,
    LogLinear,
    Neural,
    RuleBias,
    SiblingDMV,
    Symbols,
    Table,
)

TAGS = 8


@pytest.fixture
def batch():
    return toy.batch(20)[0].up_to(10)


@pytest.fixture
def dmv(generator):
    return DMV.of(TAGS, lambda *shape: Table(torch.randn(shape, generator=generator)))


def totals(grammar, batch, *biases):
    return GenerativeModel(grammar, biases=biases).chart(batch).log_partition()


def test_indicator_features_give_the_table(dmv, batch):
    featured = DMV.of(TAGS, lambda *shape: LogLinear.of(shape, steps=200))
    for name, counts in expectations(GenerativeModel(dmv), batch)[1].items():
        for grammar in dmv, featured:
            grammar.distributions()[name].estimate(counts + 1)
    assert_close(totals(featured, batch), totals(dmv, batch), atol=0.05, rtol=0)


def test_a_template_shares_one_weight_among_the_rules_it_merges():
    rules = LogLinear.of([2, 3], {0: None}, {1: torch.tensor([0, 0, 1])})
    assert [len(column.unique()) for column in rules.features.unbind(-1)] == [6, 3, 4]
    assert len(rules.features.unique()) == len(rules.weights) == 13


def test_a_neural_grammar_equals_its_tables_and_its_bare_lexical_form(batch, generator):
    neural = DMV.of(TAGS, partial(Neural.random, generator=generator))
    tables = DMV(*(Table(part().detach()) for part in neural.children()))
    assert_close(totals(neural, batch), totals(tables, batch))
    bias = RuleBias(*(torch.randn(x.logits.shape, generator=generator) for x in tables.children()))
    bare = LexicalDMV(Symbols.commonest(batch, TAGS, min_count=10**9, limit=100), neural)
    assert_close(totals(bare, batch, bias), totals(neural, batch, bias))


def test_common_words_get_their_own_symbols(batch):
    symbols = Symbols.commonest(batch, TAGS, min_count=5, limit=100)
    words = [batch.forms[word] for word in batch.words[symbols(batch) >= TAGS]]
    assert {"the", "."} <= set(words) and min(map(words.count, words)) >= 5
    assert torch.equal(symbols.factors()[symbols(batch), 0], batch.tags)


def test_bigrams_that_ignore_the_head_are_unigrams_in_a_uniform_tree(generator):
    batch, logits = toy.batch_of([[0, 2, 1, 1]]), torch.randn(3, generator=generator)
    grammar = Bigrams(Symbols(3, []), Table(logits), Table(logits.expand(2, 1, 3, 3)))
    chart = GenerativeModel(grammar).chart(batch)
    unigrams = logits.log_softmax(0)[batch.tags].sum()
    assert_close(chart.log_partition()[0], unigrams)
    scores = torch.stack(list(structures(chart, 0).values()))
    assert_close(scores, (unigrams - log(30)).expand(30))


def test_a_boundary_model_that_ignores_the_edge_is_the_dmv(dmv, batch):
    dmv.decide = Table(dmv.decide.logits.detach()[:1].expand(TAGS, 2, 2, 2))
    root, attach, decide = (part.logits.detach() for part in dmv.children())
    boundary = BoundaryModel(
        TAGS, Table(root[None]), Table(attach[None, :, 0]), Table(decide[None])
    )
    assert_close(totals(boundary, batch), totals(dmv, batch))


@pytest.mark.parametrize("words", ["a b c d", "a b , c d ."])
def test_a_boundary_model_tells_its_story(words, generator):
    text = toy.Batch.of(toy.Corpus.from_sentences([words.split()]))
    tags, punctuated = [0, 2, 1, 0], int("," in words)
    batch = text.take((~text.punctuation).nonzero()[:, 0], toy.batch_of([tags]).layout)
    grammar = BoundaryModel.of(3, 3, partial(Table.random, generator=generator))
    chart = GenerativeModel(grammar).chart(batch.tagged(torch.tensor(tags)))
    root, attach, decide = (part() for part in grammar.children())
    for heads in trees(4):
        expected = tree_score(
            heads,
            lambda h: root[punctuated, tags[h]],
            lambda h, c, _: attach[punctuated * ((h < 2) != (c < 2)), int(c > h), tags[h], tags[c]],
            lambda h, side, reach, x: decide[
                punctuated, tags[h + (2 * side - 1) * reach], side, min(reach, 1), x
            ],
        )
        assert_close(chart.score(Structure(heads=torch.tensor(heads)))[0], expected)


def test_second_order_grammars_that_ignore_their_context_are_the_dmv(dmv, batch):
    root, attach, decide = (part.logits.detach() for part in dmv.children())
    attach = Table(attach.expand(2, TAGS + 1, TAGS, TAGS))
    by_sibling = torch.stack([decide[:, :, 1]] * TAGS + [decide[:, :, 0]])
    sibling = SiblingDMV(TAGS, Table(root), attach, Table(by_sibling))
    grandparent = GrandparentDMV(
        TAGS, Table(root), attach, Table(decide.expand(TAGS + 1, -1, -1, -1, -1))
    )
    for grammar in sibling, grandparent:
        assert_close(totals(grammar, batch), totals(dmv, batch))

    sibling.partner = LexicalDMV(Symbols(TAGS, []), dmv)
    chart = GenerativeModel(dmv).chart(batch)
    assert_close(
        totals(sibling, batch), chart.rescored([2 * x for x in chart.scores]).log_partition()
    )


def test_an_autoencoder_with_a_uniform_decoder_learns_nothing(batch, generator):
    encoder = ArcFeatures(TAGS, torch.randn(1009, generator=generator), l1=0.0)
    found = totals(Autoencoder(encoder, Table.uniform(TAGS + 1, TAGS)), batch)
    assert_close(found, -batch.layout.lengths * log(TAGS), atol=1e-4, rtol=0)
    assert torch.autograd.grad(found.sum(), encoder.weights)[0].abs().max() < 1e-4
