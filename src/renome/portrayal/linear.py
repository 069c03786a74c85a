"""The fast model: softmax regression on the words around the name. It needs no download."""

from functools import lru_cache
from typing import Any
from zlib import crc32

import numpy as np
import regex
from numpy.typing import NDArray
from scipy.sparse import csr_array

from renome.encoders.heads import refit_head
from renome.portrayal.base import PortrayalModel
from renome.portrayal.hiding import Hidden
from renome.text.normalising import fold

FEATURES = 2**19
_TOKEN = regex.compile(r"\p{L}+|\d+|[:,!?\"„“”]")
_ZONES = (1, 2, 3, 3, 4, 4, 4)  # of the tokens nearest to the name; the rest are in zone 5
_SHAPE_TOKENS = 3


class LinearPortrayal(PortrayalModel):
    """Hashed words and their beginnings, each also by its side of the name and its distance from it.

    `fit` goes on from the model `start`, held near its weights by `pull`.

    >>> from renome.portrayal import load_model
    >>> load_model("fast").predict([("Soud poslal Horáka za podvod do vězení.", 12, 18)]).tolist()
    ['negative']
    """

    kind = "linear"

    def __init__(self, start: str = "fast", pull: float = 2.0) -> None:
        self.start, self.pull = start, pull

    def _logits(self, texts: list[Hidden]) -> NDArray[Any]:
        rows = features(texts)
        terms = self.arrays_["head.weight"][:, rows.indices] * rows.data
        return np.asarray(np.add.reduceat(terms, rows.indptr[:-1], axis=1).T + self.arrays_["head.bias"])

    def _fit(self, texts: list[Hidden], targets: NDArray[np.float32]) -> None:
        from renome.portrayal.loading import load_model

        self._start_from(load_model(self.start))
        self.learn(texts, targets)

    def learn(self, texts: list[Hidden], targets: NDArray[np.float32]) -> None:
        """Move the weights toward rows of class probabilities, which may be another model's."""
        rows, weight = features(texts), self.arrays_["head.weight"].astype(np.float32)
        used = np.unique(rows.indices)
        weight[:, used], bias = refit_head(
            rows[:, used], targets, weight[:, used], self.arrays_["head.bias"], self.pull
        )
        self.arrays_ = {"head.weight": weight.astype(np.float16), "head.bias": bias}


def features(texts: list[Hidden]) -> csr_array:
    columns: list[int] = []
    ends = [0]
    for before, *rest in texts:
        left, right = _TOKEN.findall(before)[::-1], _TOKEN.findall(" ".join(rest))
        speaks = right[:1] == [":"]  # "Novák: ..." puts the words in his mouth
        for side, tokens in ((-1, left), (1, right)):
            for distance, token in enumerate(tokens):
                zone = _ZONES[distance] if distance < len(_ZONES) else 5
                columns += _token_features(token, 0 if speaks and side > 0 else side * zone)
        near_left, near_right = (" ".join(map(_shape, tokens[:_SHAPE_TOKENS])) for tokens in (left, right))
        pairs = (f"<{near_left}", f">{near_right}", f"<{left[:2]}", f">{right[:2]}", f"{left[:1]}{right[:1]}")
        columns += map(_column, pairs)
        ends.append(len(columns))
    lengths = np.diff(ends)
    values = np.repeat(lengths**-0.25 / 2, lengths)
    return csr_array((values, np.array(columns, dtype=np.int32), ends), shape=(len(texts), FEATURES))


@lru_cache(maxsize=500_000)
def _token_features(token: str, zone: int) -> tuple[int, ...]:
    key = fold(token)
    side, near = (zone > 0) - (zone < 0), 0 < abs(zone) < 5
    names = [f"w{key}", f"p{key[:4]}", f"q{key[:6]}"] if zone else [f"said{key[:5]}"]
    names += [f"s{side}{key[:5]}", f"z{zone}{key[:5]}", f"e{zone}{_shape(token)}"]
    if near:
        names += [f"n{side}{key[:4]}", f"m{side}{key}"]
    return tuple(map(_column, names))


@lru_cache(maxsize=200_000)
def _shape(token: str) -> str:
    """A short word itself; of a longer one its ending, which shows its case or tense."""
    key = fold(token)
    return key if len(key) < 4 else f"{'A' if token[0].isupper() else 'a'}{key[-2:]}"


def _column(feature: str) -> int:
    return crc32(feature.encode(errors="replace")) % FEATURES
