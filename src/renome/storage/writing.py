"""Writes tables by extension. Text that a spreadsheet would run as a formula is written as text."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import polars as pl

from renome.errors import RenomeError

FORMATS = ("csv", "tsv", "jsonl", "xlsx", "parquet")
_FORMULA = r"^'*[=+\-@\t\r]"
_NUMBER = r"^[+-]?\d+([.,]\d+)?([eE][+-]?\d+)?$"
_SHEET_ROWS, _CELL_CHARACTERS = 1_048_575, 32_767


def table_format(path: Path) -> str:
    suffix = path.suffix.lower().removeprefix(".")
    if suffix not in FORMATS:
        raise RenomeError(f"renome cannot write {path.name}; end the name in .{', .'.join(FORMATS)}.")
    return suffix


def write_table(frame: pl.DataFrame, path: Path) -> None:
    match table_format(path):
        case "parquet":
            with _as_disk_fault(pl.exceptions.ComputeError):
                frame.write_parquet(path)
        case "jsonl":
            frame.write_ndjson(path)
        case "xlsx":
            _write_workbook(_flat(frame), path)
        case kind:
            _escaped(frame).write_csv(path, separator="," if kind == "csv" else "\t")


def csv_text(frame: pl.DataFrame) -> str:
    return _escaped(frame).write_csv()


def unescape(cell: str) -> str:
    """Take off the apostrophe that guards a cell in CSV."""
    return cell[1:] if cell[:1] == "'" and re.match(_FORMULA, cell) else cell


@contextmanager
def _as_disk_fault(kind: type[Exception]) -> Iterator[None]:
    """For the writers that report a full disk in an error of their own."""
    try:
        yield
    except kind as error:
        raise OSError(str(error)) from error


def _escaped(frame: pl.DataFrame) -> pl.DataFrame:
    text = pl.col(pl.String)
    risky = text.str.contains(_FORMULA) & ~text.str.contains(_NUMBER)
    frame = _flat(frame).with_columns(
        pl.when(risky).then("'" + text).otherwise(text.replace("", None)).name.keep()
    )
    return frame.rename(lambda heading: "'" + heading if re.match(_FORMULA, heading) else heading)


def _flat(frame: pl.DataFrame) -> pl.DataFrame:
    """Lists and objects as JSON, since a cell holds one value."""
    nested = [column for column in frame if column.dtype.is_nested()]
    return frame.with_columns(
        pl.Series(
            column.name, [json.dumps(value, ensure_ascii=False, default=str) for value in column.to_list()]
        )
        for column in nested
    )


def _write_workbook(frame: pl.DataFrame, path: Path) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    longest = max(
        (column.str.len_chars().max() or 0 for column in frame if column.dtype == pl.String), default=0
    )
    if frame.height > _SHEET_ROWS or int(str(longest)) > _CELL_CHARACTERS:
        raise RenomeError(
            f"{path.name} has more rows or longer texts than Excel holds; write CSV or Parquet."
        )
    plain: dict[str, object] = {
        "strings_to_formulas": False,
        "strings_to_urls": False,
        "remove_timezone": True,
        "nan_inf_to_errors": True,
    }
    plain |= {"default_date_format": "yyyy-mm-dd", "constant_memory": True}
    with _as_disk_fault(FileCreateError), Workbook(path, plain) as book:
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        sheet.write_row(0, 0, frame.columns, book.add_format({"bold": True}))
        # XlsxWriter takes "{=...}" for a formula whatever the options say.
        sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))
        for number, row in enumerate(frame.iter_rows(), start=1):
            sheet.write_row(number, 0, row)
