"""From the sentences about a person in one article to the article's label."""

import polars as pl

from renome.portrayal.base import LABELS

# Chosen on PerSenT by training/article_rule.py.
POLAR_WEIGHT = 2.0


def article_label(polar_weight: float = POLAR_WEIGHT) -> pl.Expr:
    """An aggregation over one article's rows of `label` and `p_<label>`.

    It takes the likeliest label under a weighted mean of the probabilities. Polar sentences weigh more,
    since most sentences of any article only report. An article with one sentence has that sentence's label.
    """
    weight = pl.when(pl.col("label") == "neutral").then(1.0).otherwise(polar_weight)
    sums = pl.concat_list((pl.col(f"p_{label}") * weight).sum() for label in LABELS)
    return sums.list.arg_max().replace_strict(dict(enumerate(LABELS)), return_dtype=pl.String).alias("label")
