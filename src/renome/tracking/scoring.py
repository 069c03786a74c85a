"""What scores the mentions: a portrayal model, or a polarity lexicon under Hajič's article rule."""

from collections.abc import Callable, Iterable
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np
import polars as pl

from renome.encoders.adapters import digest
from renome.errors import RenomeError
from renome.evaluation.predictions import probability_columns
from renome.portrayal.articles import article_label
from renome.portrayal.base import LABELS
from renome.portrayal.hiding import Target, hide_name
from renome.portrayal.loading import ModelChoice, open_model
from renome.storage.models import read_model

if TYPE_CHECKING:
    from renome.sentiment import SentimentModel

ScorerChoice: TypeAlias = "ModelChoice | SentimentModel"


class Scorer(NamedTuple):
    choice: ScorerChoice  # opens it again, in any process
    key: str  # differs between any two models
    card: dict[str, Any]
    columns: Callable[[Iterable[Target]], list[pl.Series]]  # `label`, `p_<label>`, and what its rule needs


def open_scorer(choice: ScorerChoice) -> Scorer:
    folder = (
        isinstance(choice, str | PathLike) and choice not in ("default", "fast") and Path(choice).is_dir()
    )
    choice = str(Path(str(choice)).resolve()) if folder else choice
    if hasattr(choice, "parts_") or (folder and read_model(Path(str(choice)))[0].get("task") == "sentiment"):
        return _lexicon_scorer(choice)
    model = open_model(choice)
    return Scorer(
        choice,
        digest(model.arrays_),
        model.card_,
        lambda rows: probability_columns(model.predict_proba(rows), LABELS, "label"),
    )


def article_rule(mentions: pl.DataFrame) -> pl.Expr:
    """The aggregation from an article's mentions to its label."""
    if "polar" not in mentions.columns:
        return article_label()
    polar, orientation = pl.col("polar").sum(), pl.col("orientation").sum()
    oriented = pl.when(orientation > 0).then(pl.lit("positive")).otherwise(pl.lit("negative"))
    return (
        pl.when((polar > 0) & (orientation != 0)).then(oriented).otherwise(pl.lit("neutral")).alias("label")
    )


def _lexicon_scorer(choice: Any) -> Scorer:
    import joblib
    from scipy.special import softmax

    from renome.sentiment import loading
    from renome.sentiment.lexicon.polarity import PolarityLexicon, staged_scores

    model = loading.load_model(choice)
    lexicon = model.part("three-way") if "three-way" in model.views_ else None
    if not isinstance(lexicon, PolarityLexicon) or len(lexicon.classes_) < len(LABELS):
        raise RenomeError(
            "Of the sentiment models, track takes only a lexicon with negative, neutral and positive; "
            "train one with --method lexicon, or give a portrayal model."
        )

    def columns(targets: Iterable[Target]) -> list[pl.Series]:
        margins, lengths = lexicon.margins([" ".join(hide_name(*target)) for target in targets])
        polar, orientation = (margins / np.maximum(lengths, 1)[:, None]).T
        labelled = probability_columns(softmax(staged_scores(margins), axis=1), LABELS, "label")
        return [*labelled, pl.Series("polar", polar), pl.Series("orientation", orientation)]

    description = "a polarity lexicon, which gives a sentence’s tone to everyone named in it"
    name = Path(choice).resolve().name if isinstance(choice, str | PathLike) else "lexicon"
    card = {"name": name, "description": description, "languages": model.languages_, "scores": {}}
    return Scorer(choice, joblib.hash(lexicon), card, columns)
