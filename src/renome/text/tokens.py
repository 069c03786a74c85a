"""Words, numbers, emoji, emoticons and punctuation, with their offsets."""

from typing import NamedTuple

import regex

from renome.text.normalising import INVISIBLE, normalise_text

_TOKEN = regex.compile(
    rf"""
    https?://[^\s<>"]*[^\s<>".,;:!?)]
    | [\w.+-]{{1,64}}@\w[\w-]*(?:\.\w[\w-]*)+
    | [:;=][-']?(?:[()]+|[DdPpOS*/|\[\]]+(?!\w)) | </?3(?!\d) | \^_\^ | -\.-
    | \d+(?:[.,:]\d+)+
    | [\p{{L}}\p{{N}}][\p{{L}}\p{{N}}\p{{M}}{INVISIBLE}]*(?:['’]\p{{L}}+)?
    | \.{{2,}}
    | (?![\s{INVISIBLE}])\X
    """,
    regex.VERBOSE,
)


class Token(NamedTuple):
    """`text` is normalised; `start` and `end` point into the text as given."""

    text: str
    start: int
    end: int


def tokenise(text: str, *, latin: bool = False) -> list[Token]:
    """Split text into tokens. An emoji with its modifiers is one token, and so is an emoticon.

    >>> [token.text for token in tokenise("hrůza😡😡 ;D")]
    ['hrůza', '😡', '😡', ';D']
    """
    return [Token(normalise_text(m.group(), latin=latin), *m.span()) for m in _TOKEN.finditer(text)]


def split_tokens(text: str) -> list[str]:
    """The tokens alone, of a text that is already normalised."""
    return _TOKEN.findall(text)
