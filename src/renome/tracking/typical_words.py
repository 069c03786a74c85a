"""The words that set a person's good and bad coverage apart from the rest of it."""

from functools import lru_cache, partial

import polars as pl
from scipy.stats import hypergeom

from renome.machine import on_all_cores
from renome.portrayal.base import LABELS
from renome.text.counting import count_words
from renome.text.packs import pack_for
from renome.text.words import read_word

_SHOWN = 10
_FEWEST_STORIES = 3
_FALSE_DISCOVERIES = 0.1
_COLUMNS = pl.Schema(
    dict.fromkeys(("person", "label", "word"), pl.String()) | {"mentions": pl.List(pl.UInt32)}
)


def typical_words(mentions: pl.DataFrame) -> pl.DataFrame:
    """Rows of `person`, `label`, `word` and `mentions`, the row numbers of those of that label that have it.

    Words pass Fisher's exact test under Benjamini and Hochberg's correction. A story counts once.
    """
    found = on_all_cores(
        _of_person, (own for _, own in mentions.with_row_index().group_by("person", maintain_order=True))
    )
    return pl.concat([_COLUMNS.to_frame(), *found])


def _of_person(mentions: pl.DataFrame) -> pl.DataFrame:
    rows = mentions.select("index", "story", pl.col("label").cast(pl.Enum(LABELS)))
    sentence, end = pl.col("sentence").str, pl.col("offset") + pl.col("surface").str.len_chars()
    around, found = sentence.head(pl.col("offset")) + " " + sentence.slice(end), []
    for (lang,), own in mentions.group_by("lang", maintain_order=True):
        words, lemmas = count_words(own.select(around).to_series(), partial(_lemma, lang=lang))
        words = words.unique(maintain_order=True)
        lemma = pl.Series(lemmas, dtype=pl.Categorical).gather(words["code"])
        found.append(pl.DataFrame({"index": own["index"].gather(words["row"]), "code": lemma}))
    uses = pl.concat(found).sort("index").join(rows, on="index", maintain_order="left")
    totals = (
        rows.group_by("label").agg(size=pl.col("story").n_unique()).with_columns(all=pl.col("size").sum())
    )
    table = (
        uses.unique(["label", "code", "story"]).group_by("label", "code").len("here").join(totals, on="label")
    )
    table = table.with_columns(anywhere=pl.col("here").sum().over("code"))
    table = table.filter(pl.col("label") != "neutral", pl.col("anywhere") >= _FEWEST_STORIES)
    table = table.with_columns(word=pl.col("code").cast(pl.String))
    # Signed, since SciPy subtracts these counts from one another.
    here, *margins = (table[name].cast(pl.Int64).to_numpy() for name in ("here", "all", "anywhere", "size"))
    chance = hypergeom.sf(here - 1, *margins)
    ranked = table.with_columns(p=pl.Series(chance, dtype=pl.Float64)).sort("p", "word")
    place = pl.int_range(1, pl.len() + 1)
    passing = (
        place.filter(pl.col("p") <= _FALSE_DISCOVERIES * place / pl.len()).max().clip(upper_bound=_SHOWN)
    )
    shown = ranked.filter((place <= passing).over("label")).select("label", "code", "word")
    uses = shown.join(uses, on=["label", "code"], maintain_order="left_right")
    listed = uses.group_by(pl.col("label").cast(pl.String), "word", maintain_order=True).agg(mentions="index")
    return listed.select(pl.lit(mentions["person"][0]).alias("person"), pl.all())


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
