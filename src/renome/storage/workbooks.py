"""Opens an xlsx workbook, once it is known to fit in memory."""

import posixpath
import re
import zipfile
import zlib
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import ParseError, fromstring

import fastexcel
import numpy as np
import polars as pl
from numpy.typing import NDArray

from renome.errors import RenomeError

MAX_UNPACKED = 2 * 1024**3
MAX_CELLS = 50_000_000  # in the rectangle around a sheet's values, all of which the library allocates
_FILLED_CELL = re.compile(rb"""[<:]c\s[^<>]*?\br=["']([A-Z]{1,7})(\d{1,10})[^<>]*+(?<!/)>""")
_MERGED = re.compile(rb"""[<:]mergeCell\s+ref=["']([A-Z]{1,3})([1-9]\d{0,6}):[A-Z]+(\d{1,7})["']""")
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    RuntimeError,
    KeyError,
    ParseError,
    fastexcel.FastExcelError,
)


class _Layout(NamedTuple):
    first_column: int  # that has a value; the library begins there
    merged: list[tuple[bytes, bytes, bytes]]  # the column, and the first and last row


def read_sheets(path: Path, chosen: str | None) -> tuple[list[str], dict[str, pl.DataFrame]]:
    """The names of all sheets, and the cells of the `chosen` one or of each, as text."""
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED:
                raise RenomeError(f"{path.name} unpacks to over 2 GB; save it as CSV or Parquet.")
            parts = _parts_by_sheet(archive)
            layouts = {
                n: _layout(archive, part, path.name) for n, part in parts.items() if chosen in (None, n)
            }
        book = fastexcel.read_excel(path)
        return list(parts), {
            name: _unmerged(
                book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string").to_polars(), layout
            )
            for name, layout in layouts.items()
        }
    except _DAMAGE as error:
        raise RenomeError(f"{path.name} is not a whole, unlocked xlsx workbook; save it again.") from error


def _parts_by_sheet(archive: zipfile.ZipFile) -> dict[str, str]:
    book, links = (
        fromstring(archive.read(f"xl/{name}")) for name in ("workbook.xml", "_rels/workbook.xml.rels")
    )
    targets = {link.get("Id"): posixpath.join("/xl", link.get("Target", ""))[1:] for link in links}
    return {
        sheet.get("name", ""): targets[link]
        for sheet in book.iterfind("{*}sheets/{*}sheet")
        for attribute, link in sheet.items()
        if attribute.endswith("}id")
    }


def _layout(archive: zipfile.ZipFile, part: str, name: str) -> _Layout:
    columns, height, merged, tail = set[int](), 0, [], b""
    with archive.open(part) as sheet:
        while chunk := sheet.read(2**22):
            if cells := _FILLED_CELL.findall(tail + chunk):
                letters, rows = map(set, zip(*cells, strict=True))
                columns, height = columns | set(map(_column_number, letters)), max(height, *map(int, rows))
            if max(columns, default=0) * height > MAX_CELLS:
                raise RenomeError(
                    f"{name} has values as far as row {height:,} and column {max(columns):,}, over "
                    f"{MAX_CELLS:,} cells; delete the stray ones, or save it as CSV."
                )
            merged += _MERGED.findall(tail + chunk)
            tail = chunk[-1000:]
    return _Layout(min(columns, default=1), merged)


def _unmerged(cells: pl.DataFrame, layout: _Layout) -> pl.DataFrame:
    """A value that is merged down several rows stands in each."""
    sources: dict[int, NDArray[np.intp]] = defaultdict(lambda: np.arange(cells.height))
    for letters, first, last in layout.merged:
        if 0 <= (column := _column_number(letters) - layout.first_column) < cells.width:
            sources[column][int(first) : int(last)] = int(first) - 1
    return cells.with_columns(cells.to_series(column).gather(rows) for column, rows in sources.items())


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
