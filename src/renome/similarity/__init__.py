"""How alike two short texts are in meaning, from 0 to 5."""

from typing import TYPE_CHECKING

from renome.lazy import on_first_use

if TYPE_CHECKING:
    from renome.similarity.alignment import Alignment
    from renome.similarity.auto import Auto, Best
    from renome.similarity.commands import predict, train
    from renome.similarity.cross_encoder import CrossEncoder
    from renome.similarity.evaluating import compare, evaluate
    from renome.similarity.finding import pairs, search
    from renome.similarity.loading import load_model
    from renome.similarity.overlap import Overlap
    from renome.similarity.pairing import WordPairing

__all__ = [
    "Alignment",
    "Auto",
    "Best",
    "CrossEncoder",
    "Overlap",
    "WordPairing",
    "compare",
    "evaluate",
    "load_model",
    "pairs",
    "predict",
    "search",
    "train",
]
__getattr__ = on_first_use(
    __name__,
    {
        "alignment": "Alignment",
        "auto": "Auto Best",
        "commands": "predict train",
        "cross_encoder": "CrossEncoder",
        "evaluating": "compare evaluate",
        "finding": "pairs search",
        "loading": "load_model",
        "overlap": "Overlap",
        "pairing": "WordPairing",
    },
)
