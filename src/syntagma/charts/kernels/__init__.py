"""The charts compiled for the CPU with Numba.

Sums run on scaled probabilities, so that their inner loops are plain products; maxima run on
log-scores. Kernels release the interpreter lock, and their machine code is cached on disk.
"""

from collections.abc import Callable
from typing import Any

from numba import njit
from numpy.typing import NDArray

_Compiler = Callable[[Callable[..., Any]], Callable[..., Any]]
_OPTIONS: dict[str, Any] = {"cache": True, "nogil": True, "error_model": "numpy"}

compiled: _Compiler = njit(**_OPTIONS)
# Lets the compiler reorder a sum so as to vectorise it. NaN and infinity keep their meaning.
compiled_sums: _Compiler = njit(fastmath={"reassoc", "contract"}, **_OPTIONS)


@compiled
def add(total: NDArray, more: NDArray) -> None:
    """``total += more`` for vectors, which compiles far faster than the operator."""
    for k in range(len(total)):
        total[k] += more[k]
