"""Hides the target's name from the model. Training, `predict` and `track` all go through `hide_name`.

The rules take no language, so a row is treated alike whatever file it comes in.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from operator import itemgetter
from typing import Any, NamedTuple

import regex

from renome.errors import RenomeError
from renome.text.names.neighbours import is_first_name
from renome.text.names.person import PARTICLES
from renome.text.names.readings import share_nominative
from renome.text.normalising import normalise_text
from renome.text.packs import LANGUAGE_NAMES, Gender, Pack, pack_for
from renome.text.words import Word, Words

Hidden = tuple[str, ...]  # the stretches of text around the places where the name stood

WORDS_EACH_SIDE = 48
_CHARACTERS_EACH_SIDE = 1500
_MOST_GIVEN_WORDS = 4
_LONGEST_CHANGE = 5  # letters by which the shorter of two forms can differ from the longer
_NOT_SERBIAN_CYRILLIC = re.compile("[ыйяьэющъёїєґ]")
_CAPITALS = regex.compile(r"(?=\p{Lu}\P{Ll})\b\p{Lu}++\b(?:\P{L}{1,6}\p{Lu}++\b)*")
_LONGEST_ACRONYM = 4


class Target(NamedTuple):
    """A text, and the span of the person in it."""

    text: str
    start: int
    end: int


def hide_names(targets: Iterable[Sequence[Any]]) -> list[Hidden]:
    return [hide_name(*target) for target in targets]


def hide_name(text: str, start: int, end: int) -> Hidden:
    """Cut out the span, the given names before it, and every other form of that name.

    What is left is in one spelling (composed accents, Serbian in Latin), and a long text is cut to a window.

    >>> hide_name("Ministr Petr Novák řekl, že Novákův plán platí.", 13, 18)
    ('Ministr', 'řekl, že', 'plán platí.')
    """
    if not 0 <= start < end <= len(text) or not text[start:end].strip():
        raise RenomeError(f"The span {start}-{end} marks no name in a text of {len(text)} characters.")
    # The margins are counted from the name's edges, so that its length moves neither.
    offset = max(start - _CHARACTERS_EACH_SIDE, 0)
    text, start, end = text[offset : end + _CHARACTERS_EACH_SIDE], start - offset, end - offset
    words = Words(text, latin=True)
    inside = list(
        range(bisect_right(words.spans, start, key=itemgetter(1)), bisect_left(words.spans, (end,)))
    )
    if inside and len(inside) > 1 and words[inside[-1]].key == "s":
        end = words.spans[inside.pop()][0] - 1  # the English possessive stays
    if not inside:
        return _tidy([text[:start], text[end:]])
    first, last = _whole_name(words, inside[0], inside[-1])
    cuts = [(words.spans[a][0], words.spans[b][1]) for a, b in _other_forms(words, first, last)]
    target = words.spans[first][0], words.spans[last][1]
    cuts = sorted([*cuts, target])
    edges = [0, *(edge for cut in cuts for edge in cut), len(text)]
    pieces = [text[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True)]
    at = cuts.index(target) + 1
    return _tidy([*_window(pieces[:at], backwards=True), *_window(pieces[at:], backwards=False)])


@cache
def _packs() -> list[Pack]:
    return [pack_for(code) for code in LANGUAGE_NAMES]


@cache
def _stop_words() -> frozenset[str]:
    return frozenset().union(*(pack.stop_words for pack in _packs()))


def _whole_name(words: Words, first: int, last: int) -> tuple[int, int]:
    """Widen a span to the whole name. Only the neighbours' spelling decides, not the surname's."""
    while words.hyphenated(last + 1) and words[last + 1].capital:
        last += 1
    if _is_second_surname(words, last + 1):
        last += 1
    for _ in range(_MOST_GIVEN_WORDS):
        if not (words.follows(first) or words.hyphenated(first)):
            break
        if not (
            _is_second_surname(words, first)
            or _is_name_part(words, first - 1)
            or _is_particle(words, first - 1)
        ):
            break
        first -= 1
    return first, last


def _is_particle(words: Words, index: int) -> bool:
    """`da` and `do` are everyday words too; there a given name must stand before them."""
    if words[index].key not in PARTICLES:
        return False
    if words[index].spelled not in _stop_words() and words[index].key != "ten":
        return True
    before = words.before(index)
    return before is not None and before.capital and _genders(before) != set() and not _is_surname(before)


def _is_name_part(words: Words, index: int) -> bool:
    word = words[index]
    if words.hyphenated(index + 1):
        return word.capital
    if word.initial:
        return index + 1 < len(words) and words.gap(index + 1).startswith(".")
    return word.capital and _can_be_given(word, words.capital_tells(index))


@lru_cache(maxsize=100_000)
def _can_be_given(word: Word, capital_tells: bool) -> bool:
    packs = _packs()
    if word.spelled in _stop_words() or any(word.key in pack.title_forms for pack in packs):
        return False
    if _genders(word) or (len(word.key) == 2 and not word.upper):
        return True
    if not word.key.isalpha() or (word.upper and len(word.key) <= _LONGEST_ACRONYM):
        return False
    if any(word.key in pack.proper_names["given"] for pack in packs):
        return True
    if _is_surname(word) or any(pack.is_thing(word) for pack in packs):
        return False
    return capital_tells or not any(pack.in_dictionary(word) for pack in packs)


@lru_cache(maxsize=100_000)
def _is_surname(word: Word) -> bool:
    return any(pack.is_surname(word) for pack in _packs()) or bool(
        re.search("(ov[aeu]|ovou|[^r]ic)$", word.key)
    )


@lru_cache(maxsize=100_000)
def _genders(word: Word) -> set[Gender]:
    return {reading.gender for pack in _packs() for reading in pack.listed_readings(word)}


def _is_second_surname(words: Words, index: int) -> bool:
    """`Markéta Pekarová Adamová`, `Slavica Đukić Dejanović`."""
    capitals = 1 < index < len(words) and words.capitalised(index - 2) and words.capitalised(index)
    if not (capitals and words.follows(index) and words.follows(index - 1)):
        return False
    given, one, two = words[index - 2], words[index - 1], words[index]
    alike = one.key[-2:] == two.key[-2:] and _is_surname(one) and _is_surname(two)
    return alike and one.capital and "female" in _genders(given)


def _other_forms(words: Words, first: int, last: int) -> list[tuple[int, int]]:
    """The other runs of words that name the same person."""
    parts = [word for word in words.run(first, last + 1) if len(word.key) > 1]
    name = [word for word in parts if word.capital and word.spelled not in _stop_words()]
    given = [word for word in name[:-1] if _genders(word)]
    runs: list[tuple[int, int]] = []
    beginnings = tuple(part.key[:2] for part in name)
    for i in [i for i, (start, _) in enumerate(words.spans) if words.text[start].isupper()]:
        if (
            first <= i <= last
            or (runs and i <= runs[-1][1])
            or not (word := words[i]).key.startswith(beginnings)
        ):
            continue
        if not any(_same_name(word, part) for part in name) or any(p.is_title(word) for p in _packs()):
            continue
        if any(word.key in pack.given_names and is_first_name(words, i, pack) for pack in _packs()):
            continue  # it is hidden with its surname, or it is someone else's
        start, end = _whole_name(words, i, i)
        while (words.follows(end + 1) or words.hyphenated(end + 1)) and end + 1 != first:
            if not any(_same_name(words[end + 1], part) for part in parts[1:]):
                break
            end += 1
        before = [w for w in words.run(start, i) if _genders(w)]
        theirs = any(_same_name(one, other) for one in before for other in given)
        if not theirs and ((before and given) or _is_relative([*before, _as_read(words, i)], name)):
            continue  # a namesake
        floor = max(runs[-1][1] if runs else -1, last if i > last else -1)
        runs.append((max(start, floor + 1), min(end, first - 1) if i < first else end))
    return runs


def _as_read(words: Words, index: int) -> Word:
    """`Novákovou` as `Nováková`, where no noun follows to make it his possessive."""
    word = words[index]
    hers = pack_for("cs").names_no_one(words, index, frozenset({"poss"}))
    return word._replace(spelled=word.spelled[:-2] + "á") if hers else word


def _is_relative(one: list[Word], other: list[Word]) -> bool:
    """Whether one name is surely a woman's and the other is not: `Nováková` beside `Novák`."""
    for woman, man in ((one, other), (other, one)):
        she = woman[-1].spelled.endswith(("ová", "ové")) or (
            len(woman) > 1 and _genders(woman[0]) == {"female"}
        )
        marked = [re.search("ov(a|e|ou)$", name[-1].key) is not None for name in (woman, man)]
        if she and marked == [True, False] and not (len(man) > 1 and "female" in _genders(man[0])):
            return True
    return False


