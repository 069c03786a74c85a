"""Who is in the articles: for `renome people`, and for a name that matched nothing."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path

import polars as pl
from rapidfuzz import fuzz

from renome.progress import note, with_progress
from renome.storage.columns import ReadOptions
from renome.storage.outputs import check_table_free, save_table
from renome.storage.tables import Source, as_sources
from renome.text.names.spotting import NameCounter, Suggestion
from renome.text.normalising import fold, normalise_text
from renome.text.packs import language_code, pack_for
from renome.tracking.articles import Article, ArticleReader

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
    """The people who are named in full most often, as a people file for `track`."""
    if out is not None:
        check_table_free(Path(out))
    options = ReadOptions(columns or {}, encoding, sheet)
    reader = ArticleReader(as_sources(inputs), options, lang and language_code(lang), date_order="dmy")
    found = named_people(with_progress(reader, "Reading"))[:top]
    reader.intake.undated.clear()  # dates play no part here
    for problem in reader.intake.problems():
        note(problem)
    rows = [(person.name, None, person.gender, None, None, person.mentions) for person in found]
    schema = dict.fromkeys(("name", "aliases", "gender", "exclude", "group"), pl.String)
    table = pl.DataFrame(rows, schema={**schema, "full_name_mentions": pl.Int64}, orient="row")
    if out is not None:
        save_table(table, Path(out))
    return table


def named_people(articles: Iterable[Article]) -> list[Suggestion]:
    counters: dict[str, NameCounter] = {}
    for article in articles:
        if article.lang not in counters:
            counters[article.lang] = NameCounter(pack_for(article.lang))
        counters[article.lang].add(f"{article.title}\n{article.text}")
    spellings: dict[str, list[Suggestion]] = defaultdict(list)
    for counter in counters.values():
        for person in counter.people():
            spellings[_key(person.name)].append(person)
    totals = Counter({key: sum(person.mentions for person in same) for key, same in spellings.items()})
    return [spellings[key][0]._replace(mentions=total) for key, total in totals.most_common()]


def near_names(name: str, present: Sequence[Suggestion]) -> list[str]:
    """Up to three names in the articles that look like `name`, or whose surname does."""
    wanted = _key(name)

    def likeness(other: str) -> float:
        return max(
            fuzz.token_sort_ratio(wanted, other), 0.9 * fuzz.ratio(wanted.split()[-1], other.split()[-1])
        )

    scored = [(likeness(key), person) for person in present if (key := _key(person.name)) != wanted]
    scored.sort(key=lambda pair: (-pair[0], -pair[1].mentions))
    return [person.name for likeness, person in scored[:3] if likeness >= _NEAR]


def _key(name: str) -> str:
    return fold(normalise_text(name, latin=True))
