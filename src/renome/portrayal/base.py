"""What every portrayal model does once it is trained: scoring and saving."""

from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from renome.progress import with_progress
from renome.storage.models import Arrays, write_model

LABELS = ("negative", "neutral", "positive")
Targets = Iterable[tuple[str, int, int]]
Chunks = list[list[tuple[Any, ...]]]  # plain tuples reach a worker fastest


class Portrayer:
    """Has its weights in `arrays_`, and in `card_` its name, languages and measured scores.

    Scoring stands apart from the estimators, since scikit-learn would add a second to each process's start.
    """

    kind: ClassVar[str]
    _chunk: ClassVar[int] = 512
    classes_ = np.array(LABELS)
    arrays_: Arrays
    card_: dict[str, Any]

    def decision_function(self, X: Targets) -> NDArray[np.float64]:
        targets = list(X)
        chunks = [list(map(tuple, targets[i : i + self._chunk])) for i in range(0, len(targets), self._chunk)]
        logits = with_progress(self._logits(chunks), f"Scoring {len(targets):,} mentions", len(chunks))
        return np.vstack([np.empty((0, len(LABELS))), *logits])

    def predict_proba(self, X: Targets) -> NDArray[np.float64]:
        logits = self.decision_function(X)
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        return np.asarray(odds / odds.sum(axis=1, keepdims=True))

    def predict(self, X: Targets) -> NDArray[np.str_]:
        return np.asarray(self.classes_[self.decision_function(X).argmax(axis=1)])

    def save(self, folder: str | PathLike[str]) -> None:
        write_model(Path(folder), {"task": "portrayal", "kind": self.kind, **self.card_}, self.arrays_)

    def _logits(self, chunks: Chunks) -> Iterator[NDArray[Any]]:
        """Of each chunk."""
        raise NotImplementedError
