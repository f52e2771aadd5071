"""Brown clustering (Brown et al. 1992): greedy merges that keep the most mutual information.

With n(a, b) the count of class b after class a, and u(a) the count of class a, the objective is
Σ n(a, b) log n(a, b) − Σ (n(a, ·) + n(·, a)) log u(a). What each merge would gain is kept up to
date as single counts change, so a rare word, which has few neighbours, costs little.
"""

import numpy as np
import scipy.sparse
from numpy.typing import NDArray

from syntagma.compiling import compiled
from syntagma.corpus import Corpus


def brown_classes(corpus: Corpus, tags: int) -> NDArray[np.int64]:
    """``[types]``, the class of each word. The text counts as one cyclic stream."""
    counts, words = corpus.counts, corpus.words
    after = scipy.sparse.csr_array((np.ones(len(words)), (words, np.roll(words, -1))))
    sides = [
        (x.indptr.astype(np.int64), x.indices.astype(np.int64), x.data)
        for x in (after, after.T.tocsr())
    ]
    return _cluster(np.argsort(-counts, kind="stable"), counts, sides[0], sides[1], tags)


@compiled
def _entropy(count: float) -> float:
    return count * np.log(count) if count else 0.0


@compiled
def _pooling(first: float, second: float) -> float:
    """What Σ n log n gains when two counts become one."""
    if not (first and second):
        return 0.0
    return _entropy(first + second) - _entropy(first) - _entropy(second)


@compiled
def _add(pairs: NDArray, shared: NDArray, a: int, b: int, change: float) -> None:
    """Change n(a, b), and ``shared``: what two classes' rows and columns gain by pooling."""
    old, new = pairs[a, b], pairs[a, b] + change
    for x in range(len(pairs) if change else 0):
        for one, other in (a, pairs[x, b]), (b, pairs[a, x]):
            if x != one and other:
                gain = _pooling(new, other) - _pooling(old, other)
                shared[one, x] += gain
                shared[x, one] += gain
    pairs[a, b] = new


@compiled
def _rest(pairs: NDArray, sizes: NDArray, links: NDArray, a: int, b: int) -> float:
    """The gain of a merge beyond ``shared``: the four counts within the pair, and its sizes."""
    aa, ab, ba, bb = pairs[a, a], pairs[a, b], pairs[b, a], pairs[b, b]
    within = _pooling(aa + ab, ba + bb) - _pooling(aa, ba) - _pooling(ab, bb)
    both = sizes[a] + sizes[b]
    return within - links[a] * np.log(both / sizes[a]) - links[b] * np.log(both / sizes[b])


@compiled
def _find(merged: NDArray, word: int) -> int:
    while merged[word] != word:
        merged[word] = merged[merged[word]]
        word = merged[word]
    return word


@compiled
def _cluster(order: NDArray, counts: NDArray, after: tuple, before: tuple, tags: int) -> NDArray:
    slots = tags + 1  # the classes, and the word that has just come in
    pairs, shared, rest = (
        np.zeros((slots, slots)),
        np.zeros((slots, slots)),
        np.zeros((slots, slots)),
    )
    sizes, links, changed = np.zeros(slots), np.zeros(slots), np.zeros(slots, np.bool_)
    merged, slot_of = np.arange(len(counts)), np.full(len(counts), -1)
    founders, free = np.zeros(slots, np.int64), 0
    for number, word in enumerate(order):
        founders[free], slot_of[word], sizes[free], changed[free] = word, free, counts[word], True
        for side, (starts, neighbours, times) in enumerate((after, before)):
            found = np.zeros(slots)
            for k in range(starts[word], starts[word + 1]):
                slot = slot_of[_find(merged, neighbours[k])]
                if slot >= 0 and not (side and slot == free):
                    found[slot] += times[k]
            for slot in range(slots):
                if found[slot]:
                    _add(pairs, shared, slot if side else free, free if side else slot, found[slot])
                    links[slot] += found[slot]
                    links[free] += found[slot]
                    changed[slot] = True
        if number < tags:
            free += 1
            continue
        keep, peak = 0, -np.inf
        for a in range(slots):
            for b in range(a):
                if changed[a] or changed[b]:
                    rest[a, b] = _rest(pairs, sizes, links, a, b)
                if shared[a, b] + rest[a, b] > peak:
                    keep, free, peak = a, b, shared[a, b] + rest[a, b]
        if sizes[keep] < sizes[free]:
            keep, free = free, keep
        for x in range(slots):
            _add(pairs, shared, keep, x, pairs[free, x])
            _add(pairs, shared, free, x, -pairs[free, x])
        for x in range(slots):
            _add(pairs, shared, x, keep, pairs[x, free])
            _add(pairs, shared, x, free, -pairs[x, free])
        for x in range(slots):
            shared[x, free] = shared[free, x] = 0.0  # as it would be but for rounding
            changed[x] = x == keep
        sizes[keep], links[keep], links[free] = (
            sizes[keep] + sizes[free],
            links[keep] + links[free],
            0,
        )
        merged[founders[free]] = founders[keep]
    classes = np.empty(len(counts), np.int64)
    for word in range(len(counts)):
        slot = slot_of[_find(merged, word)]
        classes[word] = slot - (slot > free)
    return classes
