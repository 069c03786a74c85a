"""What every portrayal model shares: hiding the name, scoring each distinct text once, and saving."""

from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin

from renome.errors import RenomeError
from renome.portrayal.hiding import Hidden, hide_name
from renome.progress import with_progress
from renome.storage.models import Arrays, write_model

LABELS = ("negative", "neutral", "positive")
Targets = Iterable[tuple[str, int, int]]
_CHUNK = 256


class PortrayalModel(ClassifierMixin, BaseEstimator):
    """A classifier over rows of (text, start, end).

    A fitted model has its weights in `arrays_`, and in `card_` its name, languages and measured scores.
    """

    kind: ClassVar[str]
    classes_ = np.array(LABELS)
    arrays_: Arrays
    card_: dict[str, Any]

    def fit(self, X: Targets, y: Sequence[str]) -> Self:
        if unknown := set(y) - set(LABELS):
            raise RenomeError(
                f"'{min(unknown)}' is not a portrayal label; use negative, neutral or positive."
            )
        self._fit(
            [hide_name(*row) for row in X],
            np.eye(len(LABELS), dtype=np.float32)[[LABELS.index(v) for v in y]],
        )
        return self

    def decision_function(self, X: Targets) -> NDArray[np.float64]:
        places: dict[Hidden, int] = {}
        rows = [places.setdefault(hide_name(*row), len(places)) for row in X]
        distinct, logits = list(places), np.empty((len(places), len(LABELS)))
        for start in with_progress(range(0, len(distinct), _CHUNK), f"Scoring {len(distinct):,} sentences"):
            logits[start : start + _CHUNK] = self._logits(distinct[start : start + _CHUNK])
        return logits[rows]

    def predict_proba(self, X: Targets) -> NDArray[np.float64]:
        logits = self.decision_function(X)
        return np.asarray(softmax(logits, axis=1)) if len(logits) else logits

    def predict(self, X: Targets) -> NDArray[np.str_]:
        return np.asarray(self.classes_[self.decision_function(X).argmax(axis=1)])

    def save(self, folder: str | PathLike[str]) -> None:
        write_model(Path(folder), {"task": "portrayal", "kind": self.kind, **self.card_}, self.arrays_)

    def _start_from(self, model: "PortrayalModel") -> None:
        if model.kind != self.kind:
            raise RenomeError(
                f"A {self.kind} model cannot start from a {model.kind} one; choose another --method."
            )
        self.arrays_ = dict(model.arrays_)
        self.card_ = model.card_ | {"name": f"{model.card_['name']}, trained further", "scores": {}}

    def _fit(self, texts: list[Hidden], targets: NDArray[np.float32]) -> None:
        raise NotImplementedError

    def _logits(self, texts: list[Hidden]) -> NDArray[Any]:
        raise NotImplementedError
