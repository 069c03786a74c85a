"""The options that several commands share."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

from renome.errors import RenomeError

Lang = Annotated[
    str | None, Option(metavar="CODE", help="The language: cs, sr, en. Found from the text if left out.")
]
Model = Annotated[
    str | None, Option(metavar="M", help="default, fast (no download), or a trained model's folder.")
]
Columns = Annotated[
    list[str] | None, Option("--column", metavar="NAME=HEADING", help="Where a column is, as in text=Perex.")
]
Encoding = Annotated[str, Option(metavar="NAME", help="Of CSV and text files, such as windows-1250.")]
Sheet = Annotated[str | None, Option(metavar="NAME", help="The sheet of a workbook.")]
OutFile = Annotated[
    Path | None, Option(metavar="FILE", help="The table to write. Without it, CSV is printed.")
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


def print_table(table: Any) -> None:
    from renome.storage.writing import csv_text

    print(csv_text(table), end="")
