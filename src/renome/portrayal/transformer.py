"""The default model: a pretrained multilingual encoder with a small trained adapter."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from renome.encoders.adapters import exits_of, head_name
from renome.encoders.heads import refit_head
from renome.portrayal.base import LABELS, PortrayalModel
from renome.portrayal.hiding import Hidden

if TYPE_CHECKING:
    from renome.encoders.runtime import Encoder

_LAST_LAYER = 12


class TransformerPortrayal(PortrayalModel):
    """A linear head on the encoder's mean token and on the place where the name stood.

    The shipped model has heads on earlier layers too, and a sentence stops at the first that is sure of it.
    `fit` goes on from the model `start`. With `epochs=0` it refits the head alone, held near its old
    weights by `pull`, and needs no torch. Otherwise it trains the adapter too. The earlier heads go.

    >>> from renome.portrayal import load_model
    >>> load_model().predict([("Svoboda accused Marlow of fraud.", 16, 22)]).tolist()
    ['negative']
    """

    kind = "transformer"

    def __init__(self, start: str = "default", epochs: float = 0, pull: float = 300.0, seed: int = 0) -> None:
        self.start, self.epochs, self.pull, self.seed = start, epochs, pull, seed

    @cached_property
    def _encoder(self) -> "Encoder":
        from renome.encoders.runtime import Encoder

        adapter = {name: array for name, array in self.arrays_.items() if not name.startswith("head.")}
        return Encoder(self.card_["encoder"], self.card_["encoder_fingerprint"], adapter, self._layers)

    @property
    def _layers(self) -> list[int]:
        exits = exits_of(self.arrays_)
        return [*exits, _LAST_LAYER] if exits else []

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in super().__getstate__().items() if name != "_encoder"}

    def _logits(self, texts: list[Hidden]) -> NDArray[Any]:
        heads = [head_name(layer) for layer in (*exits_of(self.arrays_), -1)]

        def logits(stage: int, vector: NDArray[np.float32]) -> NDArray[Any]:
            weight, bias = (self.arrays_[f"{heads[stage]}.{part}"] for part in ("weight", "bias"))
            return np.asarray((weight * vector).sum(axis=1) + bias)

        def sure(stage: int, vector: NDArray[np.float32]) -> bool:
            *_, second, first = sorted(logits(stage, vector).tolist())
            return bool(first - second >= self.arrays_.get(f"{heads[stage]}.lead", np.inf))

        return np.array([logits(*found) for found in self._encoder.gap_vectors(texts, sure)])

    def _fit(self, texts: list[Hidden], targets: NDArray[np.float32]) -> None:
        from renome.portrayal.loading import load_model

        self._start_from(load_model(self.start))
        early = tuple(f"{head_name(layer)}." for layer in exits_of(self.arrays_))
        self.arrays_ = {name: array for name, array in self.arrays_.items() if not name.startswith(early)}
        self.__dict__.pop("_encoder", None)
        if not self.epochs:
            head = self.arrays_["head.weight"], self.arrays_["head.bias"]
            vectors = np.stack([vector for _, vector in self._encoder.gap_vectors(texts)])
            refitted = refit_head(vectors, targets, *head, self.pull)
            self.arrays_["head.weight"], self.arrays_["head.bias"] = refitted
            return
        from renome.encoders.finetuning import AdapterTrainer, Schedule
        from renome.encoders.hub import encoder_folder

        trainer = AdapterTrainer(encoder_folder(self.card_["encoder"]), len(LABELS), gaps=True)
        trainer.restore(self.arrays_)
        rows = trainer.tokeniser.with_gaps(texts)
        trainer.fit(rows, targets, Schedule(self.epochs, learning_rate=2e-4, batch_size=16, seed=self.seed))
        self.arrays_ |= trainer.shipping_arrays()  # the peaks stay as they were measured
