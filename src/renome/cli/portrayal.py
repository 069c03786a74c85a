"""`renome portrayal predict`, `train` and `evaluate`."""

import json
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option, Typer

import renome
from renome.cli.options import (
    AsJson,
    Columns,
    Encoding,
    Lang,
    Model,
    ModelOut,
    OutFile,
    Sheet,
    deliver,
    reading,
)

app = Typer(help="Score, train and evaluate on sentences with a marked person.", no_args_is_help=True)

Labelled = Annotated[list[Path], Argument(metavar="FILE", help="Tables of text, start, end and label.")]


@app.command()
def predict(
    file: Annotated[Path, Argument(metavar="FILE", help="A table of text, start and end.")],
    out: OutFile = None,
    lang: Lang = None,
    model: Model = None,
    column: Columns = None,
    encoding: Encoding = "utf-8",
    sheet: Sheet = None,
) -> None:
    """Label how each row portrays the person that it marks."""
    table = renome.portrayal.predict(
        file, lang=lang, model=model, out=out, **reading(column, encoding, sheet)
    )
    deliver(table, out, "Predictions")


@app.command()
def train(
    files: Labelled,
    out: ModelOut,
    lang: Lang = None,
    method: Annotated[
        Literal["auto", "finetune", "fast"],
        Option(
            help="auto refits the last layer; finetune adapts the encoder too (needs torch); fast is linear."
        ),
    ] = "auto",
    model: Annotated[
        str | None, Option(metavar="M", help="The model to start from, if not the shipped one.")
    ] = None,
    seed: Annotated[int, Option(min=0, metavar="N", help="Picks the held-back rows.")] = 0,
    column: Columns = None,
    encoding: Encoding = "utf-8",
    sheet: Sheet = None,
) -> None:
    """Train the shipped model further on your own labels."""
    options = reading(column, encoding, sheet)
    renome.portrayal.train(files, lang=lang, method=method, model=model, out=out, seed=seed, **options)
    print(f"Model: {out}")


@app.command()
def evaluate(
    files: Labelled,
    lang: Lang = None,
    model: Model = None,
    as_json: AsJson = False,
    column: Columns = None,
    encoding: Encoding = "utf-8",
    sheet: Sheet = None,
) -> None:
    """Measure a model on labels that it was not trained on."""
    from renome.evaluation.metrics import describe

    scores = renome.portrayal.evaluate(files, lang=lang, model=model, **reading(column, encoding, sheet))
    print(json.dumps(scores, indent=1) if as_json else describe(scores))
