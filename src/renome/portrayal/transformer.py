"""The default model: a pretrained multilingual encoder with a small trained adapter."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from renome.encoders.adapters import exits_of, head_name
from renome.machine import one_ahead
from renome.portrayal.base import Chunks, Portrayer
from renome.portrayal.features import features
from renome.portrayal.hiding import Hidden, hide_names

if TYPE_CHECKING:
    from renome.encoders.runtime import Encoder

WORDS = "head.words"
_LAST_LAYER = 12


class TransformerPortrayer(Portrayer):
    """The shipped model has heads on earlier layers too, and a sentence stops at the first that is sure.

    Its heads also read the scores of a linear model of the words, which errs on other sentences.
    """

    kind = "transformer"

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
        state: Any = super().__getstate__()
        return {name: value for name, value in state.items() if name != "_encoder"}

    def _logits(self, chunks: Chunks) -> Iterator[NDArray[Any]]:
        known: dict[Hidden, NDArray[Any]] = {}
        for texts in one_ahead(hide_names, chunks):
            if new := [text for text in dict.fromkeys(texts) if text not in known]:
                known.update(zip(new, self._scored(new), strict=True))
            yield np.array([known[text] for text in texts])

    def _said(self, texts: list[Hidden]) -> NDArray[np.float32]:
        """What the words alone say of each text; no columns in a model without them."""
        said = (
            features(texts).times(self.arrays_[WORDS]) if WORDS in self.arrays_ else np.empty((len(texts), 0))
        )
        return said.astype(np.float32)

    def _scored(self, texts: list[Hidden]) -> list[NDArray[Any]]:
        heads = [head_name(layer) for layer in (*exits_of(self.arrays_), -1)]

        def logits(stage: int, vector: NDArray[np.float32]) -> NDArray[Any]:
            weight, bias = (self.arrays_[f"{heads[stage]}.{part}"] for part in ("weight", "bias"))
            return np.asarray((weight * vector).sum(axis=1) + bias)

        def sure(stage: int, vector: NDArray[np.float32]) -> bool:
            *_, second, first = sorted(logits(stage, vector).tolist())
            return bool(first - second >= self.arrays_.get(f"{heads[stage]}.lead", np.inf))

        return [logits(*found) for found in self._encoder.gap_vectors(texts, self._said(texts), sure)]
