"""Chooses and measures the rule that labels an article, on PerSenT: python -m training.article_rule

The weight of polar sentences is chosen on four folds and measured on the fifth, in turn.
"""

import numpy as np
import polars as pl
from sklearn.metrics import accuracy_score, f1_score
from sklearn.model_selection import StratifiedKFold

from renome.evaluation.predictions import probability_columns
from renome.portrayal import LABELS, load_model
from renome.portrayal.articles import article_label
from renome.text.names import PeopleFinder, Person
from renome.text.packs import pack_for
from renome.text.sentences import split_sentences
from renome.tracking.finds import sentence_around
from training.corpora import DATA

WEIGHTS = (1, 1.5, 2, 3, 4, 6, 8, 12, 20)


def scored_sentences() -> pl.DataFrame:
    table, pack, rows = (
        pl.read_csv(DATA / "portrayal/persent/dev.csv", infer_schema=False),
        pack_for("en"),
        [],
    )
    for number, (name, text, truth) in enumerate(table["TARGET_ENTITY", "DOCUMENT", "TRUE_SENTIMENT"].rows()):
        sentences = split_sentences(text, pack)
        for mention in PeopleFinder([Person(name)], pack).find({"text": text}).mentions:
            first, last = sentence_around(text, sentences, mention.start, mention.end)
            rows.append((number, truth.lower(), text[first:last], mention.start - first, mention.end - first))
    found = pl.DataFrame(rows, ["article", "truth", "text", "start", "end"], orient="row")
    found = found.unique(["article", "text"], keep="first", maintain_order=True)
    print(f"{found['article'].n_unique()} of {table.height} articles found, {found.height} sentences")
    return found.with_columns(
        probability_columns(load_model().predict_proba(found["text", "start", "end"].rows()), LABELS, "label")
    )


def main() -> None:
    articles = scored_sentences().group_by("article", maintain_order=True)
    truth = articles.first()["truth"].to_numpy()
    labels = {weight: articles.agg(article_label(weight))["label"].to_numpy() for weight in WEIGHTS}

    def best_weight(rows: np.ndarray) -> float:
        return max(WEIGHTS, key=lambda weight: f1_score(truth[rows], labels[weight][rows], average="macro"))

    chosen = np.empty_like(truth)
    for train, test in StratifiedKFold(5, shuffle=True, random_state=0).split(truth, truth):
        chosen[test] = labels[best_weight(train)][test]
    majority = np.full_like(truth, pl.Series(truth).mode()[0])
    rules = {"majority": majority, "plain average": labels[1], "weighted, cross-validated": chosen}
    for name, predicted in (rules | {f"weight {weight}": labels[weight] for weight in WEIGHTS}).items():
        f1, accuracy = f1_score(truth, predicted, average="macro"), accuracy_score(truth, predicted)
        print(f"{name}: macro-F1 {f1:.3f}, accuracy {accuracy:.3f}")
    print("the best weight on all articles:", best_weight(np.arange(len(truth))))


if __name__ == "__main__":
    main()
