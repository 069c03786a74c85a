"""Sorts emoticons and emoji into three classes."""

import re
import unicodedata

POSITIVE, NEGATIVE, AMBIGUOUS = "EMO_POS", "EMO_NEG", "EMO_AMB"

_EMOTICONS = {
    POSITIVE: re.compile(r"[:;=8]['-]*(\)+|\]+|[Dd]+|\*+)|<3+|\^_\^|\\o/|[xX]D+"),
    NEGATIVE: re.compile(r"[:;=]['-]*(\(+|\[+|[/\\]+|[Ss]+|\|+)|<[/\\]3|-\.-"),
    AMBIGUOUS: re.compile(r"[:;=]['-]*([Pp]+|[Oo]+|\$)"),
}
# An emoji is told by its Unicode name. The order matters: a broken heart is no heart.
_EMOJI = {
    NEGATIVE: re.compile(
        r"BROKEN|ANGRY|ANGER|POUT|CRYING|FROWN|THUMBS DOWN|DISAPPOINT|WORRIED|WEARY|TIRED|VOMIT|NAUSEA|POO\b"
        r"|UNAMUSED|PENSIVE|CONFOUND|ANGUISH|FEAR|ROLLING EYES|PALM$|SYMBOLS COVERING|MIDDLE FINGER|YAWN"
    ),
    POSITIVE: re.compile(
        r"SMIL|GRIN|HEART|JOY|LAUGH|THUMBS UP|CLAPPING|KISS|OK HAND|PARTY|\bSTAR$|^FIRE$|HUGGING|WINK"
        r"|HUNDRED POINTS|CELEBRATION|FLEXED|TROPHY"
    ),
    AMBIGUOUS: re.compile("FACE|SHRUG"),
}


def emoticon_class(token: str) -> str | None:
    """
    >>> [emoticon_class(token) for token in (";D", "👍🏽", "💔", "🤔", "film")]
    ['EMO_POS', 'EMO_POS', 'EMO_NEG', 'EMO_AMB', None]
    """
    if unicodedata.category(token[0]) == "So":
        name = unicodedata.name(token[0], "")
        return next((kind for kind, words in _EMOJI.items() if words.search(name)), None)
    return next((kind for kind, shape in _EMOTICONS.items() if shape.fullmatch(token)), None)
