"""Normalising, splitting and language packs. Every offset counts code points of the text as given."""

from renome.lazy import on_first_use

__getattr__ = on_first_use(
    __name__,
    {
        "steps": "TextSteps",
        "morphology.stemming": "SuffixStemmer",
        "morphology.tagger": "Tagger",
        "morphology.triples": "analyser",
        "morphology.commands": "stemmer tagger",
    },
)
