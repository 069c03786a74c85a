"""Finds a table's columns by their usual English, Czech and Serbian names."""

import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache

from renome.errors import RenomeError

# Where a table has several names of one column, the earliest here wins.
_USUAL_NAMES = {
    "id": "id articleid docid uid guid identifikator ид идентификатор",
    "date": """date datepublished published publishedat publisheddate publishdate publicationdate pubdate
        datetime datum datumvydani datumpublikace datumzverejneni datumpublikovani vydano publikovano
        zverejneno datumacas datumobjave datumobjavljivanja objavljeno datumivreme датум датумобјаве
        објављено timestamp createdat day den time cas vreme време""",
    "outlet": """outlet medium media source sourcename publisher publication newspaper site website web
        domain zdroj nazevzdroje nazevmedia nazivmedija server vydavatel denik izvor medij portal novine sajt
        извор медиј портал новине сајт""",
    "url": "url link articleurl weburl href odkaz adresa veza poveznica линк адреса веза",
    "title": """title headline articletitle heading titulek titulekclanku nadpis nadpisclanku nazevclanku
        nazev titul naslov naslovclanka наслов""",
    "lead": """lead perex abstract summary description anotace abstrakt uvod popis lid sazetak podnaslov лид
        увод сажетак""",
    "text": """text fulltext articletext body articlebody content textclanku plnezneni plnytext celytext
        obsah tekst sadrzaj текст садржај sentence veta recenica реченица article clanek clanak чланак""",
    "start": "start from begin zacatek od pocetak почетак од",
    "end": "end to stop konec do kraj крај до",
    "label": "label class sentiment polarity stitek trida hodnoceni oznaka klasa ознака класа",
    "name": """name person fullname firstname jmeno osoba celejmeno jmenoaprijmeni ime imeiprezime име особа
        имеипрезиме""",
    "surname": "surname lastname familyname prijmeni prezime презиме",
    "aliases": "aliases alias aliasy prezdivky prezdivka nadimci nadimak надимци надимак",
    "gender": "gender sex pohlavi rod pol spol пол род",
    "exclude": "exclude exclusions vyloucit vyjimky izuzeci iskljuci изузеци искључи",
    "group": "group party skupina strana grupa stranka група странка",
}


@dataclass(frozen=True)
class Schema:
    """The columns that a command reads. Of each tuple in `required`, one must be there."""

    columns: tuple[str, ...]
    required: tuple[tuple[str, ...], ...]
    # For a command's second table, to which its options do not apply.
    mend: str = "name it with --column {}=HEADING"
    encoding_option: str = "--encoding"
    more_names: Mapping[str, str] = field(default_factory=dict)  # tried after the usual ones
    # From the first rows of a table with no header to its headings, or None where that is unclear.
    name_columns: Callable[[list[list[str]]], list[str] | None] | None = None


@dataclass(frozen=True)
class ReadOptions:
    """`columns` maps renome's name of a column to the table's heading."""

    columns: Mapping[str, str] = field(default_factory=dict)
    encoding: str = "utf-8"
    sheet: str | None = None

    @property
    def by_number(self) -> bool:
        return bool(self.columns) and all(map(str.isdecimal, self.columns.values()))


def match_columns(headings: Sequence[str], schema: Schema, options: ReadOptions) -> dict[str, int]:
    """The place of each of the schema's columns that the headings have."""
    if unknown := set(options.columns) - set(schema.columns):
        raise RenomeError(f"--column knows no '{min(unknown)}' here; use one of {', '.join(schema.columns)}.")
    places = {_plain(heading): i for i, heading in reversed(list(enumerate(headings)))}
    found = {name: places[_plain(to)] for name, to in options.columns.items() if _plain(to) in places}
    numbers = {
        name: int(to) - 1 for name, to in options.columns.items() if to.isdecimal() and name not in found
    }
    found |= {name: place for name, place in numbers.items() if 0 <= place < len(headings)}
    for name in schema.columns:
        place = next((i for i in usual_places(headings, schema, name) if i not in found.values()), None)
        if name not in options.columns and place is not None:
            found[name] = place
    return found


def usual_places(headings: Sequence[str], schema: Schema, name: str) -> list[int]:
    """Of the headings that can mean this column, the likeliest first."""
    ranks = _ranks(f"{_USUAL_NAMES.get(name, name)} {schema.more_names.get(name, '')}")
    return [
        i for _, i in sorted((ranks[key], i) for i, key in enumerate(map(_plain, headings)) if key in ranks)
    ]


@cache
def _ranks(names: str) -> dict[str, int]:
    return {_plain(word): rank for rank, word in reversed(list(enumerate(names.split())))}


def headings_for(rows: list[list[str]], schema: Schema, options: ReadOptions) -> list[str] | None:
    """Headings for the first rows of a table that has none: numbers if `--column` uses those, else names."""
    rows = [[cell.replace("\ufeff", "").strip() for cell in row] for row in rows if "".join(row).strip()]
    if not rows or len({len(row) for row in rows}) > 1 or len(rows[0]) < 2:
        return None
    if options.columns:
        numbers = [str(number) for number in range(1, len(rows[0]) + 1)]
        if not set(options.columns.values()) <= set(numbers):
            return None
        if not missing_column(match_columns(numbers, schema, options), schema, options):
            return numbers
    return schema.name_columns(rows) if schema.name_columns else None


def missing_column(found: Mapping[str, int], schema: Schema, options: ReadOptions) -> str | None:
    """What the table lacks, as the end of a message."""
    for name, heading in options.columns.items():
        if name not in found:
            return f"has no column '{heading}'; check --column {name}={heading}"
    for choice in schema.required:
        if not any(name in found for name in choice):
            return f"has no column for {' or '.join(choice)}; {schema.mend.format(choice[0])}"
    return None


@lru_cache(maxsize=1000)
def _plain(heading: str) -> str:
    return "".join(letter for letter in unicodedata.normalize("NFD", heading.casefold()) if letter.isalnum())
