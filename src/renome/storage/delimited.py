"""Splits CSV and TSV lines into cells, so that one stray quote cannot swallow the rows after it."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator

SEPARATORS = "\t;,|"
MAX_ROW_CHARACTERS = 5_000_000

csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_CHARACTERS))


def split_heading(line: str, separator: str) -> list[str]:
    return next(csv.reader([line.rstrip("\r\n")], delimiter=separator), [])


def first_rows(lines: list[str], separator: str) -> list[list[str]]:
    """The cells of some lines, before the table's width is known."""
    if separator == "\t":
        return [line.rstrip("\r\n").split(separator) for line in lines]
    return list(csv.reader(lines, delimiter=separator))


def records(
    lines: Iterable[str], separator: str, headings: list[str], first_line: int
) -> Iterator[tuple[int, list[str]]]:
    """Each record with the number of its first line. Where the quoting does not add up, quotes are text."""
    source, put_back, number = iter(lines), deque[str](), first_line

    width, spaced = len(headings), len(headings) > 1 and all(cell.startswith(" ") for cell in headings[1:])

    def next_line() -> str:
        return put_back.popleft() if put_back else next(source, "")

    def feed(taken: list[str]) -> Iterator[str]:
        yield taken[0]
        while line := next_line():
            taken.append(line)
            yield line

    while line := next_line():
        cells, taken = line.rstrip("\r\n").split(separator), [line]
        if '"' in line or spaced:
            try:
                quoted = next(
                    csv.reader(feed(taken), delimiter=separator, strict=True, skipinitialspace=spaced)
                )
            except csv.Error:
                quoted = None
            if quoted is not None and not _swallows_rows(taken, separator, width):
                cells = quoted
            else:
                put_back.extendleft(reversed(taken[1:]))
                taken = [line]
                if len(cells) > width and separator != "\t":
                    cells = split_heading(line, separator)
        yield number, cells
        number += len(taken)


def _swallows_rows(lines: list[str], separator: str, width: int) -> bool:
    """Whether the lines of one quoted record are rows of their own."""
    rows = [line.split(separator) for line in lines if line.strip()]
    if width == 1 or len(rows) <= 1 or len(rows[0]) < width - 1 or any(len(row) == 1 for row in rows):
        return False
    if separator == "\t":
        return sum(len(row) - 1 for row in rows) >= width  # prose has no tabs
    # Prose has commas, but its lines do not all begin with an id or a date.
    shapes = {re.sub(r"\d+", "0", row[0]) for row in rows}
    return len(shapes) == 1 and "0" in shapes.pop() and all(len(row) >= width for row in rows)
