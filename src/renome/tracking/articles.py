"""Cuts a table into parts that can be read apart from each other, and makes articles of their rows."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from hashlib import blake2b
from itertools import chain, islice
from typing import Any, NamedTuple

from renome.errors import RenomeError
from renome.progress import note
from renome.storage.dates import day_part
from renome.storage.tables import Row
from renome.text.detecting import SAMPLE_TEXTS, guess_language, language_of, settle_language
from renome.tracking.inputs import Table
from renome.tracking.intake import REPEAT, Intake

PART_ROWS, _PART_CHARACTERS = 5000, 3_000_000
_PROSE_WORDS = 8  # in a cell, on average
_HOST = re.compile(r"https?://(?:[^/@]*@)?(?:www\.)?([^/:?#\s]+)", re.IGNORECASE)


class Article(NamedTuple):
    line: int
    skipped: str | None  # why the row is of no use
    digest: int = 0  # the same for a row that repeats another
    day: str = ""  # as the source writes it
    outlet: str = ""
    lang: str = ""
    id: str = ""
    url: str = ""
    title: str = ""
    text: str = ""


class Languages(NamedTuple):
    """The one that the user has `chosen`, if any, and those `known` to the model; None stands for any."""

    chosen: str | None
    known: Collection[str] | None

    def of_table(self, texts: list[str], name: str) -> str:
        if self.known is None:
            return self.chosen or guess_language(texts)
        return settle_language(texts, self.chosen, self.known, name)

    def nearest(self, texts: list[str]) -> str:
        """The same, but a foreign language is no error: its articles are then left out one by one."""
        return self.chosen or guess_language(texts, among=self.known)

    def allows_beside(self, lang: str) -> bool:
        return not self.chosen and (self.known is None or lang in self.known)


class Part(NamedTuple):
    source: int
    usual: str  # the language of its table
    rows: list[tuple[int, dict[str, Any], str | None]]  # line, values and fault; plain tuples travel fastest

    def articles(self, languages: Languages) -> Iterator[Article]:
        return (article_of(Row(*row[:2], {}, row[2]), self.usual, languages) for row in self.rows)


def parts_of(table: Table, source: int, languages: Languages) -> Iterator[Part]:
    rows = table.rows()
    top = list(islice(rows, SAMPLE_TEXTS))
    _check_nothing_is_missed(top, table)
    _tell_of_unused_columns(top, table)
    texts = [_opening(*_fields(row)) for row in top if not row.fault]
    usual = languages.of_table(texts, table.name) if "".join(texts).strip() else languages.chosen or "en"
    part, size = Part(source, usual, []), 0
    for row in chain(top, rows):
        part.rows.append((row.line, row.values, row.fault))
        size += len(row.text("text"))
        if len(part.rows) == PART_ROWS or size >= _PART_CHARACTERS:
            yield part
            part, size = Part(source, usual, []), 0
    if part.rows:
        yield part


def distinct_articles(tables: Iterable[Table], languages: Languages, intake: Intake) -> Iterator[Article]:
    """The usable articles one by one, for a job that needs no dates."""
    seen: set[int] = set()
    for table in tables:
        for article in chain.from_iterable(
            part.articles(languages) for part in parts_of(table, 0, languages)
        ):
            if reason := article.skipped or (article.digest in seen and REPEAT):
                intake.skip(reason, f"{table.name}, row {article.line}")
            else:
                seen.add(article.digest)
                intake.languages[article.lang] += 1
                yield article
    intake.check_not_empty()


def article_of(row: Row, usual: str, languages: Languages) -> Article:
    (title, text), url, given_id = _fields(row), row.word("url"), row.word("id")
    if row.fault or _HOST.match(row.word("date")):
        return Article(row.line, row.fault or "its cells are in the wrong columns")
    if not (title.strip() or text.strip()):
        return Article(row.line, "no title or text")
    lang = language_of(_opening(title, text), usual)
    if lang != usual and not languages.allows_beside(lang):
        return Article(row.line, f"in another language ({lang})")
    day, outlet = day_part(row.values.get("date")), " ".join(row.word("outlet").split())
    if host := _HOST.match(outlet or url):
        outlet = host[1].lower()
    # Under one address, date and title, a changed text is an update and no new article.
    content = "\0".join((given_id, day, outlet.casefold(), url, title, "" if url and title else text))
    digest = blake2b(content.encode(errors="replace"), digest_size=8).digest()
    return Article(
        row.line,
        None,
        int.from_bytes(digest, signed=True),
        day,
        outlet,
        lang,
        given_id or digest.hex(),
        url,
        title,
        text,
    )


def _fields(row: Row) -> tuple[str, str]:
    lead, text = row.text("lead"), row.text("text")
    if lead.strip() and lead.strip().rstrip(".… ") not in text:
        text = f"{lead}\n\n{text}" if text.strip() else lead
    return row.text("title"), text


def _opening(title: str, text: str) -> str:
    return f"{title}\n{text[:1000]}"


def _tell_of_unused_columns(rows: list[Row], table: Table) -> None:
    found = {name for row in rows for name in row.values}
    missing = [name for name in ("date", "outlet", "title") if name not in found]
    unused = dict.fromkeys(heading for row in rows for heading in _unused(row))
    if missing and unused:
        note(
            f"{table.name} has no column for {' or '.join(missing)}; if it is among those not read "
            f"({', '.join(list(unused)[:5])}), name it with --column {missing[0]}=HEADING."
        )


def _unused(row: Row) -> dict[str, str]:
    cells = row.cells.items()
    return {
        h: cell for h, cell in cells if cell and isinstance(cell, str) and cell not in row.values.values()
    }


def _check_nothing_is_missed(rows: list[Row], table: Table) -> None:
    """Headlines alone would pass for whole articles if the text stood under an unknown heading."""
    if any("text" in row.values for row in rows) or {"title", "lead"} & set(table.options.columns):
        return
    words: Counter[str] = Counter()
    for row in rows:
        words.update({heading: cell.count(" ") for heading, cell in _unused(row).items()})
    for heading, count in words.most_common(1):
        if count >= _PROSE_WORDS * len(rows):
            raise RenomeError(
                f"{table.name} has prose under '{heading}'; pass --column \"text={heading}\" to read it, "
                "or --column title=HEADING to do without."
            )
