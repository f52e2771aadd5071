"""The second-order and restricted tree charts, against enumeration."""

from collections import Counter
from itertools import pairwise
from math import inf

import pytest
import torch
from enumeration import structures
from torch.testing import assert_close

from syntagma.charts import (
    GO,
    LEFT,
    RIGHT,
    STOP,
    FragmentTree,
    GrandparentTree,
    ShallowTree,
    SiblingTree,
    Tree,
)

LENGTHS, TAGS = [4, 1, 6, 2, 5], 3
NONE = TAGS


def children(heads, head, side):
    """Nearest first, with positions from 0."""
    found = [c for c, h in enumerate(heads) if h == head + 1 and (c > head) == side]
    return found if side == RIGHT else found[::-1]


def sibling_score(heads, tags, attach, decide):
    total = 0
    for head in range(len(heads)):
        for side in LEFT, RIGHT:
            taken = [NONE, *(tags[child] for child in children(heads, head, side))]
            total = total + decide[taken[-1], tags[head], side, STOP]
            for before, child in pairwise(taken):
                total = total + decide[before, tags[head], side, GO]
                total = total + attach[side, before, tags[head], child]
    return total


def grandparent_score(heads, tags, attach, decide):
    total = 0
    for head, parent in enumerate(heads):
        above = tags[parent - 1] if parent else NONE
        for side in LEFT, RIGHT:
            taken = children(heads, head, side)
            total = total + decide[above, tags[head], side, min(len(taken), 1), STOP]
            for valence, child in enumerate(taken):
                total = total + decide[above, tags[head], side, min(valence, 1), GO]
                total = total + attach[side, above, tags[head], tags[child]]
    return total


def respects(heads, fragments, loose):
    outward = [c for c, h in enumerate(heads) if not h or fragments[h - 1] != fragments[c]]
    one_each = set(Counter(fragments[word] for word in outward).values()) == {1}
    return one_each and (not loose or all(heads[c] - 1 in [-1, *outward] for c in outward))


def depth_of(heads, slack):
    def binary(head):
        node = head
        for child in children(heads, head, RIGHT):
            node = node, binary(child)
        for child in children(heads, head, LEFT):
            node = binary(child), node
        return node

    def size(node):
        return sum(map(size, node)) if isinstance(node, tuple) else 1

    def deepest(node, is_right, depth):
        if not isinstance(node, tuple):
            return depth
        deeper = depth + (is_right and size(node[0]) > slack)
        return max(deepest(node[0], False, deeper), deepest(node[1], True, depth))

    return deepest(binary(heads.index(0)), False, 1)


def make(kind, generator):
    """The first-order chart, its variant, and what the variant adds to a tree's score."""

    def scores(*shape):
        return torch.randn(shape, generator=generator, dtype=torch.double, requires_grad=True)

    tokens, valences = sum(LENGTHS), 1 if kind[0] == "depth" else 2
    arcs, decisions = scores(tokens, max(LENGTHS), valences), scores(tokens, 2, 2, 2)
    tree = Tree(scores(tokens), arcs, LENGTHS, decisions=decisions)
    tags = torch.randint(TAGS, (tokens,), generator=generator)
    match kind:
        case ["sibling"]:
            rules = scores(2, TAGS + 1, TAGS, TAGS), scores(TAGS + 1, TAGS, 2, 2)
            return (
                tree,
                SiblingTree(tree, tags, *rules),
                lambda h, x: sibling_score(h, tags[x], *rules),
            )
        case ["grandparent"]:
            rules = scores(2, TAGS + 1, TAGS, TAGS), scores(TAGS + 1, TAGS, 2, 2, 2)
            chart = GrandparentTree(tree, tags, *rules)
            return tree, chart, lambda h, x: grandparent_score(h, tags[x], *rules)
        case ["fragments", loose]:
            parts = (tags == 0).cumsum(0)
            chart = FragmentTree(tree, parts, loose)
            return tree, chart, lambda h, x: 0 if respects(h, parts[x].tolist(), loose) else -inf
        case ["depth", depth, slack]:
            chart = ShallowTree(tree, depth, slack)
            return tree, chart, lambda h, _: 0 if depth_of(h, slack) <= depth else -inf


@pytest.mark.parametrize(
    "kind",
    [
        ["sibling"],
        ["grandparent"],
        *(["fragments", loose] for loose in (False, True)),
        *(["depth", *bound] for bound in [(1, 1), (1, 2), (2, 1)]),
    ],
    ids=str,
)
def test_equals_enumeration(kind, generator):
    tree, chart, extra = make(kind, generator)
    listed = []
    with torch.no_grad():
        for sentence, (first, length) in enumerate(zip(tree.layout.starts, LENGTHS, strict=True)):
            here, found = slice(first, first + length), structures(tree, sentence)
            listed.append({heads: x + extra(heads, here) for (_, heads), x in found.items()})
        totals = torch.stack([torch.stack(list(x.values())).logsumexp(0) for x in listed])
        assert not torch.allclose(totals, tree.log_partition())
        assert_close(chart.log_partition(), totals)

        marginals = torch.zeros_like(chart.marginals())
        for found, first, total in zip(listed, tree.layout.starts, totals, strict=True):
            for heads, score in found.items():
                marginals[first + torch.arange(len(heads)), list(heads)] += (score - total).exp()
        assert_close(chart.marginals(), marginals)

        best = chart.argmax().heads.split(LENGTHS)
        assert [tuple(heads.tolist()) for heads in best] == [max(x, key=x.get) for x in listed]
        drawn = chart.sample(generator)
        chosen = [
            x[tuple(h.tolist())] for x, h in zip(listed, drawn.heads.split(LENGTHS), strict=True)
        ]
        assert torch.stack(chosen).isfinite().all()
        assert_close(chart.score(drawn), torch.stack(chosen))


def test_restrictions_that_forbid_nothing_change_nothing(generator):
    tree, *_ = make(["depth", 1, 1], generator)
    tokens = torch.arange(sum(LENGTHS))
    for chart in (
        ShallowTree(tree, 6, 1),
        FragmentTree(tree, tokens, True),
        FragmentTree(tree, tokens * 0, True),
    ):
        assert_close(chart.log_partition(), tree.log_partition())


def test_chains_have_depth_one():
    assert depth_of((0, 1, 2, 3, 4), slack=1) == depth_of((2, 3, 4, 5, 0), slack=1) == 1
