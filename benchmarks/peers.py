"""What a user would run instead of renome, each as a process: python -m benchmarks.peers NAME ARGUMENT...

Each prints its answers as JSON, and imports only what it needs.
"""

import csv
import json
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

LABELS = ("negative", "neutral", "positive")


def rows_of(path: str) -> list[dict[str, Any]]:
    with Path(path).open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def masked(row: dict[str, Any], mask: str = "<mask>") -> str:
    return row["text"][: row["start"]] + mask + row["text"][row["end"] :]


def fasttext_line(row: dict[str, Any]) -> str:
    return " ".join(re.findall(r"\w+|[^\w\s]", masked(row, " _name_ ").lower()))


def portrayal_network(folder: str) -> Any:
    """XLM-R with renome's weights, and its head on the mean token and the mask."""
    import torch
    import transformers

    class Head(torch.nn.Linear):
        def forward(self, states: Any) -> Any:
            means = [(states * w[..., None]).sum(1) / w.sum(1, keepdim=True) for w in self.pooled]
            return super().forward(torch.cat(means, 1))

    def note_places(module: Any, arguments: Any, named: dict[str, Any]) -> None:
        head.pooled = named["attention_mask"].float(), (named["input_ids"] == 250001).float()

    network = transformers.AutoModelForSequenceClassification.from_pretrained(
        folder, id2label=dict(enumerate(LABELS))
    )
    network.classifier = head = Head(2 * network.config.hidden_size, len(LABELS))
    head.load_state_dict(torch.load(Path(folder) / "head.pt"))
    network.register_forward_pre_hook(note_places, with_kwargs=True)
    return network


def pipeline(file: str, folder: str) -> list[str]:
    import transformers

    classify = transformers.pipeline("text-classification", portrayal_network(folder), tokenizer=folder)
    return [answer["label"] for answer in classify(list(map(masked, rows_of(file))), batch_size=16)]


def onnx(file: str, folder: str) -> list[str]:
    """One sentence a call on each of two cores, which is the fastest way to run it."""
    import numpy as np
    import onnxruntime
    from tokenizers import Tokenizer

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(f"{folder}/int8.onnx", options)

    def label(encoded: Any) -> str:
        return LABELS[session.run(None, {"ids": np.array([encoded.ids])})[0].argmax()]

    texts = Tokenizer.from_file(f"{folder}/tokenizer.json").encode_batch(list(map(masked, rows_of(file))))
    return list(ThreadPoolExecutor(2).map(label, texts))


def fasttext(file: str, model: str, out: str) -> list[str]:
    import fasttext

    rows = rows_of(file)
    labels, chances = fasttext.load_model(model).predict(list(map(fasttext_line, rows)), k=3)
    with Path(out).open("w", encoding="utf-8", newline="") as table:
        csv.writer(table).writerows(
            [*r.values(), *ls, *ps] for r, ls, ps in zip(rows, labels, chances, strict=True)
        )
    return [found[0].removeprefix("__label__") for found in labels]


def spacy(file: str, names: str) -> int:
    """The mentions found, given every form that renome generates."""
    import spacy
    from spacy.matcher import PhraseMatcher

    nlp = spacy.blank("cs")
    nlp.add_pipe("sentencizer")
    matcher = PhraseMatcher(nlp.vocab)
    with Path(names).open(encoding="utf-8", newline="") as lines:
        for row in csv.DictReader(lines):
            if row["status"] == "generated":
                matcher.add(row["person"], [nlp.make_doc(row["form"])])
    documents = nlp.pipe(row[field] for row in rows_of(file) for field in ("title", "text"))
    return len([doc[start].sent.text for doc in documents for _, start, _ in matcher(doc)])


def setfit(train: str, test: str) -> list[str]:
    """Two pairs of each kind for a text, where its default takes every pair."""
    from tempfile import TemporaryDirectory

    from datasets import Dataset
    from setfit import SetFitModel, Trainer, TrainingArguments

    from renome.encoders.hub import XLM_R, encoder_folder

    rows = [{"text": row["text"], "label": int(row["label"] == "positive")} for row in rows_of(train)]
    model = SetFitModel.from_pretrained(str(encoder_folder(XLM_R)))
    with TemporaryDirectory() as scratch:
        settings = TrainingArguments(
            scratch, num_iterations=2, save_strategy="no", report_to="none", max_length=128
        )
        Trainer(model, settings, Dataset.from_list(rows)).train()
    return [LABELS[2 * int(label)] for label in model.predict([row["text"] for row in rows_of(test)])]


def grid(file: str, folds: str, *settings: str) -> list[float]:
    """Nested cross-validation of the five classifiers under each setting, on tokens that are made once."""
    import numpy as np
    from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_score
    from sklearn.naive_bayes import ComplementNB, MultinomialNB
    from sklearn.pipeline import Pipeline
    from sklearn.svm import LinearSVC

    from renome.sentiment.methods import build

    class NBSVM(LinearSVC):
        def __init__(self, C: float = 1, beta: float = 0.5) -> None:
            super().__init__(C=C, dual=False)
            self.beta = beta

        def fit(self, X: Any, y: Any) -> Any:
            inside, outside = (1 + X[side].sum(axis=0).A1 for side in (y, ~y))
            ratios = np.log(inside / inside.sum() / (outside / outside.sum()))
            super().fit(X.multiply(ratios).tocsr(), y)
            self.coef_ = ((1 - self.beta) * np.abs(self.coef_).mean() + self.beta * self.coef_) * ratios
            self.intercept_ *= self.beta
            return self

    rows, costs, scores = rows_of(file), {"model__C": [0.01, 0.1, 1, 10, 100]}, []
    wanted = np.array([row["label"] == "positive" for row in rows])
    classifiers = [
        (MultinomialNB(), {}),
        (ComplementNB(), {}),
        (LogisticRegression(solver="liblinear"), costs),
    ]
    classifiers += [(LinearSVC(dual=False), costs), (NBSVM(), costs | {"model__beta": [0.25, 0.5]})]
    for setting in settings:
        bag = build(f"lr {setting}", "sr", None).estimator
        tokens = bag.steps.transform([row["text"] for row in rows])
        for model, choices in classifiers:
            counter = (TfidfVectorizer if bag.tfidf else CountVectorizer)(
                analyzer=list, binary=isinstance(model, NBSVM)
            )
            whole = Pipeline([("counts", counter), ("model", model)])
            tuned = GridSearchCV(whole, choices, scoring="f1_weighted") if choices else whole
            splits = StratifiedKFold(int(folds), shuffle=True, random_state=0)
            scores.append(cross_val_score(tuned, tokens, wanted, scoring="f1_weighted", cv=splits).mean())
    return scores


def cross_encoder(file: str) -> list[float]:
    """Its head is untrained, which takes no time off."""
    from sentence_transformers import CrossEncoder

    model = CrossEncoder("google-bert/bert-base-multilingual-cased", num_labels=1)
    return model.predict([(row["text1"], row["text2"]) for row in rows_of(file)]).tolist()


def krippendorff(file: str) -> list[float]:
    import krippendorff
    import numpy as np

    cells = np.loadtxt(file, dtype=str, delimiter=",", skiprows=1)
    codes, random = np.unique(cells, return_inverse=True)[1].reshape(cells.shape), np.random.default_rng(0)
    samples = (random.choice(codes, len(codes)) if turn else codes for turn in range(1001))
    alpha, *others = (krippendorff.alpha(sample.T, level_of_measurement="nominal") for sample in samples)
    return [alpha, *np.percentile(others, [2.5, 97.5])]


if __name__ == "__main__":
    print("\n" + json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
