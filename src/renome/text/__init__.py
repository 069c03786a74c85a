"""Normalising, splitting and language packs. Every offset counts code points of the text as given."""

from importlib import import_module
from typing import Any

_HOMES = {
    "TextSteps": "steps",
    "SuffixStemmer": "morphology.stemming",
    "Tagger": "morphology.tagger",
    "analyser": "morphology.triples",
    "stemmer": "morphology.commands",
    "tagger": "morphology.commands",
}


def __getattr__(name: str) -> Any:
    # Imported on first use, since finding names needs none of them.
    if name not in _HOMES:
        raise AttributeError(f"module 'renome.text' has no attribute '{name}'")
    return getattr(import_module(f"renome.text.{_HOMES[name]}"), name)
