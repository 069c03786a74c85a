"""The theses' tables beside ours: python -m benchmarks.sentiment [PART...]

The parts are auto, linear, vectors, lexicon, word_lists, peers, shipped, best and steps; by default all.
`peers` needs pip install fasttext, and `best` the train extra.
"""

import csv
import random
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.model_selection import GridSearchCV, train_test_split
from sklearn.pipeline import make_pipeline, make_union
from sklearn.svm import LinearSVC

from benchmarks.running import header, row
from renome import sentiment
from renome.evaluation.metrics import with_interval
from renome.evaluation.splits import duplicate_key
from renome.sentiment.views import reading_of
from renome.text.tokens import split_tokens
from training.corpora import DATA, WORK, news
from training.sentiment_model import PARLIAMENTS, Rows, parlasent

VIEWS = ("polarity", "subjectivity", "four-way", "six-way", "sarcasm")
CORRECTED, ORIGINAL = (
    DATA / f"sentiment/senticomments/SentiComments.SR.{kind}.txt" for kind in ("corr", "orig")
)
THESIS_BEST = (0.793, 0.887, 0.686, 0.627, 0.186)
THESIS_LINEAR, ITS_CLASSIFIERS = (0.782, 0.871, 0.640, 0.566, 0.186), ("nbsvm", "lr", "lr", "lr", "svm")
THESIS_VECTORS = (0.783, 0.885, 0.655, 0.586)
# Its accuracy on appliance reviews, which were never published.
HAJIC = {
    "lexicon": 0.889,
    "lexicon strength=mprec": 0.887,
    "lexicon strength=pmi": 0.878,
    "lexicon shift=25": 0.895,
    "lexicon min_frequency=10": 0.887,
    "lexicon class_frequency=20": 0.887,
    "lexicon flip=segment": None,
    "lexicon ngrams=2": None,
    "bayes smoothing=0.0001": 0.827,
    "bayes": None,
}
_POLAR_STARS = {0: "negative", 1: "negative", 4: "positive", 5: "positive"}
Predictor = Callable[[list[str]], list[str]]


def as_table(rows: Rows) -> list[dict[str, str]]:
    return [{"text": text, "label": label} for text, label in rows]


def every_view(name: str, file: Path, method: str, folds: int) -> None:
    views = sentiment.evaluate(file, lang="sr", method=method, folds=folds)["views"]
    row(name, *(with_interval(views[view], "f1") for view in VIEWS))


def auto() -> None:
    header("SentiComments.SR", *VIEWS)
    row("the thesis's best", *THESIS_BEST)
    every_view("auto", CORRECTED, "auto", 10)
    every_view("auto, uncorrected texts", ORIGINAL, "auto", 10)


def best() -> None:
    header("SentiComments.SR", *VIEWS)
    every_view("best, 5 folds", CORRECTED, "best", 5)


def measured(method: str, view: str) -> float:
    return sentiment.evaluate(CORRECTED, lang="sr", method=method, view=view)["f1"]


def linear() -> None:
    header("bag of words", *VIEWS)
    row("the thesis", *THESIS_LINEAR)
    row("here", *map(measured, ITS_CLASSIFIERS, VIEWS))


def vectors() -> None:
    corpus = WORK / "serbian-news.txt"
    WORK.mkdir(exist_ok=True)
    corpus.write_text("\n".join(" ".join(a.text.split()) for a in news() if a.lang == "sr"), encoding="utf-8")
    header("word vectors and bag of words", *VIEWS[:4])
    row("the thesis, vectors of a web corpus", *THESIS_VECTORS)
    row(
        "here, vectors of the Serbian news",
        *(measured(f"vectors+bag C=0.1 corpus={corpus}", v) for v in VIEWS[:4]),
    )


def steps() -> None:
    from renome.sentiment.report import summary

    print(summary(sentiment.compare(CORRECTED, lang="sr", view="polarity", search=True)))


def reviews(count: int, labels: dict[int, str]) -> Rows:
    """A random sample of the Czech film reviews, labelled by their stars."""
    files = {stars: (DATA / f"sentiment/csfd/{stars}.txt").read_text(encoding="utf-8") for stars in labels}
    rows = [(line.partition(",")[2].strip(), labels[s]) for s in labels for line in files[s].split("\n")]
    return random.Random(0).sample(list({duplicate_key(r[0]): r for r in rows if r[0]}.values()), count)


def lexicon() -> None:
    rows = as_table(reviews(6000, _POLAR_STARS))
    header("ten random halves", "the thesis's accuracy", "accuracy", "weighted F1")
    for method, published in HAJIC.items():
        scores = sentiment.evaluate(rows, lang="cs", method=method, view="polarity", split="halves")
        row(method, published, scores["accuracy"], scores["f1"])
    row("majority baseline", 0.630, scores["majority_accuracy"], scores["majority_f1"])


