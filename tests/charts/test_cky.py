from collections import Counter
from itertools import product
from math import comb, inf, log

import pytest
import torch
from torch.testing import assert_close

from syntagma.charts import CKY

TAGS = 2


def derivations(start, end, tag):
    """Every tree over some words, as nested (start, end, tag, children)."""
    if end == start + 1:
        return [(start, end, tag, ())]
    return [
        (start, end, tag, children)
        for cut, left, right in product(range(start + 1, end), range(TAGS), range(TAGS))
        for children in product(derivations(start, cut, left), derivations(cut, end, right))
    ]


def nodes(tree):
    return [tree, *(node for child in tree[3] for node in nodes(child))]


def depth_of(tree, is_right=False):
    if not tree[3]:
        return 1
    left, right = tree[3]
    return max(depth_of(left) + (is_right and bool(left[3])), depth_of(right, True))


def listed(chart, sentence):
    """A dict from each set of nodes to its score."""
    emissions, root, rules, spans = (x.tolist() for x in chart.scores)
    first, length = int(chart.layout.starts[sentence]), int(chart.layout.lengths[sentence])
    return {
        frozenset(node[:3] for node in nodes(tree)): root[top]
        + sum(
            spans[first + i][j - i - 1][tag]
            + (rules[tag][below[0][2]][below[1][2]] if below else emissions[first + i][tag])
            for i, j, tag, below in nodes(tree)
        )
        for top in range(TAGS)
        for tree in derivations(0, length, top)
        if depth_of(tree) <= (chart.depth or inf)
    }


def as_sets(chart, structure):
    lengths = chart.layout.lengths.tolist()
    for tags, brackets in zip(
        structure.tags.split(lengths), structure.brackets.split(lengths), strict=True
    ):
        leaves = [(i, i + 1, tag) for i, tag in enumerate(tags.tolist())]
        yield frozenset(leaves + [tuple(row) for row in brackets[:-1].tolist()])


def make(lengths, generator, depth=None, scale=1, hole=False):
    shapes = (sum(lengths), TAGS), (TAGS,), (TAGS,) * 3, (sum(lengths), max(lengths), TAGS)
    emissions, root, rules, spans = (torch.randn(x, generator=generator).double() for x in shapes)
    rules[0, 1, 1] = -inf if hole else 0
    return CKY(emissions * scale, root, rules, lengths, spans=spans, depth=depth)


@pytest.mark.parametrize(
    "depth, scale, hole",
    [
        (None, 1, False),
        (None, 1000, False),
        (None, 1, True),
        (1, 1, False),
        (1, 1, True),
        (4, 1, False),
    ],
)
def test_equals_enumeration(depth, scale, hole, generator):
    chart = make([3, 1, 5, 2], generator, depth, scale, hole)
    found = [listed(chart, i) for i in range(4)]
    totals = torch.stack(
        [torch.tensor(list(x.values()), dtype=torch.double).logsumexp(0) for x in found]
    )
    assert_close(chart.log_partition(), totals)

    marginals = torch.zeros_like(chart.scores[3]).numpy()
    for trees, first, total in zip(found, chart.layout.starts.tolist(), totals, strict=True):
        for tree, score in trees.items():
            share = (score - total).exp().item()
            for i, j, tag in tree:
                marginals[first + i, j - i - 1, tag] += share
    assert_close(chart.span_marginals(), torch.from_numpy(marginals))

    best = chart.argmax()
    assert list(as_sets(chart, best)) == [max(x, key=x.get) for x in found]
    assert chart.score(best).tolist() == pytest.approx([max(x.values()) for x in found])


@pytest.mark.parametrize("depth", [None, 1])
def test_samples_follow_the_distribution(depth, generator):
    one, copies = make([4], generator, depth), 5000
    emissions, root, rules, spans = one.scores
    many = CKY(
        emissions.repeat(copies, 1),
        root,
        rules,
        [4] * copies,
        spans=spans.repeat(copies, 1, 1),
        depth=depth,
    )
    drawn = Counter(as_sets(many, many.sample(generator)))
    exact = {
        tree: (score - one.log_partition()).exp().item() for tree, score in listed(one, 0).items()
    }
    assert set(drawn) <= set(exact)
    assert max(abs(drawn[tree] / copies - share) for tree, share in exact.items()) < 0.02


def test_one_category_gives_catalan_numbers():
    n, p = 40, 0.3
    rules, emissions = torch.tensor([[[log(p)]]]).double(), torch.full((n, 1), log(1 - p)).double()
    mass = comb(2 * n - 2, n - 1) // n * p ** (n - 1) * (1 - p) ** n
    total = CKY(emissions, torch.zeros(1).double(), rules, [n]).log_partition()
    assert total.item() == pytest.approx(log(mass))
