"""The benchmarks' input files, made once from the corpora and kept in build/. No two rows are the same."""

import random
from collections.abc import Callable
from datetime import date, timedelta
from functools import cache
from pathlib import Path

import polars as pl

import renome
from renome.portrayal.hiding import Target
from renome.sentiment.reading import read_labelled
from renome.similarity.reading import read_scored
from renome.storage.columns import ReadOptions
from renome.storage.writing import write_table
from renome.text.packs import pack_for
from renome.text.sentences import split_sentences
from training import labelled
from training.candidates import candidates
from training.corpora import DATA, WORK, news

FOLDER = WORK / "benchmarks"
COMMENTS, STS = (
    DATA / "sentiment/senticomments/SentiComments.SR.corr.txt",
    DATA / "similarity/STS.news.sr.txt",
)
_FILE_ROWS = 10_000


def kept(name: str, make: Callable[[], pl.DataFrame]) -> Path:
    if not (path := FOLDER / name).exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_table(make(), path)
    return path


def mentions(count: int) -> Path:
    """The dev sentences with their labels, then unlabelled ones, then those again less their last word."""

    def make() -> pl.DataFrame:
        dev = [e for lang in ("cs", "sr") for e in labelled.seed(lang, "dev") + labelled.own(lang, "dev")]
        real = [pointer.target for pointer in candidates()]
        for rows in (dev, real):
            random.Random(0).shuffle(rows)
        cut = (Target(text[: max(text.rfind(" "), end)], start, end) for text, start, end in real)
        labels = {example.target: example.label for example in dev}
        targets = list(dict.fromkeys([*labels, *real, *cut]))[:count]
        return pl.DataFrame(targets).with_columns(label=pl.Series([labels.get(t) for t in targets]))

    return kept(f"mentions-{count}.jsonl", make)


def czech_news() -> Path:
    """Every real Czech article."""
    parts = (article.text.partition("\n") for article in news() if article.lang == "cs")
    return kept(
        "czech.jsonl",
        lambda: pl.DataFrame([{"title": t, "text": text} for t, _, text in parts]).unique(
            maintain_order=True
        ),
    )


def people(first: int = 1) -> Path:
    """Fifty, from that rank among the most named."""
    return kept(
        f"people-{first}.csv",
        lambda: renome.people(czech_news(), top=first + 49).select("name", "gender").tail(50),
    )


@cache
def _sentences() -> list[str]:
    texts = (article.text for article in news() if article.lang == "cs")
    found = (text[slice(*span)] for text in texts for span in split_sentences(text, pack_for("cs")))
    return [sentence for sentence in dict.fromkeys(found) if 30 < len(sentence) < 400]


def archive(count: int) -> Path:
    """A folder of Parquet files. Each article is a title and four real Czech sentences, drawn at random."""

    def part(start: int) -> pl.DataFrame:
        chance, rows = random.Random(start), []
        for number in range(start, min(start + _FILE_ROWS, count)):
            title, *body = chance.sample(_sentences(), 5)
            day = date(2021, 1, 1) + timedelta(days=chance.randrange(1095))
            rows.append((number, day, f"outlet {number % 20}", title, " ".join(body)))
        return pl.DataFrame(rows, ["id", "date", "outlet", "title", "text"], orient="row")

    for start in range(0, count, _FILE_ROWS):
        kept(f"archive-{count}/{start:07}.parquet", lambda start=start: part(start))
    return FOLDER / f"archive-{count}"


def comments(start: int, stop: int) -> Path:
    """Of SentiComments.SR in a random order, labelled by polarity."""

    def make() -> pl.DataFrame:
        data = read_labelled([COMMENTS], ReadOptions())
        labels = ["positive" if label[0] == "+" else "negative" for label in data.labels]
        table = pl.DataFrame({"text": data.texts, "label": labels}).unique("text", maintain_order=True)
        return table.sample(fraction=1, shuffle=True, seed=0)[start:stop]

    return kept(f"comments-{start}-{stop}.jsonl", make)


def pairs(start: int, stop: int) -> Path:
    def make() -> pl.DataFrame:
        texts, scores = read_scored([STS], ReadOptions())
        table = pl.DataFrame(texts, ["text1", "text2"], orient="row").with_columns(score=scores)
        return table.sample(fraction=1, shuffle=True, seed=0)[start:stop]

    return kept(f"pairs-{start}-{stop}.jsonl", make)


def ratings(count: int) -> Path:
    """Three made-up annotators, each right four times in five."""
    chance, labels = random.Random(0), ["+1", "-1", "+M", "-M", "+NS", "-NS"]
    truths = (chance.choice(labels) for _ in range(count))
    rows = (
        {who: truth if chance.random() < 0.8 else chance.choice(labels) for who in "ABC"} for truth in truths
    )
    return kept(f"ratings-{count}.csv", lambda: pl.DataFrame(list(rows)))
