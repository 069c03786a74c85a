"""Streams articles from tables and folders, and keeps count of what could not be used."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from datetime import date
from hashlib import blake2b
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from renome.errors import RenomeError
from renome.storage.columns import ReadOptions, Schema
from renome.storage.dates import DateOrder, day_part, parse_days
from renome.storage.delimited import MAX_ROW_CHARACTERS
from renome.storage.tables import (
    TABLE_SUFFIXES,
    Row,
    Source,
    has_header,
    is_path,
    read_lines,
    read_rows,
    source_name,
)
from renome.text.detecting import SAMPLE_TEXTS, guess_language, language_of, settle_language

_ARTICLES = Schema(("id", "date", "outlet", "url", "title", "text", "lead"), (("text", "title", "lead"),))
_TEXT_SUFFIXES = (".txt", ".md")
_PROSE_WORDS = 8  # in a cell, on average
_HOST = re.compile(r"https?://(?:[^/@]*@)?(?:www\.)?([^/:?#\s]+)", re.IGNORECASE)

Day = tuple[int, str]  # the source's number, and the date as that source writes it


class Article(NamedTuple):
    id: str
    day: Day
    outlet: str
    url: str
    title: str
    text: str
    lang: str


@dataclass
class Tally:
    """How many rows met one fate, and where the first few are."""

    count: int = 0
    examples: list[str] = field(default_factory=list)

    def add(self, example: str, count: int = 1) -> None:
        self.count += count
        if len(self.examples) < 3:
            self.examples.append(example)


@dataclass
class Intake:
    """What was read. `skipped` and `undated` are keyed by the reason."""

    sources: list[str] = field(default_factory=list)
    languages: Counter[str] = field(default_factory=Counter)
    skipped: dict[str, Tally] = field(default_factory=dict)
    undated: dict[str, Tally] = field(default_factory=dict)

    @property
    def articles(self) -> int:
        return self.languages.total()

    def problems(self) -> list[str]:
        return [
            f"{tally.count:,} {noun if tally.count == 1 else noun + 's'} {fate}: {reason} "
            f"({'; '.join(tally.examples)}{'; …' if tally.count > len(tally.examples) else ''})."
            for noun, fate, tallies in (
                ("row", "left out", self.skipped),
                ("article", "undated", self.undated),
            )
            for reason, tally in tallies.items()
        ]


class ArticleReader:
    """Iterate over it once; then `intake`, `dates` and `volume` describe everything that it read.

    `known` lists the languages that the model can score; None accepts any.
    """

    def __init__(
        self,
        sources: list[Source],
        options: ReadOptions,
        lang: str | None,
        known: Collection[str] | None = None,
        date_order: DateOrder | None = None,
    ) -> None:
        if not sources:
            raise RenomeError("There is nothing to read; give a table of articles or a folder of text files.")
        for source in sources:
            if is_path(source) and not Path(source).exists():
                raise RenomeError(f"There is no file or folder {source}; check the path.")
        self._sources, self._options, self._lang, self._known, self._order = (
            sources,
            options,
            lang,
            known,
            date_order,
        )
        self._seen: set[bytes] = set()
        self._outlets: dict[str, str] = {}
        self.intake = Intake()
        self.dates: dict[Day, date | None] = {}
        self.volume: Counter[tuple[Day, str]] = Counter()  # articles by day and outlet

    def __iter__(self) -> Iterator[Article]:
        for source in self._sources:
            for name, rows in self._tables(source):
                yield from self._read(name, rows)
        if not self.intake.articles:
            raise RenomeError(
                " ".join(["There is no article to read; check the input.", *self.intake.problems()])
            )

    def _tables(self, source: Source) -> Iterator[tuple[str, Iterator[Row]]]:
        if not is_path(source):
            yield source_name(source), read_rows(source, _ARTICLES, self._options)
            return
        root = Path(source)
        files = [root] if root.is_file() else sorted(_visible_files(root))
        texts = [
            path
            for path in files
            if path.suffix.lower() in _TEXT_SUFFIXES and not has_header(path, _ARTICLES, self._options)
        ]
        if texts:
            yield (
                source_name(source),
                (self._text_row(n, path, root) for n, path in enumerate(texts, start=1)),
            )
        for path in sorted(set(files) - set(texts)):
            if path == root or path.suffix.lower() in (*TABLE_SUFFIXES, *_TEXT_SUFFIXES):
                yield path.name, read_rows(path, _ARTICLES, self._options)
            else:
                self.intake.skipped.setdefault("a file that is neither text nor a table", Tally()).add(
                    path.name
                )

    def _text_row(self, number: int, path: Path, root: Path) -> Row:
        if path.stat().st_size > 4 * MAX_ROW_CHARACTERS:
            raise RenomeError(f"{path.name} is too long for one article; split it into a file per article.")
        name = path.name if path == root else path.relative_to(root).as_posix()
        dated = re.search(r"\d{4}-\d\d-\d\d", name)
        return Row(
            number,
            {
                "id": name,
                "date": dated and dated[0],
                "text": "".join(read_lines(path, self._options.encoding)),
            },
            {},
        )

    def _read(self, name: str, rows: Iterator[Row]) -> Iterator[Article]:
        number = len(self.intake.sources)
        self.intake.sources.append(name)
        articles = self._usable(rows, name, number)
        sample = list(islice(articles, SAMPLE_TEXTS))
        texts = [f"{article.title}\n{article.text[:1000]}" for _, article in sample]
        if not texts:
            return
        if self._known is None:
            usual = self._lang or guess_language(texts)
        else:
            usual = settle_language(texts, self._lang, self._known, name)
        days: Counter[str] = Counter()
        for line, article in chain(sample, articles):
            lang = language_of(f"{article.title}\n{article.text[:1000]}", usual)
            if lang != usual and (self._lang or (self._known is not None and lang not in self._known)):
                self._skip(f"in another language ({lang})", name, line)
                continue
            days[article.day[1]] += 1
            self.intake.languages[lang] += 1
            self.volume[article.day, article.outlet] += 1
            yield article._replace(lang=lang)
        for day, parsed in parse_days(days, usual, self._order, name).items():
            self.dates[number, day] = parsed
            if parsed is None:
                reason, example = (
                    ("the date cannot be read", f"'{day}' in {name}") if day else ("no date", name)
                )
                self.intake.undated.setdefault(reason, Tally()).add(example, days[day])

    def _usable(self, rows: Iterator[Row], name: str, source_number: int) -> Iterator[tuple[int, Article]]:
        top = list(islice(rows, SAMPLE_TEXTS))
        self._check_nothing_is_missed(top, name)
        for row in chain(top, rows):
            title, lead, text, url = row.text("title"), row.text("lead"), row.text("text"), row.word("url")
            if lead.strip() and lead.strip().rstrip(".… ") not in text:
                text = f"{lead}\n\n{text}" if text.strip() else lead
            day = day_part(row.values.get("date"))
            if row.fault or _HOST.match(row.word("date")):
                self._skip(row.fault or "its cells are in the wrong columns", name, row.line)
                continue
            if not (title.strip() or text.strip()):
                self._skip("no title or text", name, row.line)
                continue
            outlet = " ".join(row.word("outlet").split())
            if host := _HOST.match(outlet or url):
                outlet = host[1].lower()
            outlet = self._outlets.setdefault(outlet.casefold(), outlet)
            # Under one address, date and title, a changed text is an update and no new article.
            content = "\0".join(
                (row.word("id"), day, outlet.casefold(), url, title, "" if url and title else text)
            )
            digest = blake2b(content.encode(errors="replace"), digest_size=8).digest()
            if digest in self._seen:
                self._skip("the same as an earlier row", name, row.line)
                continue
            self._seen.add(digest)
            yield (
                row.line,
                Article(row.word("id") or digest.hex(), (source_number, day), outlet, url, title, text, ""),
            )

    def _check_nothing_is_missed(self, rows: list[Row], name: str) -> None:
        """Headlines alone would pass for whole articles if the text stood under an unknown heading."""
        if any("text" in row.values for row in rows) or {"title", "lead"} & set(self._options.columns):
            return
        words: Counter[str] = Counter()
        for row in rows:
            unused = {
                h: cell
                for h, cell in row.cells.items()
                if isinstance(cell, str) and cell not in row.values.values()
            }
            words.update({heading: cell.count(" ") for heading, cell in unused.items()})
        for heading, count in words.most_common(1):
            if count >= _PROSE_WORDS * len(rows):
                raise RenomeError(
                    f"{name} has prose under '{heading}'; pass --column \"text={heading}\" to read it, "
                    "or --column title=HEADING to do without."
                )

    def _skip(self, reason: str, name: str, line: int) -> None:
        self.intake.skipped.setdefault(reason, Tally()).add(f"{name}, row {line}")


def _visible_files(folder: Path) -> Iterator[Path]:
    for path in folder.rglob("*"):
        if path.is_file() and not any(
            part.startswith((".", "~$")) for part in path.relative_to(folder).parts
        ):
            yield path
