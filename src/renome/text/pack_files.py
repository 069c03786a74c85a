"""A user's own language pack: a folder named by its code, with a pack.toml."""

import os
import re
import tomllib
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from renome.errors import RenomeError, check_choice
from renome.text.packs import CASES, GENDERS, Forms, Gender, Pack, add_forms, word_set

_DECLINED = {"surnames": "surname_forms", "given_names": "given_forms"}
_CELL = re.compile(rf"\w*:((?:{'|'.join(sorted(CASES))}|poss),?)+(?<!,)")
_READERS: dict[type, Callable[[str], Any]] = {
    frozenset: lambda text: word_set(text.lower()),
    tuple: lambda text: ("", *text.split()),
    re.Pattern: re.compile,
    str: str,
}


def packs_folder() -> Path:
    default = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "renome" / "packs"
    return Path(os.environ.get("RENOME_PACKS") or default)


def with_own_pack(codes: Iterable[str]) -> list[str]:
    return [code for code in codes if (packs_folder() / code / "pack.toml").is_file()]


def check_installed(codes: Iterable[str]) -> None:
    """Without the pack that it learnt with, a model would read its texts differently."""
    for code in set(codes) - set(with_own_pack(codes)):
        raise RenomeError(
            f"The model was trained with a pack for '{code}'; copy it to {packs_folder() / code}."
        )


def pack_texts() -> list[bytes]:
    """All that the user's packs say about names."""
    return [path.read_bytes() for path in sorted(packs_folder().glob("*/*.*")) if path.is_file()]


def extended(generic: Pack) -> Pack:
    if not with_own_pack([generic.code]):
        return generic
    path = packs_folder() / generic.code / "pack.toml"
    try:
        written = tomllib.loads(unicodedata.normalize("NFC", path.read_text(encoding="utf-8-sig")))
        settings = {_DECLINED.get(key, key): _setting(generic, key, value) for key, value in written.items()}
    except (ValueError, re.error) as error:
        raise RenomeError(f"Mend {path}: {str(error).rstrip('.')}.") from error
    return replace(generic, folder=path.parent, **settings)


def _setting(generic: Pack, key: str, value: Any) -> Any:
    kinds = {
        field.name: type(field.default)
        for field in fields(generic)
        if type(field.default) in (*_READERS, bool)
    }
    check_choice("setting", key, [*kinds, "titles", *_DECLINED])
    match value:
        case list() if key in _DECLINED:
            return _declension(list(map(_rule, value)))
        case dict() if key == "titles" and set(value) <= set(GENDERS):
            return {gender: word_set(str(words).lower()) for gender, words in value.items()}
        case bool() if kinds.get(key) is bool:
            return value
        case str() if kinds.get(key) in _READERS:
            return _READERS[kinds[key]](value)
    raise ValueError(f"{key} has the wrong kind of value; the guide to a new language shows each")


def _rule(rule: Any) -> tuple[str, re.Pattern[str], str]:
    match rule:
        case {"gender": "male" | "female" as gender, "name": str(name), "endings": str(endings)}:
            if not re.compile(name).groups:
                raise ValueError(f"'{name}' needs parentheses around the stem")
            for cell in endings.split():
                if not _CELL.fullmatch(cell):
                    raise ValueError(f"'{cell}' is not an ending with its cases, like ovi:dat,loc")
            return gender, re.compile(name), endings
    raise ValueError("each rule needs a gender (male or female), a name and endings")


def _declension(rules: list[tuple[str, re.Pattern[str], str]]) -> Callable[[str, Gender], Forms]:
    def forms_of(name: str, gender: Gender) -> Forms:
        for own, pattern, endings in rules:
            if own == gender and (found := pattern.fullmatch(name)):
                forms = {name: frozenset({"nom"})}
                add_forms(forms, "".join(found.groups("")), endings)
                return forms
        return {name: CASES}

    return forms_of
