"""The work on one part: its articles' names, their sentences and their scores. It runs in any process."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from hashlib import blake2b
from importlib.metadata import version
from threading import Lock
from typing import NamedTuple, Self

import polars as pl

from renome.portrayal.hiding import Target
from renome.text.names import PeopleFinder, Person
from renome.text.pack_files import pack_texts
from renome.text.packs import LANGUAGE_NAMES, pack_for
from renome.tracking.articles import Languages, Part
from renome.tracking.finds import MATCHES, Find, finds_in, model_rows
from renome.tracking.scoring import Scorer, ScorerChoice, open_scorer
from renome.tracking.stories import traces

ARTICLE_COLUMNS = pl.Schema(
    {"source": pl.UInt32, "line": pl.Int64, "skipped": pl.String, "digest": pl.Int64}
    | dict.fromkeys(("day", "outlet", "lang", "article", "url", "title"), pl.String)
    | {"sketch": pl.Binary, "marks": pl.List(pl.Int64)}
)
FIND_COLUMNS = pl.Schema(Find.__annotations__ | {"row": pl.UInt32})


class Readings(NamedTuple):
    """`articles` has every row, but describes only those with finds. A find's `row` is its place there."""

    articles: pl.DataFrame
    finds: pl.DataFrame

    @classmethod
    def joined(cls, parts: Iterable[Self]) -> Self:
        articles, finds, count = [ARTICLE_COLUMNS.to_frame()], [FIND_COLUMNS.to_frame()], 0
        for part in parts:
            articles.append(part.articles)
            finds.append(part.finds.with_columns(pl.col("row") + count))
            count += part.articles.height
        return cls(pl.concat(articles, rechunk=False), pl.concat(finds, how="diagonal", rechunk=False))


@dataclass(frozen=True)
class Job:
    """All that decides how a part is read. `key` differs between any two jobs."""

    people: tuple[Person, ...]
    model: ScorerChoice
    languages: Languages
    matches: tuple[str, ...]  # those that count
    key: str

    @classmethod
    def of(
        cls, people: Iterable[Person], scorer: Scorer, lang: str | None, *, surname_only: bool = True
    ) -> Self:
        people, matches = tuple(people), MATCHES if surname_only else MATCHES[:2]
        described = repr((people, scorer.key, lang, matches, version("renome"), pack_texts()))
        key = blake2b(described.encode(), digest_size=12).hexdigest()
        return cls(people, scorer.choice, Languages(lang, scorer.card["languages"]), matches, key)


class Reader:
    def __init__(self, job: Job, score: Callable[[Iterable[Target]], list[pl.Series]]) -> None:
        self._job, self._score = job, score
        self._finder = cache(lambda lang: PeopleFinder(job.people, pack_for(lang)))

    def read(self, part: Part) -> Readings:
        rows, finds, foreign = [], list[Find](), set[int]()
        for number, article in enumerate(part.articles(self._job.languages)):
            own = [] if article.skipped else list(finds_in(article, self._finder(article.lang), number))
            finds += own
            if article.lang not in LANGUAGE_NAMES:
                foreign.add(number)
            named_from = next((find.start - find.offset for find in own if find.field == "text"), None)
            described = (*article[6:9], *traces(article, named_from)) if own else (None,) * 5
            rows.append((part.source, *article[:6], *described))
        found = pl.DataFrame(finds, FIND_COLUMNS, orient="row").with_row_index()
        counted = found.filter(pl.col("match").is_in(self._job.matches))
        scores = counted.select("index", *self._score(model_rows(counted, self._job.people, foreign)))
        found = found.join(scores, on="index", how="left", maintain_order="left").drop("index")
        return Readings(pl.DataFrame(rows, ARTICLE_COLUMNS, orient="row"), found)


_readers: dict[str, Reader] = {}
_opening = Lock()


def read_in_worker(job: Job, part: Part) -> Readings:
    """A worker opens the model once for a job."""
    with _opening:
        if job.key not in _readers:
            _readers.clear()
            _readers[job.key] = Reader(job, open_scorer(job.model).columns)
        reader = _readers[job.key]
    return reader.read(part)
