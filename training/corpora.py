"""The corpora that shipped models may learn from, as articles with stable ids."""

import csv
import json
import os
import re
from collections.abc import Iterator
from functools import cache
from html import unescape
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

DATA = Path(os.environ.get("RENOME_DATA", Path(__file__).parents[2] / "shared" / "data"))
WORK = Path(__file__).parents[1] / "build"
PACKAGE = Path(__file__).parents[1] / "src" / "renome"

_MORE = {
    "cs": ["cs-aktualne", "cs-idnes", "cs-leads2024", "cs-seznamzpravy"],
    "sr": ["bs-leads2022", "hr-24sata-headlines", "sr-headlines"],
}


class Article(NamedTuple):
    """`number` is the article's place in its corpus, and `text` is its title, a line break, and its text."""

    corpus: str
    number: int
    lang: str
    address: str
    text: str


def read_lines(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


@cache
def news() -> list[Article]:
    """Every Czech and Serbian article outside `names/`, which is kept for measuring the name finder."""
    rows: dict[tuple[str, str], Iterator[tuple[str, str, str]]] = {
        ("cs-2023-01", "cs"): _election(),
        ("cs-feeds", "cs"): _feeds(),
        ("sr-rts-headlines", "sr"): _rts(),
        ("sr-alo", "sr"): _lines(DATA / "news/sr-alo.jsonl"),
    }
    rows |= {(name, lang): _lines(DATA / f"news/more/{name}.jsonl") for lang in _MORE for name in _MORE[lang]}
    return [
        Article(corpus, number, lang, address, f"{title}\n{text}")
        for (corpus, lang), articles in rows.items()
        for number, (address, title, text) in enumerate(articles)
    ]


@cache
def named_entity_articles() -> list[Article]:
    czech = read_lines(DATA / "names/cs-slavicner.jsonl")
    articles = [Article("cs-slavicner", n, "cs", row["id"], row["text"]) for n, row in enumerate(czech)]
    for number, (address, sentences) in enumerate(uner_documents().items()):
        articles.append(Article("sr-uner", number, "sr", address, "\n".join(text for text, _ in sentences)))
    return articles


def uner_documents() -> dict[str, list[tuple[str, list[tuple[str, str]]]]]:
    """Each document's sentences, as their text and their (token, tag) pairs."""
    documents: dict[str, list[tuple[str, list[tuple[str, str]]]]] = {}
    for path in sorted((DATA / "names/sr-uner").glob("*.iob2")):
        for line in path.read_text(encoding="utf-8").splitlines():
            if line.startswith("# newdoc"):
                sentences = documents.setdefault(line.partition("=")[2].strip(), [])
            elif line.startswith("# text = "):
                sentences.append((line.removeprefix("# text = "), []))
            elif line and not line.startswith("#"):
                _, token, tag, *_ = line.split("\t")
                sentences[-1][1].append((token, tag))
    return documents


def _lines(path: Path) -> Iterator[tuple[str, str, str]]:
    for row in read_lines(path):
        yield row.get("url") or "", row.get("title") or "", row.get("text") or ""


def _election() -> Iterator[tuple[str, str, str]]:
    for line in (DATA / "news/cs-2023-01.csv").read_text(encoding="utf-8").split("\n")[1:-1]:
        _, title, address, _, text, _ = line.split("\t")
        yield address, title, text


def _rts() -> Iterator[tuple[str, str, str]]:
    with (DATA / "news/sr-rts-headlines.csv").open(encoding="utf-8-sig", newline="") as lines:
        for row in csv.DictReader(lines):
            yield row["url"], row["headline"], ""


def _feeds() -> Iterator[tuple[str, str, str]]:
    for path in sorted((DATA / "web/feeds").glob("*.xml")):
        for item in ElementTree.fromstring(path.read_bytes().strip()).iter("item"):
            lead = " ".join(unescape(re.sub("<[^>]*>", " ", item.findtext("description", ""))).split())
            yield item.findtext("link", "").strip(), item.findtext("title", "").strip(), lead
