"""Oracles for the charts: every structure of a short sentence, scored one by one."""

from functools import cache
from itertools import pairwise, product

import torch

from syntagma.charts import GO, LEFT, RIGHT, STOP, Chain, Tree


def ancestors(heads, word):
    """The words above one, counted from 1; None if they form a cycle."""
    found = []
    while word := heads[word - 1]:
        if word in found:
            return None
        found.append(word)
    return found


def is_projective_tree(heads):
    above = [ancestors(heads, word) for word in range(1, len(heads) + 1)]
    if list(heads).count(0) != 1 or None in above:
        return False
    return all(
        head in above[between - 1]
        for child, head in enumerate(heads, 1)
        if head
        for between in range(min(head, child) + 1, max(head, child))
    )


@cache
def trees(length):
    return list(filter(is_projective_tree, product(range(length + 1), repeat=length)))


def tree_score(heads, root, arc, decision):
    """Tell the generative story, with positions from 0."""

    def generate(head):
        score, edges = 0, []
        for side, step in (LEFT, -1), (RIGHT, 1):
            edge = head
            for child in range(head + step, len(heads) if side == RIGHT else -1, step):
                if heads[child] == head + 1:
                    below, child_edges = generate(child)
                    reach = abs(edge - head)
                    score = (
                        score + decision(head, side, reach, GO) + arc(head, child, reach) + below
                    )
                    edge = child_edges[side]
            score = score + decision(head, side, abs(edge - head), STOP)
            edges.append(edge)
        return score, edges

    return root(heads.index(0)) + generate(heads.index(0))[0]


def structures(chart, sentence):
    """A dict from each (tags, heads) of one sentence to its score."""
    first, length = int(chart.layout.starts[sentence]), int(chart.layout.lengths[sentence])
    here = slice(first, first + length)
    if isinstance(chart, Tree):
        root, arcs, decisions = (scores[here] for scores in chart.scores)
        return {
            (None, heads): tree_score(
                heads,
                lambda h: root[h],
                lambda h, c, reach: arcs[c, h, min(reach, arcs.shape[2] - 1)],
                lambda h, side, reach, x: decisions[h, side, min(reach, decisions.shape[2] - 1), x],
            )
            for heads in trees(length)
        }
    emissions = chart.scores[0][chart.words[here]]
    found = {}
    for tags in product(range(emissions.shape[1]), repeat=length):
        emitted = emissions[torch.arange(length), list(tags)].sum()
        if isinstance(chart, Chain):
            _, transitions, start, end = chart.scores
            moves = sum(transitions[a, b] for a, b in pairwise(tags))
            found[tags, None] = emitted + start[tags[0]] + moves + end[tags[-1]]
        else:
            for heads in trees(length):
                found[tags, heads] = emitted + tagged_tree_score(chart, here, tags, heads)
    return found


def tagged_tree_score(chart, here, tags, heads):
    root, attach, decide = chart.rules
    places = chart.coordinates[here]
    return tree_score(
        heads,
        lambda h: root[tags[h]],
        lambda h, c, _: attach[int(c > h), 0, tags[h], tags[c]] - abs(places[h] - places[c]),
        lambda h, side, reach, x: decide[tags[h], side, min(reach, 1), x],
    )
