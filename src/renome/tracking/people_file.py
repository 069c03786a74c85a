"""Whom to track: names given one by one, and people files."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from renome.errors import RenomeError
from renome.storage.columns import ReadOptions, Schema
from renome.storage.tables import Row, Source, is_path, read_lines, read_sound_rows, source_name
from renome.text.names import Person
from renome.text.normalising import fold, normalise_text
from renome.text.packs import Gender

_PEOPLE = Schema(
    ("name", "surname", "aliases", "gender", "exclude", "group"),
    (("name",),),
    mend="add a first row that heads the names with '{}'",
    encoding_option="--people-encoding",
)
_GENDER_SPELLINGS: dict[Gender, str] = {
    "male": "male m man muz muzsky muski muskarac",
    "female": "female f w woman z zena zensky zenski",
}
_GENDER_OF = {word: gender for gender, words in _GENDER_SPELLINGS.items() for word in words.split()}


def gather(
    names: str | Person | Iterable[str | Person], file: Source | None, encoding: str, *, required: bool = True
) -> list[Person]:
    """The people in the order given. A name that is in the file too takes the file's details."""
    listed = [names] if isinstance(names, str | Person) else list(names)
    if isinstance(file, list | tuple) and all(isinstance(name, str | Person) for name in file):
        listed, file = [*listed, *file], None
    people = [name if isinstance(name, Person) else Person(name.strip()) for name in listed]
    people += [] if file is None else _read(file, encoding)
    distinct: dict[str, Person] = {}
    for person in people:
        key = name_key(person.name)
        earlier = distinct.get(key, person)
        if earlier not in (person, Person(earlier.name)):
            raise RenomeError(f"{person.name} is listed twice with different details; keep one row.")
        distinct[key] = person
    if required and not distinct:
        raise RenomeError(
            'No one to track; give --person "Petr Pavel" or --people FILE (renome people makes one).'
        )
    return list(distinct.values())


def name_key(name: str) -> str:
    return " ".join(fold(normalise_text(name, latin=True)).split())


def _read(file: Source, encoding: str) -> Iterator[Person]:
    if is_path(file) and Path(file).suffix.lower() == ".txt" and Path(file).is_file():
        yield from (
            Person(line.strip())
            for line in read_lines(Path(file), encoding, _PEOPLE.encoding_option)
            if line.strip()
        )
        return
    for row in read_sound_rows(file, _PEOPLE, ReadOptions(encoding=encoding)):
        gender = _GENDER_OF.get(fold(normalise_text(row.word("gender"), latin=True)))
        if row.word("gender") and gender is None:
            raise RenomeError(
                f"Row {row.line} of {source_name(file)} has the gender '{row.word('gender')[:20]}'; "
                "use male or female, or leave it empty."
            )
        name = f"{row.word('name')} {row.word('surname')}".strip()
        if not name:
            raise RenomeError(
                f"Row {row.line} of {source_name(file)} has no name; add one or remove the row."
            )
        yield Person(name, _items(row, "aliases"), gender, _items(row, "exclude"), row.word("group") or None)


def _items(row: Row, column: str) -> tuple[str, ...]:
    value = row.values.get(column)
    items = map(str, value) if isinstance(value, list | tuple) else re.split(r"[;,|\n]", row.word(column))
    return tuple(item.strip() for item in items if item.strip())
