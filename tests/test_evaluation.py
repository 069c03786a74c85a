import json
import random
import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import f1_score, precision_score
from test_sentiment import comments, table

from renome import RenomeError, sentiment
from renome.evaluation import splits
from renome.evaluation.metrics import confusions, paired_test, score, weighted_f1


@given(
    st.lists(
        st.tuples(st.integers(0, 30), st.sampled_from("abc"), st.integers(0, 40)), min_size=8, max_size=60
    )
)
def test_folds_cover_each_row_once_and_part_no_duplicates_or_groups(rows):
    rows = [*rows, (98, "a", 98), (99, "b", 99)]
    texts = [f"Čas {number}!" if i % 2 else f"cas  {number}" for i, (number, _, _) in enumerate(rows)]
    made = splits.folds([row[1] for row in rows], splits.units(texts, [row[2] for row in rows]), 3)
    assert sorted(i for _, test in made for i in test) == list(range(len(rows)))
    for train, test in made:
        assert len(test)
        for column in (0, 2):
            assert not {rows[i][column] for i in train} & {rows[i][column] for i in test}


def test_folds_keep_the_classes_even():
    labels = np.array(["a"] * 50 + ["b"] * 20 + ["c"] * 5)
    for _, test in splits.folds(labels, np.arange(75), 5, seed=3):
        assert np.unique(labels[test], return_counts=True)[1].tolist() == [10, 4, 1]


@given(st.lists(st.tuples(st.sampled_from("abc"), st.integers(0, 2)), min_size=1, max_size=30))
def test_scores_agree_with_scikit_learn(rows):
    labels, predicted = [label for label, _ in rows], ["abc"[i] for _, i in rows]
    found = score(labels, np.eye(3)[[i for _, i in rows]], "abc")
    for name, oracle, average in (
        ("weighted_f1", f1_score, "weighted"),
        ("macro_f1", f1_score, "macro"),
        ("weighted_precision", precision_score, "weighted"),
    ):
        assert found[name] == pytest.approx(
            oracle(labels, predicted, average=average, zero_division=0), abs=1e-4
        )


def test_the_paired_test_keeps_its_level_and_finds_a_real_gap():
    chance = np.random.default_rng(0)
    truth = chance.integers(2, size=200)

    def model(accuracy):
        predicted = truth ^ (chance.random(200) > accuracy)
        return confusions(["ab"[i] for i in truth], np.eye(2)[predicted], "ab", None)

    assert np.mean([paired_test(model(0.8), model(0.8), weighted_f1) <= 0.05 for _ in range(40)]) <= 0.125
    assert paired_test(model(0.9), model(0.7), weighted_f1) < 0.01


@pytest.mark.parametrize("method", ["svm C=10", "auto encoder=false", "lexicon"])
def test_duplicates_with_random_labels_score_no_better_than_chance(method):
    chance = random.Random(0)
    rows = [
        {"text": "".join(chance.choices("bcdfghklmn", k=12)), "label": chance.choice("xy")} for _ in range(80)
    ]
    copies = [row | {"text": row["text"].upper() + "!"} for row in rows]
    assert sentiment.evaluate(rows + copies, lang="en", method=method, folds=4)["accuracy"] < 0.65


