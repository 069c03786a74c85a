"""`renome demo`, `track` and `people`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option, Typer

import renome
from renome.cli.options import (
    Columns,
    Encoding,
    Lang,
    Model,
    OutFile,
    People,
    PeopleEncoding,
    PeopleFile,
    Sheet,
    deliver,
    reading,
)

app = Typer()

Inputs = Annotated[
    list[str],
    Argument(metavar="INPUT", help="Tables of articles, folders, a workspace, or sources to collect."),
]
OutFolder = Annotated[Path, Option(metavar="DIR", help="The folder for the report and its tables.")]


@app.command()
def demo(out: OutFolder = Path("renome-demo"), model: Model = None) -> None:
    """Make a report from the bundled fictional news."""
    _print_summary(renome.demo(out=out, model=model), out)


@app.command()
def track(
    inputs: Inputs,
    out: OutFolder,
    person: People = None,
    people: PeopleFile = None,
    lang: Lang = None,
    model: Model = None,
    labels: Annotated[
        Path | None, Option(metavar="WORKSPACE", help="Correct the figures with its annotated sample.")
    ] = None,
    period: Annotated[
        Literal["day", "week", "month"] | None, Option(help="By default, chosen from the dates.")
    ] = None,
    surname_only: Annotated[
        bool, Option(help="Count a surname in an article that lacks the full name.")
    ] = True,
    table_format: Annotated[
        str, Option("--format", metavar="EXT", help="csv, tsv, jsonl, xlsx or parquet.")
    ] = "csv",
    date_order: Annotated[
        Literal["dmy", "mdy"] | None, Option(help="How to read a date like 03/05/2024.")
    ] = None,
    cluster: Annotated[str | None, Option(metavar="ADDRESS", help="Of a Dask scheduler.")] = None,
    column: Columns = None,
    encoding: Encoding = "utf-8",
    people_encoding: PeopleEncoding = "utf-8",
    sheet: Sheet = None,
) -> None:
    """Report how the articles portray the people over time."""
    result = renome.track(
        inputs,
        person or (),
        people=people,
        lang=lang,
        model=model,
        out=out,
        labels=labels,
        period=period,
        surname_only=surname_only,
        table_format=table_format,
        date_order=date_order,
        cluster=cluster,
        people_encoding=people_encoding,
        **reading(column, encoding, sheet),
    )
    _print_summary(result, out)


@app.command()
def people(
    inputs: Inputs,
    out: OutFile = None,
    top: Annotated[int, Option(min=1, metavar="N", help="How many to list.")] = 50,
    lang: Lang = None,
    column: Columns = None,
    encoding: Encoding = "utf-8",
    sheet: Sheet = None,
) -> None:
    """List who is named most, as a people file for track."""
    table = renome.people(inputs, lang=lang, top=top, out=out, **reading(column, encoding, sheet))
    deliver(table, out, "People file")


def _print_summary(result: "renome.Tracking", out: Path) -> None:
    states = {None: "", True: ", corrected", False: ", uncorrected"}
    if result.accuracy:
        print(
            f"The model matched {result.accuracy['accuracy']:.0%} of your {result.accuracy['rows']:,} labels."
        )
    for row in result.summary.iter_rows(named=True):
        if row["outlet"] is None:
            print(
                f"{row['person']}: net {row['net']:+.2f} ({row['low']:+.2f} to {row['high']:+.2f}"
                f"{', thin' if row['thin'] else ''}{states[row.get('corrected')]}), "
                f"articles {row['articles']:,}, "
                f"surname-only mentions {row['surname_only']:.0%}"
            )
    print(f"Report: {out / 'report.html'}")
