"""The options that several commands share."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

from renome.errors import RenomeError

Lang = Annotated[
    str | None,
    Option(metavar="CODE", help="The language, such as cs, sr or en. Found from the text if left out."),
]
Model = Annotated[
    str | None, Option(metavar="M", help="default, fast (no download), or a trained model's folder.")
]
People = Annotated[
    list[str] | None, Option(metavar="NAME", help="A full name in the nominative. Repeatable.")
]
PeopleFile = Annotated[
    Path | None, Option(metavar="FILE", help="Names with aliases, gender, exclusions, groups.")
]
PeopleEncoding = Annotated[str, Option(metavar="NAME", help="Of the people file.")]
Columns = Annotated[
    list[str] | None, Option("--column", metavar="NAME=HEADING", help="Where a column is, as in text=Perex.")
]
Encoding = Annotated[str, Option(metavar="NAME", help="Of CSV and text files, such as windows-1250.")]
Sheet = Annotated[str | None, Option(metavar="NAME", help="The sheet of a workbook.")]
OutFile = Annotated[
    Path | None, Option(metavar="FILE", help="The table to write. Without it, CSV is printed.")
]
ModelOut = Annotated[Path, Option(metavar="DIR", help="The folder for the model.")]
GivenLang = Annotated[str, Option(metavar="CODE", help="The language, as in ISO 639-1.")]
Seed = Annotated[int, Option(min=0, metavar="N", help="The same seed gives the same result.")]
Folds = Annotated[int, Option(metavar="N", help="The number of folds or of repeats.")]
Test = Annotated[Path | None, Option(metavar="FILE", help="Measure on this table, in place of folds.")]
TrainedModel = Annotated[str | None, Option(metavar="DIR", help="A trained model, if not the shipped one.")]
AsJson = Annotated[bool, Option("--json", help="Print every figure as JSON.")]
View = Annotated[
    str | None, Option(metavar="V", help="polarity, subjectivity, three-way, four-way, six-way or sarcasm.")
]


def reading(columns: list[str] | None, encoding: str, sheet: str | None) -> dict[str, Any]:
    """The options of the table reader, as the Python twins take them."""
    pairs = [column.partition("=") for column in columns or ()]
    for name, _, heading in pairs:
        if not heading:
            raise RenomeError(f"--column {name} names no heading; write it like --column text=Perex.")
    return {
        "columns": {name.strip().lower(): heading for name, _, heading in pairs},
        "encoding": encoding,
        "sheet": sheet,
    }


def deliver(table: Any, out: Path | None, name: str) -> None:
    """Print the table, or where it was written."""
    from renome.storage.writing import csv_text

    print(csv_text(table) if out is None else f"{name}: {out}\n", end="")
