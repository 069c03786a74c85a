import json
import sqlite3
from collections import Counter

import polars as pl
import pytest

import renome
from benchmarks.simulations import corrected_coverage
from renome import RenomeError, annotate
from renome.annotation import projects, reviewing
from renome.annotation.records import records_of
from renome.annotation.working import Answer, Desk
from renome.storage import workspace as storage
from renome.storage.workspace import Workspace
from renome.tracking.sample import NEWS, PEOPLE

TEXTS = [{"text": f"Komentář číslo {i}"} for i in range(40)]
EMOJI = "😀 Novák lže,\n\t=1+1"
SHAPES = {
    "sentiment": ({}, "+1", "-Ms"),
    "similarity": ({"text2": 'Jiný "text'}, "3", "0"),
    "portrayal": ({"start": 2, "end": 7}, "negative", "positive"),
    "article": ({"person": "Jan Novák"}, "negative", "neutral"),
    "spans": ({}, '[[0, 0, "EXTERN positive"], [2, 7, "target negative"]]', "[]"),
    "labels": ({}, "Sport", "007"),
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "work.db"


def desk(path, name, project="p", **options):
    workspace = Workspace(path)
    token = annotate.invite(path, project, name, **options).split("/")[-2]
    return Desk(workspace, projects.annotator_of(workspace, token))


def work(at, label, count=10**6, seconds=1):
    """Answers until nothing is left, and gives the texts seen."""
    seen = []
    while len(seen) < count and "answer" in (item := Desk(at.workspace, at.annotator).item()):
        seen.append("".join(text for text, _ in item["texts"][0]))
        at.save(
            Answer(item["answer"]["number"], label(seen[-1]) if callable(label) else label, seconds=seconds)
        )
    return seen


def project_of(path, name="p"):
    return projects.find(Workspace(path), name)


def test_calibration_comes_first_and_then_each_group_gets_its_overlap(path):
    annotate.new(path, "p", TEXTS, lang="cs", overlap=2, calibration=4)
    desks = [desk(path, name) for name in "abc"] + [desk(path, "d", group="control")]
    first = [work(one, "+1") for one in desks]
    assert len(first[0]) == 4 and all(seen == first[0] for seen in first)
    projects.configure(project_of(path)._replace(calibrating=False))
    seen = [text for _ in range(10) for one in desks[:3] for text in work(one, "+1", 3)]
    assert set(Counter(seen).values()) == {2} and len(set(seen)) == 36 == len(work(desks[3], "+1"))


def test_a_revoked_annotators_open_item_goes_to_another(path):
    annotate.new(path, "p", TEXTS[:3], lang="cs")
    leaving, staying = desk(path, "a"), desk(path, "b")
    work(leaving, "+1", 1)
    leaving.item()
    assert work(staying, "+1") == ["Komentář číslo 2"]
    annotate.revoke(path, "p", "a")
    assert work(staying, "+1") == ["Komentář číslo 1"]


def test_repeats_measure_self_agreement_and_stay_out_of_the_final_labels(path):
    annotate.new(path, "p", TEXTS, lang="cs", repeats=0.2)
    met = set()
    seen = work(desk(path, "a"), lambda text: "-1" if text in met else met.add(text) or "+1")
    [row] = reviewing.team(project_of(path))
    assert row["repeats"] == len(seen) - 40 >= 6 and row["same"] == 0 and row["speed"] == 3600
    assert {one.label for one in reviewing.judged(project_of(path))} == {"+1"}


def test_ace_comes_from_the_recorded_speeds(path):
    annotate.new(path, "p", TEXTS, lang="cs", overlap=2)
    for name in "ab":
        work(desk(path, name, group="guided"), lambda text: "+1" if text[-1] in "01234" else "-1", seconds=4)
    for name, digits in (("c", "01234"), ("d", "02468")):
        work(
            desk(path, name, group="free", guided=False),
            lambda text, own=digits: "+1" if text[-1] in own else "-1",
            seconds=2,
        )
    project = project_of(path)
    assert reviewing.agreement_of(project, reviewing.judged(project))["groups"]["guided"]["ace"] == 2


@pytest.mark.parametrize(
    ("task", "labels", "rule", "final"),
    [
        ("sentiment", ["+1", "+1", "-1"], "majority", "+1"),
        ("sentiment", ["+1", "-1"], "majority", None),
        ("similarity", ["1", "4"], "mean", "2.5"),
        ("portrayal", ["negative", "negative", "neutral"], "hajic", "neutral"),
        ("spans", ['[[2, 7, "target negative"]]', '[[0, 0, "EXTERN positive"]]'], "hajic", "both"),
    ],
)
def test_rules_settle_disagreements(path, task, labels, rule, final):
    rows = [
        {"text": EMOJI, "annotator": i + 1, "label": label} | SHAPES[task][0]
        for i, label in enumerate(labels)
    ]
    annotate.new(path, "p", rows, task=task, lang="cs")
    assert reviewing.judged(project_of(path))[0].label is None
    annotate.settle(path, "p", rule=rule)
    assert reviewing.judged(project_of(path))[0].label == final


@pytest.mark.parametrize("form", ["csv", "xlsx", "jsonl", "parquet", "doccano", "label-studio"])
@pytest.mark.parametrize("task", SHAPES)
def test_a_round_trip_loses_nothing(path, tmp_path, task, form):
    more, one, other = SHAPES[task]
    options = {"task": task, "lang": "cs", "labels": [one, other] if task == "labels" else ()}
    rows = [{"id": f"00{i}", "text": EMOJI + "!" * (i % 3), "outlet": "Deník"} | more for i in range(4)]
    annotate.new(path, "p", rows, overlap=2, **options)
    eva, jan = desk(path, "Eva Ž.", group="g"), desk(path, "../Jan", group="g", guided=False)
    for at, answer in (
        (eva, Answer(1, one, note="proč?", seconds=2.5)),
        (eva, Answer(2, postponed=True)),
        (jan, Answer(1, other, corrected="-opraveno")),
    ):
        at.item()
        at.save(answer)
    reviewing.settle_one(eva.project, 1, "both" if task == "spans" else one)
    kind = form if form in ("doccano", "label-studio") else "answers"
    annotate.export(path, "p", out=tmp_path / f"out.{form}", format=kind)
    annotate.new(path, "copy", tmp_path / f"out.{form}", **options)
    assert records_of(project_of(path, "copy")) == records_of(project_of(path))
    annotate.import_(path, "p", tmp_path / f"out.{form}")
    assert len(records_of(project_of(path))) == 5


def test_doccanos_own_export_counts_in_utf16(path, tmp_path):
    line = {"id": 1, "text": "😀 Novák", "label": [[3, 8, "target negative"]], "Comments": []}
    (tmp_path / "eva.jsonl").write_text(json.dumps(line))
    annotate.new(path, "p", tmp_path / "eva.jsonl", task="spans", lang="cs")
    [record] = records_of(project_of(path))
    assert (record["annotator"], json.loads(record["label"])) == ("eva", [[2, 7, "target negative"]])
    annotate.export(path, "p", out=tmp_path / "out", format="doccano")
    assert json.loads((tmp_path / "out/eva.jsonl").read_text("utf-8"))["label"] == line["label"]


def test_stsannos_file_comes_back_as_it_was(path, tmp_path):
    text = '4\tPrvi tekst\t"Drugi tekst\n?\tTreći tekst\tČetvrti tekst\nPeti tekst\tŠesti tekst\n'
    (tmp_path / "eva.txt").write_text(text, "utf-8")
    annotate.new(path, "p", tmp_path / "eva.txt", task="similarity", lang="sr")
    annotate.export(path, "p", out=tmp_path / "out.txt", format="stsanno")
    assert (tmp_path / "out.txt").read_text("utf-8") == text


@pytest.mark.parametrize(
    ("task", "method"), [("sentiment", "mnb"), ("similarity", "overlap"), ("portrayal", "fast")]
)
def test_an_export_feeds_train(path, tmp_path, task, method):
    more, *labels = SHAPES[task]
    annotate.new(path, "p", [{"text": f"A Novák řekl {i}"} | more for i in range(24)], task=task, lang="cs")
    work(desk(path, "a"), lambda text: labels[int(text[-1]) % 2])
    annotate.export(path, "p", out=tmp_path / "corpus.csv")
    getattr(renome, task).train(tmp_path / "corpus.csv", lang="cs", method=method, out=tmp_path / "m")
    assert (tmp_path / "m/model.json").is_file()


def test_a_bad_row_or_a_clashing_answer_changes_nothing(path, capsys):
    annotate.new(path, "p", [{"text": "a", "label": "1", "annotator": "eva"}], lang="cs")
    with pytest.raises(RenomeError, match="Row 2 of the data frame: 'good' is not a label"):
        annotate.import_(path, "p", [{"text": "b"}, {"text": "c", "label": "good"}])
    annotate.import_(path, "p", [{"text": "a", "label": "-1", "annotator": "eva"}])
    assert [record["label"] for record in records_of(project_of(path))] == ["+1"]
    assert "1 answers differ" in capsys.readouterr().err


@pytest.mark.parametrize("task", ["portrayal", "article", "spans"])
def test_hidden_names_do_not_reach_the_annotator(path, task):
    annotate.new(
        path,
        "p",
        [{"text": "Jan Novák lže. Novákův plán padl.", "person": "Jan Novák"}],
        task=task,
        lang="cs",
        hide_names=True,
    )
    shown = json.dumps(desk(path, "a").item(), ensure_ascii=False)
    assert "Nov" not in shown and "Jan" not in shown and "plán padl" in shown


def test_the_unsure_items_come_first(path):
    texts = ["Excellent work, thank you!", "Well, it was something.", "A total disaster and a waste."]
    annotate.new(path, "p", [{"text": text} for text in texts], lang="en")
    annotate.order(path, "p")
    assert work(desk(path, "a"), "+1", 1) == texts[1:2]


def test_a_workspace_is_migrated_whole_and_a_newer_or_foreign_one_is_left_alone(path, tmp_path, monkeypatch):
    annotate.new(path, "p", TEXTS, lang="cs")
    with monkeypatch.context() as later:
        later.setattr(storage, "MIGRATIONS", [*storage.MIGRATIONS, "ALTER TABLE items ADD later DEFAULT 1"])
        assert Workspace(path).value("SELECT sum(later) FROM items") == 40
    with pytest.raises(RenomeError, match="newer renome"):
        Workspace(path)
    sqlite3.connect(tmp_path / "other.db").execute("CREATE TABLE mine (x)")
    (tmp_path / "notes.txt").write_text("not a database, but long enough to be read as one" * 9)
    for name in ("other.db", "notes.txt"):
        with pytest.raises(RenomeError, match="not a whole renome workspace"):
            annotate.new(tmp_path / name, "p", TEXTS, lang="cs")


def test_a_random_sample_corrects_the_report(path, tmp_path, capsys):
    options = {"model": "fast", "out": tmp_path / "r", "period": "week"}
    before = renome.track(NEWS, PEOPLE[:2], **options).summary.filter(pl.col("outlet").is_null())
    annotate.sample(tmp_path / "r", path, "p", size=40)
    eva = desk(path, "eva")
    assert not any("Helen Ashgrove" in text and "Quillfeather" in text for text in work(eva, "negative"))
    eva.save(Answer(next(n for n in range(9, 20) if eva._own(n)["person"] == PEOPLE[1]), postponed=True))
    annotate.import_(path, "p", [{"text": "Helen Ashgrove won.", "person": PEOPLE[0], "label": "positive"}])
    result = renome.track(NEWS, PEOPLE[:2], labels=path, **options)
    helen, martin = result.summary.filter(pl.col("outlet").is_null()).to_dicts()
    assert (helen["labelled"], helen["corrected"], martin["corrected"]) == (40, True, False)
    assert helen["low"] < -0.8 and helen["high"] < -0.5 and martin["net"] == pytest.approx(before["net"][1])
    assert "wait for earlier items" in capsys.readouterr().err and not result.timeline["corrected"].any()
    assert ", uncorrected" in (tmp_path / "r/report.html").read_text("utf-8")
    with pytest.raises(RenomeError, match="no labels of a sample from these articles"):
        renome.track(
            [{"text": "Helen Ashgrove spoke to Martin Quillfeather."}], PEOPLE[:2], model="fast", labels=path
        )


def test_corrected_intervals_hold_the_truth_under_a_biased_model():
    corrected, uncorrected = corrected_coverage((0.15, 0.75, 0.1), 200, 40, 2, periods=600)
    assert corrected >= 0.93 and uncorrected < 0.3


def test_ids_keep_like_texts_apart_in_one_file_and_not_across_files(path, tmp_path):
    (tmp_path / "eva.csv").write_text("votes,id,text,label\n1,1,Super,+1\n5,2,Super,+1s\n")
    (tmp_path / "jan.csv").write_text("id,text,label\n51,Super,-1\n")
    annotate.new(path, "p", [tmp_path / "eva.csv", tmp_path / "jan.csv"], lang="cs")
    found = [(r["item"], r["votes"], r["annotator"], r["label"]) for r in records_of(project_of(path))]
    assert found == [("1", "1", "eva", "+1"), ("1", "1", "jan", "-1"), ("2", "5", "eva", "+1s")]


def test_tracks_mentions_come_in_at_the_right_word_and_without_the_models_labels(path):
    row = {
        "sentence": "Nováková řekla, že Novák lže.",
        "surface": "Novák",
        "match": "full",
        "start": 90,
        "end": 95,
    }
    annotate.new(path, "p", [row | {"label": "negative", "p_neutral": 0.1}], task="portrayal", lang="cs")
    assert [(r["start"], r["label"]) for r in records_of(project_of(path))] == [(19, None)]


def test_an_article_marked_by_an_inflected_name_hides_its_other_forms(path):
    rows = [{"text": "Viděl Nováka. Novák lže. S Novákem ne.", "start": 6, "end": 12}]
    annotate.new(path, "p", rows, task="article", lang="cs", hide_names=True)
    assert work(desk(path, "a"), "neutral") == ["Viděl X. X lže. S X ne."]


def test_a_label_that_looks_like_a_gap_counts_in_a_project(path):
    annotate.new(path, "p", TEXTS[:2], task="labels", labels=["yes", "N/A"], lang="cs", overlap=2)
    work(desk(path, "a"), "yes")
    work(desk(path, "b"), lambda text: "yes" if text.endswith("0") else "N/A")
    project = project_of(path)
    assert reviewing.agreement_of(project, reviewing.judged(project))["percent"] == 0.5
