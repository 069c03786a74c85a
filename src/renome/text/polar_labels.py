"""The ways in which people write negative, neutral and positive in a table."""

from renome.text.normalising import fold, normalise_text

_SPELLINGS = {
    "negative": "negative neg negativni negativno negativan negativna -1 -",
    "neutral": "neutral neu neutralni neutralno neutralan neutralna 0",
    "positive": "positive pos pozitivni pozitivno pozitivan pozitivna +1 1 +",
}
_LABEL_OF = {word: label for label, words in _SPELLINGS.items() for word in words.split()}


def polar_label(word: str) -> str | None:
    return _LABEL_OF.get(fold(normalise_text(word, latin=True)))
