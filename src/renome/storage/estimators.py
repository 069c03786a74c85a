"""Saves an estimator as its settings and what it learnt, in a model folder."""

from collections.abc import Iterable
from os import PathLike, fspath
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, clone

from renome.errors import RenomeError
from renome.storage.models import Arrays, read_model, write_model

_MOST_PADDED = 50  # strings; NumPy pads each to the longest


class Saveable(BaseEstimator):
    """What it learnt is in attributes that end in `_`. Those that begin with `_` are caches of that."""

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in super().__getstate__().items() if not name.startswith("_")}

    def __sklearn_clone__(self) -> Self:
        """A setting that is a function stays as it is: a plain clone would untrain a tagger or a stemmer."""
        settings = self.get_params(deep=False).items()
        return type(self)(**{name: v if callable(v) else clone(v, safe=False) for name, v in settings})

    def _forget(self) -> None:
        for name in [name for name in vars(self) if name.startswith("_") or name.endswith("_")]:
            if not name.startswith(("_parent", "_sk", "_metadata")):  # scikit-learn's own
                delattr(self, name)


def save_estimator(folder: Path, task: str, estimator: Saveable) -> None:
    arrays: Arrays = {}
    write_model(folder, {"task": task, "model": _packed(estimator, arrays, {})}, arrays)


def load_estimator(folder: Path, task: str, kinds: Iterable[type[Saveable]]) -> Any:
    """Only the classes among `kinds` are ever built."""
    description, arrays = read_model(folder)
    if description.get("task") != task:
        raise RenomeError(
            f"{folder} holds a {description.get('task')} model, not a {task} model; check the path."
        )
    try:
        return _unpacked(description["model"], arrays, {kind.__name__: kind for kind in kinds})
    except (KeyError, TypeError) as error:
        raise RenomeError(f"{folder} does not hold a whole model; copy or train it again.") from error


def _packed(value: Any, arrays: Arrays, names: dict[int, str]) -> Any:
    def each(items: dict[str, Any]) -> dict[str, Any]:
        return {name: _packed(item, arrays, names) for name, item in items.items()}

    if isinstance(value, Saveable):
        learnt = {name: item for name, item in vars(value).items() if name[-1] == "_" and name[0] != "_"}
        return {
            "kind": type(value).__name__,
            "settings": each(value.get_params(False)),
            "learnt": each(learnt),
        }
    if isinstance(value, np.ndarray):
        if value.dtype.kind in "UO":
            return {"strings": value.tolist()}
        name = names.setdefault(id(value), str(len(names)))
        arrays[name] = value
        return {"array": name}
    if isinstance(value, dict):
        return {"items": each(value)}
    if isinstance(value, list | tuple):
        return [_packed(item, arrays, names) for item in value]
    if isinstance(value, PathLike):
        return fspath(value)
    if isinstance(value, np.generic):
        return value.item()
    if value is None or isinstance(value, str | int | float):
        return value
    raise RenomeError(f"A model that holds a {type(value).__name__} of your own cannot be saved as data.")


def _unpacked(value: Any, arrays: Arrays, kinds: dict[str, type[Saveable]]) -> Any:
    def each(items: dict[str, Any]) -> dict[str, Any]:
        return {name: _unpacked(item, arrays, kinds) for name, item in items.items()}

    match value:
        case {"kind": kind, "settings": settings, "learnt": learnt}:
            estimator = kinds[kind](**each(settings))
            for name, item in each(learnt).items():
                setattr(estimator, name, item)
            return estimator
        case {"strings": strings}:
            return np.array(strings, dtype=object if len(strings) > _MOST_PADDED else str)
        case {"array": name}:
            return arrays[name]
        case {"items": items}:
            return each(items)
        case list():
            return [_unpacked(item, arrays, kinds) for item in value]
    return value
