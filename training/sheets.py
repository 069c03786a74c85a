"""Draws mentions to label as numbered sheets, and collects the answers as pointers.

python -m training.sheets held-out            random mentions for the dev and tune sets
python -m training.sheets random COUNT        random training mentions, per language
python -m training.sheets hard COUNT MODEL    those that MODEL finds unclear or polar, per language
python -m training.sheets stand-ins COUNT MODEL    the same, of words that stand for a person or party
python -m training.sheets collect

A sheet NAME.txt is answered in NAME.answers, with one `12:-`, `13:0`, `14:+` or `15:x` (no person) an item.
"""

import json
import random
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable

import numpy as np
from sklearn.metrics import cohen_kappa_score

from renome.portrayal import load_model
from renome.portrayal.hiding import Target
from training.candidates import Pointer, articles, candidates
from training.corpora import WORK
from training.held_out import Overlap, quarantine
from training.labelled import LABELS, MARKS, TRAINING, held_out, pointers, seed
from training.stand_ins import stand_ins

SHEETS = WORK / "sheets"
SHEET_SIZE = 450
CHECKS_PER_SHEET = 15  # mentions with a known label, mixed in to measure agreement
_HELD_OUT_SIZES = {"dev": 1350, "tune": 900}
# The two largest corpora would otherwise crowd the others out.
_CORPUS_WEIGHTS = {"bs-leads2022": 0.25, "hr-24sata-headlines": 0.6, "cs-seznamzpravy": 0.5}


def marked(target: Target) -> str:
    text, start, end = target
    return " ".join(f"{text[:start]}[[{text[start:end]}]]{text[end:]}".split())


def write_sheets(name: str, split: str, lang: str, drawn: list[Pointer]) -> None:
    SHEETS.mkdir(parents=True, exist_ok=True)
    for number, start in enumerate(range(0, len(drawn), SHEET_SIZE)):
        stem = f"{name}-{lang}-{number}"
        chance = random.Random(stem)
        items = [(p.target, list(p)) for p in drawn[start : start + SHEET_SIZE]]
        items += [(e.target, e.label) for e in chance.sample(seed(lang, "train"), CHECKS_PER_SHEET)]
        chance.shuffle(items)
        lines = [f"{i} {marked(target)}\n" for i, (target, _) in enumerate(items, start=1)]
        (SHEETS / f"{stem}.txt").write_text("".join(lines), encoding="utf-8")
        (SHEETS / f"{stem}.json").write_text(json.dumps({"split": split, "items": [key for _, key in items]}))


def draw(pool: list[Pointer], weights: list[float], count: int, per_article: int) -> list[Pointer]:
    """A weighted sample without replacement."""
    scaled = np.array([w * _CORPUS_WEIGHTS.get(p.corpus, 1) for p, w in zip(pool, weights, strict=True)])
    taken: Counter[tuple[str, int]] = Counter()
    drawn = []
    for i in np.argsort(np.random.default_rng(count).exponential(size=len(pool)) / scaled):
        taken[pool[i][:2]] += 1
        if taken[pool[i][:2]] <= per_article:
            drawn.append(pool[i])
    return drawn[:count]


def draw_held_out(lang: str) -> None:
    given = seed(lang, "train") + seed(lang, "dev")
    used = quarantine([e.target.text for e in given], {e.article for e in given}, articles().values())
    for split, count in _HELD_OUT_SIZES.items():
        pool = outside(Overlap(used), lang, candidates())
        # A few whole articles are drawn, so that few are lost to training.
        chosen = {p[:2] for p in pool if random.Random(f"{split}{p[:2]}").random() < 0.1}
        pool = [p for p in pool if p[:2] in chosen]
        drawn = draw(pool, [1] * len(pool), count, per_article=6)
        used += [p.source.text for p in drawn]
        write_sheets(split, split, lang, drawn)


