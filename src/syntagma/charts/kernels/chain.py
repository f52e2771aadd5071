"""Forward-backward and Viterbi for :class:`syntagma.charts.Chain`."""

import numpy as np
from numpy.typing import NDArray

from syntagma.charts.kernels import add
from syntagma.compiling import compiled, compiled_sums

BLOCK = 128  # sentences that advance together, so that each position is one matrix product
NEGLIGIBLE = 1e-27  # smaller shares are dropped: their products are denormal, and slow


@compiled_sums
def forward_backward(
    emissions: NDArray,
    transitions: NDArray,
    start: NDArray,
    end: NDArray,
    shifts: NDArray,
    words: NDArray,
    order: NDArray,
    starts: NDArray,
    lengths: NDArray,
    weights: NDArray,
) -> tuple[NDArray, NDArray, NDArray, NDArray, NDArray]:
    """Log-partitions, and the counts of emissions, transitions, starts and ends.

    Those of transitions lack the transitions' own factor.
    """
    tags, real = len(start), emissions.dtype.type
    totals = np.zeros(len(order))
    emitted = np.zeros((len(emissions) if len(weights) else 0, tags))
    moved, started, ended = np.zeros((tags, tags)), np.zeros(tags), np.zeros(tags)
    capacity = 0
    for sentence in order[:BLOCK]:
        capacity += lengths[sentence]
    forward, scales = np.empty((capacity, tags), real), np.empty(capacity, real)
    backward, message = np.empty((BLOCK, tags), real), np.empty((BLOCK, tags), real)
    pairs = np.empty((tags, tags), real)

    for first in range(0, len(order), BLOCK):
        block = order[first : first + BLOCK]
        longest = lengths[block[0]]
        # Position t of the block's sentences takes rows[t] to rows[t + 1] of `forward`.
        rows = np.zeros(longest + 2, np.int64)
        active = len(block)
        for t in range(longest):
            while lengths[block[active - 1]] <= t:
                active -= 1
            row = rows[t]
            rows[t + 1] = rows[t + 2] = row + active
            if t:
                before = forward[rows[t - 1] : rows[t - 1] + active]
                np.dot(before, transitions, forward[row : row + active])
            for s in range(active):
                i, word, total = row + s, words[starts[block[s]] + t], real(0)
                for b in range(0 if t else tags):
                    forward[i, b] = start[b]
                for b in range(tags):
                    total += forward[i, b] * emissions[word, b]
                scale = scales[i] = real(1) / total if total > 0 else real(0)
                for b in range(tags):
                    share = forward[i, b] * emissions[word, b] * scale
                    forward[i, b] = share if share > real(NEGLIGIBLE) else real(0)
                totals[block[s]] += np.log(total) + shifts[word]
                if t + 1 == lengths[block[s]]:
                    totals[block[s]] += np.log(_inner(forward[i], end))
        if not len(weights):
            continue

        for t in range(longest - 1, -1, -1):
            row, active, continuing = rows[t], rows[t + 1] - rows[t], rows[t + 2] - rows[t + 1]
            if continuing:
                # β[t, a] = Σ_b transition(a, b) · emit(t + 1, b) · β[t + 1, b]
                np.dot(message[:continuing], transitions.T, backward[:continuing])
                np.dot(forward[row : row + continuing].T, message[:continuing], pairs)
                add(moved.reshape(-1), pairs.reshape(-1))
            for s in range(active):
                i, word = row + s, words[starts[block[s]] + t]
                scale = scales[i]
                if s >= continuing:
                    weight = weights[block[s]] / _inner(forward[i], end) if scale else 0.0
                    for b in range(tags):
                        backward[s, b] = end[b] * weight
                        ended[b] += forward[i, b] * backward[s, b]
                for b in range(tags):
                    emitted[word, b] += forward[i, b] * backward[s, b]
                for b in range(tags):
                    sent = backward[s, b] * emissions[word, b] * scale
                    message[s, b] = sent if forward[i, b] > 0 else real(0)
                for b in range(0 if t else tags):
                    started[b] += forward[i, b] * backward[s, b]
    return totals, emitted, moved, started, ended


@compiled_sums
def _inner(left: NDArray, right: NDArray) -> float:
    total = 0.0
    for i in range(len(left)):
        total += left[i] * right[i]
    return total


@compiled
def viterbi(
    emissions: NDArray,
    transitions: NDArray,
    start: NDArray,
    end: NDArray,
    words: NDArray,
    lengths: NDArray,
) -> NDArray:
    """``[tokens]``, the best tags."""
    tags = len(start)
    path = np.empty(len(words), np.int64)
    spread = transitions.max() - transitions.min()
    best = np.empty((lengths.max(), tags), emissions.dtype)
    first = 0
    for length in lengths:
        for t in range(length):
            now, before, emit = best[t], best[t - 1], emissions[words[first + t]]
            for b in range(tags):
                now[b] = -np.inf if t else start[b]
            for a in range(tags if t else 0):
                # Each row's maximum is 0, so a tag this far behind can win nowhere.
                if before[a] >= -spread:
                    behind, moves = before[a], transitions[a]
                    for b in range(tags):
                        score = behind + moves[b]
                        now[b] = score if score > now[b] else now[b]
            peak = -np.inf
            for b in range(tags):
                now[b] += emit[b]
                peak = max(peak, now[b])
            for b in range(tags if peak > -np.inf else 0):
                now[b] -= peak
        tag = 0
        for t in range(length - 1, -1, -1):
            following, peak = tag, -np.inf
            for a in range(tags):
                score = best[t, a] + (end[a] if t + 1 == length else transitions[a, following])
                if score > peak:
                    tag, peak = a, score
            path[first + t] = tag
        first += length
    return path