def word_lists() -> None:
    rows = as_table(reviews(6000, _POLAR_STARS))
    sublex = sentiment.lexicon.import_(DATA / "sentiment/sublex/sublex_1_0.csv", lang="cs")
    seeds = [{"lemma": word, "polarity": "positive"} for word in ("skvělý", "výborný", "krásný", "úžasný")]
    seeds += [{"lemma": word, "polarity": "negative"} for word in ("špatný", "nuda", "trapný", "blbost")]
    grown = sentiment.lexicon.grow(seeds, rows[:3000], lang="cs")
    header("with no labels, on 3,000 other reviews", "macro-F1")
    for name, model in (
        ("SubLex", sublex),
        ("8 seeds", sentiment.lexicon.import_(seeds, lang="cs")),
        ("grown", grown),
    ):
        row(name, sentiment.evaluate(rows[3000:], model=model, view="polarity")["macro_f1"])


def swahili(split: str) -> Rows:
    with (DATA / f"sentiment/afrisenti-swa/{split}.tsv").open(encoding="utf-8", newline="") as lines:
        return [
            (r["tweet"], r["label"]) for r in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
        ]


def three_way(rows: Rows) -> Rows:
    reading = reading_of((label for _, label in rows), "three-way")
    return [(text, str(reading[label])) for text, label in rows]


def tuned_svm(texts: list[str], labels: list[str]) -> Predictor:
    words = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True)
    characters = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True, min_df=2)
    features = make_union(words, characters)
    grid = {"C": [0.03, 0.1, 0.3, 1, 3], "class_weight": [None, "balanced"]}
    return (
        make_pipeline(features, GridSearchCV(LinearSVC(), grid, scoring="f1_macro"))
        .fit(texts, labels)
        .predict
    )


def tuned_fasttext(texts: list[str], labels: list[str]) -> Predictor:
    import fasttext

    def line(text: str) -> str:
        return " ".join(split_tokens(text.lower()))

    def fitted(rows: Rows, **settings: float) -> Predictor:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "rows.txt"
            path.write_text(
                "".join(f"__label__{label} {line(text)}\n" for text, label in rows), encoding="utf-8"
            )
            model = fasttext.train_supervised(
                str(path), lr=0.3, dim=50, bucket=200_000, thread=1, verbose=0, **settings
            )
        return lambda new: [
            found[0].removeprefix("__label__") for found in model.predict(list(map(line, new)))[0]
        ]

    rows = list(zip(texts, labels, strict=True))
    kept, held = train_test_split(rows, test_size=0.2, random_state=0)
    grid = [{"epoch": e, **grams} for e in (10, 40) for grams in ({"wordNgrams": 2}, {"minn": 3, "maxn": 5})]
    return fitted(rows, **max(grid, key=lambda settings: f1_of(fitted(kept, **settings), held, "macro")))


def f1_of(predict: Predictor, rows: Rows, average: str) -> float:
    texts, labels = map(list, zip(*rows, strict=True))
    return float(f1_score(labels, predict(texts), average=average))


def peers() -> None:
    stars = {0: "negative", 1: "negative", 2: "neutral", 3: "neutral", 4: "positive", 5: "positive"}
    czech = reviews(7500, stars)
    sets = {
        "Swahili tweets": ("sw", swahili("train"), swahili("test")),
        "Czech reviews": ("cs", czech[:6000], czech[6000:]),
    }
    for lang in ("cs", "sr"):
        sets[f"ParlaSent {PARLIAMENTS[lang]}"] = (
            lang,
            *(three_way(parlasent(lang, s)) for s in ("train", "test")),
        )
    header("macro-F1 / weighted F1, seconds to train", "auto", "TF-IDF SVM", "fastText")
    for name, (lang, train, test) in sets.items():
        cells = []
        for trainer in (
            lambda x, y, lang=lang: sentiment.Auto(lang).fit(x, y).predict,
            tuned_svm,
            tuned_fasttext,
        ):
            started = time.perf_counter()
            predict = trainer(*map(list, zip(*train, strict=True)))
            seconds = time.perf_counter() - started
            cells.append(
                "{:.3f} / {:.3f}, ".format(*(f1_of(predict, test, mean) for mean in ("macro", "weighted")))
                + f"{seconds:.0f} s"
            )
        row(name, *cells)


def shipped() -> None:
    header("the shipped model, three-way", "rows", "macro-F1")
    sets = {
        f"ParlaSent {name}, test": as_table(parlasent(lang, "test")) for lang, name in PARLIAMENTS.items()
    }
    for name, rows in (sets | {"SentiComments.SR, uncorrected": ORIGINAL}).items():
        scores = sentiment.evaluate(rows, model="default", view="three-way")
        row(name, f"{scores['rows']:,}", with_interval(scores, "macro_f1"))


if __name__ == "__main__":
    parts = {
        part.__name__: part
        for part in (auto, linear, vectors, lexicon, word_lists, peers, shipped, best, steps)
    }
    for name in sys.argv[1:] or parts:
        parts[name]()
