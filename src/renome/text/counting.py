"""Rows of tokens as sparse matrices."""

from collections.abc import Callable, Iterable

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from renome.errors import RenomeError
from renome.text.normalising import INVISIBLE, MARKS

_WORD = rf"[\p{{L}}\p{{N}}][\p{{L}}\p{{N}}{MARKS}{INVISIBLE}]*"
_CHUNK = 20_000


def count_tokens(rows: Iterable[Iterable[str]], places: dict[str, int], *, learn: bool = False) -> csr_array:
    """How often each row holds each token of `places`, which grows if `learn` is set."""
    columns, ends = list[int](), [0]
    for row in rows:
        if learn:
            columns += [places.setdefault(token, len(places)) for token in row]
        else:
            columns += [places[token] for token in row if token in places]
        ends.append(len(columns))
    if learn and not places:
        raise RenomeError("The texts have no words; check the text column.")
    indices = np.array(columns, dtype=np.int32), np.array(ends, dtype=np.int32)
    counts = csr_array((np.ones(len(columns)), *indices), shape=(len(ends) - 1, len(places)))
    counts.sum_duplicates()
    return counts


def count_words(texts: pl.Series, name_of: Callable[[str], str | None]) -> tuple[pl.DataFrame, list[str]]:
    """Each word in order as its text's `row` and the `code` of its name, and the names by code.

    A word with no name is left out. `name_of` is asked once for each distinct word.
    """
    places, codes, chunks = dict[str, int](), dict[str, int | None](), []
    for chunk in texts.to_frame("word").with_row_index("row").iter_slices(_CHUNK):
        words = chunk.with_columns(pl.col("word").str.extract_all(_WORD)).explode("word").drop_nulls()
        distinct = words["word"].unique(maintain_order=True).to_list()
        for word in distinct:
            if word not in codes:
                codes[word] = (
                    None if (name := name_of(word)) is None else places.setdefault(name, len(places))
                )
        code = pl.col("word").replace_strict(
            distinct, [codes[word] for word in distinct], return_dtype=pl.UInt32
        )
        chunks.append(words.select("row", code=code).drop_nulls())
    return pl.concat([pl.Schema({"row": pl.UInt32, "code": pl.UInt32}).to_frame(), *chunks]), list(places)


def inverse_frequencies(counts: csr_array) -> NDArray[np.float64]:
    holders = np.bincount(counts.indices, minlength=counts.shape[1])
    return np.asarray(np.log((1 + counts.shape[0]) / (1 + holders)) + 1)
