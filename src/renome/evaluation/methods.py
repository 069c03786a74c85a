"""Reads a method as users write it: a name and then settings, as in `svm ngrams=2 tfidf=true`."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from renome.errors import RenomeError, check_choice
from renome.storage.estimators import load_estimator
from renome.text.morphology.stemming import SuffixStemmer
from renome.text.morphology.tagger import Tagger

_COUNTS = ("ngrams", "dimensions", "window")
_NUMBERS = ("C", "beta", "shift", "significance")  # settings that are None until given


def configured(
    method: str,
    methods: Mapping[str, Callable[[str], Any]],
    lang: str,
    seed: int,
    fixed: tuple[str, ...] = (),
) -> Any:
    """`fixed` names the settings that would have no effect."""
    name, *pairs = _words(method)
    check_choice("method", name, methods)
    estimator = methods[name](lang)
    defaults = estimator.get_params()
    paths = {
        path.rpartition("__")[2]: path for path in defaults if not path.endswith(("lang", "steps", *fixed))
    }
    settings: dict[str, Any] = {"seed": seed} if "seed" in paths else {}
    for key, _, value in (pair.partition("=") for pair in pairs):
        check_choice(f"setting of {name} called", key, paths)
        settings[key] = _value(key, value, defaults[paths[key]])
    return estimator.set_params(**{paths[key]: value for key, value in settings.items()})


def method_name(method: object) -> str:
    return " ".join((method if isinstance(method, str) else repr(method)).split())


def _words(method: str) -> list[str]:
    """A word with no `=` goes on with the value before it, so that a path may hold spaces."""
    words = [""]
    for word in method.split():
        if "=" in word or (len(words) == 1 and words[0]):
            words.append(word)
        else:
            words[-1] = f"{words[-1]} {word}".strip()
    return words


def _value(key: str, text: str, default: Any) -> Any:
    if key in ("morphology", "tagger") and Path(text).is_dir() and text not in ("stem", "lemma"):
        task = "stemmer" if key == "morphology" else "tagger"
        return load_estimator(Path(text), task, [SuffixStemmer, Tagger])  # so that the model holds it
    if key in ("parts_of_speech", "flip") and text.lower() not in ("segment", "none"):
        return text.upper().split(",")
    if key in ("tagger", "encoder", "vectors", "frequencies", "corpus"):
        return str(Path(text).resolve()) if text and Path(text).exists() else text
    if key in _COUNTS and not (text.isdecimal() and 0 < int(text) <= 1000):
        raise RenomeError(f"{key} cannot be '{text}'; write a whole number from 1 to 1000.")
    try:
        value = json.loads({"none": "null", "yes": "true", "no": "false"}.get(text.lower(), text.lower()))
    except ValueError:
        value = text
    if isinstance(default, bool) and not isinstance(value, bool):
        raise RenomeError(f"{key} cannot be '{text}'; write {key}=true or {key}=false.")
    numeric = (key in _NUMBERS and value is not None) or (type(default) in (int, float) and key != "negation")
    if numeric and (
        type(value) not in (int, float)
        or not (value > 0 or (value == 0 and key not in ("C", "epochs")) or key == "shift")
    ):
        raise RenomeError(f"{key} cannot be '{text}'; write a number, as in {key}=1.")
    return value
