"""From a text to the tokens that a bag-of-words model counts."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from typing import Any, Self

import Stemmer
from sklearn.base import TransformerMixin

from renome.errors import RenomeError, check_choice
from renome.storage.estimators import Saveable
from renome.text.emoticons import emoticon_class
from renome.text.morphology.stemming import SuffixStemmer
from renome.text.normalising import normalise_text, unaccented
from renome.text.packs import Pack, pack_for
from renome.text.tokens import split_tokens

REPEATED, NEGATED = "CHAR_REP", "NOT_"
_REPEAT = re.compile(r"([^\d\s]{1,4}?)\1{2,}")
_REPEAT_MARK = "\ue000"  # no tokeniser joins it to a word
_CLAUSE_END = re.compile(r"[.,;:!?…()–—-]+")
_RELDI_LANGUAGES = ("sr", "sl", "mk", "bg")

Morphology = str | SuffixStemmer | Callable[[str], str] | None


class TextSteps(TransformerMixin, Saveable):
    """Turns each text into a list of tokens. It learns nothing. Serbian is always written in Latin.

    `tokeniser` is `plain`, `reldi` or `whitespace`. `morphology` is `stem` (Snowball), `lemma` (simplemma),
    a `SuffixStemmer`, any function of a word, or None; a language that the tool lacks keeps its words.
    `negation` is how many tokens after a negation get a prefix, or `punctuation` for all up to the next mark.

    >>> TextSteps("sr", negation=1).tokens("Није добаааар :(")
    ['nije', 'NOT_dobar', 'CHAR_REP', 'EMO_NEG']
    """

    def __init__(
        self,
        lang: str | None = None,
        *,
        tokeniser: str = "plain",
        lower: bool = True,
        emoticons: bool = True,
        repeats: bool = True,
        fold_accents: bool = False,
        morphology: Morphology = "stem",
        negation: int | str = 0,
        ngrams: int = 1,
    ) -> None:
        self.lang, self.tokeniser, self.lower = lang, tokeniser, lower
        self.emoticons, self.repeats, self.fold_accents = emoticons, repeats, fold_accents
        self.morphology, self.negation, self.ngrams = morphology, negation, ngrams

    def fit(self, X: Iterable[str], y: Any = None) -> Self:
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def transform(self, X: Iterable[str]) -> list[list[str]]:
        check_choice("tokeniser", self.tokeniser, ("plain", "reldi", "whitespace"))
        check_choice("ngrams", self.ngrams, range(1, 6))
        check_choice("negation", self.negation, (*range(11), "punctuation"))
        if not callable(self.morphology):
            check_choice("morphology", self.morphology, ("stem", "lemma", None))
        pack = pack_for(self.lang or "xx")
        reduce = cache(self._reducer(pack))
        rows = (_split(text, pack, self.tokeniser, self.repeats) for text in X)
        return [with_ngrams(self._marked(row, reduce, pack), self.ngrams) for row in rows]

    def tokens(self, text: str) -> list[str]:
        return self.transform([text])[0]

    def _reducer(self, pack: Pack) -> Callable[[str], str]:
        shorten = self.morphology if callable(self.morphology) else _TOOLS[self.morphology](pack)

        def reduce(token: str) -> str:
            if token == _REPEAT_MARK:
                return REPEATED
            if self.emoticons and (kind := emoticon_class(token)):
                return kind
            word = token.lower() if self.lower else token
            if word.isalpha() and word not in pack.negations:
                word = shorten(word) or word
            return unaccented(word) if self.fold_accents else word

        return reduce

    def _marked(self, tokens: Sequence[str], reduce: Callable[[str], str], pack: Pack) -> list[str]:
        reduced = list(map(reduce, tokens))
        scope, left = len(tokens) if self.negation == "punctuation" else int(self.negation), 0
        for i, token in enumerate(tokens if scope else ()):
            if pack.negates(token.lower()):
                left = scope
            elif _CLAUSE_END.fullmatch(token):
                left = 0
            elif left and token[0].isalnum():
                reduced[i], left = NEGATED + reduced[i], left - 1
        return reduced


def with_ngrams(tokens: list[str], longest: int) -> list[str]:
    sizes = range(2, longest + 1)
    return tokens + [" ".join(tokens[i : i + n]) for n in sizes for i in range(len(tokens) - n + 1)]


@lru_cache(maxsize=50_000)  # cross-validation splits each text many times
def _split(text: str, pack: Pack, tokeniser: str, repeats: bool) -> tuple[str, ...]:
    text = normalise_text(text, latin=pack.latin)
    if repeats:
        text = re.sub(r"\S+", _without_repeats, text)
    if tokeniser == "reldi":
        return tuple(match[0] for match in _reldi(pack.code).finditer(text) if not match[0].isspace())
    return tuple(text.split() if tokeniser == "whitespace" else split_tokens(text))


def _without_repeats(word: re.Match[str]) -> str:
    short, count = _REPEAT.subn(r"\1", word[0])
    return f"{short} {_REPEAT_MARK}" if count else short


@cache
def _reldi(lang: str) -> re.Pattern[str]:
    from reldi_tokeniser.tokeniser import generate_tokenizer

    if lang not in _RELDI_LANGUAGES:
        raise RenomeError(f"ReLDI knows {', '.join(_RELDI_LANGUAGES)} only; set tokeniser=plain.")
    pattern: re.Pattern[str] = generate_tokenizer(lang)
    return pattern


def _snowball(pack: Pack) -> Callable[[str], str]:
    try:
        stem: Callable[[str], str] = Stemmer.Stemmer(pack.code).stemWord
    except KeyError:
        return str
    return stem


_TOOLS: dict[str | None, Callable[[Pack], Callable[[str], str]]] = {
    "stem": _snowball,
    "lemma": lambda pack: pack.lemma,
    None: lambda pack: str,
}
