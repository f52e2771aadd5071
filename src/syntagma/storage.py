"""Parts on disk: a JSON description and a safetensors file. Reading runs no code from either."""

import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
import torch
from numpy.typing import NDArray
from torch import nn

from syntagma.atomic import replacing
from syntagma.errors import SyntagmaError
from syntagma.parts import Part

FORMAT = 1
DESCRIPTION, TENSORS = "model.json", "tensors.safetensors"


def save_part(part: Part, folder: Path) -> None:
    """Write into a folder. The description takes its place last, and vouches for both files."""
    arrays: dict[str, NDArray] = {}
    content = _describe(part, "model", arrays, {})
    tensors = safetensors.numpy.save(arrays)
    description = {"format": FORMAT, "sha256": _checksum(content, tensors), "content": content}
    with replacing(folder / DESCRIPTION) as first, replacing(folder / TENSORS) as second:
        first.write_text(json.dumps(description), "ascii")
        second.write_bytes(tensors)


def holds_part(folder: Path) -> bool:
    """Whether a folder has the files of a saved part, sound or not."""
    return (folder / DESCRIPTION).is_file() and (folder / TENSORS).is_file()


def load_part(folder: Path) -> Part:
    if not (folder / DESCRIPTION).is_file():
        raise SyntagmaError(f"{folder} is not a saved model: it has no {DESCRIPTION}")
    try:
        description = json.loads((folder / DESCRIPTION).read_bytes())
        if description["format"] > FORMAT:
            raise SyntagmaError(
                f"{folder} has format {description['format']}, and this version of syntagma"
                f" reads up to format {FORMAT}; upgrade syntagma"
            )
        tensors = (folder / TENSORS).read_bytes()
        if description["sha256"] != _checksum(description["content"], tensors):
            raise ValueError("its checksum does not match")
        return _rebuild(description["content"], "model", dict(safetensors.numpy.load(tensors)))
    except SyntagmaError:
        raise
    except Exception as error:  # a foreign description can fail in any part's constructor
        raise SyntagmaError(f"the model in {folder} is truncated or damaged ({error})") from error


def _checksum(content: Any, tensors: bytes) -> str:
    digest = hashlib.sha256(json.dumps(content).encode())
    digest.update(tensors)
    return digest.hexdigest()


def _describe(value: Any, path: str, arrays: dict[str, NDArray], parts: dict[int, str]) -> Any:
    """JSON for a value, with its arrays moved to ``arrays``. A part met again is only referred to.

    ``parts`` has the path at which each part was first met, by its identity.
    """

    def below(key: str | int, item: Any) -> Any:
        return _describe(item, f"{path}.{key}", arrays, parts)

    match value:
        case None | bool() | int() | float() | str():
            return value
        case Part() if parts.setdefault(id(value), path) != path:
            return {"same": parts[id(value)]}
        case Part():
            arguments = {key: below(key, item) for key, item in value.arguments().items()}
            return {"part": type(value).__name__, "arguments": arguments}
        case dict():
            return {"dict": {key: below(key, item) for key, item in value.items()}}
        case torch.Tensor():
            return {"tensor": _describe(value.detach().cpu().numpy(), path, arrays, parts)["array"]}
        case np.ndarray():
            if np.isnan(value).any():
                raise SyntagmaError(f"training diverged: {path} holds NaN; lower the rate")
            arrays[path] = np.asarray(value, order="C")
            return {"array": path}
        case list() | tuple() | nn.ModuleList() | nn.ParameterList():
            return [below(index, item) for index, item in enumerate(value)]
    raise TypeError(f"{path} is a {type(value).__name__}, which cannot be saved")


def _rebuild(value: Any, path: str, known: dict[str, Any]) -> Any:
    """``known`` has the arrays, and the parts so far, by their paths."""
    if isinstance(value, list):
        return [_rebuild(item, f"{path}.{index}", known) for index, item in enumerate(value)]
    if not isinstance(value, dict):
        return value
    match value:
        case {"part": name, "arguments": arguments}:
            if name not in Part.registry:
                raise SyntagmaError(
                    f"the model has a part called {name}; import the code that defines it first"
                )
            known[path] = Part.registry[name](**_rebuild({"dict": arguments}, path, known))
            return known[path]
        case {"dict": entries}:
            return {key: _rebuild(item, f"{path}.{key}", known) for key, item in entries.items()}
        case {"same": first}:
            return known[first]
        case {"tensor": name}:
            return torch.tensor(known[name])
    return known[value["array"]]
