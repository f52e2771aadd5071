"""t-SNE (van der Maaten and Hinton 2008), exact and without randomness.

A few thousand points need no tree or grid: one compiled pass over all pairs takes about a
millisecond, and a whole map less time than importing a library that would draw it.
"""

import numpy as np
from numpy.typing import NDArray

from syntagma.compiling import compiled_sums

Matrix = NDArray[np.float32]

PERPLEXITY = 30


def tsne(vectors: Matrix) -> Matrix:
    """``[points, 2]`` places for ``[points, dim]`` vectors of length 1; at least three of them."""
    affinity = affinities(vectors)
    places = np.ascontiguousarray(1e-4 * _principal_components(vectors), np.float32)
    early = min(max(len(vectors) / 100, 1.0), 12.0)  # the usual 12 crushes a few points into a line
    for exaggeration, momentum, steps in (early, 0.5, 80), (1.0, 0.8, 270):
        _descend(places, affinity, exaggeration, momentum, steps)
    return places.T


@compiled_sums
def _descend(
    places: Matrix, affinity: Matrix, exaggeration: float, momentum: float, steps: int
) -> None:
    """Move ``places`` by momentum, with a gain for each coordinate (Jacobs 1988)."""
    rate = len(affinity) / exaggeration / 2  # after Belkina et al. (2019)
    flat = places.reshape(-1)
    velocity, gains = np.zeros(len(flat)), np.ones(len(flat))
    for _ in range(steps):
        for i, slope in enumerate(gradient(places, affinity, exaggeration).reshape(-1)):
            gains[i] = max(gains[i] + 0.2 if slope * velocity[i] < 0 else gains[i] * 0.8, 0.01)
            velocity[i] = momentum * velocity[i] - rate * gains[i] * slope
            flat[i] += velocity[i]


def affinities(vectors: Matrix) -> Matrix:
    """``[points, points]``, symmetric and summing to 1, over each point's nearest neighbours."""
    size = len(vectors)
    count = min(3 * PERPLEXITY, size - 1)
    distances = 2 - 2 * vectors @ vectors.T
    np.fill_diagonal(distances, np.inf)
    nearest = distances.argpartition(count - 1, axis=1)[:, :count]
    near = np.take_along_axis(distances, nearest, axis=1)
    near -= near.min(axis=1, keepdims=True)
    # Bisect each point's log-precision until its neighbours have the wanted entropy.
    log_precision = np.zeros((size, 1), np.float32)
    for halving in range(16):
        energies = near * np.exp(log_precision)
        weights = np.exp(-energies.clip(max=50))
        total = weights.sum(axis=1, keepdims=True)
        entropy = np.log(total) + (weights * energies).sum(axis=1, keepdims=True) / total
        log_precision += np.where(entropy > np.log(max(count / 3, 1.5)), 8, -8) / 2**halving
    conditional = np.zeros_like(distances)
    np.put_along_axis(conditional, nearest, weights / total, axis=1)
    return (conditional + conditional.T) / (2 * size)


@compiled_sums
def gradient(places: Matrix, affinity: Matrix, exaggeration: float) -> Matrix:
    """``[2, points]``, a quarter of the gradient of KL(P ‖ Q) by the ``[2, points]`` places."""
    sums = np.empty((5, len(affinity)), np.float32)
    _forces(places[0], places[1], affinity, sums)
    total = sums[4].sum() - len(affinity)
    for axis in range(2):
        for i in range(len(affinity)):
            sums[axis, i] = exaggeration * sums[axis, i] - sums[2 + axis, i] / total
    return sums[:2]


@compiled_sums
def _forces(xs: Matrix, ys: Matrix, affinity: Matrix, sums: Matrix) -> None:
    """With w = 1 / (1 + |d|²) for the difference d of two places: Σ p·w·d, Σ w²·d and Σ w."""
    one = np.float32(1)
    for i in range(len(xs)):
        pull_x = pull_y = push_x = push_y = total = np.float32(0)
        for j in range(len(xs)):
            dx, dy = xs[i] - xs[j], ys[i] - ys[j]
            weight = one / (one + dx * dx + dy * dy)
            pull, push = affinity[i, j] * weight, weight * weight
            pull_x, pull_y = pull_x + pull * dx, pull_y + pull * dy
            push_x, push_y = push_x + push * dx, push_y + push * dy
            total += weight
        sums[0, i], sums[1, i], sums[2, i], sums[3, i] = pull_x, pull_y, push_x, push_y
        sums[4, i] = total


def _principal_components(vectors: Matrix) -> NDArray[np.float64]:
    """``[2, points]``, where the first has unit variance."""
    centred = np.pad(vectors - vectors.mean(axis=0), [(0, 0), (0, 1)]).astype(np.float64)
    found = (centred @ np.linalg.eigh(centred.T @ centred).eigenvectors[:, :-3:-1]).T
    return found / max(found[0].std(), 1e-12)
