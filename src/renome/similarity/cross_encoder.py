"""A transformer that reads both texts at once (Batanović, 5.1.3)."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

import numpy as np
from scipy.special import expit
from sklearn.base import clone

from renome.encoders.adapters import UNFUSED, Adapter, head_name
from renome.encoders.hub import FINGERPRINTS, XLM_R, encoder_folder
from renome.encoders.runtime import Encoder
from renome.encoders.tokenising import Tokeniser
from renome.errors import RenomeError
from renome.machine import on_all_cores
from renome.similarity.alignment import aligned_words
from renome.similarity.base import TOP, Link, Pair, PairScorer, Scores
from renome.similarity.shipped import shipped_network
from renome.storage.models import Arrays

if TYPE_CHECKING:
    from renome.encoders.finetuning import AdapterTrainer

_MOST_TOKENS = 510
_BATCH = 16


class CrossEncoder(PairScorer):
    """Trains a low-rank adapter on an encoder, and scores a pair as the mean of its two orders.

    `encoder` is any Hugging Face name or folder. Without it, training goes on from a shipped adapter for
    XLM-R base. Training needs torch, and so does predicting with any encoder but that one. Each layer among
    `exits` gets a head too, for `first_layers`.
    """

    adapter_: Arrays
    depth_: int | None = None

    def __init__(
        self,
        lang: str | None = None,
        *,
        encoder: str | None = None,
        epochs: float = 2,
        learning_rate: float = 3e-4,
        exits: Sequence[int] = (),
        seed: int = 0,
    ) -> None:
        self.lang, self.encoder, self.epochs = lang, encoder, epochs
        self.learning_rate, self.exits, self.seed = learning_rate, exits, seed

    def first_layers(self, depth: int) -> "CrossEncoder":
        """A quicker model that stops at one of the exits."""
        cut: CrossEncoder = clone(self)
        kept = (UNFUSED, *(f"encoder.layer.{layer}." for layer in range(depth)))
        cut.adapter_ = {name: array for name, array in self.adapter_.items() if name.startswith(kept)}
        cut.adapter_ |= {f"head.{of}": self.adapter_[f"{head_name(depth)}.{of}"] for of in ("weight", "bias")}
        cut.depth_ = depth
        return cut

    def _fit(self, pairs: list[Pair], scores: Scores) -> None:
        from renome.encoders.finetuning import Schedule

        trainer = self._new_trainer()
        start = {} if self.encoder else shipped_network().adapter_
        if start:
            trainer.restore(trainer.arrays() | start)
        # Each pair stands in both orders, so one pass is two epochs.
        rows = _checked(trainer.tokeniser.pairs(pairs + [pair[::-1] for pair in pairs]), pairs)
        targets = np.tile(np.c_[1 - scores / TOP, scores / TOP], (2, 1)).astype(np.float32)
        trainer.fit(rows, targets, Schedule(self.epochs / 2, self.learning_rate, _BATCH, self.seed))
        self.adapter_ = start | trainer.shipping_arrays(
            rows[:: len(rows) // 300 + 1] if self.encoder == XLM_R else ()
        )

    def within_reach(self, pairs: list[Pair]) -> list[int]:
        return [i for i, row in enumerate(self._tokeniser.pairs(pairs)) if len(row) <= _MOST_TOKENS]

    def where_it_can(self, pairs: list[Pair], otherwise: Scores, *, both_orders: bool = True) -> Scores:
        """Its scores for the pairs within its reach, and `otherwise` for the rest."""
        scores = otherwise.copy()
        if short := self.within_reach(pairs):
            scores[short] = (self._scores if both_orders else self._in_this_order)([pairs[i] for i in short])
        return scores

    def _scores(self, pairs: list[Pair]) -> Scores:
        return (self._in_this_order(pairs) + self._in_this_order([(b, a) for a, b in pairs])) / 2

    def _in_this_order(self, pairs: list[Pair]) -> Scores:
        rows = _checked(self._tokeniser.pairs(pairs), pairs)
        if self.encoder in (None, XLM_R):
            logits = np.array(on_all_cores(_running(self._adapter, self.depth_)[1], list(map(tuple, rows))))
        else:
            logits = np.vstack([self._trainer.logits([row]) for row in rows])
        return np.asarray(TOP * expit(logits[:, 1] - logits[:, 0]), dtype=float)

    def _links(self, pair: Pair) -> list[Link]:
        return aligned_words(pair)  # it aligns none itself

    def _new_trainer(self) -> "AdapterTrainer":
        from renome.encoders.finetuning import AdapterTrainer

        source = encoder_folder(XLM_R) if self.encoder in (None, XLM_R) else str(self.encoder)
        return AdapterTrainer(source, 2, exits=self.exits, seed=self.seed)

    @property
    def _tokeniser(self) -> Tokeniser:
        on_onnx = self.encoder in (None, XLM_R)
        return _running(self._adapter, self.depth_)[0] if on_onnx else self._trainer.tokeniser

    @cached_property
    def _adapter(self) -> Adapter:
        return Adapter(self.adapter_)

    @cached_property
    def _trainer(self) -> "AdapterTrainer":
        trainer = self._new_trainer()
        trainer.restore(self.adapter_)
        return trainer


@lru_cache(maxsize=2)
def _running(adapter: Adapter, depth: int | None) -> tuple[Tokeniser, Callable[[tuple[int, ...]], Scores]]:
    network = Encoder(XLM_R, FINGERPRINTS[XLM_R], adapter.arrays, [depth] if depth else ())

    @lru_cache(maxsize=20_000)  # the folds of a cross-validation ask again
    def logits(ids: tuple[int, ...]) -> Scores:
        pooled = network.states([list(ids)])[0].mean(axis=0)
        return np.asarray(adapter.arrays["head.weight"] @ pooled + adapter.arrays["head.bias"])

    return network.tokeniser, logits


def _checked(rows: list[list[int]], pairs: list[Pair]) -> list[list[int]]:
    for row, (first, _) in zip(rows, pairs, strict=False):
        if len(row) > _MOST_TOKENS:
            raise RenomeError(
                f"The pair with '{first[:40]}' is over {_MOST_TOKENS} tokens; use the method auto or best."
            )
    return rows
