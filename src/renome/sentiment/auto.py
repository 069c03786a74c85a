"""The default method: character and word n-grams, stacked with the shipped encoder's frozen vectors."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import solve
from scipy.sparse import csr_array, hstack
from sklearn.preprocessing import normalize

from renome.encoders.adapters import Adapter
from renome.encoders.heads import refit_head
from renome.evaluation.splits import Rows, Split, inner_folds
from renome.sentiment.base import Classes, Scores, TextClassifier
from renome.sentiment.pretrained import apply_head, shipped_network, text_vectors
from renome.text.counting import count_tokens, inverse_frequencies
from renome.text.steps import TextSteps

_ENCODED_CHARACTERS = 600_000  # about a minute on two cores
_RARE_CLASS_ROWS = 30  # of each class are encoded, however large the rest
_GRAM_SIZES = range(2, 6)
_NGRAM_PENALTY = 3.0
_VECTOR_PENALTIES = (1e2, 1e3, 1e4)
_SHARPNESS, _STACK_PULL = 5.0, 10.0
_BALANCE = 0.25  # 0 leaves the classes as they are, and 1 weighs them all alike


class Auto(TextClassifier):
    """Two ridge classifiers, weighed by a logistic regression on their answers in five inner folds.

    One reads n-grams of all the texts, and works in any language. The other reads the encoder's vectors of
    as many texts as take about a minute, and counts for little where the encoder does not know the language.
    With `encoder=False` there is only the first, which needs no download and predicts far faster.
    """

    joint = True

    def __init__(self, lang: str | None = None, *, encoder: bool = True) -> None:
        self.lang, self.encoder = lang, encoder

    def _fit(self, texts: list[str], classes: Classes) -> None:
        targets = np.eye(len(self.classes_), dtype=np.float32)[classes]
        splits = inner_folds(texts, classes) or [(np.arange(len(texts)),) * 2]
        ngram_weights, held = _fold_ridges(self._learn_ngrams(texts), targets, splits)
        sample = _affordable(texts, classes) if self.encoder else np.arange(len(texts))
        held = held[sample]
        if self.encoder:
            self.adapter_ = shipped_network().adapter_
            vectors = text_vectors(self._adapter, [texts[i] for i in sample], self.lang)
            splits = [
                (np.flatnonzero(np.isin(sample, a)), np.flatnonzero(np.isin(sample, b))) for a, b in splits
            ]
            vector_weights, more = _dense_ridges(vectors, targets[sample], splits)
            held = np.c_[held, more]
        mix, self.bias_ = _stack(held, classes[sample], targets.sum(axis=0))
        # The whole is linear, so the mix moves into the weights.
        self.ngram_weights_ = (ngram_weights @ mix[: targets.shape[1]]).astype(np.float32)
        if self.encoder:
            self.vector_weights_ = (vector_weights[:-1] @ mix[targets.shape[1] :]).T.astype(np.float32)
            self.bias_ = self.bias_ + vector_weights[-1] @ mix[targets.shape[1] :]

    def _scores(self, texts: list[str]) -> Scores:
        scores = self._weighted(self._counts(texts, self._places)) @ self.ngram_weights_
        if not self.encoder:
            return np.asarray(scores + self.bias_)
        vectors = text_vectors(self._adapter, texts, self.lang)
        return np.asarray(scores + apply_head(vectors, self.vector_weights_, self.bias_))

    def _learn_ngrams(self, texts: list[str]) -> csr_array:
        places: list[dict[str, int]] = [{}, {}]
        counts = self._counts(texts, places, learn=True)
        least = 2 if len(texts) > 500 else 1
        kept = [
            np.flatnonzero(np.bincount(of.indices) >= min(least, np.bincount(of.indices).max()))
            for of in counts
        ]
        counts = [of[:, columns] for of, columns in zip(counts, kept, strict=True)]
        self.ngrams_ = [
            np.array(list(p), dtype=object)[columns] for p, columns in zip(places, kept, strict=True)
        ]
        self.idf_ = [inverse_frequencies(of).astype(np.float32) for of in counts]
        return self._weighted(counts)

    def _counts(
        self, texts: list[str], places: list[dict[str, int]], *, learn: bool = False
    ) -> list[csr_array]:
        """Of stems with their pairs, and of the characters within words."""
        stems = TextSteps(self.lang, fold_accents=True, negation=2, ngrams=2).transform(texts)
        words = TextSteps(self.lang, fold_accents=True, emoticons=False, morphology=None).transform(texts)
        distinct: dict[str, int] = {}
        by_word = count_tokens(([*row, ""] for row in words), distinct, learn=True)
        grams = by_word @ count_tokens(map(_character_grams, distinct), places[1], learn=learn)
        grams.sort_indices()
        return [count_tokens(stems, places[0], learn=learn), grams]

    def _weighted(self, counts: list[csr_array]) -> csr_array:
        for of, idf in zip(counts, self.idf_, strict=True):
            of.data = (1 + np.log(of.data)) * idf[of.indices]
        return csr_array(hstack([normalize(of) for of in counts], format="csr", dtype=np.float32))

    @cached_property
    def _places(self) -> list[dict[str, int]]:
        return [{name: i for i, name in enumerate(names.tolist())} for names in self.ngrams_]

    @cached_property
    def _adapter(self) -> Adapter:
        return Adapter(self.adapter_)


def _character_grams(word: str) -> list[str]:
    padded = f" {word} " if word else ""
    return [padded[i : i + size] for size in _GRAM_SIZES for i in range(len(padded) - size + 1)]


def _affordable(texts: list[str], classes: Classes) -> Rows:
    order = np.random.default_rng(0).permutation(len(texts))
    within = order[np.cumsum([len(texts[i]) for i in order]) <= _ENCODED_CHARACTERS]
    least = [order[classes[order] == own][:_RARE_CLASS_ROWS] for own in range(classes.max() + 1)]
    return np.unique(np.concatenate([within, *least]))


def _fold_ridges(rows: csr_array, targets: NDArray[np.float32], splits: list[Split]) -> tuple[Scores, Scores]:
    """The mean of the folds' weights, and each row's scores from the fold that left it out.

    Conjugate gradients on the dual solve all folds and classes at once, in one sparse product a step.
    """
    learnt = np.zeros((len(targets), len(splits), 1), dtype=np.float32)
    for fold, (train, _) in enumerate(splits):
        learnt[train, fold] = 1
    mask = np.broadcast_to(learnt, (*learnt.shape[:2], targets.shape[1])).reshape(len(targets), -1)
    residual = np.tile(targets - targets.mean(axis=0), len(splits)) * mask
    solution, direction, size = np.zeros_like(residual), residual.copy(), (residual**2).sum(axis=0)
    enough = 1e-4 * size
    while (size > enough).any():
        image = rows @ (rows.T @ direction) * mask + _NGRAM_PENALTY * direction
        step = size / (direction * image).sum(axis=0).clip(1e-30)
        solution, residual = solution + step * direction, residual - step * image
        size, before = (residual**2).sum(axis=0), size
        direction = residual + size / before.clip(1e-30) * direction
    weights = (rows.T @ solution).reshape(rows.shape[1], len(splits), -1)
    held = np.zeros(targets.shape)
    for fold, (_, test) in enumerate(splits):
        held[test] = rows[test] @ weights[:, fold]
    return weights.mean(axis=1), held


def _dense_ridges(
    vectors: NDArray[np.float32], targets: NDArray[np.float32], splits: list[Split]
) -> tuple[Scores, Scores]:
    """The same for standardised vectors, under the best penalty. The last row of weights is the bias."""
    centre, spread = vectors.mean(axis=0), vectors.std(axis=0).clip(1e-3)
    rows, wanted = (vectors - centre) / spread, targets - targets.mean(axis=0)
    gram = rows.T @ rows
    held = np.zeros((len(_VECTOR_PENALTIES), *targets.shape))
    for train, test in splits:
        own = gram - rows[test].T @ rows[test] if len(splits) > 1 else gram
        for i, penalty in enumerate(_VECTOR_PENALTIES):
            held[i, test] = rows[test] @ _ridge(own, rows[train].T @ wanted[train], penalty)
    best = int(((held - wanted) ** 2).sum(axis=(1, 2)).argmin())
    weights = _ridge(gram, rows.T @ wanted, _VECTOR_PENALTIES[best]) / spread[:, None]
    return np.vstack([weights, -centre @ weights]), held[best]


def _ridge(gram: NDArray[Any], moments: NDArray[Any], penalty: float) -> NDArray[Any]:
    return np.asarray(solve(gram + penalty * np.eye(len(gram), dtype=gram.dtype), moments, assume_a="pos"))


def _stack(held: Scores, classes: Classes, counts: Scores) -> tuple[Scores, Scores]:
    """A matrix and a bias that calibrate the classifiers' scores. Few rows leave it near their mean."""
    shares = counts ** (1 - _BALANCE)
    weights = shares / shares.sum() * len(classes) / np.bincount(classes)
    members, spread = held.shape[1] // len(counts), held.std(axis=0).clip(1e-3)
    mean = np.tile(np.eye(len(counts)), members) * _SHARPNESS / members
    targets = np.diag(weights).astype(np.float32)[classes]
    mix, bias = refit_head(held / spread, targets, mean * spread, np.log(shares), _STACK_PULL)
    return (mix / spread).T, bias.astype(np.float64)
