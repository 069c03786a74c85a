"""The one reader of tables: CSV, TSV, JSON Lines, xlsx, Parquet and data frames, row by row."""

import codecs
import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from functools import cache
from itertools import chain, islice, zip_longest
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from renome.errors import RenomeError
from renome.progress import note
from renome.storage import delimited
from renome.storage.columns import (
    ReadOptions,
    Schema,
    headings_for,
    match_columns,
    missing_column,
    usual_places,
)
from renome.storage.writing import unescape

Source = Any  # a path, a Polars or pandas data frame, or a list of dictionaries

TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".jsonl", ".ndjson", ".xlsx", ".parquet")
_TOTALS = ("total", "grand total", "sum", "celkem", "součet", "ukupno", "zbir", "укупно", "збир")
_HEADER_WITHIN = 30  # rows; a title and notes may stand above the header


class Row(NamedTuple):
    """`values` is keyed by renome's column names, `cells` by the table's own headings."""

    line: int
    values: dict[str, Any]
    cells: dict[str, Any]
    fault: str | None = None

    def text(self, column: str) -> str:
        """The cell as text, exactly as given; empty where there is none."""
        value = self.values.get(column)
        if value is None or type(value) is str:
            return value or ""
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        elif isinstance(value, list):  # paragraphs
            value = "\n\n".join(map(str, value))
        elif isinstance(value, Mapping):  # such as a news service's {"id": ..., "name": ...}
            value = value.get("name", value)
        return "" if value is None else str(value)

    def word(self, column: str) -> str:
        """The cell without the space and byte-order marks around it."""
        return self.text(column).replace("\ufeff", "").strip()


def source_name(source: Source) -> str:
    return Path(source).name or str(source) if is_path(source) else "the data frame"


def is_path(source: Source) -> bool:
    return isinstance(source, str | PathLike)


def as_sources(inputs: Source | Sequence[Source]) -> list[Source]:
    """One table or several, as a list."""
    several = isinstance(inputs, list | tuple) and not any(isinstance(item, Mapping) for item in inputs)
    return list(inputs) if several else [inputs]


def frame_of(rows: Sequence[Row]) -> pl.DataFrame:
    """The rows under their own headings. A column of mixed types becomes text."""
    columns = []
    for heading in dict.fromkeys(key for row in rows for key in row.cells):
        cells = [row.cells.get(heading) for row in rows]
        kinds = {type(cell) for cell in cells if cell is not None}
        if len(kinds) > 1 and kinds != {int, float}:
            cells = [None if cell is None else str(cell) for cell in cells]
        columns.append(pl.Series(heading, cells, strict=False))
    return pl.DataFrame(columns)


def read_rows(source: Source, schema: Schema, options: ReadOptions | None = None) -> Iterator[Row]:
    """Stream a table's rows, leaving out the empty ones. A broken row comes with its `fault`."""
    reader = _Reader(source_name(source), schema, options or ReadOptions())
    if is_path(source):
        return reader.file(Path(source))
    if isinstance(source, pl.DataFrame | pl.LazyFrame):
        return reader.frame(source.lazy())
    if hasattr(source, "itertuples"):  # pandas, which renome does not depend on
        plain = source.astype(object).where(source.notna(), None)
        return reader.grid(
            [str(heading) for heading in source.columns], enumerate(plain.itertuples(index=False), 1)
        )
    if isinstance(source, Sequence):
        return reader.mappings(enumerate(source, start=1))
    raise RenomeError(
        f"A {type(source).__name__} is not a table; pass a path, a data frame or a list of dicts."
    )


def count_lines(source: Source) -> int:
    """For a progress bar: the rows or lines, or 0 where only reading would tell."""
    if not is_path(source):
        return len(source) if isinstance(source, Sized) else 0
    if Path(source).suffix.lower() == ".parquet":
        return int(pl.scan_parquet(source, glob=False).select(pl.len()).collect().item())
    with Path(source).open("rb") as file:
        chunks = iter(lambda: file.read(2**20), b"")
        return 0 if Path(source).suffix.lower() == ".xlsx" else sum(chunk.count(b"\n") for chunk in chunks)


def has_header(path: Path, schema: Schema, options: ReadOptions) -> bool:
    """Whether a .txt file is a table, as Excel saves one."""
    top = islice(read_lines(path, options.encoding, schema.encoding_option), _HEADER_WITHIN)
    return any(len(match_columns(line.split("\t"), schema, options)) > 1 for line in top)


def read_sound_rows(source: Source, schema: Schema, options: ReadOptions | None = None) -> Iterator[Row]:
    """The same, for tables where every row matters: a broken one is an error."""
    for row in read_rows(source, schema, options):
        if row.fault:
            raise RenomeError(
                f"Row {row.line} of {source_name(source)} is broken ({row.fault}); mend or remove it."
            )
        yield row


