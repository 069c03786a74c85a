"""The Python twins of `renome portrayal predict`, `train` and `evaluate`."""

from collections import Counter
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from renome.errors import RenomeError, check_choice
from renome.evaluation.predictions import probability_columns, with_answers
from renome.portrayal.base import LABELS, Portrayer
from renome.portrayal.loading import ModelChoice, open_model
from renome.portrayal.mentions import Labelled, read_labelled, read_marked
from renome.progress import note
from renome.storage.columns import ReadOptions
from renome.storage.models import MODEL_FILES
from renome.storage.outputs import check_free, check_table_free, save_table
from renome.storage.tables import Source, as_sources, frame_of, source_name
from renome.text.detecting import guess_language, settle_language
from renome.text.packs import language_code

if TYPE_CHECKING:
    from renome.portrayal.estimators import PortrayalModel

METHODS = ("auto", "finetune", "fast")
_FEWEST_ROWS = 20
_HELD_BACK = 0.2


def predict(
    source: Source,
    *,
    lang: str | None = None,
    model: ModelChoice = None,
    out: str | PathLike[str] | None = None,
    columns: Mapping[str, str] | None = None,
    encoding: str = "utf-8",
    sheet: str | None = None,
) -> pl.DataFrame:
    """The rows of `text`, `start`, `end` in their order, with `prediction` and `p_<label>` added."""
    if out is not None:
        check_table_free(Path(out))
    scorer = open_model(model)
    rows, targets = read_marked(source, ReadOptions(columns or {}, encoding, sheet))
    if not rows:
        raise RenomeError(f"{source_name(source)} has no rows; check the file.")
    known = scorer.card_["languages"]
    settle_language(
        (target.text for target in targets), lang and language_code(lang), known, source_name(source)
    )
    result = with_answers(frame_of(rows), probability_columns(scorer.predict_proba(targets), LABELS))
    if out is not None:
        save_table(result, Path(out))
    return result


def evaluate(
    sources: Source,
    *,
    lang: str | None = None,
    model: ModelChoice = None,
    columns: Mapping[str, str] | None = None,
    encoding: str = "utf-8",
    sheet: str | None = None,
) -> dict[str, Any]:
    """A model's scores on labelled mentions that it was not trained on."""
    scorer = open_model(model)
    data = read_labelled(as_sources(sources), ReadOptions(columns or {}, encoding, sheet))
    texts = (target.text for target in data.targets)
    settle_language(texts, lang and language_code(lang), scorer.card_["languages"], "The text")
    return _measure(scorer, data)


def train(
    sources: Source,
    *,
    lang: str | None = None,
    method: str = "auto",
    model: str | PathLike[str] | None = None,
    out: str | PathLike[str] | None = None,
    seed: int = 0,
    columns: Mapping[str, str] | None = None,
    encoding: str = "utf-8",
    sheet: str | None = None,
) -> "PortrayalModel":
    """Train `model`, by default the shipped one, further on labelled mentions.

    A fifth of the articles is first held back to measure the method; the model returned has learnt from all.
    """
    from sklearn.model_selection import GroupShuffleSplit

    from renome.portrayal.estimators import LinearPortrayal, TransformerPortrayal

    check_choice("method", method, METHODS)
    if out is not None:
        check_free(Path(out), MODEL_FILES)
    data = read_labelled(as_sources(sources), ReadOptions(columns or {}, encoding, sheet))
    _check_trainable(data)
    lang = language_code(lang) if lang else guess_language(target.text for target in data.targets)
    start = str(model or ("fast" if method == "fast" else "default"))
    before = open_model(start)
    learner: PortrayalModel = (
        LinearPortrayal(start)
        if method == "fast" or (method == "auto" and before.kind == "linear")
        else TransformerPortrayal(start, epochs=3 if method == "finetune" else 0, seed=seed)
    )
    split = GroupShuffleSplit(1, test_size=_HELD_BACK, random_state=seed).split(
        data.targets, groups=data.groups
    )
    kept, held = (Labelled(*([column[i] for i in rows] for column in data)) for rows in next(split))
    old, new = _measure(before, held), _measure(learner.fit(kept.targets, kept.labels), held)
    note(f"Macro-F1 on {new['rows']:,} held-back rows: {old['macro_f1']:.3f}, now {new['macro_f1']:.3f}.")
    learner.fit(data.targets, data.labels)
    learner.card_ |= {
        "languages": list(dict.fromkeys([*before.card_["languages"], lang])),
        "scores": {lang: new | {"measured_on": "mentions held back from the labels that it was trained on"}},
    }
    if out is not None:
        learner.card_["name"] = f"{Path(out).resolve().name} ({learner.card_['name']})"
        learner.save(out)
    return learner


def _measure(model: Portrayer, data: Labelled) -> dict[str, Any]:
    from renome.evaluation.metrics import score

    return score(data.labels, model.predict_proba(data.targets), LABELS, data.groups)


def _check_trainable(data: Labelled) -> None:
    counts = Counter(data.labels)
    if len(counts) == 1:
        raise RenomeError(f"Every row is labelled {data.labels[0]}; add rows with the other labels.")
    if len(data.labels) < _FEWEST_ROWS or len(set(data.groups)) < 5:
        raise RenomeError(
            f"There is too little to train on; label {_FEWEST_ROWS} mentions or more, from five articles."
        )
    for label in set(LABELS) - set(counts):
        note(f"No row is labelled {label}, so the model will learn to avoid that label.")
