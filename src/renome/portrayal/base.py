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
from renome.machine import can_start_workers, in_processes, one_ahead
from renome.portrayal.hiding import Hidden, hide_names
from renome.progress import with_progress
from renome.storage.models import Arrays, write_model

LABELS = ("negative", "neutral", "positive")
Targets = Iterable[tuple[str, int, int]]
_WORTH_WORKERS = 40_000  # mentions


class PortrayalModel(ClassifierMixin, BaseEstimator):
    """A classifier over rows of (text, start, end).

    A fitted model has its weights in `arrays_`, and in `card_` its name, languages and measured scores.
    """

    kind: ClassVar[str]
    _chunk: ClassVar[int] = 512
    classes_ = np.array(LABELS)
    arrays_: Arrays
    card_: dict[str, Any]

    def fit(self, X: Targets, y: Sequence[str]) -> Self:
        if unknown := set(y) - set(LABELS):
            raise RenomeError(
                f"'{min(unknown)}' is not a portrayal label; use negative, neutral or positive."
            )
        self._fit(
            hide_names(X),
            np.eye(len(LABELS), dtype=np.float32)[[LABELS.index(v) for v in y]],
        )
        return self

    def decision_function(self, X: Targets) -> NDArray[np.float64]:
        targets, places, rows, logits = (
            list(X),
            dict[Hidden, int](),
            list[int](),
            [np.empty((0, len(LABELS)))],
        )
        chunks = [list(map(tuple, targets[i : i + self._chunk])) for i in range(0, len(targets), self._chunk)]
        spread = len(targets) >= _WORTH_WORKERS and can_start_workers()
        hidden = in_processes(hide_names, chunks) if spread else one_ahead(hide_names, chunks)
        for texts in with_progress(hidden, f"Scoring {len(targets):,} mentions", len(chunks)):
            if new := [text for text in dict.fromkeys(texts) if text not in places]:
                places.update({text: len(places) + i for i, text in enumerate(new)})
                logits.append(self._logits(new))
            rows += map(places.__getitem__, texts)
        return np.vstack(logits)[rows]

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
