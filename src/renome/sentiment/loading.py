"""Opens the shipped sentiment model, or any other by its folder."""

from importlib import import_module
from os import PathLike
from pathlib import Path

from renome.errors import RenomeError
from renome.sentiment.base import TextClassifier
from renome.sentiment.model import SentimentModel
from renome.sentiment.pretrained import SHIPPED
from renome.storage.estimators import load_estimator
from renome.text.morphology.stemming import SuffixStemmer
from renome.text.morphology.tagger import Tagger
from renome.text.pack_files import check_installed
from renome.text.steps import TextSteps

ModelChoice = str | PathLike[str] | SentimentModel | None


def load_model(model: ModelChoice = None) -> SentimentModel:
    if isinstance(model, SentimentModel):
        return model
    folder = SHIPPED if model in (None, "default") else Path(str(model))
    if not folder.is_dir():
        raise RenomeError(f"There is no model '{model}'; give --model default, or a trained model's folder.")
    import_module("renome.sentiment.methods")  # defines every classifier
    kinds = [SentimentModel, TextSteps, SuffixStemmer, Tagger, *TextClassifier.__subclasses__()]
    loaded: SentimentModel = load_estimator(folder, "sentiment", kinds)
    check_installed(loaded.packs_)
    return loaded
