"""The portrayal models as scikit-learn estimators, which can learn from more labels."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin

from renome.encoders.adapters import exits_of, head_name
from renome.encoders.heads import refit_head
from renome.errors import RenomeError
from renome.portrayal.base import LABELS, Portrayer, Targets
from renome.portrayal.features import features
from renome.portrayal.hiding import Hidden, hide_names
from renome.portrayal.linear import LinearPortrayer
from renome.portrayal.loading import open_model
from renome.portrayal.transformer import WORDS, TransformerPortrayer


class PortrayalModel(Portrayer, ClassifierMixin, BaseEstimator):
    """A classifier over rows of (text, start, end)."""

    start: str

    def fit(self, X: Targets, y: Sequence[str]) -> Self:
        if unknown := set(y) - set(LABELS):
            raise RenomeError(
                f"'{min(unknown)}' is not a portrayal label; use negative, neutral or positive."
            )
        texts, model = hide_names(X), open_model(self.start)
        if model.kind != self.kind:
            raise RenomeError(
                f"A {self.kind} model cannot start from a {model.kind} one; choose another --method."
            )
        self.arrays_ = dict(model.arrays_)
        self.card_ = model.card_ | {"name": f"{model.card_['name']}, trained further", "scores": {}}
        self.learn(texts, np.eye(len(LABELS), dtype=np.float32)[[LABELS.index(label) for label in y]])
        return self

    def learn(self, texts: list[Hidden], targets: NDArray[np.float32]) -> None:
        """Move the weights toward rows of class probabilities, which may be another model's."""
        raise NotImplementedError


class LinearPortrayal(LinearPortrayer, PortrayalModel):
    """Hashed words and their beginnings, each also by its side of the name and its distance from it.

    `fit` goes on from the model `start`, held near its weights by `pull`.

    >>> from renome.portrayal import load_model
    >>> load_model("fast").predict([("Soud poslal Horáka za podvod do vězení.", 12, 18)]).tolist()
    ['negative']
    """

    def __init__(self, start: str = "fast", pull: float = 2.0) -> None:
        self.start, self.pull = start, pull

    def learn(self, texts: list[Hidden], targets: NDArray[np.float32]) -> None:
        rows, weight = features(texts).matrix(), self.arrays_["head.weight"].astype(np.float32)
        used = np.unique(rows.indices)
        weight[:, used], bias = refit_head(
            rows[:, used], targets, weight[:, used], self.arrays_["head.bias"], self.pull
        )
        self.arrays_ = {"head.weight": weight.astype(np.float16), "head.bias": bias}


class TransformerPortrayal(TransformerPortrayer, PortrayalModel):
    """A linear head on the encoder's mean token and on the place where the name stood.

    `fit` goes on from the model `start`. With `epochs=0` it refits the head alone, held near its old
    weights by `pull`, and needs no torch. Otherwise it trains the adapter too. The earlier heads go.

    >>> from renome.portrayal import load_model
    >>> load_model().predict([("Svoboda accused Marlow of fraud.", 16, 22)]).tolist()
    ['negative']
    """

    def __init__(self, start: str = "default", epochs: float = 0, pull: float = 300.0, seed: int = 0) -> None:
        self.start, self.epochs, self.pull, self.seed = start, epochs, pull, seed

    def learn(self, texts: list[Hidden], targets: NDArray[np.float32]) -> None:
        early = tuple(f"{head_name(layer)}." for layer in exits_of(self.arrays_))
        self.arrays_ = {name: array for name, array in self.arrays_.items() if not name.startswith(early)}
        self.__dict__.pop("_encoder", None)
        if not self.epochs:
            head = self.arrays_["head.weight"], self.arrays_["head.bias"]
            vectors = np.stack([vector for _, vector in self._encoder.gap_vectors(texts, self._said(texts))])
            refitted = refit_head(vectors, targets, *head, self.pull)
            self.arrays_["head.weight"], self.arrays_["head.bias"] = refitted
            return
        from renome.encoders.finetuning import AdapterTrainer, Schedule
        from renome.encoders.hub import encoder_folder

        if self.arrays_.pop(WORDS, None) is not None:  # the trainer's head reads the encoder alone
            self.arrays_["head.weight"] = self.arrays_["head.weight"][:, : -len(LABELS)]
        trainer = AdapterTrainer(encoder_folder(self.card_["encoder"]), len(LABELS), gaps=True)
        trainer.restore(self.arrays_)
        rows = trainer.tokeniser.with_gaps(texts)
        trainer.fit(rows, targets, Schedule(self.epochs, learning_rate=2e-4, batch_size=16, seed=self.seed))
        self.arrays_ |= trainer.shipping_arrays()  # the peaks stay as they were measured
