"""`renome sentiment train`, `predict`, `evaluate` and `compare`."""

import json
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option, Typer

import renome
from renome.cli import lexicon
from renome.cli.options import (
    AsJson,
    Columns,
    Encoding,
    Folds,
    Lang,
    ModelOut,
    OutFile,
    Seed,
    Sheet,
    Test,
    TrainedModel,
    View,
    deliver,
    reading,
)

app = Typer(help="Train, use and evaluate models of a short text's sentiment.", no_args_is_help=True)
app.add_typer(lexicon.app, name="lexicon")

_METHODS = (
    "auto, best, finetune, mnb, cnb, lr, svm, nbsvm, search, vectors, vectors+bag, lexicon or bayes. "
    'Settings follow the name, as in "svm ngrams=2".'
)
Labelled = Annotated[list[Path], Argument(metavar="FILE", help="Tables of text and label.")]
Split = Annotated[
    Literal["stratified", "grouped", "halves"],
    Option(help="grouped keeps a group column's rows together; halves repeats a random split in two."),
]
Report = Annotated[
    Path | None, Option(metavar="DIR", help="A folder for an HTML report and the predictions.")
]


@app.command()
def train(
    files: Labelled,
    out: ModelOut,
    lang: Lang = None,
    method: Annotated[str, Option(metavar="M", help=_METHODS)] = "auto",
    view: View = None,
    seed: Seed = 0,
    column: Columns = None,
    encoding: Encoding = "utf-8",
    sheet: Sheet = None,
) -> None:
    """Train a model on labelled texts."""
    options = reading(column, encoding, sheet)
    renome.sentiment.train(files, lang=lang, method=method, view=view, out=out, seed=seed, **options)
    print(f"Model: {out}")


@app.command()
def predict(
    file: Annotated[
        Path, Argument(metavar="FILE", help="A table of texts, or a .txt with one on each line.")
    ],
    out: OutFile = None,
    model: TrainedModel = None,
    lang: Lang = None,
    view: View = None,
    explain: Annotated[
        bool, Option("--explain", help="Add the words behind a linear or lexicon model's answer.")
    ] = False,
    column: Columns = None,
    encoding: Encoding = "utf-8",
    sheet: Sheet = None,
) -> None:
    """Label each text."""
    options = reading(column, encoding, sheet)
    table = renome.sentiment.predict(
        file, lang=lang, model=model, view=view, explain=explain, out=out, **options
    )
    deliver(table, out, "Predictions")


@app.command()
def evaluate(
    files: Labelled,
    lang: Lang = None,
    method: Annotated[str | None, Option(metavar="M", help="As in train; auto if left out.")] = None,
    model: Annotated[
        str | None, Option(metavar="DIR", help="Measure a trained model instead; default is the shipped one.")
    ] = None,
    view: View = None,
    split: Split = "stratified",
    folds: Folds = 10,
    test: Test = None,
    seed: Seed = 0,
    out: Report = None,
    as_json: AsJson = False,
    column: Columns = None,
    encoding: Encoding = "utf-8",
    sheet: Sheet = None,
) -> None:
    """Measure a method by cross-validation, or a trained model."""
    options = reading(column, encoding, sheet)
    options.update(split=split, folds=folds, test=test, seed=seed)
    result = renome.sentiment.evaluate(
        files, lang=lang, method=method, model=model, view=view, out=out, **options
    )
    _print_scores(result, as_json, out)


@app.command()
def compare(
    files: Labelled,
    lang: Lang = None,
    method: Annotated[
        list[str] | None, Option(metavar="M", help="As in train, once for each. Four usual ones if left out.")
    ] = None,
    search: Annotated[
        bool, Option("--search", help="Try the text steps group by group, on the linear models.")
    ] = False,
    view: View = None,
    split: Split = "stratified",
    folds: Folds = 10,
    test: Test = None,
    seed: Seed = 0,
    out: Report = None,
    as_json: AsJson = False,
    column: Columns = None,
    encoding: Encoding = "utf-8",
    sheet: Sheet = None,
) -> None:
    """Measure several methods on the same folds, with a paired test."""
    options = reading(column, encoding, sheet)
    options.update(split=split, folds=folds, test=test, seed=seed)
    result = renome.sentiment.compare(
        files, lang=lang, methods=method or (), search=search, view=view, out=out, **options
    )
    _print_scores(result, as_json, out)


def _print_scores(result: dict[str, Any], as_json: bool, out: Path | None) -> None:
    from renome.sentiment.report import summary

    print(json.dumps(result, ensure_ascii=False, indent=1) if as_json else summary(result))
    if out is not None and not as_json:
        print(f"\nReport: {out / 'report.html'}")
