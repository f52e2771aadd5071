"""Forward-backward and Viterbi for :class:`syntagma.charts.Chain`."""

import numpy as np
from numpy.typing import NDArray

from syntagma.charts.kernels import compiled, compiled_sums

BLOCK = 64  # sentences that advance together, so that each position is one matrix product
NEGLIGIBLE = 1e-27  # smaller shares are dropped: their products are denormal, and slow


@compiled_sums
def forward_backward(
    emissions: NDArray,
    shifts: NDArray,
    transitions: NDArray,
    start: NDArray,
    end: NDArray,
    words: NDArray,
    order: NDArray,
    starts: NDArray,
    lengths: NDArray,
    weights: NDArray,
) -> tuple[NDArray, NDArray, NDArray, NDArray, NDArray]:
    """Log-partitions, and the counts of emissions, transitions, starts and ends."""
    tags, dtype = len(start), emissions.dtype
    totals = np.zeros(len(order))
    emitted = np.zeros((len(emissions) if len(weights) else 0, tags))
    moved, started, ended = np.zeros((tags, tags)), np.zeros(tags), np.zeros(tags)
    capacity = 0
    for sentence in order[:BLOCK]:
        capacity += lengths[sentence]
    forward, scales = np.empty((capacity, tags), dtype), np.empty(capacity, dtype)
    backward, message = np.empty((BLOCK, tags), dtype), np.empty((BLOCK, tags), dtype)
    pairs = np.empty((tags, tags), dtype)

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
                word = words[starts[block[s]] + t]
                alpha, emit = forward[row + s], emissions[word]
                if t == 0:
                    for b in range(tags):
                        alpha[b] = start[b]
                total = dtype.type(0)
                for b in range(tags):
                    alpha[b] *= emit[b]
                    total += alpha[b]
                scale = scales[row + s] = dtype.type(1 / total if total > 0 else 0)
                for b in range(tags):
                    share = alpha[b] * scale
                    alpha[b] = share if share > dtype.type(NEGLIGIBLE) else dtype.type(0)
                totals[block[s]] += np.log(total) + shifts[word]
                if t + 1 == lengths[block[s]]:
                    totals[block[s]] += np.log(_inner(alpha, end))
        if not len(weights):
            continue

        for t in range(longest - 1, -1, -1):
            row, active, continuing = rows[t], rows[t + 1] - rows[t], rows[t + 2] - rows[t + 1]
            if continuing:
                # β[t, a] = Σ_b transition(a, b) · emit(t + 1, b) · β[t + 1, b]
                np.dot(message[:continuing], transitions.T, backward[:continuing])
                np.dot(forward[row : row + continuing].T, message[:continuing], pairs)
                for a in range(tags):
                    for b in range(tags):
                        moved[a, b] += pairs[a, b] * transitions[a, b]
            for s in range(active):
                word = words[starts[block[s]] + t]
                alpha, beta, scale = forward[row + s], backward[s], scales[row + s]
                if s >= continuing:
                    weight = weights[block[s]] / _inner(alpha, end) if scale else 0.0
                    for b in range(tags):
                        beta[b] = end[b] * weight
                        ended[b] += alpha[b] * beta[b]
                emit, counts, sent = emissions[word], emitted[word], message[s]
                for b in range(tags):
                    counts[b] += alpha[b] * beta[b]
                for b in range(tags):
                    sent[b] = beta[b] * (emit[b] * scale) if alpha[b] else dtype.type(0)
                if t == 0:
                    for b in range(tags):
                        started[b] += alpha[b] * beta[b]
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
