"""Rebuilds the shipped sentiment model: python -m training.sentiment_model"""

from pathlib import Path

from renome.encoders.hub import XLM_R
from renome.evaluation.splits import duplicate_key
from renome.sentiment import FineTuned, SentimentModel
from renome.sentiment.pretrained import SHIPPED
from renome.sentiment.views import readings
from training.corpora import DATA, read_lines
from training.shipping import put_in_package

PARLIAMENTS = {"cs": "CZ", "sr": "BCS", "en": "EN", "sk": "SK", "sl": "SL"}
Rows = list[tuple[str, str]]


def parlasent(lang: str, split: str) -> Rows:
    """Its sentences under the six labels."""
    rows = read_lines(DATA / f"sentiment/parlasent/ParlaSent_{PARLIAMENTS[lang]}.jsonl")
    six = readings(row["reconciliation"] for row in rows)["six-way"]
    return [(row["sentence"], str(six[row["reconciliation"]])) for row in rows if row["split"] == split]


def fictional_comments() -> Rows:
    files = sorted((Path(__file__).parent / "comments").glob("*.tsv"))
    cells = [line.split("\t") for path in files for line in path.read_text(encoding="utf-8").splitlines()[2:]]
    return [(text, label) for label, text in cells]


def training_rows() -> Rows:
    held = {
        duplicate_key(text) for lang in PARLIAMENTS for s in ("dev", "test") for text, _ in parlasent(lang, s)
    }
    rows = [row for lang in PARLIAMENTS for row in parlasent(lang, "train")] + fictional_comments()
    return [(text, label) for text, label in rows if duplicate_key(text) not in held]


if __name__ == "__main__":
    network = FineTuned("sr", encoder=XLM_R, epochs=2, learning_rate=4e-4)  # "sr" reads Cyrillic as Latin
    model = SentimentModel(network, "three-way").fit(*zip(*training_rows(), strict=True))
    model.languages_ = list(PARLIAMENTS)
    put_in_package(model, SHIPPED)
