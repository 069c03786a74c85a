"""Fine-tuned transformers (Batanović, 5.2.2), and `best`, which joins one with two other methods."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from scipy.special import log_softmax

from renome.encoders.adapters import Adapter
from renome.encoders.hub import XLM_R, encoder_folder
from renome.sentiment.auto import Auto
from renome.sentiment.base import Classes, Scores, TextClassifier
from renome.sentiment.pretrained import apply_head, shipped_network, text_vectors
from renome.sentiment.sentence_vectors import SentenceVectors
from renome.storage.models import Arrays
from renome.text.packs import spelled

if TYPE_CHECKING:
    from renome.encoders.finetuning import AdapterTrainer

_BATCH = 16
_FEWEST_STEPS = 30
_TOKEN_DROPOUT, _LABEL_SMOOTHING = 0.05, 0.03


class FineTuned(TextClassifier):
    """Trains a low-rank adapter on an encoder, on a GPU where there is one. Training needs torch.

    `encoder` is any Hugging Face name or folder. Without it, training goes on from the shipped model. That
    and plain XLM-R base predict on ONNX Runtime; other encoders need torch to predict too.
    """

    joint = True
    adapter_: Arrays
    weight_: Scores
    bias_: Scores

    def __init__(
        self,
        lang: str | None = None,
        *,
        encoder: str | None = None,
        epochs: float = 3,
        learning_rate: float = 3e-4,
        seed: int = 0,
    ) -> None:
        self.lang, self.encoder, self.epochs = lang, encoder, epochs
        self.learning_rate, self.seed = learning_rate, seed

    def _fit(self, texts: list[str], classes: Classes) -> None:
        from renome.encoders.finetuning import Schedule

        trainer, start = self._new_trainer(), {} if self.encoder else shipped_network().adapter_
        if start:
            shipped, fresh = shipped_network(), trainer.arrays()
            for i, label in enumerate(shipped.classes_.tolist()):
                same = self.classes_.astype(str) == label
                fresh["head.weight"][same], fresh["head.bias"][same] = shipped.weight_[i], shipped.bias_[i]
            trainer.restore(fresh | start)
        rows = trainer.tokeniser.ends([spelled(text, self.lang) for text in texts])
        epochs = max(self.epochs, min(_FEWEST_STEPS * _BATCH / len(rows), 3 * self.epochs))
        schedule = Schedule(epochs, self.learning_rate, _BATCH, self.seed, _TOKEN_DROPOUT, _LABEL_SMOOTHING)
        trainer.fit(rows, np.eye(len(self.classes_), dtype=np.float32)[classes], schedule)
        sample = rows[:: len(rows) // 400 + 1] if self.encoder == XLM_R else ()
        self.adapter_ = start | trainer.shipping_arrays(
            sample
        )  # the shipped peaks stay as they were measured
        self.weight_, self.bias_ = self.adapter_.pop("head.weight"), self.adapter_.pop("head.bias")

    def _scores(self, texts: list[str]) -> Scores:
        if self.encoder in (None, XLM_R):
            return apply_head(text_vectors(self._adapter, texts, self.lang), self.weight_, self.bias_)
        # A text a call, so that no score depends on another text's length.
        windows = self._trainer.tokeniser.windows([spelled(text, self.lang) for text in texts])
        return np.array([self._trainer.logits(rows).mean(axis=0) for rows in windows], dtype=np.float64)

    def _new_trainer(self) -> "AdapterTrainer":
        from renome.encoders.finetuning import AdapterTrainer

        source = encoder_folder(XLM_R) if self.encoder in (None, XLM_R) else str(self.encoder)
        return AdapterTrainer(source, len(self.classes_), seed=self.seed)

    @cached_property
    def _adapter(self) -> Adapter:
        return Adapter(self.adapter_)

    @cached_property
    def _trainer(self) -> "AdapterTrainer":
        trainer = self._new_trainer()
        trainer.restore(self.adapter_ | {"head.weight": self.weight_, "head.bias": self.bias_})
        return trainer


class Best(TextClassifier):
    """The geometric mean of `FineTuned`, `Auto` and `SentenceVectors`, which err on different texts."""

    joint = True
    geometric_ = False  # a model saved without it takes the plain mean

    def __init__(
        self, lang: str | None = None, *, encoder: str | None = None, epochs: float = 3, seed: int = 0
    ) -> None:
        self.lang, self.encoder, self.epochs, self.seed = lang, encoder, epochs, seed

    def _fit(self, texts: list[str], classes: Classes) -> None:
        network = FineTuned(self.lang, encoder=self.encoder, epochs=self.epochs, seed=self.seed)
        members = network, Auto(self.lang), SentenceVectors(self.lang)
        self.members_ = [member.fit(texts, self.classes_[classes]) for member in members]
        self.geometric_ = True

    def _scores(self, texts: list[str]) -> Scores:
        logs = [log_softmax(member._scores(texts), axis=1) for member in self.members_]
        return np.asarray(np.mean(logs, axis=0) if self.geometric_ else np.logaddexp.reduce(logs))