def test_groups_are_held_out_whole():
    rows = [
        {"text": f"topic{i // 6} word{i}", "label": "xy"[i // 6 % 2], "thread": i // 6} for i in range(72)
    ]
    options = {"lang": "en", "method": "mnb", "folds": 3}
    assert sentiment.evaluate(rows, **options)["accuracy"] == 1
    assert sentiment.evaluate(rows, split="grouped", **options)["accuracy"] <= 0.5
    with pytest.raises(RenomeError, match="--column group="):
        sentiment.evaluate(comments(), split="grouped", **options)


def test_a_seed_repeats_and_every_view_is_measured_even_with_one_sarcastic_row():
    rows = comments(6, ["+1", "-1", "+NS"]) + comments(1, ["-1s"])
    first, second = (sentiment.evaluate(rows, lang="sr", method="mnb", split="halves", seed=4) for _ in "12")
    assert first == second
    assert list(first["views"]) == ["six-way", "polarity", "subjectivity", "three-way", "four-way", "sarcasm"]
    assert first["views"]["sarcasm"]["f1"] == 0 < first["majority_f1"] < first["f1"]


def test_a_test_file_and_a_trained_model(capsys):
    rows, new = comments(6, ["+1", "-1"]), comments(2, ["+1", "-1"], seed=9)
    result = sentiment.evaluate(rows + new[:1], test=new, lang="sr", method="mnb", view="polarity")
    assert (result["rows"], result["f1"]) == (4, 1) and "1 training rows also" in capsys.readouterr().err
    model = sentiment.train(comments(), lang="sr", method="mnb")
    worded = [row | {"label": "Negative" if row["label"] == "+1" else "Positive"} for row in new]
    assert sentiment.evaluate(worded, model=model, view="polarity")["accuracy"] == 0
    with pytest.raises(RenomeError, match="does not know the label 'sport'"):
        sentiment.evaluate([{"text": "film", "label": "sport"}], model=model)


def test_the_search_adopts_the_step_that_helps():
    pairs = [(f"not good but bad n{i}", "negative") for i in range(12)]
    pairs += [(f"not bad but good p{i}", "positive") for i in range(12)]
    rows = [{"text": text, "label": label} for text, label in pairs]
    result = sentiment.compare(rows, lang="en", methods=["mnb", "cnb"], search=True, folds=3)
    assert [trial["option"] for trial in result["search"] if trial["adopted"]] == ["words alone", "scope 1"]
    assert result["methods"][0]["f1"] == 1


def test_compare_writes_a_report_in_which_text_stays_text(run, tmp_path):
    from playwright.sync_api import sync_playwright

    hostile = {"text": "<script>alert(1)</script> odličan sjajan", "label": "-1"}
    table(tmp_path / "t.csv", [*comments(20, ["+1", "-1"]), hostile])
    methods = "--method", "lexicon min_frequency=999", "--method", "mnb"
    done = run(
        "sentiment", "compare", "t.csv", "--lang", "sr", *methods, "--folds", 4, "--json", "--out", "r"
    )
    best, other = json.loads(done.stdout)["methods"]
    assert best["method"] == "mnb" and other["p"] < 0.05
    assert "majority baseline" in run("sentiment", "compare", "t.csv", *methods, "--folds", 2).stdout
    if not shutil.which("chromium"):
        pytest.skip("Chromium is not on PATH")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_viewport_size({"width": 380, "height": 700})
        page.goto((tmp_path / "r/report.html").as_uri())
        assert page.locator(".errors .text").first.inner_text() == hostile["text"]
        assert page.locator("#curve circle").count() == 8
        assert page.evaluate("document.documentElement.scrollWidth") <= 380


def test_numbers_keep_their_meaning_in_a_fold_that_lacks_a_class(tmp_path):
    names = {"+1": "1", "+NS": "0", "-1": "-1"}
    rows = [row | {"label": names[row["label"]]} for row in comments(12, ["+1", "+NS"]) + comments(1, ["-1"])]
    result = sentiment.evaluate(rows, lang="sr", method="mnb", folds=3, view="three-way", out=tmp_path)
    assert result["accuracy"] == 0.96


def test_a_trained_model_is_measured_only_where_the_file_can_tell():
    model, rows = sentiment.train(comments(), lang="sr", method="mnb"), comments(3, ["+1", "-1"])
    assert "sarcasm" not in sentiment.evaluate(rows, model=model)["views"]
    with pytest.raises(RenomeError, match="0 could be negative or neutral"):
        sentiment.evaluate([row | {"label": int(row["label"] == "+1")} for row in rows], model=model)
