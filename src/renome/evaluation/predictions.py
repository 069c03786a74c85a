"""A model's answers as the columns of a table."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import polars as pl
from numpy.typing import NDArray


def probability_columns(
    probabilities: NDArray[Any], classes: Sequence[str], label_column: str = "prediction"
) -> list[pl.Series]:
    labels = pl.Series(label_column, classes).gather(probabilities.argmax(axis=1))
    return [labels, *(pl.Series(f"p_{name}", probabilities[:, i].round(6)) for i, name in enumerate(classes))]


def with_answers(table: pl.DataFrame, answers: Iterable[pl.Series]) -> pl.DataFrame:
    """A table that has a `prediction` already keeps it, and its probabilities, under `earlier_` names."""
    earlier = r"^(earlier_)*(prediction|p_.*)$" if "prediction" in table.columns else "(?!)"
    return table.rename(lambda name: f"earlier_{name}" if re.match(earlier, name) else name).with_columns(
        answers
    )
