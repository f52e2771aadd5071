"""The base of everything that is saved with a model."""

import inspect
from typing import Any, ClassVar


class Part:
    """An object that is nothing but its constructor's arguments.

    A subclass keeps each argument in the attribute of the same name. An argument is a JSON scalar,
    an array, a tensor, another part, or a list or string-keyed dict of these. That is enough to
    save it and to rebuild it by its class name, with no pickle.
    """

    registry: ClassVar[dict[str, type["Part"]]] = {}

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        Part.registry[cls.__name__] = cls

    def arguments(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}
