"""Opens an xlsx workbook, once it is known to fit in memory."""

import re
import zipfile
import zlib
from pathlib import Path
from typing import IO

import fastexcel
import polars as pl

from renome.errors import RenomeError

MAX_UNPACKED = 2 * 1024**3
MAX_CELLS = 50_000_000  # in the rectangle around a sheet's values, all of which the library allocates
_FILLED_CELL = re.compile(rb"""[<:]c\s[^<>]*?\br=["']([A-Z]{1,7})(\d{1,10})[^<>]*+(?<!/)>""")


def read_sheets(path: Path, chosen: str | None) -> tuple[list[str], dict[str, pl.DataFrame]]:
    """The names of all sheets, and the cells of the `chosen` one or of each, as text."""
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED:
                raise RenomeError(f"{path.name} unpacks to over 2 GB; save it as CSV or Parquet.")
            for part in archive.infolist():
                with archive.open(part) as content:
                    _check_extent(content, path.name)
        book = fastexcel.read_excel(path)
        return book.sheet_names, {
            name: book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string").to_polars()
            for name in book.sheet_names
            if chosen in (None, name)
        }
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, fastexcel.FastExcelError) as error:
        raise RenomeError(f"{path.name} is not a whole, unlocked xlsx workbook; save it again.") from error


def _check_extent(sheet: IO[bytes], name: str) -> None:
    width, height, tail = 0, 0, b""
    while chunk := sheet.read(2**22):
        if cells := _FILLED_CELL.findall(tail + chunk):
            columns, rows = map(set, zip(*cells, strict=True))
            width, height = max(width, *map(_column_number, columns)), max(height, *map(int, rows))
        if width * height > MAX_CELLS:
            raise RenomeError(
                f"{name} has values as far as row {height:,} and column {width:,}, over {MAX_CELLS:,} cells; "
                "delete the stray ones, or save it as CSV."
            )
        tail = chunk[-1000:]


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
