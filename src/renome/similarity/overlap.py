"""The thesis's three baselines, which need no training (Batanović, 5.1.1)."""

from pathlib import Path

import numpy as np

from renome.errors import RenomeError
from renome.similarity.base import TOP, Link, Pair, PairScorer, Scores
from renome.similarity.words import Split, check_coverage, split, thesis_steps, word_vectors
from renome.text.steps import TextSteps

_VECTOR_LENGTH = 3.0  # about a word2vec vector's; beside the words, it sets the mean vector's weight


class Overlap(PairScorer):
    """Five times the cosine of the texts' binary word vectors, their mean word vectors, or both joined.

    `vectors` is a word2vec or fastText file, in place of MiniLM's vocabulary.

    >>> Overlap("en").predict([("The cats sleep.", "A cat sleeps")]).round(2).tolist()
    [3.33]
    """

    def __init__(
        self,
        lang: str | None = None,
        *,
        words: bool = True,
        means: bool = False,
        steps: TextSteps | None = None,
        vectors: str | Path | None = None,
    ) -> None:
        self.lang, self.words, self.means, self.steps, self.vectors = lang, words, means, steps, vectors

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def _fit(self, pairs: list[Pair], scores: Scores) -> None:
        check_coverage(pairs, self.vectors if self.means else None, self.lang)

    def _scores(self, pairs: list[Pair]) -> Scores:
        if not (self.words or self.means):
            raise RenomeError("Nothing is left to compare; set words=true or means=true.")
        texts = split([text for pair in pairs for text in pair], self.steps or thesis_steps(self.lang))
        return np.array([TOP * cosine for cosine in map(self._cosine, texts[::2], texts[1::2])])

    def _cosine(self, first: Split, second: Split) -> float:
        if not (first.words and second.words):
            return 0
        one, other = set(first.forms), set(second.forms)
        products = self.words * np.array([len(one & other), len(one), len(other)], dtype=float)
        if self.means:
            a, b = (
                _VECTOR_LENGTH * word_vectors(text.words, self.vectors, self.lang).mean(axis=0)
                for text in (first, second)
            )
            products += [a @ b, a @ a, b @ b]
        return float(products[0] / max(np.sqrt(products[1] * products[2]), 1e-12))

    def _links(self, pair: Pair) -> list[Link]:
        first, second = split(pair, self.steps or thesis_steps(self.lang))
        one, other = (dict(zip(text.forms, text.words, strict=True)) for text in (first, second))
        return [Link(word, other[form], 1.0) for form, word in one.items() if form in other]
