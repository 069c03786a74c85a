"""Times whole processes beside their peers: python -m benchmarks.speed [PART...]

It needs pip install -e ".[benchmarks]". The parts are listed at the end of this file; all if none is named.
"""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import polars as pl
from sklearn.metrics import f1_score

from benchmarks import inputs, peer_models
from benchmarks.interfaces import interfaces
from benchmarks.running import header, python, renome, row, with_memory
from renome.sentiment.linear import CLASSIFIERS

WITHOUT_MODEL = """
import gc, sys, numpy, renome
from renome.portrayal.base import Portrayer
class Neutral(Portrayer):
    arrays_, card_ = {}, {"name": "none", "description": "no model", "languages": ["cs"], "scores": {}}
    def decision_function(self, X):
        return numpy.tile([0.0, 1, 0], (len(list(X)), 1))
print(renome.track(sys.argv[1], people=sys.argv[2], model=Neutral(), out=sys.argv[3]).mentions.height)
gc.freeze()  # as the command does
"""
# The rows of the thesis's table 15, with one stemmer and one lemmatiser.
TABLE_15 = (
    "emoticons=false repeats=false morphology=none negation=0",
    *(f"morphology={morphology} negation=0" for morphology in ("none", "stem", "lemma")),
    *(f"negation={scope}" for scope in (1, 2, 3, 5, "punctuation")),
    *(f"negation=2 {more}" for more in ("tfidf=true", "ngrams=2", "ngrams=3")),
)
GRID_FOLDS = 2


def peer(*arguments: object) -> tuple[float, Any]:
    run = python("-m", "benchmarks.peers", *arguments)
    return run.seconds, json.loads(run.output.splitlines()[-1])


def beside(job: str, name: str, ours: float, theirs: float, quality: str) -> None:
    row(job, name, f"{ours:.1f} s", f"{theirs:.1f} s", f"{theirs / ours:.2f}×", quality)


def f1s(out: Path, theirs: list[str], average: str = "macro") -> str:
    known = pl.read_csv(out).with_columns(theirs=pl.Series(theirs)).drop_nulls("label")
    scores = (f1_score(known["label"], known[name], average=average) for name in ("prediction", "theirs"))
    return "{} F1 {:.3f} / {:.3f}".format(average, *scores)


def portrayal(scratch: Path) -> None:
    file, folder, out = inputs.mentions(2000), peer_models.merged_encoder(), scratch / "out.csv"
    renome("portrayal", "predict", inputs.mentions(20))  # prepares the model
    ours = renome("portrayal", "predict", file, "--out", out).seconds
    for name, called in (("onnx", "plain ONNX Runtime int8"), ("pipeline", "`transformers.pipeline`")):
        seconds, labels = peer(name, file, folder)
        beside("`portrayal predict`, 2,000 mentions", called, ours, seconds, f1s(out, labels))


def fast(scratch: Path) -> None:
    file, model, out = inputs.mentions(100_000), peer_models.trained_fasttext(), scratch / "out.csv"
    ours = renome("portrayal", "predict", file, "--model", "fast", "--out", out).seconds
    seconds, labels = peer("fasttext", file, model, scratch / "theirs.csv")
    beside("the same with `--model fast`, 100,000", "fastText", ours, seconds, f1s(out, labels))


def names(scratch: Path) -> None:
    file = inputs.kept("archive.jsonl", lambda: pl.read_parquet(inputs.archive(100_000)))
    for rank in (1, 101):
        ours = python("-c", WITHOUT_MODEL, file, inputs.people(rank), scratch / "out")
        seconds, found = peer("spacy", file, scratch / "out/names.csv")
        job = f"`track` with no model, 100,000 articles, the people ranked {rank}–{rank + 49}"
        beside(
            job, "spaCy's PhraseMatcher", ours.seconds, seconds, f"mentions {int(ours.output):,} / {found:,}"
        )


def sentiment(scratch: Path) -> None:
    train, test, out = inputs.comments(0, 300), inputs.comments(300, 1000), scratch / "out.csv"
    renome("sentiment", "predict", inputs.comments(0, 20))
    ours = renome("sentiment", "train", train, "--lang", "sr", "--out", scratch / "model").seconds
    ours += renome("sentiment", "predict", test, "--model", scratch / "model", "--out", out).seconds
    seconds, labels = peer("setfit", train, test)
    beside(
        "sentiment `auto`, train on 300, predict 700", "SetFit", ours, seconds, f1s(out, labels, "weighted")
    )


def grid(scratch: Path) -> None:
    file, methods = inputs.comments(0, 4000), [f"--method={c} {own}" for own in TABLE_15 for c in CLASSIFIERS]
    ours = renome("sentiment", "compare", file, "--lang", "sr", "--folds", GRID_FOLDS, "--json", *methods)
    seconds, scores = peer("grid", file, GRID_FOLDS, *TABLE_15)
    own = np.mean([method["f1"] for method in json.loads(ours.output)["methods"]])
    job = f"the thesis's table 15: {len(methods)} models, {GRID_FOLDS} nested folds"
    beside(
        job,
        "scikit-learn's `GridSearchCV`",
        ours.seconds,
        seconds,
        f"mean F1 {own:.3f} / {np.mean(scores):.3f}",
    )


def similarity(scratch: Path) -> None:
    train, test, out = inputs.pairs(0, 192), inputs.pairs(192, 1192), scratch / "out.csv"
    renome("similarity", "train", train, "--lang", "sr", "--out", scratch / "model")
    ours = renome("similarity", "predict", test, "--model", scratch / "model", "--out", out).seconds
    peer("cross_encoder", inputs.pairs(0, 2))  # downloads it
    quality = f"r {pl.read_csv(out).select(pl.corr('score', 'prediction')).item():.3f} / not trained"
    beside(
        "similarity `auto`, 1,000 pairs",
        "a cross-encoder on mBERT",
        ours,
        peer("cross_encoder", test)[0],
        quality,
    )


def alpha(scratch: Path) -> None:
    ours = renome("agreement", inputs.ratings(100_000), "--json")
    (seconds, theirs), own = peer("krippendorff", inputs.ratings(100_000)), json.loads(ours.output)
    both = ("{:.4f} ({:.3f}–{:.3f})".format(*of) for of in ([own["alpha"], *own["alpha_interval"]], theirs))
    beside("α with its interval, 100,000 items", "`krippendorff`", ours.seconds, seconds, " / ".join(both))


def scale(scratch: Path) -> None:
    header("articles", "model", "mentions", "seconds", "articles a second", "most memory")
    for count, model in ((10_000, "default"), (10_000, "fast"), (100_000, "fast"), (1_000_000, "fast")):
        options = "--people", inputs.people(), "--model", model, "--out", scratch / "out"
        seconds, memory = with_memory("track", inputs.archive(count), *options)
        found = pl.scan_csv(scratch / "out/mentions.csv").select(pl.len()).collect().item()
        row(f"{count:,}", model, f"{found:,}", round(seconds), f"{count / seconds:,.0f}", f"{memory:.2f} GB")


if __name__ == "__main__":
    parts = (portrayal, fast, names, sentiment, grid, similarity, alpha, scale, interfaces)
    header("job", "peer", "renome", "peer", "ratio", "quality, renome / peer")
    for name in sys.argv[1:] or [part.__name__ for part in parts]:
        with TemporaryDirectory() as folder:
            {part.__name__: part for part in parts}[name](Path(folder))
