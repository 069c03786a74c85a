"""The fast model: softmax regression on the words around the name. It needs no download."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from renome.encoders.heads import refit_head
from renome.portrayal.base import PortrayalModel
from renome.portrayal.features import features
from renome.portrayal.hiding import Hidden


class LinearPortrayal(PortrayalModel):
    """Hashed words and their beginnings, each also by its side of the name and its distance from it.

    `fit` goes on from the model `start`, held near its weights by `pull`.

    >>> from renome.portrayal import load_model
    >>> load_model("fast").predict([("Soud poslal Horáka za podvod do vězení.", 12, 18)]).tolist()
    ['negative']
    """

    kind, _chunk = "linear", 5000

    def __init__(self, start: str = "fast", pull: float = 2.0) -> None:
        self.start, self.pull = start, pull

    def _logits(self, texts: list[Hidden]) -> NDArray[Any]:
        return np.asarray(features(texts) @ self._weights + self.arrays_["head.bias"])

    @property
    def _weights(self) -> NDArray[np.float32]:
        return np.asarray(self.arrays_["head.weight"].T, dtype=np.float32, order="C")

    def _fit(self, texts: list[Hidden], targets: NDArray[np.float32]) -> None:
        from renome.portrayal.loading import load_model

        self._start_from(load_model(self.start))
        self.learn(texts, targets)

    def learn(self, texts: list[Hidden], targets: NDArray[np.float32]) -> None:
        """Move the weights toward rows of class probabilities, which may be another model's."""
        rows, weight = features(texts).tocsr(), self.arrays_["head.weight"].astype(np.float32)
        used = np.unique(rows.indices)
        weight[:, used], bias = refit_head(
            rows[:, used], targets, weight[:, used], self.arrays_["head.bias"], self.pull
        )
        self.arrays_ = {"head.weight": weight.astype(np.float16), "head.bias": bias}
