"""Finds the pairs of texts that are worth scoring, in time and memory linear in the number of texts."""

from collections.abc import Callable, Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from renome.text.counting import count_words, inverse_frequencies
from renome.text.normalising import fold, normalise_word

_STEM = 5  # letters; it serves as a stemmer in any language
_KEYS = 10  # of each text
_FOLLOWERS = 4  # under each key
_NEAREST = 3
_CHUNK = 50_000

Links = NDArray[np.intp]  # a row for each pair of texts


def wording(texts: Sequence[str]) -> csr_array:
    """TF-IDF of the words' beginnings, whatever their script, case and accents, in rows of length 1."""
    return _weighted(_matrix(*_stems(texts), len(texts)))


def _stems(texts: Sequence[str]) -> tuple[Links, Links]:
    """Each word's text and code. A text with no word stands for one."""
    words, names = count_words(
        pl.Series(texts, dtype=pl.String), lambda word: fold(normalise_word(word, True))[:_STEM]
    )
    rows, codes = (column.to_numpy().astype(np.intp) for column in words)
    bare, places = np.setdiff1d(np.arange(len(texts)), rows), dict[str, int]()
    whole = np.array([len(names) + places.setdefault(texts[i], len(places)) for i in bare], dtype=np.intp)
    return np.r_[rows, bare], np.r_[codes, whole]


def _matrix(rows: Links, columns: Links, count: int) -> csr_array:
    shape = count, columns.max(initial=0) + 1
    return csr_array((np.ones(len(rows), dtype=np.float32), (rows, columns)), shape=shape)


def _weighted(counts: csr_array) -> csr_array:
    counts.data = inverse_frequencies(counts)[counts.indices].astype(np.float32)
    lengths = np.sqrt(np.add.reduceat(counts.data**2, counts.indptr[:-1], dtype=np.float64))
    counts.data /= np.repeat(lengths, np.diff(counts.indptr))
    return counts


def cosines(rows: csr_array, links: Links) -> NDArray[np.float32]:
    parts = (links[start : start + _CHUNK] for start in range(0, len(links) or 1, _CHUNK))
    return np.concatenate([(rows[part[:, 0]] * rows[part[:, 1]]).sum(axis=1) for part in parts])


def neighbours(
    texts: Sequence[str], allowed: Callable[[Links], NDArray[np.bool_]] | None = None
) -> tuple[Links, NDArray[np.float32]]:
    """For each text, the few nearest in wording among those that share a rare word or pair of words.

    Where many share it, each is paired with the next few, so texts in order of date meet their peers.
    """
    owners, stems = _stems(texts)
    rows, within = _weighted(_matrix(owners, stems, len(texts))), owners[1:] == owners[:-1]
    twos = np.unique((stems[:-1] * rows.shape[1] + stems[1:])[within], return_inverse=True)[1]
    word_pairs = _matrix(owners[1:][within], twos, len(texts))
    codes = _distinct(np.concatenate([*_sharing_a_key(rows), *_sharing_a_key(word_pairs)]))
    links = np.column_stack(np.divmod(codes, len(texts)))
    links = links[allowed(links)] if allowed else links
    near = cosines(rows, links)
    ends, closeness = links.T.ravel(), np.tile(near, 2)
    order = np.lexsort((-closeness, ends))
    kept = _distinct(order[_place_in_run(ends[order]) < _NEAREST] % max(len(links), 1))
    return links[kept], near[kept]


def _sharing_a_key(counts: csr_array) -> list[NDArray[np.int64]]:
    """Each pair as first * texts + second."""
    holders = np.bincount(counts.indices)
    texts, terms = np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr)), counts.indices
    texts, terms = texts[holders[terms] > 1], terms[holders[terms] > 1]
    rarity = np.argsort(np.argsort(holders, kind="stable"))
    order = np.argsort(texts * len(rarity) + rarity[terms])
    order = order[_place_in_run(texts[order]) < _KEYS]
    order = order[np.argsort(terms[order], kind="stable")]
    texts, terms = texts[order].astype(np.int64), terms[order]
    steps = range(1, _FOLLOWERS + 1)
    return [(texts[:-k] * counts.shape[0] + texts[k:])[terms[:-k] == terms[k:]] for k in steps]


def _distinct(numbers: Links) -> Links:
    """In order. `np.unique` hashes them, which takes ten times as long."""
    ordered = np.sort(numbers)
    return np.asarray(ordered[np.diff(ordered, prepend=-1) > 0])


def _place_in_run(ordered: NDArray[np.intp]) -> NDArray[np.intp]:
    counts = np.bincount(ordered)
    return np.asarray(np.arange(len(ordered)) - (counts.cumsum() - counts)[ordered])
