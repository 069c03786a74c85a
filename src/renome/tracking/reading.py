"""The work on one part: its articles' names, their sentences and their scores. It runs in any process."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from hashlib import blake2b
from importlib.metadata import version
from operator import attrgetter
from threading import Lock
from typing import Any, NamedTuple, Self

import polars as pl

from renome.portrayal.hiding import Target
from renome.text.names import PeopleFinder, Person
from renome.text.pack_files import pack_texts
from renome.text.packs import LANGUAGE_NAMES, pack_for
from renome.tracking.articles import Article, Languages, Part
from renome.tracking.finds import MATCHES, Find, finds_in, model_rows
from renome.tracking.scoring import Scorer, ScorerChoice, open_scorer
from renome.tracking.traces import Traces, traces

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
        articles, finds, traced = list(part.articles(self._job.languages)), list[Find](), dict[int, Traces]()
        usable: dict[str, dict[int, Article]] = defaultdict(dict)
        for number, article in enumerate(articles):
            if not article.skipped:
                usable[article.lang][number] = article
        for lang, own in usable.items():
            finds += (new := list(finds_in(own, self._finder(lang))))
            traced |= traces(own, new, latin=pack_for(lang).latin)
        foreign = {number for lang in usable.keys() - LANGUAGE_NAMES for number in usable[lang]}
        rows = [
            (part.source, *article[:6], *((*article[6:9], *traced[i]) if i in traced else (None,) * 5))
            for i, article in enumerate(articles)
        ]
        finds.sort(key=attrgetter("row"))
        found = _frame(finds, FIND_COLUMNS).with_row_index()
        counted = found.filter(pl.col("match").is_in(self._job.matches))
        scores = counted.select("index", *self._score(model_rows(counted, self._job.people, foreign)))
        found = found.join(scores, on="index", how="left", maintain_order="left").drop("index")
        return Readings(_frame(rows, ARTICLE_COLUMNS), found)


def _frame(rows: Sequence[tuple[Any, ...]], schema: pl.Schema) -> pl.DataFrame:
    """Polars reads columns faster than rows."""
    return (
        pl.DataFrame(list(map(list, zip(*rows, strict=True))), schema, orient="col")
        if rows
        else schema.to_frame()
    )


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