def read_lines(path: Path, encoding: str, option: str = "--encoding") -> Iterator[str]:
    try:
        codec = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
        with path.open(encoding=codec, newline="") as file:
            while line := file.readline(delimited.MAX_ROW_CHARACTERS):
                if len(line) == delimited.MAX_ROW_CHARACTERS:
                    raise RenomeError(f"{path.name} has a line of over {len(line):,} characters; split it.")
                yield line
    except LookupError:
        raise RenomeError(f"There is no encoding '{encoding}'; try {option} windows-1250.") from None
    except UnicodeError:
        raise RenomeError(
            f"{path.name} is not in the encoding {encoding}; pass {option} windows-1250 (Excel, in Latin), "
            "windows-1251 (Cyrillic) or utf-16, or save it as UTF-8."
        ) from None


class _Reader:
    def __init__(self, name: str, schema: Schema, options: ReadOptions) -> None:
        self.name, self.schema, self.options = name, schema, options

    def file(self, path: Path) -> Iterator[Row]:
        if not path.is_file():
            raise RenomeError(f"There is no file {path}; check the path.")
        suffix = path.suffix.lower()
        if suffix == ".xlsx":
            yield from self.workbook(path)
        elif suffix == ".parquet":
            try:
                yield from self.frame(pl.scan_parquet(path, glob=False))
            except pl.exceptions.PolarsError as error:
                raise RenomeError(f"{self.name} is not a whole Parquet file; export it again.") from error
        elif suffix in (".jsonl", ".ndjson"):
            lines = enumerate(read_lines(path, self.options.encoding, self.schema.encoding_option), start=1)
            yield from self.mappings((number, parse_json(line)) for number, line in lines if line.strip())
        elif suffix in (*TABLE_SUFFIXES, ".txt"):
            yield from self.separated(read_lines(path, self.options.encoding, self.schema.encoding_option))
        else:
            raise RenomeError(
                f"{self.name} is no table that renome reads; save it as .csv, .xlsx, .jsonl or .parquet."
            )

    def separated(self, lines: Iterator[str]) -> Iterator[Row]:
        top = list(islice(lines, _HEADER_WITHIN))
        splits = [(i, mark) for i in range(len(top)) for mark in delimited.SEPARATORS]
        grid = [delimited.split_heading(top[i], mark) for i, mark in splits]
        best = self.header_among(grid)
        (at, separator), headings = splits[best], grid[best]
        if not self.heads(headings):
            guesses = (
                (mark, self.headings_for(delimited.first_rows(top, mark))) for mark in delimited.SEPARATORS
            )
            if guess := next((guess for guess in guesses if guess[1]), None) or self.one_column(top):
                at, separator, headings = -1, guess[0], guess[1] or []
        records = delimited.records(chain(top[at + 1 :], lines), separator, headings, at + 2)
        rows = ((number, [unescape(cell) for cell in cells]) for number, cells in records)
        return self.grid(headings, rows, headed=at >= 0)

    def one_column(self, lines: list[str]) -> tuple[str, list[str]] | None:
        parted = any(all(mark in line for line in lines if line.strip()) for mark in delimited.SEPARATORS)
        return ("\t", ["1"]) if list(self.options.columns.values()) == ["1"] and not parted else None

    def workbook(self, path: Path) -> Iterator[Row]:
        from renome.storage.workbooks import read_sheets

        present, sheets = read_sheets(path, self.options.sheet)
        names = list(sheets)
        tops = {
            n: [[cell or "" for cell in row] for row in s.head(_HEADER_WITHIN).rows()]
            for n, s in sheets.items()
        }
        usable = [name for name in names if any(map(self.heads, tops[name]))]
        usable = usable or [name for name in names if any(self.fit(row)[0] for row in tops[name])]
        if len(usable) > 1 or not names:
            raise RenomeError(f"{self.name} has the sheets {', '.join(present)}; choose one with --sheet.")
        name = (usable or names)[0]
        at = self.header_among(tops[name])
        headings = tops[name][at]
        if not self.heads(headings) and (given := self.headings_for(tops[name])):
            at, headings = -1, given
        return self.grid(
            headings, enumerate(sheets[name].slice(at + 1).iter_rows(), start=at + 2), headed=at >= 0
        )

    def frame(self, frame: pl.LazyFrame) -> Iterator[Row]:
        rows = (row for batch in frame.collect_batches(chunk_size=5000) for row in batch.iter_rows())
        return self.grid(frame.collect_schema().names(), enumerate(rows, start=1))

    def grid(
        self, headings: list[str], rows: Iterable[tuple[int, Sequence[Any]]], *, headed: bool = True
    ) -> Iterator[Row]:
        places, total = self.columns_of(headings), None
        keys = [
            h if h and h not in headings[:i] else f"{h or 'column'}_{i + 1}" for i, h in enumerate(headings)
        ]
        for name in sorted({"text", "label"} & places.keys() - self.options.columns.keys()):
            if rivals := [i for i in usual_places(headings, self.schema, name) if i not in places.values()]:
                note(
                    f"The {name} of {self.name} is '{keys[places[name]]}', not '{keys[rivals[0]]}'; "
                    f"--column {name}={rivals[0] + 1} changes that."
                )
        for number, given in rows:
            cells = list(map(_plain, given))
            if all(map(_is_blank, cells)) or (headed and _same_words(cells, headings)):
                continue
            fault = None if all(map(_is_blank, cells[len(keys) :])) else "more cells than the header has"
            cells += [None] * (len(keys) - len(cells))
            row = Row(
                number,
                {name: cells[i] for name, i in places.items()},
                dict(zip(keys, cells, strict=False)),
                fault,
            )
            if total:
                yield total  # it was not the last row after all
            if not (total := row if _is_total(cells) else None):
                yield row
        if total:
            note(f"Row {total.line} of {self.name} is taken for a total, and left out.")

    def mappings(self, rows: Iterable[tuple[int, Any]]) -> Iterator[Row]:
        """Objects need not share their keys, so the columns are found for each set of keys."""
        rows = iter(rows)
        top = list(islice(rows, 1000))
        self.columns_of(
            list(dict.fromkeys(str(key) for _, row in top if isinstance(row, Mapping) for key in row))
        )
        places_in = cache(lambda keys: match_columns([str(key) for key in keys], self.schema, self.options))
        for number, row in chain(top, rows):
            if isinstance(row, Mapping):
                cells = list(map(_plain, row.values()))
                yield Row(number, {name: cells[i] for name, i in places_in(tuple(row)).items()}, dict(row))
            else:
                yield Row(number, {}, {}, "not a JSON object")

    def fit(self, headings: list[str]) -> tuple[bool, int]:
        if self.options.by_number and not match_columns(headings, self.schema, ReadOptions()):
            return False, 0  # any row has that many cells, and may hold that number
        found = match_columns(headings, self.schema, self.options)
        return missing_column(found, self.schema, self.options) is None, len(found)

    def heads(self, row: list[str]) -> bool:
        """Whether the row is surely the header."""
        return all(self.fit(row))

    def headings_for(self, rows: list[list[str]]) -> list[str] | None:
        """For a table with no header. One that names a required column is not such a table."""
        named = match_columns(rows[0] if rows else [], self.schema, ReadOptions())
        if any(name in named for name in chain(*self.schema.required)):
            return None
        headings = headings_for(rows, self.schema, self.options)
        if headings:
            read = ", ".join(
                f"{name}={i + 1}" for name, i in match_columns(headings, self.schema, self.options).items()
            )
            note(f"{self.name} is taken to have no header, and the columns {read or '1, 2 and so on'}.")
        return headings

    def header_among(self, rows: list[list[str]]) -> int:
        """The first of the rows that name the most columns."""
        if not any(any(cell.strip() for cell in row) for row in rows):
            raise RenomeError(f"{self.name} is empty; check the file.")
        fits = [self.fit(row) for row in rows]
        if max(fits)[1]:
            return fits.index(max(fits))
        return max(range(min(len(rows), len(delimited.SEPARATORS))), key=lambda i: len(rows[i]))

    def columns_of(self, headings: list[str]) -> dict[str, int]:
        found = match_columns(headings, self.schema, self.options)
        if lack := missing_column(found, self.schema, self.options):
            shown = ", ".join(repr(heading[:20]) for heading in headings[:8]) or "none"
            raise RenomeError(f"{self.name} {lack}. Its headings: {shown}.")
        return found


