"""Remembering a function's answers for the words that keep recurring."""

from collections.abc import Callable
from typing import Any


class Memo[Key, Value](dict[Key, Value]):
    """``memo[key]`` is ``function(key)``. It forgets everything when it is full, or is pickled.

    Unlike ``functools.lru_cache`` it can belong to one object, and be sent to a worker with it.

    >>> lengths = Memo(len, limit=2)
    >>> [lengths[word] for word in ("a", "rose", "a", "is")], lengths
    ([1, 4, 1, 2], {'is': 2})
    """

    def __init__(self, function: Callable[[Key], Value], limit: int = 200_000) -> None:
        self.function, self.limit = function, limit

    def __missing__(self, key: Key) -> Value:
        if len(self) >= self.limit:
            self.clear()
        self[key] = value = self.function(key)
        return value

    def __reduce__(self) -> tuple[Any, ...]:
        return Memo, (self.function, self.limit)
