"""A saved model is a folder of JSON and arrays. Nothing is pickled."""

import json
from pathlib import Path
from typing import Any
from zlib import crc32

from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load, save

from renome.errors import RenomeError
from renome.storage.outputs import staged

FORMAT_VERSION = 2
MODEL_FILES = _DESCRIPTION, _ARRAYS = "model.json", "weights.safetensors"

Arrays = dict[str, NDArray[Any]]


def write_model(folder: Path, description: dict[str, Any], arrays: Arrays) -> None:
    with staged(folder) as stage:
        weights = save({name: array.copy(order="C") for name, array in arrays.items()})
        whole = {"format": FORMAT_VERSION, "checksum": crc32(weights), **description}
        text = json.dumps(whole, ensure_ascii=False, indent=1)
        (stage / _DESCRIPTION).write_text(text + "\n", encoding="utf-8")
        (stage / _ARRAYS).write_bytes(weights)


def read_model(folder: Path) -> tuple[dict[str, Any], Arrays]:
    try:
        description = json.loads((folder / _DESCRIPTION).read_text(encoding="utf-8"))
        newer = description["format"] > FORMAT_VERSION
        weights = save({}) if newer else (folder / _ARRAYS).read_bytes()
        if description.pop("checksum", None) not in (None, crc32(weights)) and not newer:
            raise ValueError("the weights are damaged, or another model's")
        arrays = load(weights)
    except (OSError, ValueError, KeyError, TypeError, SafetensorError) as error:
        raise RenomeError(f"{folder} does not hold a whole model; copy or train it again.") from error
    if newer:
        raise RenomeError(f"The model in {folder} was saved by a newer renome; upgrade renome.")
    return description, arrays