def _plain(cell: Any) -> Any:
    """NumPy's values as Python's, and NaN, a data frame's empty cell, as None."""
    if type(cell) in (str, int):
        return cell
    cell = cell.tolist() if hasattr(cell, "tolist") else cell
    return None if isinstance(cell, float) and math.isnan(cell) else cell


def _same_words(cells: list[Any], headings: list[str]) -> bool:
    """A header stands again where two files were joined."""
    return all(
        isinstance(c, str) and c.strip() == h.strip() for c, h in zip_longest(cells, headings, fillvalue="")
    )


def _is_total(cells: list[Any]) -> bool:
    first, *rest = (cell for cell in cells if not _is_blank(cell))
    named = isinstance(first, str) and len(first) < 15 and first.strip(" :").lower() in _TOTALS
    return named and bool(rest) and all(re.fullmatch(r"-?\d[\d\s.,]*\w*", str(cell)) for cell in rest)


def _is_blank(cell: Any) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def parse_json(line: str) -> Any:
    try:
        value = json.loads(line.lstrip("\ufeff"))
        if "\\ud" in line or "\\uD" in line:
            json.dumps(value, ensure_ascii=False).encode()  # half an emoji can be stored nowhere
    except UnicodeEncodeError:
        return json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"))
    except (ValueError, RecursionError):
        return None
    return value
