"""Words, numbers, emoji, emoticons and punctuation."""

import regex

from renome.text.normalising import INVISIBLE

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


def split_tokens(text: str) -> list[str]:
    """Of a normalised text. An emoji with its modifiers is one token, and so is an emoticon.

    >>> split_tokens("hrůza😡😡 ;D")
    ['hrůza', '😡', '😡', ';D']
    """
    return _TOKEN.findall(text)
