"""The sentiment of short texts: train, predict, evaluate and compare."""

from typing import TYPE_CHECKING

from renome.lazy import on_first_use

if TYPE_CHECKING:
    from renome.sentiment import lexicon
    from renome.sentiment.auto import Auto
    from renome.sentiment.bag_of_words import BagOfWords
    from renome.sentiment.commands import predict, train
    from renome.sentiment.evaluating import compare, evaluate
    from renome.sentiment.finetuned import Best, FineTuned
    from renome.sentiment.lexicon.bayes import HajicBayes
    from renome.sentiment.lexicon.polarity import PolarityLexicon
    from renome.sentiment.loading import load_model
    from renome.sentiment.mean_vectors import MeanVectors
    from renome.sentiment.model import SentimentModel
    from renome.sentiment.step_search import StepSearch

__all__ = [
    "Auto",
    "BagOfWords",
    "Best",
    "FineTuned",
    "HajicBayes",
    "MeanVectors",
    "PolarityLexicon",
    "SentimentModel",
    "StepSearch",
    "compare",
    "evaluate",
    "lexicon",
    "load_model",
    "predict",
    "train",
]
__getattr__ = on_first_use(
    __name__,
    {
        "": "lexicon",
        "auto": "Auto",
        "bag_of_words": "BagOfWords",
        "commands": "predict train",
        "evaluating": "compare evaluate",
        "finetuned": "Best FineTuned",
        "lexicon.bayes": "HajicBayes",
        "lexicon.polarity": "PolarityLexicon",
        "loading": "load_model",
        "mean_vectors": "MeanVectors",
        "model": "SentimentModel",
        "step_search": "StepSearch",
    },
)
