"""What every sentiment method shares: a scikit-learn classifier over plain strings."""

from collections.abc import Iterable
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax
from sklearn.base import ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from renome.errors import RenomeError
from renome.storage.estimators import Saveable
from renome.text.reading import MOST_CHARACTERS

MOST_CLASSES = 50
_CHUNK = 2000

Scores = NDArray[np.float64]
Classes = NDArray[np.intp]


class TextClassifier(ClassifierMixin, Saveable):
    """`predict_proba` is the softmax of a method's scores, which only a `joint` method calibrates."""

    joint: ClassVar[bool] = False  # one fit answers every view, as sums of probabilities
    classes_: NDArray[Any]

    def fit(self, X: Iterable[str], y: Iterable[Any], **more: Any) -> Self:
        texts = as_texts(X)
        self._forget()
        self.classes_, classes = np.unique(np.asarray(list(y)), return_inverse=True)
        if len(texts) != len(classes) or not texts:
            raise RenomeError(f"There are {len(texts)} texts and {len(classes)} labels; give one for each.")
        if len(self.classes_) == 1:
            raise RenomeError(f"Every row is labelled {self.classes_[0]}; add rows with another label.")
        if len(self.classes_) > MOST_CLASSES:
            raise RenomeError(
                f"There are {len(self.classes_):,} labels, over the {MOST_CLASSES} allowed; check the column."
            )
        self._fit(texts, classes, **more)
        return self

    def predict_proba(self, X: Iterable[str]) -> Scores:
        check_is_fitted(self)
        texts = as_texts(X)
        scores = np.zeros((len(texts), len(self.classes_)))
        for start in range(0, len(texts), _CHUNK):
            scores[start : start + _CHUNK] = softmax(self._scores(texts[start : start + _CHUNK]), axis=1)
        return scores

    def predict(self, X: Iterable[str]) -> NDArray[Any]:
        best = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[best])

    def explain(self, text: str, count: int = 5) -> list[tuple[str, float]]:
        """The words that most favour the predicted class over the runner-up (above 0) or speak against it."""
        first, second = self._rivals(text)
        pulls = [(word, float(by[first] - by[second])) for word, by in self._evidence(text).items()]
        return sorted((pull for pull in pulls if pull[1]), key=lambda pull: -abs(pull[1]))[:count]

    def _fit(self, texts: list[str], classes: Classes) -> None:
        raise NotImplementedError

    def _scores(self, texts: list[str]) -> Scores:
        raise NotImplementedError

    def _rivals(self, text: str) -> tuple[int, int]:
        first, second = np.argsort(-self.predict_proba([text])[0], kind="stable")[:2].tolist()
        return first, second

    def _evidence(self, text: str) -> dict[str, Scores]:
        """What each word adds to each class's score."""
        raise RenomeError("Only a linear or lexicon model can show its words; train with --method svm, say.")


def as_texts(X: Iterable[str]) -> list[str]:
    if isinstance(X, str) or len(getattr(X, "shape", ())) > 1:
        raise RenomeError("A model takes a list of texts, or one column of them.")
    texts = list(X)
    for number, text in enumerate(texts, start=1):
        if not isinstance(text, str) or len(text) > MOST_CHARACTERS:
            raise RenomeError(
                f"Text {number} is not a string of up to {MOST_CHARACTERS:,} characters; mend it."
            )
    return texts
