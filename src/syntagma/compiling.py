"""Numba's decorators as all kernels use them: they release the interpreter lock, and are cached."""

import logging
from collections.abc import Callable
from functools import cache
from typing import Any

from numba import njit
from numba.core import event

Kernel = Callable[..., Any]


def compiled(function: Kernel, fastmath: set[str] | bool = False) -> Kernel:
    options: dict[str, Any] = {"nogil": True, "error_model": "numpy", "fastmath": fastmath}
    try:
        return njit(cache=True, **options)(function)
    except RuntimeError:  # neither the package's folder nor the user's cache can be written
        return njit(**options)(function)


def compiled_sums(function: Kernel) -> Kernel:
    """Lets the compiler reorder a sum to vectorise it. NaN and infinity keep their meaning."""
    return compiled(function, fastmath={"reassoc", "contract"})


class _Announcer(event.Listener):
    def on_start(self, compilation: Any) -> None:
        kernel = compilation.data["dispatcher"]
        if str(kernel.py_func.__module__).startswith("syntagma."):  # one made by `exec` has none
            _announce(kept=kernel.stats.cache_path is not None)

    def on_end(self, compilation: Any) -> None:
        pass


@cache
def _announce(kept: bool) -> None:
    later = "later runs will not need to" if kept else "to keep them, set NUMBA_CACHE_DIR"
    logging.getLogger("syntagma").info(f"Compiling the kernels; {later}")


event.register("numba:compile", _Announcer())
