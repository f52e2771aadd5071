"""Sending work to a Dask cluster. Only what is sent is shared, so it needs no common disk."""

import pickle
import threading
import warnings
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import cloudpickle

from syntagma.errors import SyntagmaError
from syntagma.parallel.cores import cores, stop_if_cancelled


class Cluster:
    """A connection, which :func:`~syntagma.parallel.cores.cores` can hand work to."""

    def __init__(self, client: Any) -> None:
        self.client, self.lock = client, threading.Lock()
        self.sent: weakref.WeakKeyDictionary[Any, Any] = weakref.WeakKeyDictionary()

    @property
    def size(self) -> int:
        return sum(self.client.nthreads().values())

    def __call__(self, function: Callable[[Any], Any], subject: Any) -> Any:
        """``function(subject)`` on some worker. A subject is sent only once."""
        with self.lock:
            if subject not in self.sent:
                # As a task, unlike scattered data, it can be made again if its worker dies.
                self.sent[subject] = self._submit(_Kept, cloudpickle.dumps(subject))
            future = self._submit(_work, cloudpickle.dumps(function), self.sent[subject])
        while True:
            stop_if_cancelled()
            try:
                return pickle.loads(future.result(timeout=0.5))
            except TimeoutError:
                continue

    def _submit(self, *call: Any) -> Any:
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # "a large graph"
            return self.client.submit(*call, pure=False)


class _Kept:
    def __init__(self, pickled: bytes) -> None:
        self.pickled = pickled

    def __sizeof__(self) -> int:
        return len(self.pickled)


def _work(function: bytes, subject: _Kept) -> bytes:
    with cores(1):
        return cloudpickle.dumps(pickle.loads(function)(pickle.loads(subject.pickled)))


@contextmanager
def connected(address: str | None) -> Iterator[Cluster | None]:
    """The cluster whose scheduler is at an address, or None for no address."""
    if address is None:
        yield None
        return
    try:
        from distributed import Client
    except ImportError as error:
        raise SyntagmaError(
            "--cluster needs Dask: install syntagma with its [cluster] extra"
        ) from error
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SyntagmaError(f"cannot reach a Dask scheduler at {address}: {error}") from error
    with client:
        if not (cluster := Cluster(client)).size:
            raise SyntagmaError(f"the scheduler at {address} has no workers; start some first")
        yield cluster
