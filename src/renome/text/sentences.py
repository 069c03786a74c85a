"""Sentence boundaries."""

import re

from renome.text.normalising import INVISIBLE, MARKS
from renome.text.packs import Pack
from renome.text.words import WORD, read_word

# It opens with a plain set of characters, which the engine can skip to.
_BOUNDARY = re.compile(r"""[.!?…\n](?:(?<=\n)|(?<![.!?…]{2})(?P<more>[.!?…]*+)["'“”’«»)\]]*+(?=\s))\s*+""")
_LETTERS = re.compile(f"[\\w{MARKS}{INVISIBLE}]+")
_WRAPPED = re.compile(r"[\w,] ?\r?\n[a-zà-ÿа-џčřšž]")
_ROMAN = re.compile("[IVX]+")
_LOOKAROUND = 30


def split_sentences(text: str, pack: Pack) -> list[tuple[int, int]]:
    """The spans of the sentences, without the space around them."""
    spans, start, wrapped = [], 0, "\n" in text and _WRAPPED.search(text) is not None
    for boundary in _BOUNDARY.finditer(text):
        if _ends_sentence(text, boundary, pack, wrapped):
            spans.append((start, boundary.end()))
            start = boundary.end()
    spans.append((start, len(text)))
    trimmed = [(e - len((own := text[s:e]).lstrip()), s + len(own.rstrip())) for s, e in spans]
    return [(s, e) for s, e in trimmed if s < e]


def _ends_sentence(text: str, boundary: re.Match[str], pack: Pack, wrapped: bool) -> bool:
    following = WORD.search(text, boundary.end(), boundary.end() + _LOOKAROUND)
    line_breaks = boundary.group().count("\n")
    if following is None or line_breaks > 1:
        return True
    if following.group()[0].islower():
        return False
    if boundary["more"] is None:
        return not wrapped  # a heading, unless the text's lines are broken anywhere
    if (line_breaks and not wrapped) or boundary["more"] or boundary[0][0] != ".":
        return True
    backwards = _LETTERS.match(text[max(boundary.start() - _LOOKAROUND, 0) : boundary.start()][::-1])
    if backwards is None or not WORD.fullmatch(last := backwards[0][::-1]):
        return True
    word = read_word(last, pack.latin)
    if word.spelled in pack.leading_abbreviations:
        return False
    ordinal = pack.ordinal_stop and ((word.key.isdigit() and len(word.key) < 4) or _ROMAN.fullmatch(last))
    if ordinal or word.spelled in pack.abbreviations or (len(word.spelled) == 1 and word.key.isalpha()):
        # Such a full stop may end the sentence as well: it does if an ordinary word opens the next.
        next_word = read_word(following.group(), pack.latin)
        names_go_on = word.initial or next_word.initial or next_word.upper or next_word.key.isdigit()
        return not names_go_on and pack.is_common(next_word)
    return True
