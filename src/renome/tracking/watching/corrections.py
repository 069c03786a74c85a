"""A user's own word on single mentions. It outlasts every rescoring."""

import polars as pl

from renome.errors import check_choice
from renome.portrayal.base import LABELS
from renome.storage.workspace import Workspace

WRONG_MATCH = "marked wrong"
_KEY = {"article": pl.String, "person": pl.String, "sentence": pl.String, "offset": pl.Int64}


def correct(
    workspace: Workspace, article: str, person: str, sentence: str, offset: int, verdict: str
) -> None:
    """An empty verdict gives the mention back to the model."""
    check_choice("verdict", verdict, ("", *LABELS, WRONG_MATCH))
    key = article, person, sentence, offset
    if verdict:
        workspace.run("INSERT OR REPLACE INTO corrections VALUES (?, ?, ?, ?, ?)", *key, verdict)
    else:
        workspace.run(
            'DELETE FROM corrections WHERE (article, person, sentence, "offset") = (?, ?, ?, ?)', *key
        )


def corrected(finds: pl.DataFrame, workspace: Workspace) -> tuple[pl.DataFrame, int]:
    """The finds with a column `correction`, and how many have one."""
    rows = pl.DataFrame(workspace.rows("SELECT * FROM corrections"), _KEY | {"verdict": pl.String})
    finds = finds.join(
        rows.rename({"verdict": "correction"}), on=list(_KEY), how="left", maintain_order="left"
    )
    verdict = pl.col("correction")
    scores = {f"p_{label}": (verdict == label).cast(float) for label in LABELS} | {"label": verdict}
    # What a lexicon's article rule adds up.
    scores["polar"] = (verdict != "neutral").cast(float) * 2 - 1
    scores["orientation"] = scores["p_positive"] - scores["p_negative"]
    finds = finds.with_columns(
        *(
            pl.when(verdict.is_in(LABELS)).then(value).otherwise(name).alias(name)
            for name, value in scores.items()
            if name in finds.columns
        ),
        match=pl.when(verdict == WRONG_MATCH).then(verdict).otherwise("match"),
    )
    return finds, finds["correction"].count()
