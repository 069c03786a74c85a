"""The Python twins of `renome similarity train` and `predict`."""

from collections.abc import Iterable, Mapping
from itertools import chain
from os import PathLike
from pathlib import Path

import polars as pl

from renome.evaluation.predictions import with_answers
from renome.progress import note
from renome.similarity.base import Pair, PairScorer
from renome.similarity.loading import Method, ModelChoice, build, load_model
from renome.similarity.reading import read_pairs, read_scored
from renome.storage.columns import ReadOptions
from renome.storage.models import MODEL_FILES
from renome.storage.outputs import check_free, check_table_free, save_table
from renome.storage.tables import Source, as_sources, frame_of, source_name
from renome.text.detecting import given_or_guessed, guess_language, settle_language
from renome.text.pack_files import with_own_pack
from renome.text.packs import language_code


def train(
    sources: Source,
    *,
    lang: str | None = None,
    method: Method = "auto",
    out: str | PathLike[str] | None = None,
    seed: int = 0,
    columns: Mapping[str, str] | None = None,
    encoding: str = "utf-8",
    sheet: str | None = None,
) -> PairScorer:
    """Train on tables of `text1`, `text2` and `score`. `method` is a name with settings, or an estimator."""
    if out is not None:
        check_free(Path(out), MODEL_FILES)
    pairs, scores = read_scored(as_sources(sources), ReadOptions(columns or {}, encoding, sheet))
    lang = given_or_guessed(lang, chain(*pairs))
    model = build(method, lang, seed).fit(pairs, scores)
    model.languages_ = list(dict.fromkeys([lang, guess_language(chain(*pairs))]))
    model.packs_ = with_own_pack([lang])
    note(f"Trained on {len(pairs):,} pairs.")
    if out is not None:
        model.save(out)
    return model


def predict(
    source: Source,
    *,
    lang: str | None = None,
    model: ModelChoice = None,
    explain: bool = False,
    out: str | PathLike[str] | None = None,
    columns: Mapping[str, str] | None = None,
    encoding: str = "utf-8",
    sheet: str | None = None,
) -> pl.DataFrame:
    """The rows in their order, with `prediction` from 0 to 5 and, if asked, the aligned `words`."""
    if out is not None:
        check_table_free(Path(out))
    rows, pairs = read_pairs(source, ReadOptions(columns or {}, encoding, sheet))
    scorer = model_for(model, chain(*pairs), lang, source_name(source))
    if empty := sum(not all(map(str.strip, pair)) for pair in pairs):
        note(f"Pairs with an empty text: {empty:,}. Each scores 0, or 5 if both texts are empty.")
    result = with_answers(frame_of(rows), [pl.Series("prediction", scorer.predict(pairs).round(4))])
    if explain:
        result = result.with_columns(words=pl.Series([_aligned(scorer, pair) for pair in pairs]))
    if out is not None:
        save_table(result, Path(out))
    return result


def model_for(model: ModelChoice, texts: Iterable[str], lang: str | None, source: str) -> PairScorer:
    """The model, if it was made for the language of the texts."""
    scorer = load_model(model)
    if known := getattr(scorer, "languages_", None):
        settle_language(filter(str.strip, texts), lang and language_code(lang), known, source, "similarity")
    return scorer


def _aligned(model: PairScorer, pair: Pair) -> str:
    return "; ".join(f"{first} ~ {second} ({strength:.2f})" for first, second, strength in model.align(*pair))
