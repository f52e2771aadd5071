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
    content = _describe(part, "model", arrays)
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
        return _rebuild(description["content"], safetensors.numpy.load(tensors))
    except SyntagmaError:
        raise
    except Exception as error:  # a foreign description can fail in any part's constructor
        raise SyntagmaError(f"the model in {folder} is truncated or damaged ({error})") from error


def _checksum(content: Any, tensors: bytes) -> str:
    digest = hashlib.sha256(json.dumps(content).encode())
    digest.update(tensors)
    return digest.hexdigest()


def _describe(value: Any, path: str, arrays: dict[str, NDArray]) -> Any:
    """JSON for a value, with its arrays moved to ``arrays``."""

    def entries(items: dict[str, Any]) -> dict[str, Any]:
        return {key: _describe(item, f"{path}.{key}", arrays) for key, item in items.items()}

    match value:
        case None | bool() | int() | float() | str():
            return value
        case Part():
            return {"part": type(value).__name__, "arguments": entries(value.arguments())}
        case dict():
            return {"dict": entries(value)}
        case torch.Tensor():
            return {"tensor": _describe(value.detach().cpu().numpy(), path, arrays)["array"]}
        case np.ndarray():
            if np.isnan(value).any():
                raise SyntagmaError(f"training diverged: {path} holds NaN; lower the rate")
            arrays[path] = np.asarray(value, order="C")
            return {"array": path}
        case list() | tuple() | nn.ModuleList() | nn.ParameterList():
            return [_describe(item, f"{path}.{i}", arrays) for i, item in enumerate(value)]
    raise TypeError(f"{path} is a {type(value).__name__}, which cannot be saved")


def _rebuild(value: Any, arrays: dict[str, NDArray]) -> Any:
    if isinstance(value, list):
        return [_rebuild(item, arrays) for item in value]
    if not isinstance(value, dict):
        return value
    match value:
        case {"part": name, "arguments": arguments}:
            if name not in Part.registry:
                raise SyntagmaError(
                    f"the model has a part called {name}; import the code that defines it first"
                )
            return Part.registry[name](**_rebuild({"dict": arguments}, arrays))
        case {"dict": entries}:
            return {key: _rebuild(item, arrays) for key, item in entries.items()}
        case {"tensor": path}:
            return torch.tensor(arrays[path])
    return arrays[value["array"]]
