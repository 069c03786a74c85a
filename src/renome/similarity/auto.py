"""The default method, and `best`, which adds a cross-encoder trained on the same pairs."""

import numpy as np

from renome.similarity.alignment import Alignment, aligned_words, described
from renome.similarity.base import Link, Pair, PairScorer, Scores
from renome.similarity.cross_encoder import CrossEncoder
from renome.similarity.features import shared_wording
from renome.similarity.kernel_ridge import KernelRidge
from renome.similarity.shipped import shipped_alignment, shipped_network

_EVEN = np.array([0.5, 0.5])
_FUNCTION_WORDS = 0.15  # about the shared wording that they alone give
_DEPTH = 8  # of the cross-encoder's twelve layers
_PULL = 5.0  # toward the mean of the two shipped models, in pairs


class Auto(PairScorer):
    """Weighs the two shipped models, and learns what they miss from the words' alignment. It needs no torch.

    Few pairs leave it near their mean. A pair too long for the cross-encoder rests on the alignment alone.
    """

    ridge_: KernelRidge | None

    def __init__(self, lang: str | None = None) -> None:
        self.lang = lang

    @classmethod
    def shipped(cls) -> "Auto":
        """The mean of the two, with the whole cross-encoder."""
        model = cls("sr")  # which reads Cyrillic as Latin
        model.alignment_, model.network_, model.ridge_ = shipped_alignment(), shipped_network(), None
        model.mix_, model.languages_ = _EVEN, model.alignment_.languages_
        return model

    def _fit(self, pairs: list[Pair], scores: Scores) -> None:
        self.alignment_: Alignment = shipped_alignment()
        self.network_ = shipped_network().first_layers(_DEPTH)
        rows, given = self._read(pairs)
        start, centred = _EVEN, given - given.mean(axis=0)
        self.mix_ = start + np.linalg.solve(
            centred.T @ centred + _PULL * np.eye(2), centred.T @ (scores - given @ start)
        )
        self.ridge_ = KernelRidge().fit(np.c_[rows, given], scores - given @ self.mix_)

    def _scores(self, pairs: list[Pair]) -> Scores:
        rows, given = self._read(pairs)
        mixed = (given * self.mix_).sum(axis=1)
        if self.ridge_:
            return np.asarray(mixed + self.ridge_.predict(np.c_[rows, given]))
        # The cross-encoder learnt from pairs that share words, and misses a paraphrase that shares none.
        trust = (shared_wording(rows) / _FUNCTION_WORDS - 1).clip(0, 1)
        return np.asarray(trust * mixed + (1 - trust) * given[:, 0])

    def _links(self, pair: Pair) -> list[Link]:
        return aligned_words(pair)

    def _read(self, pairs: list[Pair]) -> tuple[Scores, Scores]:
        rows = described(pairs, self.lang)
        aligned = self.alignment_.ridge_.predict(rows)
        return rows, np.c_[aligned, self.network_.where_it_can(pairs, aligned, both_orders=False)]


class Best(PairScorer):
    """The mean of `CrossEncoder` and `Auto`. A pair too long for the first is left to the second."""

    def __init__(self, lang: str | None = None, *, epochs: float = 2, seed: int = 0) -> None:
        self.lang, self.epochs, self.seed = lang, epochs, seed

    def _fit(self, pairs: list[Pair], scores: Scores) -> None:
        short = shipped_network().within_reach(pairs)
        network = CrossEncoder(self.lang, epochs=self.epochs, seed=self.seed)
        self.network_ = network.fit([pairs[i] for i in short], scores[short])
        self.auto_ = Auto(self.lang).fit(pairs, scores)

    def _scores(self, pairs: list[Pair]) -> Scores:
        scores = self.auto_._scores(pairs)
        return (scores + self.network_.where_it_can(pairs, scores)) / 2

    def _links(self, pair: Pair) -> list[Link]:
        return aligned_words(pair)
