"""A second encoder's opinion, for `best`."""

import numpy as np
from numpy.typing import NDArray

from renome.encoders.heads import refit_head
from renome.sentiment.base import Classes, Scores, TextClassifier
from renome.sentiment.pretrained import apply_head, paraphrase_vectors

_PULL = 200.0  # toward no weights, on standardised vectors


class SentenceVectors(TextClassifier):
    """Softmax regression on MiniLM's sentence vectors. It is weak alone, but errs on other texts."""

    joint = True
    weight_: NDArray[np.float32]

    def __init__(self, lang: str | None = None) -> None:
        self.lang = lang

    def _fit(self, texts: list[str], classes: Classes) -> None:
        vectors = paraphrase_vectors(texts, self.lang)
        targets = np.eye(len(self.classes_), dtype=np.float32)[classes]
        centre, spread = vectors.mean(axis=0), vectors.std(axis=0).clip(1e-3)
        start = np.zeros((len(self.classes_), len(centre))), np.log(targets.mean(axis=0))
        weight, bias = refit_head((vectors - centre) / spread, targets, *start, _PULL)
        self.weight_ = weight / spread
        self.bias_ = bias - self.weight_ @ centre

    def _scores(self, texts: list[str]) -> Scores:
        return apply_head(paraphrase_vectors(texts, self.lang), self.weight_, self.bias_)
