"""The results of `evaluate` and `compare`: as lines for a terminal, and as a folder with an HTML report."""

import json
import math
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from jinja2 import Environment, PackageLoader, StrictUndefined

from renome.evaluation.metrics import describe, with_interval
from renome.evaluation.predictions import probability_columns
from renome.sentiment.experiment import Answers
from renome.storage.outputs import staged
from renome.storage.writing import write_table

FILES = _PAGE, _SCORES, _PREDICTIONS = "report.html", "scores.json", "predictions.csv"
SEARCH_CAVEAT = (
    "These folds chose the steps, so their scores flatter the adopted ones. "
    "The method search makes the choice inside each training fold."
)
_ERRORS_SHOWN = 20
_DESIGNS = {
    "stratified": "{folds} stratified folds, seed {seed}",
    "grouped": "{folds} stratified folds of whole groups, seed {seed}",
    "halves": "{folds} random splits into halves, seed {seed}",
    "test file": "trained on the files and measured on the test",
    "none": "a trained model, measured as it is",
}


class Entry(NamedTuple):
    name: str
    scores: dict[str, Any]
    answers: Answers
    curve: list[tuple[int, float]]


def summary(result: dict[str, Any]) -> str:
    lines = [f"view {result['view']}; {_DESIGNS[result['split']].format(**result)}", ""]
    if trials := result.get("search"):
        lines.append(f"{'':<46}" + "".join(f"{name:>9}" for name in trials[0]["f1"]))
        for trial in trials:
            scores = "".join(f"{f1:>9.3f}" for f1 in trial["f1"].values())
            lines.append(f"{trial['group']:<22}{trial['option']:<24}{scores}{'  adopted' * trial['adopted']}")
        lines += ["", SEARCH_CAVEAT, ""]
    if "methods" in result:
        rows = {scores["method"]: scores for scores in result["methods"]}
        width = max(map(len, ["majority baseline", *rows])) + 2
        lines.append(f"{'method':<{width}}{_metric(result):<26}macro-F1  accuracy  p against the best")
        for name, of in rows.items():
            figures = f"{with_interval(of, 'f1'):<26}{of['macro_f1']:<10.3f}{of['accuracy']:<10.3f}"
            lines.append(f"{name:<{width}}{figures}{of.get('p', '')}".rstrip())
        baseline = f"{of['majority_f1']:<26.3f}{of['majority_macro_f1']:<10.3f}{of['majority_accuracy']:.3f}"
        return "\n".join([*lines, f"{'majority baseline':<{width}}{baseline}"])
    lines.append(describe(result))
    if len(result["views"]) > 1:
        lines += ["", f"{'view':<14}{'F1':<26}majority baseline"]
        for view, of in result["views"].items():
            lines.append(f"{view:<14}{with_interval(of, 'f1'):<26}{of['majority_f1']:.3f}")
        lines.append("F1 is weighted; for sarcasm it is that of the sarcastic class.")
    return "\n".join(lines)


def write_report(folder: Path, result: dict[str, Any], texts: list[str], entries: list[Entry]) -> None:
    environment = Environment(
        loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    environment.globals |= {"with_interval": with_interval}
    tables = [_predictions(entry, texts) for entry in entries]
    page = environment.get_template("report.html").render(
        result=result,
        design=_DESIGNS[result["split"]].format(**result),
        metric=_metric(result),
        texts=len(set(entries[0].answers.rows)),
        entries=entries,
        errors=[_worst(entry, texts) for entry in entries],
        chart=_chart(entries),
        caveat=SEARCH_CAVEAT,
    )
    with staged(folder) as stage:
        (stage / _PAGE).write_text(page, encoding="utf-8")
        (stage / _SCORES).write_text(json.dumps(result, ensure_ascii=False, indent=1), encoding="utf-8")
        write_table(pl.concat(tables), stage / _PREDICTIONS)


def _metric(result: dict[str, Any]) -> str:
    return "F1 of sarcastic" if result["view"] == "sarcasm" else "weighted F1"


def _predictions(entry: Entry, texts: list[str]) -> pl.DataFrame:
    _, classes, rows, labels, probabilities, _ = entry.answers
    given = pl.DataFrame({"method": entry.name, "text": [texts[i] for i in rows], "label": labels})
    return given.with_columns(probability_columns(probabilities, classes))


def _worst(entry: Entry, texts: list[str]) -> list[dict[str, Any]]:
    """The errors in which the model was surest."""
    _, classes, rows, labels, probabilities, _ = entry.answers
    found: dict[int, dict[str, Any]] = {}
    for i in np.argsort(-probabilities.max(axis=1), kind="stable"):
        predicted = classes[probabilities[i].argmax()]
        if predicted != labels[i] and len(found) < _ERRORS_SHOWN:
            error = {
                "text": texts[rows[i]],
                "label": labels[i],
                "predicted": predicted,
                "p": probabilities[i].max(),
            }
            found.setdefault(rows[i], error)
    return list(found.values())


def _chart(entries: list[Entry]) -> dict[str, Any] | None:
    """The learning curves as shares of the plot: sizes on a log scale, and F1 between round tenths."""
    sizes = sorted({size for entry in entries for size, _ in entry.curve})
    if len(sizes) < 2:
        return None
    baseline = entries[0].scores["majority_f1"]
    values = [baseline, *(f1 for entry in entries for _, f1 in entry.curve)]
    low = min(math.floor(min(values) * 10), 9)
    high = max(math.ceil(max(values) * 10), low + 1)

    def across(size: int) -> float:
        return round(100 * math.log(size / sizes[0]) / math.log(sizes[-1] / sizes[0]), 2)

    def down(f1: float) -> float:
        return round(100 * (high - 10 * f1) / (high - low), 2)

    return {
        "sizes": [(size, across(size)) for size in sizes],
        "levels": [(tenths / 10, down(tenths / 10)) for tenths in range(low, high + 1)],
        "baseline": down(baseline),
        "lines": [[(across(size), down(f1), size, f1) for size, f1 in entry.curve] for entry in entries],
    }
