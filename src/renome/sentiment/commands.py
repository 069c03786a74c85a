"""The Python twins of `renome sentiment train` and `predict`."""

from collections import Counter
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path

import polars as pl

from renome.errors import RenomeError
from renome.evaluation.predictions import probability_columns, with_answers
from renome.progress import note, with_progress
from renome.sentiment.lexicon.polarity import PolarityLexicon
from renome.sentiment.loading import ModelChoice, load_model
from renome.sentiment.methods import Method, build
from renome.sentiment.model import SentimentModel
from renome.sentiment.reading import Labelled, read_labelled
from renome.sentiment.views import reading_of
from renome.storage.columns import ReadOptions
from renome.storage.models import MODEL_FILES
from renome.storage.outputs import check_free, check_table_free, save_table
from renome.storage.tables import Source, as_sources, frame_of, source_name
from renome.text.detecting import given_or_guessed, guess_language, settle_language
from renome.text.pack_files import with_own_pack
from renome.text.packs import language_code
from renome.text.reading import read_texts

_INNER_FOLDS = 5
_CHUNK = 512


def train(
    sources: Source,
    *,
    lang: str | None = None,
    method: Method = "auto",
    view: str | None = None,
    out: str | PathLike[str] | None = None,
    seed: int = 0,
    columns: Mapping[str, str] | None = None,
    encoding: str = "utf-8",
    sheet: str | None = None,
) -> SentimentModel:
    """Train on tables of `text` and `label`. `method` is a name with any settings, or an estimator."""
    if out is not None:
        check_free(Path(out), MODEL_FILES)
    data = read_labelled(as_sources(sources), ReadOptions(columns or {}, encoding, sheet))
    lang = given_or_guessed(lang, data.texts)
    model = build(method, lang, view, seed)
    warn_of_classes(data.labels, view, _INNER_FOLDS)
    fit(model, data, range(len(data.texts)))
    model.languages_ = list(dict.fromkeys([lang, guess_language(data.texts)]))
    model.packs_ = with_own_pack([lang])
    note(f"Trained on {len(data.texts):,} texts, with the labels {', '.join(model.classes())}.")
    if out is not None:
        model.save(out)
    return model


def predict(
    source: Source,
    *,
    lang: str | None = None,
    model: ModelChoice = None,
    view: str | None = None,
    explain: bool = False,
    out: str | PathLike[str] | None = None,
    columns: Mapping[str, str] | None = None,
    encoding: str = "utf-8",
    sheet: str | None = None,
) -> pl.DataFrame:
    """The rows in their order, with `prediction`, `p_<label>` and, if asked, the `words` behind it."""
    if out is not None:
        check_table_free(Path(out))
    scorer = load_model(model)
    classes = scorer.classes(view)
    rows = read_texts(source, ReadOptions(columns or {}, encoding, sheet))
    texts = list(dict.fromkeys(row.text("text") for row in rows if row.word("text")))
    if not texts:
        raise RenomeError(f"Every text in {source_name(source)} is empty; check the text column.")
    check_language(scorer, texts, lang, source_name(source))
    if empty := [str(row.line) for row in rows if not row.word("text")]:
        shown = ", ".join(empty[:5]) + ", …" * (len(empty) > 5)
        note(f"Rows with an empty text get no prediction: {shown}.")
    answers = []
    for start in with_progress(range(0, len(texts), _CHUNK), f"Scoring {len(texts):,} texts"):
        chunk = texts[start : start + _CHUNK]
        words = [pl.Series("words", [_words(scorer, text, view) for text in chunk])] if explain else []
        answers.append(pl.DataFrame(probability_columns(scorer.predict_proba(chunk, view), classes) + words))
    places = {text: i for i, text in enumerate(texts)}
    order = pl.Series([places.get(row.text("text")) for row in rows], dtype=pl.UInt32)
    result = with_answers(frame_of(rows), (column.gather(order) for column in pl.concat(answers)))
    if out is not None:
        save_table(result, Path(out))
    return result


def check_language(model: SentimentModel, texts: list[str], lang: str | None, source: str) -> None:
    if model.languages_:
        settle_language(texts, lang and language_code(lang), model.languages_, source, "sentiment")


def fit(model: SentimentModel, data: Labelled, rows: Sequence[int]) -> SentimentModel:
    texts, labels, _, annotators = ([column[i] for i in rows] if column else [] for column in data)
    return model.fit(
        texts, labels, annotators if isinstance(model.estimator, PolarityLexicon) else None, set(data.labels)
    )


def warn_of_classes(labels: list[str], view: str | None, folds: int) -> None:
    reading = reading_of(labels, view)
    for name, count in sorted(Counter(reading[label] or "" for label in labels).items()):
        if not name:
            note(f"The neutral rows ({count:,}) have no {view}, so they do not count in this view.")
        elif count < folds:
            note(f"The class {name} has only {count} of the rows, fewer than {folds} folds; it is kept.")


def _words(model: SentimentModel, text: str, view: str | None) -> str:
    return "; ".join(f"{word} ({pull:+.2f})" for word, pull in model.explain(text, view))
