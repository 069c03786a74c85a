"""Describes a pair of texts by how their words align in MiniLM's layers, and by their wording."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process
from rapidfuzz.distance import Indel

from renome.encoders.hub import FINGERPRINTS, MINILM
from renome.encoders.runtime import Encoder
from renome.similarity.base import Link, Scores
from renome.similarity.words import rarities
from renome.text.words import WORD, read_word

LAYERS = (2, 5, 8, 10, 12)
_WORD = re.compile(f"{WORD.pattern}|[^\\w\\s!-/:-@\\[-`{{-~„“”‘’«»…–—]")  # emoji count, punctuation does not
_STEM = 5


class Reading(NamedTuple):
    words: list[str]
    keys: list[str]
    weights: Scores  # of each word, by its rarity
    states: NDArray[np.float32]  # layer, word, width; of length 1
    whole: NDArray[np.float32]  # layer, width


@cache
def encoder() -> Encoder:
    return Encoder(MINILM, FINGERPRINTS[MINILM], {}, LAYERS)


def read(texts: Sequence[str], langs: tuple[str | None, ...]) -> list[Reading]:
    located = list(map(encoder().tokeniser.located, texts))
    states = iter(encoder().states([ids for windows, _ in located for ids in windows]))
    return [
        _reading(text, [next(states) for _ in windows], ends, langs)
        for text, (windows, ends) in zip(texts, located, strict=True)
    ]


def _reading(
    text: str, framed: list[NDArray[np.float32]], ends: list[int], langs: tuple[str | None, ...]
) -> Reading:
    whole = np.concatenate(framed).mean(axis=0)
    spans = [match.span() for match in _WORD.finditer(text)] or [(0, len(text))]
    tokens = np.concatenate([states[1:-1] for states in framed] + [whole[None]])
    # A token belongs to the word in which it ends; a word in the middle of one token takes that token.
    first, last = np.searchsorted(ends, np.transpose(spans), side="right")
    sums = np.array(list(accumulate(tokens, initial=0 * whole)))  # five times as fast as cumsum down the rows
    states = (sums[np.maximum(last, first + 1)] - sums[first]).reshape(len(spans), len(LAYERS), -1)
    words = [text[start:end] for start, end in spans]
    keys = [read_word(word, True).key if word[0].isalnum() else word for word in words]
    return Reading(
        words,
        keys,
        rarities(words, langs) ** 2,
        _unit(states.swapaxes(0, 1)),
        _unit(whole.reshape(len(LAYERS), -1)),
    )


def describe(first: Reading, second: Reading) -> Scores:
    """The same whichever text comes first: of each figure by direction, it has the lower and the higher."""
    meaning = first.states @ second.states.swapaxes(1, 2)
    letters = process.cdist(first.keys, second.keys, scorer=Indel.normalized_similarity)
    joined = np.maximum(meaning[1:4].mean(axis=0), letters**2)
    likeness = np.concatenate([meaning, letters[None], joined[None]])
    directions = [
        _coverage(likeness.max(axis=2), first, second),
        _coverage(likeness.max(axis=1), second, first),
    ]
    one, other = " ".join(first.keys), " ".join(second.keys)
    wording = [
        measure(one, other) / 100 for measure in (fuzz.ratio, fuzz.token_set_ratio, fuzz.token_sort_ratio)
    ]
    return np.concatenate([*np.sort(directions, axis=0), (first.whole * second.whole).sum(axis=1), wording])


def shared_wording(rows: Scores) -> Scores:
    """From rows of `describe`: the rarity-weighted share of stems that the other text has, at its lower."""
    return rows[:, len(LAYERS) + 2]


def links(first: Reading, second: Reading) -> list[Link]:
    """The words that are each other's nearest."""
    likeness = (first.states[1:4] @ second.states[1:4].swapaxes(1, 2)).mean(axis=0)
    mutual = [(i, j) for i, j in enumerate(likeness.argmax(axis=1)) if likeness[:, j].argmax() == i]
    return [Link(first.words[i], second.words[j], float(likeness[i, j].clip(0, 1))) for i, j in mutual]


def _coverage(best: NDArray[np.float32], own: Reading, other: Reading) -> Scores:
    """`best` has, for each kind of likeness, each of this text's words' nearest in the other."""
    weights, joined = own.weights / own.weights.sum(), best[-1]
    early = weights * 0.93 ** np.arange(len(weights)).clip(max=100)  # news puts the main statement first
    names = np.array([i > 0 and word[0].isupper() for i, word in enumerate(own.words)])
    numbers = np.array([word[0].isdigit() for word in own.words])
    stems, their_stems = ([key[:_STEM] for key in text.keys] for text in (own, other))
    bigrams = set(pairwise(stems))
    figures = [
        weights @ np.isin(stems, their_stems),
        len(bigrams & set(pairwise(their_stems))) / max(len(bigrams), 1),
        early @ joined / early.sum(),
        joined.mean(),
        *(weights @ (joined > level) for level in (0.5, 0.65, 0.8)),
        np.log1p(own.weights @ (1 - joined).clip(0)),
        np.log1p(own.weights @ (joined > 0.7)),
        np.log1p((names & (joined < 0.7)).sum()),
        np.log1p((numbers & (best[-2] < 1)).sum()),
        np.log1p((numbers & (best[-2] == 1)).sum()),
        np.log(len(weights)),
    ]
    return np.concatenate([best @ weights, figures])


def _unit(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-9))
