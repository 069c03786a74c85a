"""The words that set a person's good and bad coverage apart from the rest of it."""

from functools import lru_cache

import polars as pl
from scipy.stats import hypergeom

from renome.text.packs import pack_for
from renome.text.words import WORD, read_word

_SHOWN = 10
_FEWEST_STORIES = 3
_FALSE_DISCOVERIES = 0.1


def typical_words(mentions: pl.DataFrame) -> pl.DataFrame:
    """Rows of `person`, `label`, `word` and `mentions`, the row numbers of those of that label that have it.

    Words pass Fisher's exact test under Benjamini and Hochberg's correction. A story counts once.
    """
    words = [
        _content_words(*row) for row in mentions.select("sentence", "offset", "surface", "lang").iter_rows()
    ]
    rows = mentions.select(
        "person", "label", "story", word=pl.Series(words, dtype=pl.List(pl.String))
    ).with_row_index()
    totals = rows.group_by("person", "label").agg(size=pl.col("story").n_unique())
    totals = totals.with_columns(all=pl.col("size").sum().over("person"))
    counts = rows.explode("word").drop_nulls("word").group_by("person", "label", "word")
    table = counts.agg(here=pl.col("story").n_unique(), mentions=pl.col("index")).join(
        totals, on=["person", "label"]
    )
    table = table.with_columns(anywhere=pl.col("here").sum().over("person", "word"))
    table = table.filter(pl.col("label") != "neutral", pl.col("anywhere") >= _FEWEST_STORIES)
    # Signed, since SciPy subtracts these counts from one another.
    here, *margins = (table[name].cast(pl.Int64).to_numpy() for name in ("here", "all", "anywhere", "size"))
    chance = hypergeom.sf(here - 1, *margins)
    ranked = table.with_columns(p=pl.Series(chance, dtype=pl.Float64)).sort("p", "word")
    place = pl.int_range(1, pl.len() + 1)
    passing = (
        place.filter(pl.col("p") <= _FALSE_DISCOVERIES * place / pl.len()).max().clip(upper_bound=_SHOWN)
    )
    return ranked.filter((place <= passing).over("person", "label")).select(
        "person", "label", "word", "mentions"
    )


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
