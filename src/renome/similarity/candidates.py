"""Finds the pairs of texts that are worth scoring, in time and memory linear in the number of texts."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize

from renome.text.counting import count_tokens, inverse_frequencies
from renome.text.words import WORD, read_word

_STEM = 5  # letters; it serves as a stemmer in any language
_KEYS = 10  # of each text
_FOLLOWERS = 4  # under each key
_NEAREST = 3
_CHUNK = 50_000

Links = NDArray[np.intp]  # a row for each pair of texts


def stems(text: str) -> list[str]:
    return [read_word(word, True).key[:_STEM] for word in WORD.findall(text)]


def wording(texts: Sequence[str]) -> csr_array:
    """TF-IDF of the words' beginnings, whatever their script, case and accents, in rows of length 1."""
    counts = count_tokens((stems(text) or [text] for text in texts), {}, learn=True)
    counts.data = inverse_frequencies(counts)[counts.indices].astype(np.float32)
    return csr_array(normalize(counts, copy=False))


def cosines(rows: csr_array, links: Links) -> NDArray[np.float32]:
    parts = (links[start : start + _CHUNK] for start in range(0, len(links) or 1, _CHUNK))
    return np.concatenate([(rows[part[:, 0]] * rows[part[:, 1]]).sum(axis=1) for part in parts])


def neighbours(
    texts: Sequence[str], allowed: Callable[[Links], NDArray[np.bool_]] | None = None
) -> tuple[Links, NDArray[np.float32]]:
    """For each text, the few nearest in wording among those that share a rare word or pair of words.

    Where many share it, each is paired with the next few, so texts in order of date meet their peers.
    """
    rows = wording(texts)
    word_pairs = count_tokens(([*map("".join, pairwise(stems(text))), ""] for text in texts), {}, learn=True)
    codes = np.unique(np.concatenate([_sharing_a_key(rows), _sharing_a_key(word_pairs)]))
    links = np.column_stack(np.divmod(codes, len(texts)))
    links = links[allowed(links)] if allowed else links
    near = cosines(rows, links)
    ends, closeness = links.T.ravel(), np.tile(near, 2)
    order = np.lexsort((-closeness, ends))
    kept = np.unique(order[_place_in_run(ends[order]) < _NEAREST] % max(len(links), 1))
    return links[kept], near[kept]


def _sharing_a_key(counts: csr_array) -> NDArray[np.int64]:
    """Each pair as first * texts + second."""
    holders = np.bincount(counts.indices)
    texts, terms = np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr)), counts.indices
    texts, terms = texts[holders[terms] > 1], terms[holders[terms] > 1]
    order = np.lexsort((terms, holders[terms], texts))
    order = order[_place_in_run(texts[order]) < _KEYS]
    order = order[np.argsort(terms[order], kind="stable")]
    texts, terms = texts[order].astype(np.int64), terms[order]
    steps = range(1, _FOLLOWERS + 1)
    codes = [(texts[:-k] * counts.shape[0] + texts[k:])[terms[:-k] == terms[k:]] for k in steps]
    return np.unique(np.concatenate(codes))


def _place_in_run(ordered: NDArray[np.intp]) -> NDArray[np.intp]:
    return np.arange(len(ordered)) - np.searchsorted(ordered, ordered)
