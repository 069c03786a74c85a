"""The words that set a person's good and bad coverage apart from the rest of it."""

from functools import lru_cache

import polars as pl

from renome.text.packs import pack_for
from renome.text.words import WORD, read_word

_SHOWN = 10
_FEWEST_STORIES = 3
_LEAST_Z = 1.64


def typical_words(mentions: pl.DataFrame) -> pl.DataFrame:
    """Rows of `person`, `label`, `word` and `mentions`, the row numbers of those of that label that have it.

    Words are ranked by the z-score of their log odds ratio, with a story's copies counted once.
    """
    words = [
        _content_words(*row) for row in mentions.select("sentence", "offset", "surface", "lang").iter_rows()
    ]
    rows = mentions.select(
        "person", "label", "story", word=pl.Series(words, dtype=pl.List(pl.String))
    ).with_row_index()
    totals = rows.group_by("person", "label").agg(size=pl.col("story").n_unique())
    totals = totals.with_columns(other_size=pl.col("size").sum().over("person") - pl.col("size"))
    counts = rows.explode("word").drop_nulls("word").group_by("person", "label", "word")
    table = counts.agg(here=pl.col("story").n_unique(), mentions=pl.col("index")).join(
        totals, on=["person", "label"]
    )
    here, elsewhere = pl.col("here"), pl.col("here").sum().over("person", "word") - pl.col("here")
    cells = [n + 0.5 for n in (here, pl.col("size") - here, elsewhere, pl.col("other_size") - elsewhere)]
    z = (cells[0] / cells[1] / cells[2] * cells[3]).log() / pl.sum_horizontal(
        1 / cell for cell in cells
    ).sqrt()
    table = table.with_columns(z=z).filter(
        pl.col("label") != "neutral", here >= _FEWEST_STORIES, pl.col("z") >= _LEAST_Z
    )
    best = (
        table.sort("z", "word", descending=[True, False])
        .group_by("person", "label", maintain_order=True)
        .head(_SHOWN)
    )
    return best.select("person", "label", "word", "mentions")


def _content_words(sentence: str, offset: int, surface: str, lang: str) -> list[str]:
    around = f"{sentence[:offset]} {sentence[offset + len(surface) :]}"
    return list({lemma for word in WORD.findall(around) if (lemma := _lemma(word, lang))})


@lru_cache(maxsize=200_000)
def _lemma(surface: str, lang: str) -> str | None:
    """The dictionary form of an ordinary word; None for a name, a number or a grammatical word."""
    pack = pack_for(lang)
    word = read_word(surface, pack.latin)
    if len(word.key) < 3 or not word.key.isalpha() or word.spelled in pack.stop_words:
        return None
    if word.capital and (pack.is_given(word) or not pack.is_common(word)):
        return None
    lemma = pack.lemmas.get(word.spelled, word.spelled)
    return None if lemma in pack.stop_words else lemma
