"""Numba's decorators as all kernels use them: they release the interpreter lock, and are cached."""

from collections.abc import Callable
from typing import Any

from numba import njit

_Compiler = Callable[[Callable[..., Any]], Callable[..., Any]]
_OPTIONS: dict[str, Any] = {"cache": True, "nogil": True, "error_model": "numpy"}

compiled: _Compiler = njit(**_OPTIONS)
# Lets the compiler reorder a sum so as to vectorise it. NaN and infinity keep their meaning.
compiled_sums: _Compiler = njit(fastmath={"reassoc", "contract"}, **_OPTIONS)
