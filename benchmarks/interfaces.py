"""Times each feature on a small and a large input, through the library, the command line and the web app."""

import shutil
import time
from collections.abc import Callable, Iterator
from functools import partial, reduce
from html import escape
from pathlib import Path
from typing import Any

import httpx
import polars as pl
from playwright.sync_api import sync_playwright

import renome
from benchmarks import inputs, running
from benchmarks.running import header, row
from tests.serving import Server

ELECTION = ("Andrej Babiš", "Petr Pavel", "Danuše Nerudová")


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def saved_feed(articles: Path, path: Path) -> Path:
    items = (
        f"<item><link>https://{outlet.replace(' ', '')}.example/{number}</link><pubDate>{day}</pubDate>"
        f"<title>{escape(title)}</title><description>{escape(escape(text))}</description></item>"
        for number, day, outlet, title, text in pl.read_parquet(articles).rows()
    )
    path.write_text(f"<rss><channel>{''.join(items)}</channel></rss>", encoding="utf-8")
    return path


def jobs(size: int, scratch: Path) -> Iterator[tuple[str, int, Path, dict[str, Any]]]:
    """Each command with its rows, its input and its options."""
    few, many = min(20 * size, 500), 100 * size
    first = min(100 * size, 400)  # so that no size meets another's texts in a cache
    yield "track", many, inputs.archive(many), {"person": ELECTION[0], "model": "fast", "out": "report"}
    yield "people", many, inputs.archive(many), {}
    yield "collect", many, saved_feed(inputs.archive(many), scratch / "feed.xml"), {"out": "news.csv"}
    yield "portrayal predict", few, inputs.mentions(few), {}
    yield "sentiment train", few, inputs.comments(first, first + few), {"lang": "sr", "out": "sentiment"}
    yield "sentiment predict", few, inputs.comments(first + few, first + 2 * few), {}
    yield "similarity predict", few, inputs.pairs(first, first + few), {}
    yield (
        "similarity search",
        many,
        next(inputs.archive(many).iterdir()),
        {"query": f"{size} korun k důchodu"},
    )
    yield "agreement", 10 * many, inputs.ratings(10 * many), {}


def commands(scratch: Path, sizes: tuple[int, ...] = (1, 100)) -> None:
    header("command", "rows", "whole process", "library, already started")
    for size in sizes:
        for command, rows, source, options in jobs(size, scratch):
            placed = [
                options | {"out": scratch / f"{turn}-{size}-{options['out']}"}
                if "out" in options
                else options
                for turn in range(3)
            ]
            whole = running.renome(*command.split(), source, *(f"--{k}={v}" for k, v in placed[0].items()))
            twin = reduce(getattr, command.split(), renome)
            if size == 1:  # loads the models, on other rows
                twin(
                    next(other for name, _, other, _ in jobs(2, scratch / "warm") if name == command),
                    **placed[1],
                )
            row(
                f"`{command}`",
                f"{rows:,}",
                f"{whole.seconds:.1f} s",
                f"{seconds(partial(twin, source, **placed[2])):.2f} s",
            )


def pages(scratch: Path) -> None:
    header("web app", "articles", "first", "again")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for count in (100, 10_000):
            feed, workspace = saved_feed(inputs.archive(count), scratch / "feed.xml"), scratch / f"{count}.db"
            renome.collect(feed, workspace=workspace, person=ELECTION, model="fast")
            renome.annotate.new(workspace, "p", next(inputs.archive(count).iterdir()), lang="cs")
            server = Server(workspace)
            try:
                for name, path in (
                    ("charts", "news/"),
                    ("search", "news/sentences?words=volby"),
                    ("project", "1/"),
                ):
                    first, again = (seconds(partial(page.goto, server.link + path)) for _ in range(2))
                    row(name, f"{count:,}", f"{first:.2f} s", f"{again:.2f} s")
                export = partial(httpx.get, f"{server.link}news/export", timeout=60, trust_env=False)
                row(
                    "export",
                    f"{count:,}",
                    *(f"{seconds(lambda get=export: get().raise_for_status()):.2f} s" for _ in range(2)),
                )
            finally:
                server.kill()


def interfaces(scratch: Path) -> None:
    (scratch / "warm").mkdir()
    commands(scratch)
    pages(scratch)
