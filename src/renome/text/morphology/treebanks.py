"""Reads CoNLL-U, the format of Universal Dependencies."""

from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from renome.errors import RenomeError, check_choice
from renome.storage.tables import read_lines

FilePath = str | PathLike[str]
TAG_SETS = ("universal", "multext")
_TYPED_CLASSES = "NVAPRCMQ"


class Triple(NamedTuple):
    """Hajič's unit: a word's lemma, its universal part of speech, and whether it is negated."""

    lemma: str
    pos: str
    negated: bool


class Sentence(NamedTuple):
    text: str
    forms: list[str]
    triples: list[Triple]


def read_treebank(paths: Iterable[FilePath], tags: str = "universal") -> list[Sentence]:
    """With `tags="multext"`, a word's part of speech is its MULTEXT-East class and type, such as `Np`."""
    check_choice("tag set", tags, TAG_SETS)
    sentences: list[Sentence] = []
    for path in map(Path, paths):
        if not path.is_file():
            raise RenomeError(f"There is no file {path}; check the path.")
        sentences += parse_conllu(read_lines(path, "utf-8", "--encoding"), path.name, tags)
    if not sentences:
        raise RenomeError("The treebank has no sentences; check the file.")
    return sentences


def parse_conllu(lines: Iterable[str], name: str, tags: str = "universal") -> Iterator[Sentence]:
    text, forms, triples = "", list[str](), list[Triple]()
    for number, line in enumerate([*lines, ""], start=1):
        cells = line.rstrip("\r\n").split("\t")
        if not line.strip():
            if forms:
                yield Sentence(text or " ".join(forms), forms, triples)
            text, forms, triples = "", [], []
        elif line.startswith("#"):
            text = line.removeprefix("# text =").strip() if line.startswith("# text =") else text
        elif len(cells) != 10 or not all(cells[:4]):
            raise RenomeError(f"Line {number} of {name} lacks the ten columns of CoNLL-U; mend it.")
        elif cells[0].isdecimal():  # not a multiword token's range, nor an empty node
            forms.append(cells[1])
            lemma = cells[1] if cells[2] == "_" else cells[2]
            tag = cells[3] if tags == "universal" else cells[4][: 2 if cells[4][:1] in _TYPED_CLASSES else 1]
            triples.append(Triple(lemma.lower(), tag, "Polarity=Neg" in cells[5]))
