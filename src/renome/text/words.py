"""A text as a row of words, each with the spellings that name matching compares."""

import re
from functools import cached_property, lru_cache
from typing import NamedTuple

from renome.text.normalising import INVISIBLE, MARKS, fold, normalise_word

WORD = re.compile(f"(?:[OD]['’´](?=[A-Z]))?[^\\W_](?:[^\\W_]+|[{MARKS}{INVISIBLE}])*+")

_SPACE = re.compile(r"[^\S\n\r]{1,12}")
_AFTER_INITIAL = re.compile(r"\.?[^\S\n\r]{0,3}")
_OPENING = re.compile(r"""[.!?:…\n„“"‚‘«»(\[|/•]|\s[-–—']""")
_HEADLINE_WORDS = 6


class Word(NamedTuple):
    spelled: str  # lower case, in Latin where the language has it, accents kept
    key: str  # `spelled` without accents
    capital: bool
    upper: bool  # in capitals, or an acronym such as StB

    @property
    def initial(self) -> bool:
        return self.capital and len(self.spelled) == 1


@lru_cache(maxsize=200_000)
def read_word(surface: str, latin: bool) -> Word:
    written = normalise_word(surface, latin)
    return Word(
        written.lower(),
        fold(written),
        written[0].isupper(),
        written[0].isupper() and written[1:][-1:].isupper(),
    )


def places_of(surface: str, text: str) -> list[tuple[int, int]]:
    """Where a name stands in a text as whole words: `Novák`, but not in `Nováková`."""
    return [found.span() for found in re.finditer(rf"(?<!\w){re.escape(surface)}(?!\w)", text) if surface]


class Words:
    """The words of one text, and how each stands to the one before it. A word is read when it is wanted."""

    def __init__(
        self, text: str, spans: list[tuple[int, int]] | None = None, *, latin: bool, title_case: bool = True
    ) -> None:
        self.text, self._latin, self._title_case = text, latin, title_case
        self.spans = spans or list(map(re.Match.span, WORD.finditer(text)))

    def __len__(self) -> int:
        return len(self.spans)

    def __getitem__(self, index: int) -> Word:
        start, end = self.spans[index]
        return read_word(self.text[start:end], self._latin)

    @cached_property
    def items(self) -> list[Word]:
        return self.run(0, len(self))

    def run(self, first: int, stop: int) -> list[Word]:
        return [
            read_word(self.text[start:end], self._latin) for start, end in self.spans[max(first, 0) : stop]
        ]

    def capitalised(self, index: int) -> bool:
        """Without reading the word."""
        return self.text[self.spans[index][0]].isupper()

    def gap(self, index: int) -> str:
        """What stands between word `index` and the word before it."""
        return self.text[self.spans[index - 1][1] if index else 0 : self.spans[index][0]]

    def follows(self, index: int) -> bool:
        """Whether only a space, or an initial's full stop, parts word `index` from the one before."""
        if not 0 < index < len(self.spans):
            return False
        if (gap := self.gap(index)) == " ":
            return True
        between = _AFTER_INITIAL if self[index - 1].initial else _SPACE
        return between.fullmatch(gap) is not None

    def hyphenated(self, index: int) -> bool:
        return 0 < index < len(self.spans) and self.gap(index) in ("-", "‐", "‑")

    def before(self, index: int) -> Word | None:
        return self[index - 1] if self.follows(index) else None

    def after(self, index: int) -> Word | None:
        return self[index + 1] if self.follows(index + 1) else None

    def opens(self, index: int) -> bool:
        """Whether the word stands where any word may take a capital: first in a sentence or quotation."""
        return index == 0 or _OPENING.search(self.gap(index)) is not None

    def capital_tells(self, index: int) -> bool:
        """Whether the word's capital marks a proper name, and is not owed to its place or to a headline."""
        return not (self[index].upper or self.opens(index) or self.in_title_case(index))

    def in_title_case(self, index: int) -> bool:
        """Whether The Words Around It Are Written Like This."""
        if not self._title_case:
            return False
        long_words = 0
        for start, end in self.spans[max(index - _HEADLINE_WORDS, 0) : index + _HEADLINE_WORDS + 1]:
            word = read_word(self.text[start:end], self._latin)
            if len(word.key) > 3 and word.key.isalpha():
                if not word.capital:
                    return False
                long_words += 1
        return long_words >= 4

    @cached_property
    def accented(self) -> bool:
        """Whether the writer uses accents, so that a missing one means something."""
        return sum(word.spelled != word.key for word in self.items) * 10 > len(self)
