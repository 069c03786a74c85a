"""`renome similarity train`, `predict`, `evaluate`, `compare`, `search` and `pairs`."""

import json
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, Typer

import renome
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
    deliver,
    reading,
)

app = Typer(help="Score how alike short texts are in meaning, from 0 to 5.", no_args_is_help=True)

_METHODS = (
    "auto, best, alignment, cross-encoder, overlap, vectors, overlap+vectors, islam-inkpen, linstss, post "
    'or pos-tf. Settings follow the name, as in "pos-tf tags=universal".'
)
Scored = Annotated[list[Path], Argument(metavar="FILE", help="Tables of text1, text2 and score.")]
Texts = Annotated[Path, Argument(metavar="FILE", help="A table of texts, or a .txt with one on each line.")]
ScoringModel = Annotated[str | None, Option(metavar="M", help="default, fast, or a trained model's folder.")]
Predictions = Annotated[
    Path | None, Option(metavar="FILE", help="A table for the pairs with their predictions.")
]


@app.command()
def train(
    files: Scored,
    out: ModelOut,
    lang: Lang = None,
    method: Annotated[str, Option(metavar="M", help=_METHODS)] = "auto",
    seed: Seed = 0,
    column: Columns = None,
    encoding: Encoding = "utf-8",
    sheet: Sheet = None,
) -> None:
    """Train a model on scored pairs."""
    renome.similarity.train(
        files, lang=lang, method=method, out=out, seed=seed, **reading(column, encoding, sheet)
    )
    print(f"Model: {out}")


@app.command()
def predict(
    file: Annotated[Path, Argument(metavar="FILE", help="A table of text1 and text2.")],
    out: OutFile = None,
    model: ScoringModel = None,
    lang: Lang = None,
    explain: Annotated[bool, Option("--explain", help="Add the aligned words.")] = False,
    column: Columns = None,
    encoding: Encoding = "utf-8",
    sheet: Sheet = None,
) -> None:
    """Score each pair."""
    options = reading(column, encoding, sheet)
    deliver(
        renome.similarity.predict(file, lang=lang, model=model, explain=explain, out=out, **options),
        out,
        "Predictions",
    )


@app.command()
def evaluate(
    files: Scored,
    lang: Lang = None,
    method: Annotated[str | None, Option(metavar="M", help="As in train; auto if left out.")] = None,
    model: Annotated[
        str | None, Option(metavar="DIR", help="Measure a trained model instead; default is the shipped one.")
    ] = None,
    folds: Folds = 10,
    test: Test = None,
    seed: Seed = 0,
    out: Predictions = None,
    as_json: AsJson = False,
    column: Columns = None,
    encoding: Encoding = "utf-8",
    sheet: Sheet = None,
) -> None:
    """Measure a method by cross-validation, or a trained model."""
    options = reading(column, encoding, sheet)
    options.update(folds=folds, test=test, seed=seed, out=out)
    _print_scores(
        renome.similarity.evaluate(files, lang=lang, method=method, model=model, **options), as_json
    )


@app.command()
def compare(
    files: Scored,
    lang: Lang = None,
    method: Annotated[
        list[str] | None,
        Option(metavar="M", help="As in train, once for each. Three usual ones if left out."),
    ] = None,
    folds: Folds = 10,
    test: Test = None,
    seed: Seed = 0,
    out: Predictions = None,
    as_json: AsJson = False,
    column: Columns = None,
    encoding: Encoding = "utf-8",
    sheet: Sheet = None,
) -> None:
    """Measure several methods on the same folds, with a paired test."""
    options = reading(column, encoding, sheet)
    options.update(folds=folds, test=test, seed=seed, out=out)
    _print_scores(renome.similarity.compare(files, lang=lang, methods=method or (), **options), as_json)


@app.command()
def search(
    file: Texts,
    query: Annotated[list[str], Option(metavar="TEXT", help="What to look for; once for each query.")],
    top: Annotated[int, Option(min=1, metavar="N", help="How many rows for each query.")] = 10,
    out: OutFile = None,
    model: ScoringModel = None,
    lang: Lang = None,
    column: Columns = None,
    encoding: Encoding = "utf-8",
    sheet: Sheet = None,
) -> None:
    """Find the texts nearest in meaning to a query."""
    options = reading(column, encoding, sheet)
    deliver(
        renome.similarity.search(file, query, top=top, lang=lang, model=model, out=out, **options),
        out,
        "Nearest",
    )


@app.command()
def pairs(
    file: Texts,
    least: Annotated[
        float, Option(min=0, max=5, metavar="X", help="The lowest score of a near-duplicate.")
    ] = 4.0,
    spread: Annotated[
        int | None,
        Option(min=1, metavar="N", help="Draw this many pairs to annotate instead, across the scores."),
    ] = None,
    out: OutFile = None,
    model: ScoringModel = None,
    lang: Lang = None,
    column: Columns = None,
    encoding: Encoding = "utf-8",
    sheet: Sheet = None,
) -> None:
    """Find near-duplicates, or pairs worth annotating."""
    options = reading(column, encoding, sheet)
    table = renome.similarity.pairs(
        file, least=least, spread=spread, lang=lang, model=model, out=out, **options
    )
    deliver(table, out, "Pairs")


def _print_scores(result: dict[str, Any], as_json: bool) -> None:
    from renome.similarity.evaluating import summary

    print(json.dumps(result, ensure_ascii=False, indent=1) if as_json else summary(result))
