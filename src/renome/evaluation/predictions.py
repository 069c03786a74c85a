"""A model's answers as the columns of a table."""

from collections.abc import Sequence

import polars as pl

from renome.evaluation.metrics import Floats


def probability_columns(
    probabilities: Floats, classes: Sequence[str], label_column: str = "prediction"
) -> list[pl.Series]:
    labels = pl.Series(label_column, classes).gather(probabilities.argmax(axis=1))
    return [labels, *(pl.Series(f"p_{name}", probabilities[:, i].round(6)) for i, name in enumerate(classes))]
