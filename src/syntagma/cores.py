"""One owner for the processor's cores.

Inside :func:`cores`, PyTorch and BLAS run on one thread each, and all parallelism comes from
:func:`spread`. Work is always cut into the same pieces and combined in the same order, so a
result does not depend on the number of jobs, down to the last bit.
"""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any, Protocol, TypeVar

import scipy.linalg.cython_blas  # noqa: F401  (the kernels' BLAS must be loaded to be limited)
import torch
from threadpoolctl import ThreadpoolController

from syntagma.errors import SyntagmaError

Item = TypeVar("Item")
Result = TypeVar("Result")


class Remote(Protocol):
    """Other machines, which can run ``size`` calls at once."""

    @property
    def size(self) -> int: ...

    def __call__(self, function: Callable[[Any], Any], subject: Any) -> Any: ...


_jobs = ContextVar("jobs", default=1)
_remote: ContextVar[Remote | None] = ContextVar("remote", default=None)
_cancelled: ContextVar[threading.Event | None] = ContextVar("cancelled", default=None)
_libraries = cache(ThreadpoolController)


class _SingleThreaded:
    """The libraries' limits are global, so the first caller sets them and the last lifts them."""

    def __init__(self) -> None:
        self.lock, self.callers, self.limits = threading.Lock(), 0, ExitStack()
        self.torch_threads, self.here = 1, threading.local()

    def __enter__(self) -> None:
        with self.lock:
            if not self.callers:
                self.torch_threads = torch.get_num_threads()
                self.limits.enter_context(_libraries().limit(limits=1, user_api="blas"))
            self.callers += 1
            self.here.depth = getattr(self.here, "depth", 0) + 1
            _limit_torch()

    def __exit__(self, *_: object) -> None:
        with self.lock:
            self.callers -= 1
            self.here.depth -= 1
            if not self.here.depth:
                torch.set_num_threads(self.torch_threads)
            if not self.callers:
                self.limits.close()


_single_threaded = _SingleThreaded()


def _limit_torch() -> None:
    torch.get_num_threads()  # a thread's first query resets its count, so get that over with
    torch.set_num_threads(1)


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def cores(jobs: int | None = None, remote: Remote | None = None) -> Iterator[None]:
    """Let :func:`spread` use ``jobs`` threads (by default, all cores), or a cluster's."""
    if jobs is not None and jobs < 1:
        raise SyntagmaError(f"jobs must be at least 1, not {jobs}")
    with _single_threaded:
        outer = _jobs.set(remote.size if remote else jobs or available_cores()), _remote.set(remote)
        try:
            yield
        finally:
            _jobs.reset(outer[0])
            _remote.reset(outer[1])


def spread(function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """Map over threads, keeping the order. A call from within one of them runs serially."""
    items = list(items)
    jobs = min(_jobs.get(), len(items))
    if jobs < 2:
        return [function(item) for item in items]
    cancelled, remote = threading.Event(), _remote.get()

    def prepare() -> None:
        _limit_torch()
        _cancelled.set(cancelled)
        _remote.set(remote)

    with ThreadPoolExecutor(jobs, initializer=prepare) as pool:
        try:
            return list(pool.map(function, items))
        finally:
            cancelled.set()


def offload(function: Callable[[Item], Result], subject: Item) -> Result:
    """``function(subject)``, which must have no side effects.

    It runs on the cluster if there is one, and if :func:`spread` has other calls running beside it.
    """
    remote = _remote.get()
    return remote(function, subject) if remote and _cancelled.get() else function(subject)


def stop_if_cancelled() -> None:
    """Long tasks call this between steps, so that an interrupt need not wait for them."""
    if (cancelled := _cancelled.get()) and cancelled.is_set():
        raise CancelledError
