"""Times the commands as whole processes, with the model cached: python -m benchmarks.speed [--peer]"""

import json
import random
import shutil
import sys
import tempfile
import time
from datetime import date, timedelta
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks import running
from training.candidates import candidates
from training.corpora import DATA

ELECTION = ["--person", "Andrej Babiš", "--person", "Petr Pavel", "--person", "Danuše Nerudová"]
PIPELINE = """
import json, sys, transformers
name = "FacebookAI/xlm-roberta-base"
texts = [json.loads(line)["text"] for line in open(sys.argv[1], encoding="utf-8")]
transformers.pipeline("text-classification", name)(texts, batch_size=16)
"""


def renome(*arguments: object) -> float:
    return running.renome(*arguments).seconds


def write_lines(path: Path, rows: list[dict[str, object]]) -> Path:
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def archive(count: int) -> list[dict[str, object]]:
    """Real Czech sentences about one made-up person, two to an article, over three years."""
    chance = random.Random(0)
    targets = [pointer.target for pointer in candidates() if pointer.source.lang == "cs"]
    rows: list[dict[str, object]] = []
    for number in range(count):
        sentences = [
            f"{text[:start]}Jan Kvržinek{text[end:]}" for text, start, end in chance.sample(targets, 2)
        ]
        day = date(2021, 1, 1) + timedelta(days=chance.randrange(1095))
        rows.append(
            {"date": str(day), "outlet": f"outlet {number % 20}", "title": sentences[0], "text": sentences[1]}
        )
    return rows


def opening_time(report: Path) -> tuple[float, float]:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        started = time.perf_counter()
        page.goto(report.as_uri())
        loaded = time.perf_counter()
        page.click("#comparison a.volume")
        page.wait_for_selector("dialog article")
        return loaded - started, time.perf_counter() - loaded


def main(scratch: Path) -> None:
    print(f"renome --help: {min(renome('--help') for _ in range(5)):.2f} s")
    renome("demo", "--out", scratch / "warm")
    seconds = renome("track", DATA / "news/cs-2023-01.csv", *ELECTION, "--out", scratch / "a")
    print(f"track, the election: {seconds:.1f} s")
    marked = [pointer.target._asdict() for pointer in candidates()]
    random.Random(0).shuffle(marked)
    few, many = write_lines(scratch / "few.jsonl", marked[:2000]), write_lines(scratch / "many.jsonl", marked)
    print(f"predict, 2,000 mentions: {(ours := renome('portrayal', 'predict', few)):.1f} s")
    if "--peer" in sys.argv:
        peer = running.python("-c", PIPELINE, few).seconds
        print(f"transformers.pipeline: {peer:.1f} s, {peer / ours:.1f} times as long")
    seconds = renome("portrayal", "predict", many, "--model", "fast")
    print(f"fast, {len(marked):,} mentions: {seconds:.1f} s, {len(marked) / seconds:,.0f} a second")
    large = write_lines(scratch / "large.jsonl", archive(50_000))
    seconds = renome("track", large, "--person", "Jan Kvržinek", "--model", "fast", "--out", scratch / "b")
    report = scratch / "b/report.html"
    print(
        f"track --model fast, 100,000 mentions: {seconds:.1f} s; report {report.stat().st_size / 1e6:.1f} MB"
    )
    print("it opens in {:.2f} s, and its first sentences in {:.2f} s".format(*opening_time(report)))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
