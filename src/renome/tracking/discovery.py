"""Who is in the articles: for `renome people`, and for a name that matched nothing."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import islice
from os import PathLike
from pathlib import Path

import polars as pl
from rapidfuzz import fuzz

from renome.progress import note, with_progress
from renome.storage.columns import ReadOptions
from renome.storage.outputs import check_table_free, save_table
from renome.storage.tables import Source, as_sources
from renome.text.names import PeopleFinder, Person
from renome.text.names.spotting import NameCounter, Suggestion
from renome.text.packs import language_code, pack_for
from renome.tracking.articles import Article, Languages, distinct_articles
from renome.tracking.inputs import Table, tables_of
from renome.tracking.intake import Intake
from renome.tracking.people_file import name_key

_CANDIDATES = 500
_ARTICLES_FOR_SUGGESTIONS = 20_000
_BATCH = 500
_NEAR = 72  # of 100, by RapidFuzz's ratio


def people(
    inputs: Source | Sequence[Source],
    *,
    lang: str | None = None,
    top: int = 50,
    out: str | PathLike[str] | None = None,
    columns: Mapping[str, str] | None = None,
    encoding: str = "utf-8",
    sheet: str | None = None,
) -> pl.DataFrame:
    """The people who are mentioned most, as a people file for `track`."""
    if out is not None:
        check_table_free(Path(out))
    options = ReadOptions(columns or {}, encoding, sheet)
    intake, languages = Intake(), Languages(lang and language_code(lang), None)
    tables = tables_of(as_sources(inputs), options, intake)
    reader, again = (distinct_articles(tables, languages, counts) for counts in (intake, Intake()))
    named = named_people(with_progress(reader, "Reading"))[: max(_CANDIDATES, 2 * top)]
    for problem in intake.problems():
        note(problem)
    counts = _count_mentions(named, with_progress(again, "Counting"))
    rows = [(p.name, None, p.gender, None, None, max(counts[p.name], p.mentions), p.mentions) for p in named]
    texts = dict.fromkeys(("name", "aliases", "gender", "exclude", "group"), pl.String)
    table = pl.DataFrame(rows, {**texts, "mentions": pl.Int64, "in_full": pl.Int64}, orient="row")
    table = table.sort("mentions", descending=True, maintain_order=True).head(top)
    if out is not None:
        save_table(table, Path(out))
    return table


def people_at_start(tables: list[Table], languages: Languages) -> list[Suggestion]:
    return named_people(islice(distinct_articles(tables, languages, Intake()), _ARTICLES_FOR_SUGGESTIONS))


def named_people(articles: Iterable[Article]) -> list[Suggestion]:
    counters: dict[str, NameCounter] = {}
    for article in articles:
        if article.lang not in counters:
            counters[article.lang] = NameCounter(pack_for(article.lang))
        counters[article.lang].add(f"{article.title}\n{article.text}")
    spellings: dict[str, list[Suggestion]] = defaultdict(list)
    for counter in counters.values():
        for person in counter.people():
            spellings[name_key(person.name)].append(person)
    totals = Counter({key: sum(person.mentions for person in same) for key, same in spellings.items()})
    return [spellings[key][0]._replace(mentions=total) for key, total in totals.most_common()]


def _count_mentions(named: list[Suggestion], articles: Iterable[Article]) -> Counter[str]:
    """Mentions as `track` finds them. A bare surname goes to its most named bearer."""
    bearers = {name_key(p.name).split()[-1]: Person(p.name, gender=p.gender) for p in reversed(named)}
    finder_for = cache(lambda lang: PeopleFinder(list(bearers.values()), pack_for(lang)))
    counts, articles = Counter[str](), iter(articles)
    while batch := list(islice(articles, _BATCH)):
        for lang in {article.lang for article in batch}:
            own = [{"title": a.title, "text": a.text} for a in batch if a.lang == lang]
            counts.update(m.person.name for found in finder_for(lang).find_all(own) for m in found.mentions)
    return counts


def near_names(name: str, present: Sequence[Suggestion]) -> list[str]:
    """Up to three names in the articles that look like `name`, or whose surname does."""
    wanted = name_key(name)

    def likeness(other: str) -> float:
        return max(
            fuzz.token_sort_ratio(wanted, other), 0.9 * fuzz.ratio(wanted.split()[-1], other.split()[-1])
        )

    scored = [(likeness(key), person) for person in present if (key := name_key(person.name)) != wanted]
    scored.sort(key=lambda pair: (-pair[0], -pair[1].mentions))
    return [person.name for likeness, person in scored[:3] if likeness >= _NEAR]
