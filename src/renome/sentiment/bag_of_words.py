"""Linear models on counted tokens (Batanović, 5.2.1.1)."""

from functools import cached_property

from scipy.sparse import csr_array
from sklearn.preprocessing import normalize

from renome.sentiment.base import Classes, Scores, TextClassifier
from renome.sentiment.linear import fit_linear, linear_scores
from renome.text.counting import count_tokens, inverse_frequencies
from renome.text.steps import TextSteps


class BagOfWords(TextClassifier):
    """`classifier` is `mnb`, `cnb`, `lr`, `svm` or `nbsvm`, which counts a token once in a text.

    Where `C` or NBSVM's `beta` is None, five inner folds choose it; `chosen_` has the result.

    >>> model = BagOfWords(TextSteps("en"), "mnb").fit(["a fine film", "a dull film"], ["good", "bad"])
    >>> model.predict(["fine acting"]).tolist(), model.explain("fine acting")[0][0]
    (['good'], 'fine')
    """

    def __init__(
        self,
        steps: TextSteps | None = None,
        classifier: str = "lr",
        *,
        tfidf: bool = False,
        C: float | None = None,
        beta: float | None = None,
    ) -> None:
        self.steps, self.classifier, self.tfidf, self.C, self.beta = steps, classifier, tfidf, C, beta

    def _fit(self, texts: list[str], classes: Classes) -> None:
        places: dict[str, int] = {}
        counts = count_tokens((self.steps or TextSteps()).transform(texts), places, learn=True)
        self.tokens_, self.idf_ = list(places), inverse_frequencies(counts)
        rows = self._weighted(counts)
        self.weights_, self.chosen_ = fit_linear(self.classifier, rows, classes, texts, self.C, self.beta)

    def _scores(self, texts: list[str]) -> Scores:
        return linear_scores(self._rows(texts), self.weights_)

    def _evidence(self, text: str) -> dict[str, Scores]:
        row = self._rows([text])
        return {
            self.tokens_[i]: value * self.weights_[i] for i, value in zip(row.indices, row.data, strict=True)
        }

    def _rows(self, texts: list[str]) -> csr_array:
        return self._weighted(count_tokens((self.steps or TextSteps()).transform(texts), self._places))

    def _weighted(self, counts: csr_array) -> csr_array:
        if self.classifier == "nbsvm":
            counts.data[:] = 1
        if self.tfidf:
            counts.data *= self.idf_[counts.indices]
            normalize(counts, copy=False)
        return counts

    @cached_property
    def _places(self) -> dict[str, int]:
        return {token: i for i, token in enumerate(self.tokens_)}
