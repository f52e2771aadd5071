"""Inside-outside and best tags for :class:`syntagma.charts.LatentTree`, one tag a lane."""

import numpy as np
from numpy.typing import NDArray

from syntagma.charts.kernels import add
from syntagma.charts.kernels.spans import LOG_RANGE, Rule, best_cut, join, span, split, times
from syntagma.charts.layout import GO, LEFT, RIGHT, STOP
from syntagma.compiling import compiled, compiled_sums

# Items, each followed by its right-hand twin; LatentTree._inside explains them.
HALF, GOING, CLOSED, FACING, SEALED, ATTACHED, WHOLE = range(0, 14, 2)


@compiled
def _growing(side: int, width: int) -> Rule:
    if side == RIGHT:
        return HALF + RIGHT, GOING + RIGHT, ATTACHED + RIGHT, 1, 0, width
    return HALF + LEFT, ATTACHED + LEFT, GOING + LEFT, 1, 0, width


@compiled
def _sealings(places: NDArray) -> int:
    """How many kinds of sealed item there are: one serves both sides if no arc has a cost."""
    return 1 if places[0] == places[-1] else 2


@compiled
def _sealing(side: int, width: int, sealings: int) -> Rule:
    if sealings == 1:
        return SEALED, CLOSED + LEFT, CLOSED + RIGHT, 0, 0, width + 1
    if side == RIGHT:
        return SEALED + RIGHT, FACING + LEFT, CLOSED + RIGHT, 0, 0, width + 1
    return SEALED + LEFT, CLOSED + LEFT, FACING + RIGHT, 0, 0, width + 1


@compiled
def _children(side: int, first: int, stop: int) -> slice:
    """Of the spans of one width, those that leave room for a head."""
    return slice(first + 1, stop) if side == RIGHT else slice(first, stop - 1)


@compiled
def _rooting(length: int) -> Rule:
    return WHOLE, CLOSED + LEFT, CLOSED + RIGHT, 0, 0, length


@compiled
def _costs(places: NDArray, side: int, start: int, width: int, best: bool) -> tuple[float, float]:
    """A half's share of an arc's cost: as the head, and as the child."""
    first, last = places[start], places[start + width]
    if side == RIGHT:
        beyond = first - places[min(start + width + 1, len(places) - 1)]
    else:
        beyond = places[max(start - 1, 0)] - last
    if best:
        return beyond, first - last
    return np.exp(beyond) if beyond else 1.0, np.exp(first - last) if first != last else 1.0


@compiled
def _inside(
    emissions: NDArray,
    by_child: NDArray,
    decide: NDArray,
    words: NDArray,
    places: NDArray,
    best: bool,
) -> NDArray:
    length, tags, sealings = len(words), emissions.shape[1], _sealings(places)
    items = np.empty((WHOLE + 1, span(length, length, 0), tags))
    chart = items.reshape(WHOLE + 1, -1)
    for i in range(length):
        for a in range(tags):
            items[HALF + LEFT, i, a] = emissions[words[i], a]
            items[HALF + RIGHT, i, a] = 0.0 if best else 1.0
    for width in range(length):
        first, stop = span(length, width, 0), span(length, width + 1, 0)
        for side in range(2):
            if width:
                join(chart, length, tags, width, _growing(side, width), best)
            choices = decide[side, min(width, 1)]
            for i in range(first, stop):
                as_head, as_child = _costs(places, side, i - first, width, best)
                for a in range(tags):
                    half = items[HALF + side, i, a]
                    items[CLOSED + side, i, a] = times(half, choices[STOP, a], best)
                    going = times(half, choices[GO, a], best)
                    items[GOING + side, i, a] = times(going, as_head, best)
                for a in range(tags if sealings > 1 else 0):
                    items[FACING + side, i, a] = times(items[CLOSED + side, i, a], as_child, best)
        for side in range(2 if width + 1 < length else 0):  # the whole sentence is no one's child
            if side < sealings:
                join(chart, length, tags, width, _sealing(side, width, sealings), best)
            children = _children(side, first, stop)
            sealed = items[SEALED + side % sealings, children]
            attached = items[ATTACHED + side, children]
            if best:
                _max_product(sealed, by_child[side], attached)
            else:
                np.dot(sealed, by_child[side], attached)
    join(chart, length, tags, length - 1, _rooting(length), best)
    return items


@compiled
def _max_product(left: NDArray, right: NDArray, out: NDArray) -> None:
    out[:] = -np.inf
    for i in range(left.shape[0]):
        for b in range(left.shape[1]):
            child = left[i, b]
            for a in range(right.shape[1]):
                score = child + right[b, a]
                out[i, a] = score if score > out[i, a] else out[i, a]


