import json
import os
import unicodedata

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone

import renome
from renome import RenomeError
from renome.portrayal import load_model
from renome.portrayal.hiding import hide_name
from training import labelled, shipping


def marked(text):
    """`a [b] c` as a row that marks b."""
    return text.replace("[", "").replace("]", ""), text.index("["), text.index("]") - 1


def rows(*texts):
    return [dict(zip(("text", "start", "end"), marked(text), strict=True)) for text in texts]


@pytest.fixture(scope="module", params=["default", "fast"])
def model(request):
    return load_model(request.param)


@pytest.mark.parametrize(
    ("speaker", "target"),
    [
        ("[Kratina] obvinil Holuba z korupce a lhaní.", "Kratina obvinil [Holuba] z korupce a lhaní."),
        ("[Мирић] оптужио Јелића за крађу и лажи", "Мирић оптужио [Јелића] за крађу и лажи"),
        (
            "[Tilden] accused Marsh of fraud, court papers show.",
            "Tilden accused [Marsh] of fraud, court papers show.",
        ),
    ],
)
def test_the_accuser_and_the_accused_get_their_own_labels(speaker, target):
    assert load_model().predict([marked(speaker), marked(target)]).tolist() == ["neutral", "negative"]


@pytest.mark.parametrize(
    ("frame", "names"),
    [
        (
            "Soud uznal {} vinným, {} advokát nesouhlasí.",
            [
                ("Andreje [Babiše]", "Babišův"),
                ("[Petra Pavla]", "Pavlův"),
                ("Xavera [Kvržinka]", "Kvržinkův"),
                ("[Fialu]", "Fialův"),
            ],
        ),
        (
            "{} lhala, tvrdí kritici. Věří {}?",
            [("Markéta Pekarová [Adamová]", "Adamové"), ("Ursula von der [Leyenová]", "Leyenové")],
        ),
        (
            "Kritikovali su {}, a {} stranka ćuti.",
            [("Aleksandra [Vučića]", "Vučićeva"), ("[Анu Брнабић]", "Брнабићева")],
        ),
        ("{} kritizoval Novákovou, Nováková mlčí{}.", [("[Novák]", ""), ("[Fiala]", "")]),
        ("{} lhal, a proto {} Babiš kritizoval.", [("Petr [Pavel]", "Pavla"), ("Petr [Fiala]", "Fialu")]),
        (
            "{} lost, though {} denies it.",
            [
                ("[Trump]", "Donald Trump"),
                ("[Le Pen]", "Marine Le Pen"),
                ("[Ocasio-Cortez]", "Alexandria Ocasio-Cortez"),
                ("Xi [Jinping]", "Xi"),
            ],
        ),
        ("{} prohrál, ačkoli {} chválili.", [("[Babiš]", "Andreje Babiše"), ("[Ťin-pching]", "Ťin-pchinga")]),
        ("Pavel Fischer podpořil {}{}.", [("Petra [Pavla]", ""), ("Jana [Nováka]", "")]),
        (
            "Senator {}'s plan failed, and {} left.",
            [("Mary J. [Okafor]", "Okafor"), ("[Jean-Luc O'Neil]", "O'Neil")],
        ),
    ],
)
def test_swapping_the_name_cannot_move_the_score(model, frame, names):
    targets = [marked(frame.format(*name)) for name in names]
    assert len({hide_name(*target) for target in targets}) == 1
    assert len({model.predict_proba([target]).tobytes() for target in targets}) == 1


@given(
    st.lists(
        st.sampled_from(["Petr", "Pavel", "Pavla", "J.", "von", "-", "lhal", "'s", "„", "😀"]), max_size=9
    ),
    st.data(),
)
def test_hiding_takes_any_span(words, data):
    at = data.draw(st.integers(0, len(words)))
    hidden = hide_name(*marked(" ".join([*words[:at], "[Qwert]", *words[at:]])))
    assert len(hidden) >= 2
    assert "Qwert" not in "".join(hidden)
    assert " ".join(hidden).count("lhal") == words.count("lhal")


def test_a_score_does_not_depend_on_the_other_rows(model):
    targets = [example.target for example in labelled.minimal_pairs()[::90]]
    alone = np.vstack([model.predict_proba([target]) for target in targets])
    assert np.array_equal(model.predict_proba(targets), alone)


def test_spelling_and_script_do_not_move_the_score(model):
    texts = [
        "Žiri je nagradio [Ilića].",
        "Жири је наградио [Илића].",
        unicodedata.normalize("NFD", "Žiri je nagradio [Ilića]."),
    ]
    assert len({row.tobytes() for row in model.predict_proba(map(marked, texts))}) == 1


def test_a_name_after_600_words_is_scored_from_its_window():
    filler = "a pak se dlouho jednalo o rozpočtu " * 90
    assert load_model().predict(
        [marked(filler + "a soud poslal podvodníka [Holuba] na pět let do vězení")]
    ) == ["negative"]


