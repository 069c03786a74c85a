"""Opens the shipped similarity model or any other, and builds a method by its name."""

from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import Any

from sklearn.base import clone

from renome.errors import RenomeError
from renome.evaluation.methods import configured
from renome.similarity.alignment import Alignment
from renome.similarity.auto import Auto, Best
from renome.similarity.base import PairScorer
from renome.similarity.cross_encoder import CrossEncoder
from renome.similarity.kernel_ridge import KernelRidge
from renome.similarity.overlap import Overlap
from renome.similarity.pairing import WordPairing
from renome.similarity.shipped import shipped_alignment
from renome.similarity.words import thesis_steps
from renome.storage.estimators import load_estimator
from renome.text.morphology.stemming import SuffixStemmer
from renome.text.morphology.tagger import Tagger
from renome.text.pack_files import check_installed
from renome.text.steps import TextSteps

ModelChoice = str | PathLike[str] | PairScorer | None
Method = str | PairScorer


def _classic(kind: Callable[..., PairScorer], **settings: Any) -> Callable[[str], PairScorer]:
    return lambda lang: kind(lang, steps=thesis_steps(lang), **settings)


METHODS: dict[str, Callable[[str], PairScorer]] = {
    "auto": Auto,
    "best": Best,
    "alignment": Alignment,
    "cross-encoder": CrossEncoder,
    "overlap": _classic(Overlap),
    "vectors": _classic(Overlap, words=False, means=True),
    "overlap+vectors": _classic(Overlap, means=True),
    "islam-inkpen": _classic(WordPairing),
    "linstss": _classic(WordPairing, frequency=True),
    "post": _classic(WordPairing, pos=True),
    "pos-tf": _classic(WordPairing, frequency=True, pos=True),
}


def build(method: Method, lang: str, seed: int = 0) -> PairScorer:
    built: PairScorer = (
        configured(method, METHODS, lang, seed, ("ngrams",)) if isinstance(method, str) else clone(method)
    )
    return built


def load_model(model: ModelChoice = None) -> PairScorer:
    if isinstance(model, PairScorer):
        return model
    if model in (None, "default"):
        return Auto.shipped()
    if model == "fast":
        return shipped_alignment()
    if not Path(str(model)).is_dir():
        raise RenomeError(
            f"There is no model '{model}'; give --model default, fast, or a trained model's folder."
        )
    kinds = [KernelRidge, TextSteps, SuffixStemmer, Tagger, *PairScorer.__subclasses__()]
    loaded: PairScorer = load_estimator(Path(str(model)), "similarity", kinds)
    check_installed(loaded.packs_)
    return loaded
