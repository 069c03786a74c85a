"""Word vectors: trained with word2vec, or read from word2vec and fastText files."""

from collections.abc import Sequence
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from renome.errors import RenomeError, missing_extra
from renome.text.packs import spelled

MOST_WORDS = 500_000  # files list the commonest first
_FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")
_TOKENS_TO_SEE = 3_000_000  # a small corpus needs many passes

WordVectors = Any  # gensim's KeyedVectors


def train_vectors(sentences: Sequence[Sequence[str]], dimensions: int = 100, window: int = 10) -> WordVectors:
    """Skip-gram, on one thread so that the result repeats."""
    tokens = sum(map(len, sentences))
    return (
        _gensim()
        .Word2Vec(
            sentences,
            vector_size=dimensions,
            window=window,
            sg=1,
            min_count=1 if tokens < 10_000 else 2 if tokens < 1_000_000 else 5,
            epochs=min(max(_TOKENS_TO_SEE // max(tokens, 1), 5), 20),
            workers=1,
        )
        .wv
    )


def load_vectors(path: str | PathLike[str], lang: str | None = None) -> WordVectors:
    """`.bin` is word2vec's or fastText's binary format; anything else is their text format."""
    path = Path(path)
    if not path.is_file():
        raise RenomeError(f"There is no file {path}; check the path.")
    return _load(path.resolve(), path.stat().st_mtime_ns, lang)


@lru_cache(maxsize=1)
def _load(path: Path, version: int, lang: str | None) -> WordVectors:
    vectors = _read(path)
    if not np.isfinite(vectors.vectors).all():
        raise RenomeError(f"{path.name} holds a value that is not a number; mend it.")
    # Texts reach the vectors in one spelling, so Serbian Cyrillic must be found under Latin.
    for place, word in enumerate(vectors.index_to_key):
        if vectors.key_to_index.setdefault(respelt := spelled(word, lang), place) == place:
            vectors.index_to_key[place] = respelt
    return vectors


def _gensim() -> Any:
    try:
        from gensim import models
    except ImportError as error:
        raise missing_extra(
            "Word vectors need gensim, which may need Python 3.13 or older", "vectors"
        ) from error
    return models


def _read(path: Path) -> WordVectors:
    gensim = _gensim()
    with path.open("rb") as file:
        from_fasttext = file.read(4) == _FASTTEXT_MAGIC
    try:
        if from_fasttext:
            return gensim.fasttext.load_facebook_vectors(str(path))
        return gensim.KeyedVectors.load_word2vec_format(
            str(path), binary=".bin" in path.suffixes, limit=MOST_WORDS
        )
    except (ValueError, EOFError, AssertionError) as error:
        raise RenomeError(f"{path.name} is not a whole word2vec or fastText file; check it.") from error