@lru_cache(maxsize=100_000)
def _same_name(one: Word, other: Word) -> bool:
    if one.key == other.key:
        return True
    shortest = min(len(one.key), len(other.key))
    stem = max(shortest - _LONGEST_CHANGE, min(shortest - 2, 3), 2)  # a quick test before the slow one
    if one.key[:stem] != other.key[:stem]:
        return False
    packs = sorted(_packs(), key=lambda pack: not pack.looks_like_surname(other))  # a no takes longest
    return any(share_nominative(one, other, pack) for pack in packs)


def _window(pieces: list[str], *, backwards: bool) -> list[str]:
    """Keep the words nearest to the target. Each hidden name counts as one."""
    if sum(map(len, pieces)) + 2 * len(pieces) <= 2 * WORDS_EACH_SIDE:
        return pieces
    step = -1 if backwards else 1
    kept, room = [], WORDS_EACH_SIDE
    for piece in pieces[::step]:
        near = piece.split()[::step][:room]
        kept.append(" ".join(near[::step]))
        room -= len(near) + 1
        if room < 0:
            break
    return kept[::step]


def _tidy(pieces: list[str]) -> Hidden:
    latin = not any(_NOT_SERBIAN_CYRILLIC.search(piece) for piece in pieces)
    return tuple(_calm(" ".join(normalise_text(piece, latin=latin).split())) for piece in pieces)


def _calm(text: str) -> str:
    """Lower the case of shouted words, which the encoder would split into letters. Acronyms stay."""
    if text[1:].islower():
        return text
    return _CAPITALS.sub(lambda run: run[0].lower() if len(run[0]) > _LONGEST_ACRONYM else run[0], text)
