"""Every labelled mention that the shipped models learn from or are measured on."""

import csv
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from renome.portrayal.hiding import Target
from training.candidates import Pointer, articles
from training.corpora import DATA, read_lines
from training.held_out import Overlap, quarantine

LABELS = Path(__file__).parent / "labels"
FIRST_ROUNDS = ("train", "more", "last")
TRAINING = (*FIRST_ROUNDS, "stand-ins", "fourth")
FIRST_PAIRS, LATER_PAIRS = ("cs", "en", "sr"), ("cs-headlines", "hr-bs", "sr-headlines")
THIRD_PAIRS = (
    *("bcs-articles", "bcs-merits", "bs-leads", "cs-commentary", "hr-politics", "sr-politics", "sr-tabloid"),
)
FOURTH_PAIRS = ("bs-campaign", "cs-campaign", "hr-commentary", "sr-showbiz", "sr-world")
MARKS = {"-": "negative", "0": "neutral", "+": "positive"}
_MARKED = re.compile(r"\[([-0+])([^]]+)\]")
_NEWSMTSC = {2.0: "negative", 4.0: "neutral", 6.0: "positive"}
_RUSENTNE = {"-1": "negative", "0": "neutral", "1": "positive"}


class Example(NamedTuple):
    target: Target
    label: str
    article: str


def seed(lang: str, split: str) -> list[Example]:
    """The model-labelled sentences that come with the corpora."""
    rows = read_lines(DATA / f"portrayal/{lang}-{split}.jsonl")
    return [Example(Target(r["text"], r["start"], r["end"]), r["label"], r["article"]) for r in rows]


def newsmtsc(split: str) -> list[Example]:
    return [
        Example(
            Target(row["sentence_normalized"], t["from"], t["to"]),
            _NEWSMTSC[t["polarity"]],
            row["primary_gid"],
        )
        for row in read_lines(DATA / f"portrayal/newsmtsc/{split}.jsonl")
        for t in row["targets"]
    ]


def rusentne() -> list[Example]:
    """Its people only; it labels countries and organisations too."""
    examples = []
    for path in sorted((DATA / "portrayal/rusentne").glob("*.csv")):
        with path.open(encoding="utf-8", newline="") as lines:
            for row in csv.DictReader(lines, delimiter="\t"):
                target = Target(
                    row["sentence"], int(row["entity_pos_start_rel"]), int(row["entity_pos_end_rel"])
                )
                if row["entity_tag"] == "PERSON" and target.text[target.start : target.end] == row["entity"]:
                    examples.append(Example(target, _RUSENTNE[row["label"]], row["sentence"]))
    return examples


def pointers(*splits: str) -> list[tuple[Pointer, str]]:
    """The model-labelled mentions: the TRAINING rounds, `tune` (for choosing settings) or `dev`."""
    lines = [(LABELS / f"{split}.tsv").read_text(encoding="utf-8").splitlines()[1:] for split in splits]
    rows = [line.split("\t") for of_split in lines for line in of_split]
    return [(Pointer(corpus, *map(int, offsets)), label) for corpus, *offsets, label in rows]


def own(lang: str, *splits: str) -> list[Example]:
    return [
        Example(pointer.target, label, f"{pointer.corpus}/{pointer.article}")
        for pointer, label in pointers(*splits)
        if pointer.source.lang == lang
    ]


def minimal_pairs(names: Iterable[str] = FIRST_PAIRS + LATER_PAIRS) -> list[Example]:
    """The fictional sentences in pairs/."""
    texts = [(LABELS.parent / f"pairs/{name}.txt").read_text(encoding="utf-8") for name in names]
    return marked_lines(line for text in texts for line in text.splitlines()[1:])


def marked_lines(lines: Iterable[str]) -> list[Example]:
    """Each person in a line is marked like `[-Horák]`."""
    examples = []
    for line in lines:
        for mark in _MARKED.finditer(line):
            start = len(_MARKED.sub(r"\2", line[: mark.start()]))
            target = Target(_MARKED.sub(r"\2", line), start, start + len(mark[2]))
            examples.append(Example(target, MARKS[mark[1]], line))
    return examples


def training_mentions(rounds: tuple[str, ...] = TRAINING) -> list[Example]:
    """The Czech and Serbian training set."""
    barred = held_out()
    examples = [e for lang in ("cs", "sr") for e in seed(lang, "train") + own(lang, *rounds)]
    return [example for example in examples if example.target.text not in barred]


def everything(
    rounds: tuple[str, ...] = TRAINING, pairs: tuple[str, ...] = FIRST_PAIRS + LATER_PAIRS
) -> list[Example]:
    """These rounds and pairs, with the English labels. The later pairs would mislead a linear model."""
    return training_mentions(rounds) + minimal_pairs(pairs) + newsmtsc("train")


def held_out() -> Overlap:
    """What no model may learn from: the dev and tune articles, with their near copies."""
    given = seed("cs", "dev") + seed("sr", "dev")
    drawn = [
        text
        for split in ("dev", "tune")
        for p, _ in pointers(split)
        for text in (p.source.text, p.target.text)
    ]
    texts = quarantine([e.target.text for e in given], {e.article for e in given}, articles().values())
    return Overlap(texts + drawn)
