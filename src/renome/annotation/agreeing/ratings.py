"""Reads annotators' labels: rows of `item`, `annotator` and `label`, or a column for each annotator."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from renome.annotation.agreeing.coefficients import Places
from renome.errors import RenomeError, check_choice
from renome.progress import note
from renome.sentiment.reading import one_spelling
from renome.storage.columns import ReadOptions, Schema
from renome.storage.tables import Row, Source, read_sound_rows, source_name
from renome.text.normalising import fold

_GAPS = ("", "?", "na", "n/a", "#n/a", "nan")
_NO_ANNOTATOR = re.compile(
    "(gold|final|majority|consensus|settled|mean|average|avg|median|mode|reconciliation|prumer|prosj?ek|medijana)$"
    "|.*confidence"
)
_LONGEST_LABEL = 30
_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)?")


class Ratings(NamedTuple):
    """Each label, with the number of its item and its annotator's place in `names`."""

    items: Places
    annotators: Places
    labels: list[str]
    names: list[str]


def number(label: str) -> float | None:
    return float(label.replace(",", ".")) if _NUMBER.fullmatch(label) else None


def _name_columns(rows: list[list[str]]) -> list[str] | None:
    """There is no header if two cells of the first row stand in the rows below too."""
    below = {cell for row in rows[1:] for cell in row if cell}
    counted = [cell for cell in rows[0] if cell.isdecimal()]
    numbered = len(counted) > 1 and counted == [str(i + 1) for i in range(len(counted))]  # annotators 1, 2, 3
    if sum(cell in below for cell in rows[0]) < 2 or numbered:
        return None
    return [str(i + 1) for i in range(len(rows[0]))]


_NAMED = Schema(
    ("item", "annotator", "label", "text"),
    (),
    more_names={
        "item": "id itemid pair pairid sentenceid commentid textid unit položka stavka",
        "annotator": "anotator rater coder judge worker user annotatorid анотатор",
        "label": "score rating value answer ocena",
    },
    name_columns=_name_columns,
)


def read_ratings(source: Source, options: ReadOptions, chosen: Sequence[str] = ()) -> Ratings:
    rows = list(read_sound_rows(source, _NAMED, options))
    if not rows:
        raise RenomeError(f"{source_name(source)} has no rows; check the file.")
    long = {"annotator", "label"} <= rows[0].values.keys()
    triples = _long(rows, source) if long else _wide(rows, chosen)
    names = list(dict.fromkeys(name for _, name, _ in triples))
    for name in chosen:
        check_choice("annotator", name, names)
    places = {name: i for i, name in enumerate(chosen or names)}
    triples = [triple for triple in triples if triple[1] in places and triple[2].lower() not in _GAPS]
    if len(places) < 2 or not triples:
        raise RenomeError(
            f"{source_name(source)} shows fewer than two annotators; give it the columns item, annotator and "
            "label, or name each annotator's column with --annotator."
        )
    items = np.unique([item for item, _, _ in triples], return_inverse=True)[1]
    pointed = {label: label.replace(",", ".") for label in {label for *_, label in triples} if number(label)}
    labels = one_spelling([pointed.get(label, label) for *_, label in triples], from_excel=False)
    return Ratings(items, np.array([places[name] for _, name, _ in triples]), labels, list(places))


def _long(rows: list[Row], source: Source) -> list[tuple[str, str, str]]:
    if not {"item", "text"} & rows[0].values.keys():
        raise RenomeError(
            f"{source_name(source)} has no column for item; name it with --column item=HEADING."
        )
    first: dict[tuple[str, str], str] = {}
    repeats = 0
    for row in rows:
        key = row.word("item" if "item" in row.values else "text"), row.word("annotator")
        if not (row.word("annotator") or row.word("label")):
            continue
        if not all(key):
            raise RenomeError(
                f"Row {row.line} of {source_name(source)} lacks its item or annotator; fill it."
            )
        if first.get(key, "").lower() in _GAPS:
            first[key] = row.word("label")
        else:
            repeats += 1
    if repeats:
        note(f"{repeats:,} rows repeat an item and its annotator; the first label counts.")
    return [(*key, label) for key, label in first.items()]


def _wide(rows: list[Row], chosen: Sequence[str]) -> list[tuple[str, str, str]]:
    headings = dict.fromkeys(heading for row in rows for heading in row.cells)
    columns = {heading: [_word(row.cells.get(heading)) for row in rows] for heading in headings}
    if not chosen:
        others = [[row.word(name) for row in rows] for name in ("item", "text") if name in rows[0].values]
        for cells in others:
            del columns[next(heading for heading, own in columns.items() if own == cells)]
        columns = _annotators_among(columns)
    return [(str(i), name, cell) for name, cells in columns.items() for i, cell in enumerate(cells)]


def _annotators_among(columns: dict[str, list[str]]) -> dict[str, list[str]]:
    """The columns of short cells that share their values with another, but for a mean of the rest."""
    given = {
        name: [_comparable(c) for c in cells if c.lower() not in _GAPS] for name, cells in columns.items()
    }
    given = {
        name: cells
        for name, cells in given.items()
        if cells and max(map(len, cells)) <= _LONGEST_LABEL and not _NO_ANNOTATOR.match(fold(name.strip()))
    }
    if len(given) > 2:
        table = np.array([[number(cell) for cell in columns[name]] for name in given], dtype=float)
        rest = (table.sum(axis=0) - table) / (len(table) - 1)
        means = [
            name
            for name, own, mean in zip(given, table, rest, strict=True)
            if np.any(own % 1 > 0) and np.allclose(own, mean, atol=0.051)
        ]
        given = {name: cells for name, cells in given.items() if name not in means[:1] or len(means) > 1}
    if len(given) > 2:
        holders = Counter(cell for cells in given.values() for cell in set(cells))
        given = {
            name: cells
            for name, cells in given.items()
            if 2 * sum(holders[c] > 1 for c in cells) >= len(cells)
        }
    if left := [name for name in columns if name not in given]:
        note(f"These columns are taken for no annotator: {', '.join(left)}. --annotator overrules that.")
    return {name: columns[name] for name in given}


def _comparable(cell: str) -> str:
    """A number as its nearest whole one, since one annotator may give fractions or write 1.0."""
    value = number(cell)
    return cell.lower() if value is None else str(round(value))


def _word(cell: object) -> str:
    return Row(0, {"cell": cell}, {}).word("cell")
