"""Rebuilds the shipped similarity models: python -m training.similarity_model [default | cross-encoder]"""

import csv
import sys

from renome.encoders.hub import XLM_R
from renome.similarity import Alignment, CrossEncoder
from renome.similarity.shipped import ALIGNMENT, NETWORK
from training.corpora import DATA
from training.shipping import put_in_package
from training.similarity_sheets import scored_pairs

Rows = list[tuple[str, str, float]]


def sts_benchmark(split: str) -> Rows:
    with (DATA / f"similarity/stsb-en/stsb-en-{split}.csv").open(encoding="utf-8", newline="") as lines:
        return [(first, second, float(score)) for first, second, score in csv.reader(lines)]


def columns(rows: Rows) -> tuple[list[tuple[str, str]], list[float]]:
    return [row[:2] for row in rows], [row[2] for row in rows]


def training_rows() -> Rows:
    english = sts_benchmark("train")
    # The image captions and the headlines are left out: the Czech corpus that measures it translates them.
    return english[:1000] + english[2000:3700] + scored_pairs()


def default() -> None:
    model = Alignment("sr").fit(*columns(training_rows()))  # "sr" reads Cyrillic as Latin
    model.languages_ = ["cs", "sr", "en"]
    put_in_package(model, ALIGNMENT)


def cross_encoder() -> None:
    model = CrossEncoder("sr", encoder=XLM_R, epochs=2, learning_rate=5e-4, exits=(6, 8))
    put_in_package(model.fit(*columns(training_rows())), NETWORK)


if __name__ == "__main__":
    recipes = {"default": default, "cross-encoder": cross_encoder}
    for name in sys.argv[1:] or recipes:
        recipes[name]()
