"""A linear SVM on the mean of a text's word vectors, alone or with the bag of words (Batanović, 5.2.1.2)."""

from collections import Counter
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array, hstack
from sklearn.preprocessing import normalize

from renome.encoders.word_vectors import MOST_WORDS, WordVectors, load_vectors, train_vectors
from renome.errors import RenomeError
from renome.sentiment.base import Classes, Scores, TextClassifier
from renome.sentiment.linear import fit_linear
from renome.text.counting import count_tokens
from renome.text.reading import read_plain_texts
from renome.text.steps import TextSteps


class MeanVectors(TextClassifier):
    """`vectors` is a word2vec or fastText file, in which words are looked up as they are written.

    Without one, vectors are trained on the texts of the file `corpus`, or else on the training texts, after
    `steps` without negation marks. The model keeps each word's scores, so it needs neither file afterwards.
    """

    def __init__(
        self,
        steps: TextSteps | None = None,
        *,
        bag: bool = False,
        vectors: str | Path | None = None,
        corpus: str | Path | None = None,
        dimensions: int = 100,
        window: int = 10,
        C: float | None = None,
    ) -> None:
        self.steps, self.bag, self.vectors, self.corpus = steps, bag, vectors, corpus
        self.dimensions, self.window, self.C = dimensions, window, C

    def _fit(self, texts: list[str], classes: Classes) -> None:
        words = self._word_steps.transform(texts)
        known = load_vectors(self.vectors, self._word_steps.lang) if self.vectors else self._trained(words)
        # fastText also has vectors for words that it does not list.
        used = (word for row in words for word in row if word in known)
        self.words_ = list(dict.fromkeys([*known.index_to_key[:MOST_WORDS], *used]))
        table = normalize(np.stack([known[word] for word in self.words_]))
        shares = self._shares(words)
        if not shares.nnz:
            raise RenomeError("No word of the texts has a vector; check the vectors' language.")
        means = shares @ table
        scale = 1 / max(np.sqrt(means.var(axis=0).sum()), 1e-6)
        places: dict[str, int] = {}
        counts = count_tokens(self._bags(texts), places, learn=self.bag)
        rows = csr_array(hstack([csr_array((means - means.mean(axis=0)) * scale), counts], format="csr"))
        weights, self.chosen_ = fit_linear("svm", rows, classes, texts, self.C, None)
        of_vectors = weights[: table.shape[1]] * scale
        self.word_scores_ = (table @ of_vectors).astype(np.float32)
        self.tokens_, self.token_scores_ = list(places), weights[table.shape[1] : -1]
        self.bias_ = weights[-1] - means.mean(axis=0) @ of_vectors

    def _scores(self, texts: list[str]) -> Scores:
        of_words = self._shares(self._word_steps.transform(texts)) @ self.word_scores_
        of_tokens = count_tokens(self._bags(texts), self._token_places) @ self.token_scores_
        return np.asarray(of_words + of_tokens + self.bias_)

    def _evidence(self, text: str) -> dict[str, Scores]:
        shares = self._shares(self._word_steps.transform([text]))
        found = {
            self.words_[i]: share * self.word_scores_[i]
            for i, share in zip(shares.indices, shares.data, strict=True)
        }
        for token, count in Counter(self._bags([text])[0]).items():
            if token in self._token_places:
                found[token] = found.get(token, 0) + count * self.token_scores_[self._token_places[token]]
        return found

    def _trained(self, words: list[list[str]]) -> WordVectors:
        rows = self._word_steps.transform(read_plain_texts(self.corpus)) if self.corpus else words
        return _vectors_of(tuple(map(tuple, rows)), self.dimensions, self.window)

    def _shares(self, words: list[list[str]]) -> csr_array:
        return csr_array(normalize(count_tokens(words, self._word_places), "l1"))

    def _bags(self, texts: list[str]) -> list[list[str]]:
        return (self.steps or TextSteps()).transform(texts) if self.bag else [[] for _ in texts]

    @cached_property
    def _word_steps(self) -> TextSteps:
        plain = {"negation": 0, "ngrams": 1} | (
            {"morphology": None, "emoticons": False} if self.vectors else {}
        )
        return TextSteps(**(self.steps or TextSteps()).get_params(deep=False) | plain)

    @cached_property
    def _word_places(self) -> dict[str, int]:
        return {word: i for i, word in enumerate(self.words_)}

    @cached_property
    def _token_places(self) -> dict[str, int]:
        return {token: i for i, token in enumerate(self.tokens_)}


_vectors_of = lru_cache(maxsize=1)(train_vectors)  # every view, and with a corpus every fold, wants the same
