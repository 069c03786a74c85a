"""What is kept of an article to tell its copies by."""

from collections.abc import Mapping, Sequence
from hashlib import blake2b
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from renome.text.scanning import scan
from renome.tracking.articles import Article
from renome.tracking.finds import Find

HASH = np.dtype("<u2")
MULTIPLIERS = np.random.default_rng(0).integers(2**63, size=96, dtype=np.uint64) * 2 + 1
_FEWEST_WORDS = 7  # anything shorter may well be the same by chance or habit
_OPENING_WORDS, _LONGEST_NOTICE = 25, 100
_MOST_CHARACTERS = 20_000
_GAP = np.zeros(1, dtype=np.uint32)

Codes = NDArray[np.uint32]


class Traces(NamedTuple):
    sketch: bytes  # MinHash, of its pairs of words
    marks: list[int]  # hashes of what a copy may share with it


def traces(articles: Mapping[int, Article], finds: Sequence[Find], *, latin: bool) -> dict[int, Traces]:
    """Of the articles with finds, by their rows.

    What comes before the first sentence with a tracked name, or a text with no name at all, may be a notice
    that stands in every article.
    """
    named_from = {find.row: len(articles[find.row].text) for find in finds}
    named_from |= {find.row: find.start - find.offset for find in reversed(finds) if find.field == "text"}
    pieces = [
        piece[:_MOST_CHARACTERS]
        for row, at in named_from.items()
        for piece in (articles[row].title, articles[row].text[:at], articles[row].text[at:])
    ]
    bounds, *_, codes = scan(pieces, latin=latin)
    marks, sketched = [], []
    for i, row in enumerate(named_from):
        first, opening, named, last = bounds[3 * i : 3 * i + 4]
        title, text = codes[first:opening], codes[named:last]
        marks.append(_marks(articles[row].url, title, text))
        if last - opening >= _LONGEST_NOTICE:
            text = codes[opening:last]
        sketched.append(text if len(text) >= _FEWEST_WORDS else np.concatenate([title, text]))
    return dict(zip(named_from, map(Traces, _sketches(sketched), marks), strict=True))


def _marks(url: str, title: Codes, text: Codes) -> list[int]:
    marks = []
    if url.rstrip("/").count("/") > 2:  # a home page's address tells nothing
        marks.append(url.encode(errors="replace"))
    if len(title) >= _FEWEST_WORDS:
        marks.append(title.tobytes())
    if len(text) >= _OPENING_WORDS:
        marks.append(text[:_OPENING_WORDS].tobytes())
    return [int.from_bytes(blake2b(mark, digest_size=8).digest(), signed=True) for mark in marks]


def _sketches(texts: list[Codes]) -> list[bytes]:
    words = np.concatenate([_GAP, *(part for text in texts for part in (text, _GAP))], dtype=np.uint64)
    pairs = (words[:-1] << 32 | words[1:]) * MULTIPLIERS[0]
    pairs ^= pairs >> 32
    starts = np.cumsum([0, *(len(text) + 1 for text in texts)])[:-1]
    least = np.column_stack([np.minimum.reduceat(pairs * factor, starts) for factor in MULTIPLIERS])
    return [row.tobytes() for row in (least >> 32).astype(HASH)]