def outside(barred: Overlap, lang: str, among: Iterable[Pointer]) -> list[Pointer]:
    free = {key for key, article in articles().items() if article.lang == lang and article.text not in barred}
    return [p for p in among if p[:2] in free and p.target.text not in barred]


def unlabelled(lang: str, among: Iterable[Pointer]) -> list[Pointer]:
    """Mentions that may be trained on, and stand on no sheet and in no labelled set."""
    sheets = [json.loads(path.read_text()) for path in SHEETS.glob("*.json")]
    asked = [(s["split"], Pointer(*key)) for s in sheets for key in s["items"] if isinstance(key, list)]
    waiting = Overlap(p.source.text for split, p in asked if split not in TRAINING)
    done = {p for _, p in asked} | {p for p, _ in pointers(*TRAINING)}
    given = {e.target.text for e in seed(lang, "train")}
    pool = outside(held_out(), lang, among)
    barred = {key for key in {p[:2] for p in pool} if articles()[key].text in waiting}
    return [p for p in pool if p not in done and p[:2] not in barred and p.target.text not in given]


def draw_hard(
    lang: str, split: str, count: int, probabilities_of: Callable[[list[Target]], np.ndarray]
) -> None:
    pool = unlabelled(lang, stand_ins(lang) if split == "stand-ins" else candidates())
    probabilities = probabilities_of([p.target for p in pool])
    names = Counter(p[:4] for p in candidates())
    unsure, polar = 1 - probabilities.max(axis=1), 1 - probabilities[:, 1]
    weights = (0.02 + unsure + 0.5 * polar) ** 2 * [1.3 if names[p[:4]] > 1 else 1 for p in pool]
    write_sheets(f"{split}{count}", split, lang, draw(pool, list(weights), count, per_article=20))


def collect() -> None:
    labels = {split: dict(pointers(split)) for split in (*TRAINING, "tune", "dev")}
    checks = []
    for path in sorted(SHEETS.glob("*.answers")):
        sheet = json.loads(path.with_suffix(".json").read_text())
        answers = {int(number): mark for number, mark in re.findall(r"(\d+):([-0+x])", path.read_text())}
        if set(answers) != set(range(1, len(sheet["items"]) + 1)):
            print(f"{path.name} does not answer each item of its sheet; skipped")
            continue
        for number, key in enumerate(sheet["items"], start=1):
            if label := MARKS.get(answers[number]):
                if isinstance(key, str):
                    checks.append((key, label))
                else:
                    labels[sheet["split"]][Pointer(*key)] = label
    # A training sentence may quote a held-out headline whole; such a headline measures nothing.
    learnt = Overlap(
        [p.target.text for split in TRAINING for p in labels[split]]
        + [e.target.text for lang in ("cs", "sr") for e in seed(lang, "train")]
    )
    for split in _HELD_OUT_SIZES:
        labels[split] = {p: label for p, label in labels[split].items() if p.target.text not in learnt}
    for split, rows in labels.items():
        lines = ["\t".join(map(str, (*pointer, label))) for pointer, label in sorted(rows.items())]
        (LABELS / f"{split}.tsv").write_text("\n".join(["\t".join((*Pointer._fields, "label")), *lines, ""]))
        print(split, len(rows), dict(Counter(rows.values())))
    print(f"Kappa on {len(checks)} known labels: {cohen_kappa_score(*zip(*checks, strict=True)):.3f}")


def main(command: str, count: str = "0", model: str = "default") -> None:
    if command == "collect":
        return collect()
    for lang in ("cs", "sr"):
        if command == "held-out":
            draw_held_out(lang)
        elif command == "random":
            pool = unlabelled(lang, candidates())
            write_sheets(
                f"random{count}", "train", lang, draw(pool, [1] * len(pool), int(count), per_article=10)
            )
        else:
            split = command if command == "stand-ins" else TRAINING[-1]
            draw_hard(lang, split, int(count), load_model(model).predict_proba)


if __name__ == "__main__":
    main(*sys.argv[1:])
