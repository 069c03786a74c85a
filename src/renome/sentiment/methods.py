"""From a method's name and settings to its estimator."""

from collections.abc import Callable

from renome.evaluation.methods import configured
from renome.sentiment.auto import Auto
from renome.sentiment.bag_of_words import BagOfWords
from renome.sentiment.base import TextClassifier
from renome.sentiment.finetuned import Best, FineTuned
from renome.sentiment.lexicon.bayes import HajicBayes
from renome.sentiment.lexicon.polarity import PolarityLexicon
from renome.sentiment.linear import CLASSIFIERS
from renome.sentiment.mean_vectors import MeanVectors
from renome.sentiment.model import SentimentModel
from renome.sentiment.step_search import StepSearch
from renome.text.steps import TextSteps

Method = str | TextClassifier

_THESIS_SCOPES = {"subjectivity": 0, "sarcasm": 0, "four-way": 1}  # of negation; 2 in the other views


def thesis_steps(lang: str) -> TextSteps:
    return TextSteps(lang, tokeniser="reldi" if lang == "sr" else "plain", negation=2)


def _bag(classifier: str) -> Callable[[str], TextClassifier]:
    return lambda lang: BagOfWords(thesis_steps(lang), classifier)


METHODS: dict[str, Callable[[str], TextClassifier]] = {
    "auto": Auto,
    "best": Best,
    "finetune": FineTuned,
    **{classifier: _bag(classifier) for classifier in CLASSIFIERS},
    "search": lambda lang: StepSearch(thesis_steps(lang)),
    "vectors": lambda lang: MeanVectors(thesis_steps(lang)),
    "vectors+bag": lambda lang: MeanVectors(thesis_steps(lang), bag=True),
    "lexicon": PolarityLexicon,
    "bayes": HajicBayes,
}


def build(method: Method, lang: str, view: str | None, seed: int = 0) -> SentimentModel:
    """`method` is an estimator, or a name followed by settings, as in `svm ngrams=2 tfidf=true`."""
    if not isinstance(method, str):
        return SentimentModel(method, view)
    searched = (
        ("emoticons", "repeats", "morphology", "negation", "ngrams") if method.startswith("search") else ()
    )
    estimator = configured(method, METHODS, lang, seed, searched)
    by_view = {of: {"steps__negation": scope} for of, scope in _THESIS_SCOPES.items()}
    follows_thesis = "steps__negation" in estimator.get_params() and "negation=" not in method
    return SentimentModel(estimator, view, by_view if follows_thesis else None)