@compiled
def _outside(
    items: NDArray, top: NDArray, by_child: NDArray, decide: NDArray, places: NDArray
) -> tuple[NDArray, NDArray]:
    """The outside weights of all items, given those of the whole sentence; and decision counts."""
    length, tags, sealings = len(places), len(top), _sealings(places)
    outside, decided = np.empty(items.shape), np.zeros(decide.shape)
    for side in range(2):  # the items whose weights are sums; the others are set outright
        for item in GOING, CLOSED, ATTACHED:
            outside[item + side].fill(0.0)
        if sealings > 1:
            outside[FACING + side].fill(0.0)
    chart, outer = items.reshape(WHOLE + 1, -1), outside.reshape(WHOLE + 1, -1)
    for a in range(tags):
        outside[WHOLE, -1, a] = top[a]
    split(chart, outer, length, tags, length - 1, _rooting(length))
    for width in range(length - 1, -1, -1):
        first, stop = span(length, width, 0), span(length, width + 1, 0)
        if width + 1 < length:
            for side in range(2):
                children, sealed = _children(side, first, stop), outside[SEALED + side]
                sealed[first if side == RIGHT else stop - 1].fill(0.0)
                np.dot(outside[ATTACHED + side, children], by_child[side].T, sealed[children])
            if sealings == 1:
                run = slice(first * tags, stop * tags)
                add(outer[SEALED, run], outer[SEALED + RIGHT, run])
            for side in range(sealings):
                split(chart, outer, length, tags, width, _sealing(side, width, sealings))
        for side in range(2):
            choices, counts = decide[side, min(width, 1)], decided[side, min(width, 1)]
            for i in range(first, stop):
                as_head, as_child = _costs(places, side, i - first, width, np.bool_(False))
                for a in range(tags if sealings > 1 else 0):
                    outside[CLOSED + side, i, a] += outside[FACING + side, i, a] * as_child
                for a in range(tags):
                    stopping = outside[CLOSED + side, i, a] * choices[STOP, a]
                    going = outside[GOING + side, i, a] * as_head * choices[GO, a]
                    outside[HALF + side, i, a] = stopping + going
                    counts[STOP, a] += stopping * items[HALF + side, i, a]
                    counts[GO, a] += going * items[HALF + side, i, a]
            split(chart, outer, length, tags, width, _growing(side, width))
    return outside, decided


@compiled_sums
def _sum(values: NDArray) -> float:
    total = 0.0
    for i in range(len(values)):
        total += values[i]
    return total


@compiled
def inside_outside(
    emissions: NDArray,
    root: NDArray,
    by_child: NDArray,
    decide: NDArray,
    words: NDArray,
    places: NDArray,
    lengths: NDArray,
    weights: NDArray,
) -> tuple[NDArray, NDArray, NDArray, NDArray, NDArray]:
    """Log-partitions, and the counts of each score; those of ``by_child`` lack its own factor.

    ``by_child`` is ``[side, child, head]`` and ``decide`` is ``[side, valence, choice, head]``.
    """
    tags = len(root)
    totals = np.full(len(lengths), np.nan)
    emitted, rooted = np.zeros(emissions.shape), np.zeros(tags)
    attached, decided = np.zeros(by_child.shape), np.zeros(decide.shape)
    pairs, top = np.empty(by_child.shape), np.empty(tags)
    stop = 0
    for sentence, length in enumerate(lengths):
        here, stop = slice(stop, stop + length), stop + length
        items = _inside(emissions, by_child, decide, words[here], places[here], np.bool_(False))
        total = 0.0
        for a in range(tags):
            total += root[a] * items[WHOLE, -1, a]
        if not abs(np.log(total)) < LOG_RANGE:
            continue
        if len(weights):
            for a in range(tags):
                top[a] = root[a] * weights[sentence] / total
            outside, choices = _outside(items, top, by_child, decide, places[here])
            for side in range(2):
                sealed = items[SEALED + side % _sealings(places[here]), :-1]
                np.dot(sealed.T, outside[ATTACHED + side, :-1], pairs[side])
            if not np.isfinite(_sum(choices.reshape(-1)) + _sum(pairs.reshape(-1))):
                continue
            add(decided.reshape(-1), choices.reshape(-1))
            add(attached.reshape(-1), pairs.reshape(-1))
            for a in range(tags):
                rooted[a] += top[a] * items[WHOLE, -1, a]
            for i, word in enumerate(words[here]):
                for a in range(tags):
                    emitted[word, a] += items[HALF + LEFT, i, a] * outside[HALF + LEFT, i, a]
        totals[sentence] = np.log(total)
    return totals, emitted, rooted, attached, decided


@compiled
def _best_sum(left: NDArray, right: NDArray) -> int:
    best = 0
    for a in range(len(left)):
        if left[a] + right[a] > left[best] + right[best]:
            best = a
    return best


@compiled
def best_tags(
    emissions: NDArray,
    root: NDArray,
    by_child: NDArray,
    decide: NDArray,
    words: NDArray,
    places: NDArray,
    lengths: NDArray,
) -> NDArray:
    """``[tokens]``, the tags of the best analyses."""
    tags, found = len(root), np.empty(len(words), np.int64)
    first = 0
    for length in lengths:
        here = slice(first, first + length)
        items = _inside(emissions, by_child, decide, words[here], places[here], np.bool_(True))
        chart, sealings = items.reshape(WHOLE + 1, -1), _sealings(places[here])
        subtrees = [(_rooting(length), length - 1, 0, _best_sum(root, items[WHOLE, -1]))]
        while subtrees:
            rule, size, edge, tag = subtrees.pop()
            head = edge + best_cut(chart, length, tags, size, rule, edge, tag)
            found[first + head] = tag
            for side in range(2):
                start, width = (head, edge + size - head) if side == RIGHT else (edge, head - edge)
                while width:  # peel the children off this half, from the outermost inwards
                    cut = best_cut(chart, length, tags, width, _growing(side, width), start, tag)
                    halves = (start, cut), (start + cut + 1, width - cut - 1)
                    (start, width), (at, reach) = halves[1 - side], halves[side]
                    sealed = items[SEALED + side % sealings, span(length, reach, at)]
                    child = _best_sum(sealed, by_child[side, :, tag])
                    subtrees.append((_sealing(side, reach, sealings), reach, at, child))
        first += length
    return found
