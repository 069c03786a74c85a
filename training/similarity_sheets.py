"""Draws pairs of news sentences to score, and collects the answers as pointers.

python -m training.similarity_sheets draw | collect

A sheet NAME.txt is answered in NAME.answers, with one `12:3.5` an item, from 0 to 5.
"""

import json
import random
import re
import sys

import numpy as np

from renome.similarity.candidates import neighbours
from renome.text.packs import pack_for
from renome.text.sentences import split_sentences
from training.candidates import articles
from training.corpora import WORK
from training.labelled import LABELS

SHEETS, SCORES = WORK / "similarity-sheets", LABELS / "similarity.tsv"
_SHEET_SIZE = 300
_COUNTS = {"sr": 2700, "cs": 1500}
_BANDS = (0.15, 0.24, 0.31, 0.39, 0.48, 0.6, 0.85)  # of shared wording, drawn from evenly

Span = tuple[str, int, int, int]  # corpus, article, start, end


def text_of(span: Span) -> str:
    return " ".join(articles()[span[:2]].text[span[2] : span[3]].split())


def openings(lang: str) -> list[Span]:
    """Each article's title and first sentence."""
    spans = []
    for key, article in articles().items():
        if article.lang == lang:
            cut = article.text.find("\n") + 1
            first = split_sentences(article.text[cut : cut + 600], pack_for(lang))[:1]
            spans += [(*key, 0, max(cut - 1, 0)), *((*key, start + cut, end + cut) for start, end in first)]
    whole = [
        span for span in spans if 35 < span[3] - span[2] < 320 and not text_of(span).endswith(("...", "…"))
    ]
    return list({text_of(span): span for span in whole}.values())


def draw() -> None:
    SHEETS.mkdir(parents=True, exist_ok=True)
    for lang, count in _COUNTS.items():
        spans, chance = openings(lang), random.Random(0)
        links, near = neighbours([text_of(span) for span in spans])
        drawn, used = [], set()
        for band in range(len(_BANDS) - 1, 0, -1):
            pool = links[np.digitize(near, _BANDS) == band].tolist()
            # Full sentences are scarcer than titles, so they come first more often.
            pool.sort(key=lambda pair: chance.random() - 0.3 * sum(spans[i][2] > 0 for i in pair))
            for pair in pool:
                if len(drawn) < count * (len(_BANDS) - band) / (len(_BANDS) - 1) and used.isdisjoint(pair):
                    used.update(pair)
                    drawn.append([spans[i] for i in pair])
        chance.shuffle(drawn)
        for start in range(0, len(drawn), _SHEET_SIZE):
            pairs, stem = drawn[start : start + _SHEET_SIZE], SHEETS / f"{lang}-{start // _SHEET_SIZE}"
            lines = [f"{i} {text_of(a)} ||| {text_of(b)}\n" for i, (a, b) in enumerate(pairs, start=1)]
            stem.with_suffix(".txt").write_text("".join(lines), encoding="utf-8")
            stem.with_suffix(".json").write_text(json.dumps(pairs))


def collect() -> None:
    lines = ["corpus1\tarticle1\tstart1\tend1\tcorpus2\tarticle2\tstart2\tend2\tscore"]
    for path in sorted(SHEETS.glob("*.answers")):
        answers = dict(re.findall(r"(\d+):([0-5](?:\.\d)?)", path.read_text()))
        for number, (first, second) in enumerate(json.loads(path.with_suffix(".json").read_text()), start=1):
            lines.append("\t".join(map(str, [*first, *second, answers[str(number)]])))
    SCORES.write_text("\n".join([*lines, ""]))


def scored_pairs() -> list[tuple[str, str, float]]:
    rows = [line.split("\t") for line in SCORES.read_text().splitlines()[1:]]
    return [(*(text_of((r[i], *map(int, r[i + 1 : i + 4]))) for i in (0, 4)), float(r[8])) for r in rows]


if __name__ == "__main__":
    {"draw": draw, "collect": collect}[sys.argv[1]]()
