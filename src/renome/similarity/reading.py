"""Reads tables of pairs: `text1`, `text2`, and `score` where one is needed."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from renome.errors import RenomeError
from renome.progress import note
from renome.similarity.base import MOST_CHARACTERS, TOP, Pair, Scores
from renome.storage.columns import ReadOptions, Schema
from renome.storage.tables import Row, Source, read_sound_rows, source_name

_NUMBER = re.compile(r"\d+([.,]\d+)?(e-\d+)?")
_TEXT_NAMES = "text sentence veta recenica tekst текст question s"


def _name_columns(rows: list[list[str]]) -> list[str] | None:
    """With no header, two columns of text are the pair, and the first column of numbers is the score."""
    columns = list(zip(*rows, strict=True))
    numbers = [
        i
        for i, cells in enumerate(columns)
        if sum(bool(_NUMBER.fullmatch(c)) for c in cells) > len(cells) / 2
    ]
    texts = [i for i, cells in enumerate(columns) if i not in numbers and " " in cells[0] + cells[-1]]
    # A header that renome does not know must not pass for a pair.
    if len(texts) != 2 or not all(any(map(str.isalpha, columns[i][0])) for i in texts):
        return None
    if not any(_NUMBER.fullmatch(columns[i][0]) for i in numbers) and (
        numbers or min(columns[i][0].count(" ") for i in texts) < 3
    ):
        return None
    # Beside annotators' scores or ids, only a first column with fractions is surely the score.
    scores = (
        numbers if len(numbers) == 1 or (numbers and not all(map(str.isdecimal, columns[numbers[0]]))) else []
    )
    names = dict(zip([*texts, *scores[:1]], ("text1", "text2", "score"), strict=False))
    return [names.get(i, "") for i in range(len(columns))]


PAIRS = Schema(
    ("text1", "text2"),
    (("text1",), ("text2",)),
    mend="name it with --column {}=HEADING, or by its number if there is no header",
    more_names={
        "text1": " ".join(f"{name}1 {name}a" for name in _TEXT_NAMES.split()) + " first",
        "text2": " ".join(f"{name}2 {name}b" for name in _TEXT_NAMES.split()) + " second",
        "score": "similarityscore similarity relatednessscore label skore podobnost ocena slicnost оцена",
    },
    name_columns=_name_columns,
)
_SCORED = replace(PAIRS, columns=(*PAIRS.columns, "score"), required=(*PAIRS.required, ("score",)))


def read_pairs(source: Source, options: ReadOptions, schema: Schema = PAIRS) -> tuple[list[Row], list[Pair]]:
    rows = list(read_sound_rows(source, schema, options))
    for row in rows:
        # A row with no score, in a table with no header, has its texts one column early.
        if row.cells.get("text2", "") is None and not _NUMBER.match(str(row.cells.get("score", 0))):
            raise RenomeError(
                f"Row {row.line} of {source_name(source)} has too few cells; mend or remove it."
            )
    if not rows:
        raise RenomeError(f"{source_name(source)} has no rows; check the file.")
    return rows, [(short_text(row, "text1", source), short_text(row, "text2", source)) for row in rows]


def read_scored(sources: Sequence[Source], options: ReadOptions) -> tuple[list[Pair], Scores]:
    pairs, scores = [], []
    for source in sources:
        for row, pair in zip(*read_pairs(source, options, _SCORED), strict=True):
            place, score = f"Row {row.line} of {source_name(source)}", _score(row.word("score"))
            if score is None:
                raise RenomeError(
                    f"{place} has the score '{row.word('score')[:20]}'; use a number from 0 to 5."
                )
            if not all(map(str.strip, pair)):
                raise RenomeError(f"{place} has an empty text; fill or remove it.")
            pairs.append(pair)
            scores.append(score)
    if len(set(scores)) < 2:
        raise RenomeError("Every pair has the same score; add pairs with others.")
    if max(scores) <= 1:
        note("No score is above 1, though the scale runs to 5, which identical texts always get.")
    return pairs, np.array(scores)


def short_text(row: Row, column: str, source: Source) -> str:
    if len(text := row.text(column)) > MOST_CHARACTERS:
        raise RenomeError(
            f"Row {row.line} of {source_name(source)} has a text of over {MOST_CHARACTERS:,} characters; "
            "split it, or choose a shorter column with --column."
        )
    return text


def _score(cell: str) -> float | None:
    value = float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else None
    return value if value is not None and value <= TOP else None
