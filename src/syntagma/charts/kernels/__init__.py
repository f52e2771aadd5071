"""The charts compiled for the CPU with Numba.

Sums run on scaled probabilities, so that their inner loops are plain products; maxima run on
log-scores.
"""

from numpy.typing import NDArray

from syntagma.compiling import compiled


@compiled
def add(total: NDArray, more: NDArray) -> None:
    """``total += more`` for vectors, which compiles far faster than the operator."""
    for k in range(len(total)):
        total[k] += more[k]
