"""How well saved pages and feeds are read, beside plain trafilatura: python -m benchmarks.collecting"""

import json
import re
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from statistics import mean

import trafilatura

from benchmarks.running import header, row
from renome.collecting.markup import decoded, tree_of
from renome.collecting.pages import article_of
from training.corpora import DATA

PAGES = DATA / "web/pages"
Reader = Callable[[bytes], tuple[str, str] | None]


def word_f1(found: str, expected: str) -> float:
    one, other = (Counter(re.findall(r"\w+", text.lower())) for text in (found, expected))
    return 2 * (one & other).total() / (one.total() + other.total())


def expected(page: Path) -> tuple[str, str | None]:
    """The lead with the text, and the date unless it is a placeholder."""
    truth = json.loads((page.parents[1] / f"truth/{page.stem}.json").read_text(encoding="utf-8"))
    day = (truth["publication_date"] or "01-01")[:10]
    return f"{truth['brief'] or ''}\n{truth['content']}", None if day.endswith("01-01") else day


def ours(body: bytes) -> tuple[str, str] | None:
    article = article_of(tree_of(decoded(body)))
    return article and (article.text, str(article.date))


def plain(body: bytes) -> tuple[str, str] | None:
    found = trafilatura.bare_extraction(body, with_metadata=True, include_comments=False)
    return found and (found.text, found.date)


def measure(read: Reader) -> dict[str, float]:
    pages, others = (sorted(PAGES.glob(f"*/{kind}_articles/*.html")) for kind in ("test", "filter"))
    started = time.perf_counter()
    found = [read(page.read_bytes()) or ("", "") for page in pages]
    seconds, wanted = time.perf_counter() - started, list(map(expected, pages))
    return {
        "word F1": mean(word_f1(got[0], right[0]) for got, right in zip(found, wanted, strict=True)),
        "dates right": mean(got[1] == right[1] for got, right in zip(found, wanted, strict=True) if right[1]),
        "other pages left out": mean(read(page.read_bytes()) is None for page in others),
        "pages a second": len(pages) / seconds,
    }


if __name__ == "__main__":
    figures = {"renome": measure(ours), "trafilatura": measure(plain)}
    header("reader", *figures["renome"])
    for name, own in figures.items():
        row(name, *map(float, own.values()))
