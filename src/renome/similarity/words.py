"""What the methods know of a word: its stem, its vector, and how rare it is."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from renome.encoders.hub import MINILM
from renome.encoders.word_vectors import load_vectors
from renome.errors import RenomeError
from renome.progress import note
from renome.storage.columns import Schema
from renome.storage.tables import read_sound_rows
from renome.text.packs import spelled
from renome.text.steps import TextSteps
from renome.text.words import WORD

_RAREST = 1e-8  # the relative frequency of a word that wordfreq lacks
_WORDFREQ_CODES = {"sr": "sh"}
_COUNTS = Schema(
    ("word", "count"),
    (("word",), ("count",)),
    mend="head its columns word and count",
    more_names={"word": "form slovo reč", "count": "frequency freq četnost frekvencija"},
    name_columns=lambda rows: ["word", "count"] if len(rows[0]) == 2 and rows[0][1].isdecimal() else None,
)


class Split(NamedTuple):
    """A text's tokens as written; then its words as written, as compared, and their places in the tokens."""

    tokens: list[str]
    words: list[str]
    forms: list[str]
    places: list[int]


def thesis_steps(lang: str | None) -> TextSteps:
    return TextSteps(lang, tokeniser="reldi" if lang == "sr" else "plain", emoticons=False, repeats=False)


def split(texts: Sequence[str], steps: TextSteps) -> list[Split]:
    """Punctuation is no word, except to the whitespace tokeniser, which knows of none."""
    untouched = {"lower": False, "emoticons": False, "fold_accents": False, "morphology": None, "negation": 0}
    settings = steps.get_params(deep=False) | {"ngrams": 1}
    written, compared = (TextSteps(**settings | more).transform(texts) for more in (untouched, {}))
    result = []
    for tokens, forms in zip(written, compared, strict=True):
        places = [
            i for i, t in enumerate(tokens) if steps.tokeniser == "whitespace" or any(map(str.isalnum, t))
        ]
        result.append(Split(tokens, [tokens[i] for i in places], [forms[i] for i in places], places))
    return result


def check_coverage(pairs: Sequence[tuple[str, str]], file: str | Path | None, lang: str | None) -> None:
    words = list({word for pair in pairs for text in pair for word in WORD.findall(text)}) if file else []
    if words and (share := word_vectors(words, file, lang).any(axis=1).mean()) < 0.5:
        note(f"Only {share:.0%} of the words have a vector in {Path(str(file)).name}; check its language.")


def word_vectors(
    words: Sequence[str], file: str | Path | None = None, lang: str | None = None
) -> NDArray[np.float32]:
    """In rows of length 1, or 0 for a word that the file lacks."""
    if file:
        known = load_vectors(file, lang)
        found = (next((known[w] for w in (word.lower(), word) if w in known), None) for word in words)
        rows = [np.zeros(known.vector_size) if vector is None else vector for vector in found]
    else:
        rows = [_encoder_vector()(word.lower()) for word in words]
    table = np.array(rows or [[0]], dtype=np.float32)[: len(rows)]
    return np.asarray(table / np.linalg.norm(table, axis=1, keepdims=True).clip(1e-9))


@cache
def _encoder_vector() -> Callable[[str], NDArray[np.float32]]:
    """A word's vector is the sum of its pieces' in MiniLM's vocabulary, less what all pieces share."""
    from renome.encoders.pretrained import Pretrained
    from renome.encoders.tokenising import Tokeniser

    encoder = Pretrained(MINILM)
    tokeniser = Tokeniser.from_folder(encoder.folder)
    centre = np.mean([encoder.word_vector(token)[0] for token in range(1000, 250_000, 100)], axis=0)

    @lru_cache(maxsize=50_000)
    def vector(word: str) -> NDArray[np.float32]:
        return np.asarray(
            sum((encoder.word_vector(t)[0] - centre for t in tokeniser.pieces([word])[0]), 0 * centre)
        )

    return vector


def rarities(
    words: Sequence[str], langs: Sequence[str | None], file: str | Path | None = None
) -> NDArray[np.float64]:
    """−log of each word's relative frequency over its maximum: near 0 for the commonest, 1 if unknown.

    Of several languages, the one that uses the word most counts.
    """
    tables, rarest = _counted(Path(file), langs[0]) if file else ([_listed(lang) for lang in langs], _RAREST)
    shares = [max(table.get(word.casefold(), rarest) for table in tables) for word in words]
    return np.asarray(np.log(shares) / math.log(rarest)).clip(0, 1)


def has_frequencies(lang: str | None) -> bool:
    return bool(_listed(lang))


@cache
def _listed(lang: str | None) -> Mapping[str, float]:
    import wordfreq

    code = _WORDFREQ_CODES.get(lang or "", lang)
    return wordfreq.get_frequency_dict(code, "small") if code in wordfreq.available_languages("small") else {}


@cache
def _counted(file: Path, lang: str | None) -> tuple[list[Mapping[str, float]], float]:
    counts: dict[str, float] = {}
    for row in read_sound_rows(file, _COUNTS):
        if not row.word("count").isdecimal() or not int(row.word("count")):
            raise RenomeError(f"Row {row.line} of {file.name} has no count; write a whole number above 0.")
        word = spelled(row.word("word"), lang).casefold()
        counts[word] = counts.get(word, 0) + int(row.word("count"))
    if len(counts) < 2:
        raise RenomeError(f"{file.name} has too few words; check the file.")
    total = sum(counts.values())
    return [{word: count / total for word, count in counts.items()}], min(counts.values()) / total