def test_predict_returns_the_rows_in_order(run, tmp_path):
    table = pl.DataFrame(rows("Diváci [Holuba] vypískali za lži.", "[Holub] přijel do Brna.")).with_columns(
        id=pl.lit("007")
    )
    table.write_csv(tmp_path / "in.csv")
    assert run("portrayal", "predict", "in.csv", "--out", "out.jsonl").returncode == 0
    result = pl.read_ndjson(tmp_path / "out.jsonl")
    assert result.columns == [*table.columns, "prediction", "p_negative", "p_neutral", "p_positive"]
    assert result.select("id", "prediction").rows() == [("007", "negative"), ("007", "neutral")]


def test_a_bad_span_names_its_row():
    with pytest.raises(RenomeError, match="Row 2"):
        renome.portrayal.predict(
            [*rows("[Holub] spí."), {"text": "krátké", "start": 3, "end": 40}], model="fast"
        )


def test_another_language_is_refused():
    german = rows(
        "Der Minister [Weber] hat am Montag seinen Rücktritt erklärt, nachdem die Vorwürfe bekannt wurden."
    )
    with pytest.raises(RenomeError, match="language 'de'"):
        renome.portrayal.predict(german, model="fast")


def test_offline_the_message_names_the_ways_out(run, tmp_path):
    pl.DataFrame(rows("[Holub] přijel.")).write_csv(tmp_path / "in.csv")
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "hub")}
    failed = run("portrayal", "predict", "in.csv", env=offline)
    assert failed.returncode == 1
    assert "--model fast" in failed.stderr.splitlines()[-1]
    assert (
        "neutral"
        in run("portrayal", "predict", "in.csv", "--model", "fast", env=offline).stdout.splitlines()[1]
    )


def house_style():
    """Labels that the shipped models disagree with: here, a trip is good news."""
    towns = ["Brna", "Plzně", "Ostravy", "Zlína", "Liberce", "Opavy", "Kladna", "Tábora", "Písku", "Chebu"]
    frames = {"[Holub] odjel {} do {}.": "positive", "[Holub] psal {} dopis z {}.": "neutral"}
    return [
        rows(frame.format(day, town))[0] | {"label": label}
        for frame, label in frames.items()
        for town in towns
        for day in ("včera", "dnes", "v pondělí", "ráno")
    ]


@pytest.mark.parametrize("method", ["auto", "fast", "finetune"])
def test_training_learns_the_users_labels_and_saves_whole(tmp_path, monkeypatch, method):
    if method == "finetune":
        pytest.importorskip("peft", reason="fine-tuning needs the train extra")
        monkeypatch.setenv("RENOME_CACHE", str(tmp_path / "cache"))
    start = "fast" if method == "fast" else "default"
    probe = [
        marked("[Kos] odjel večer do Znojma."),
        marked("Soud poslal podvodníka [Kose] do vězení za krádež."),
    ]
    trained = renome.portrayal.train(house_style(), lang="cs", method=method, out=tmp_path / "model")
    assert load_model(start).predict(probe).tolist() == ["neutral", "negative"]
    assert trained.predict(probe).tolist() == ["positive", "negative"]
    assert np.array_equal(load_model(tmp_path / "model").predict_proba(probe), trained.predict_proba(probe))
    assert clone(trained).get_params() == trained.get_params()


def test_evaluate_prints_the_figures(run, tmp_path):
    pl.DataFrame(house_style()).write_csv(tmp_path / "labels.csv")
    scores = json.loads(run("portrayal", "evaluate", "labels.csv", "--model", "fast", "--json").stdout)
    assert (scores["rows"], scores["accuracy"], scores["majority_macro_f1"]) == (80, 0.5, 0.3333)
    assert scores["classes"]["positive"]["predicted_as"]["neutral"] == 40
    assert "macro-F1           0.333" in run("portrayal", "evaluate", "labels.csv", "--model", "fast").stdout


@pytest.mark.parametrize(("label", "message"), [("great", "Row 1 .* 'great'"), ("neutral", "Every row")])
def test_unusable_labels_are_named(label, message):
    with pytest.raises(RenomeError, match=message):
        renome.portrayal.train([row | {"label": label} for row in house_style()], method="fast")


def test_a_newer_or_damaged_model_is_refused(tmp_path):
    load_model("fast").save(tmp_path)
    (tmp_path / "weights.safetensors").write_bytes(b"cut")
    with pytest.raises(RenomeError, match="whole model"):
        load_model(tmp_path)
    (tmp_path / "model.json").write_text('{"format": 99}')
    with pytest.raises(RenomeError, match="newer renome"):
        load_model(tmp_path)


@pytest.mark.parametrize("lang", ["cs", "sr"])
def test_the_card_states_what_the_shipped_model_scores(data, model, lang):
    stated = model.card_["scores"][lang]["macro_f1"]
    assert shipping.measure(model, shipping.dev_set(lang))["macro_f1"] == pytest.approx(stated, abs=0.015)
    assert stated >= (0.58 if model.kind == "linear" else 0.62)
