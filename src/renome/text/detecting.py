"""Tells a text's language, and how sure that is."""

from collections.abc import Collection, Iterable
from functools import cache
from importlib.metadata import version
from itertools import islice
from pathlib import Path

import numpy as np
from py3langid.langid import MODEL_FILE, LanguageIdentifier

from renome.errors import RenomeError
from renome.progress import note
from renome.storage.cache import cached
from renome.text.packs import LANGUAGE_NAMES, SERVED_BY, language_code, pack_for

SAMPLE_TEXTS = 200
_CHARACTERS = 400
_TELLTALES = 6  # more than the foreign names in a paragraph bring
# In log-likelihood. A headline full of foreign names stays under it; a foreign paragraph does not.
_CLEAR_LEAD = 40.0


@cache
def _classifier() -> LanguageIdentifier:
    """Its packed model takes half a second to open; the unpacked one is mapped, and workers share it."""
    names = ("nb_ptc", "nb_pc", "nb_classes", "tk_nextmove", "tk_output", "tk_row")

    def save(classifier: LanguageIdentifier, folder: Path) -> None:
        classifier.nb_ptc = classifier.nb_ptc.astype(np.float32)  # else each text pays for converting it
        for name in names:
            np.save(folder / name, getattr(classifier, name))

    def load(folder: Path) -> LanguageIdentifier:
        weights, priors, classes, moves, outputs, rows = (
            np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r")) for name in names
        )
        return LanguageIdentifier(
            weights, priors, classes.tolist(), moves.data, outputs.data, tk_row=rows.data
        )

    name = f"languages-{version('py3langid')}"
    return cached(name, lambda: LanguageIdentifier.from_model_file(MODEL_FILE), save, load)


def language_of(text: str, expected: str) -> str:
    """`expected`, unless the text is clearly in another language."""
    opening = text[:_CHARACTERS]
    if any(islice(pack_for(expected).telltale.finditer(opening), _TELLTALES - 1, None)):
        return expected  # far cheaper than the classifier
    best, _ = _classifier().classify(opening)
    if SERVED_BY.get(best, best) == expected:
        return expected
    return _unless_clearly_other(_scores(opening), expected)


def guess_language(texts: Iterable[str], among: Collection[str] | None = None) -> str:
    scores = _scores("\n".join(_sample(texts)))
    return max(among or scores, key=lambda code: scores.get(code, -float("inf")))


def given_or_guessed(lang: str | None, texts: Iterable[str]) -> str:
    if lang:
        return language_code(lang)
    note(f"The language is taken to be '{(guessed := guess_language(texts))}'; --lang sets another.")
    return guessed


def settle_language(
    texts: Iterable[str], lang: str | None, known: Collection[str], source: str, task: str = "portrayal"
) -> str:
    """The language of a file: `lang` if given, else the one that its first texts are in.

    Raises where that is not among the `known` languages of the model, or plainly is not `lang`.
    """
    sample = _sample(texts)
    scores = _scores("\n".join(sample))
    expected = lang or max(known, key=lambda code: scores.get(code, -float("inf")))
    found = _unless_clearly_other(scores, expected)
    if found not in known and sum(guess_language([text]) in known for text in sample) > len(sample) / 2:
        found = expected  # a mix of known languages can look like a third one
    if foreign := [code for code in (expected, found) if code not in known]:
        names = ", ".join(LANGUAGE_NAMES.get(code, code) for code in known)
        raise RenomeError(
            f"{source} is in the language '{foreign[0]}', and the model was made for {names}; "
            f"train one on labelled examples with renome {task} train."
        )
    if found != expected and not any(language_of(text, found) == expected for text in sample):
        raise RenomeError(
            f"{source} is in the language '{found}', not '{lang}'; pass --lang {found} or leave it out."
        )
    return expected


def _sample(texts: Iterable[str]) -> list[str]:
    return [text[:_CHARACTERS] for text in islice(texts, SAMPLE_TEXTS)]


def _scores(text: str) -> dict[str, float]:
    ranked = reversed(_classifier().rank(text))
    return {SERVED_BY.get(code, code): score for code, score in ranked if len(code) == 2}


def _unless_clearly_other(scores: dict[str, float], expected: str) -> str:
    best = max(scores, key=lambda code: scores[code])
    return best if expected in scores and scores[best] - scores[expected] > _CLEAR_LEAD else expected
