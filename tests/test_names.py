import json
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import renome
from benchmarks import names as corpora
from renome import Person
from renome.text.names import PeopleFinder
from renome.text.packs import pack_for

CASES = [
    json.loads(line) for line in (Path(__file__).parent / "cases/names.jsonl").read_text("utf-8").splitlines()
]


def find(lang, people, text):
    people = [Person(person) if isinstance(person, str) else person for person in people]
    return PeopleFinder(people, pack_for(lang)).find({"text": text})


def verdicts(lang, person, text):
    found = find(lang, [person], text)
    return [
        (text[f.start : f.end], f[-1]) for f in sorted(found.mentions + found.left_out, key=lambda f: f.start)
    ]


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["text"][:30])
def test_listed_cases(case, form):
    found = find(case["lang"], case["people"], unicodedata.normalize(form, case["text"]))
    assert [mention.person.name for mention in found.mentions] == case["found"]


@pytest.mark.parametrize(
    ("lang", "name", "forms"),
    [
        ("cs", "Karel Vaněk", "Vaňka Vaňkovi Vaňkem Vaňkův"),
        ("cs", "Jan Němec", "Němce Němcovi Němcem"),
        ("cs", "Petr Svoboda", "Svobody Svobodovi Svobodu Svobodou Svobodovy"),
        ("cs", "Jiří Krejčí", "Krejčího Krejčímu Krejčím"),
        ("cs", "Robert Fico", "Fica Ficovi Ficem Ficova"),
        ("cs", "Jana Černá", "Černé Černou"),
        ("cs", "Danuse Nerudova", "Nerudová Nerudové Nerudovou"),
        ("cs", "Ursula von der Leyen", "Leyenová Leyenové"),
        ("cs", "Markéta Pekarová Adamová", "Pekarové Adamovou"),
        ("cs", "Kalousek Miroslav", "Kalouska"),
        ("sr", "Vojislav Koštunica", "Koštunice Koštunici Koštunicom Koštuničina"),
        ("sr", "Volodimir Zelenski", "Zelenskog Zelenskom Zelenskim Зеленског"),
        ("sr", "Emanuel Makron", "Makrona Makronovom"),
        ("sr", "Zorana Mihajlović", "Mihajlovićeva Mihajlovićevoj Mihajlovićka Mihajlovic"),
    ],
)
def test_forms_come_from_the_nominative_alone(lang, name, forms):
    for form in forms.split():
        assert verdicts(lang, name, f"{name} a pak {form} zase")[-1] == (form, "resolved")


@pytest.mark.parametrize(
    ("lang", "name", "text", "expected"),
    [
        ("cs", "Petr Pavel", "Pavel Babiše porazil.", [("Pavel", "surname-only")]),
        ("cs", "Andrej Babiš", "Pavel Babiše porazil.", [("Babiše", "surname-only")]),
        (
            "cs",
            "Andrej Babiš",
            "Naopak Babiš mlčel, řekl A. Babiš.",
            [("Babiš", "resolved"), ("A. Babiš", "full")],
        ),
        ("cs", "Andrej Babiš", "Andrej Babiš mladší vypovídal.", [("Andrej Babiš mladší", "namesake")]),
        ("cs", "Andrej Babiš", "Přišel s Babišovou. Pak ne.", [("Babišovou", "place or thing")]),
        ("cs", "Václav Havel", "Přistál na letišti Václava Havla.", [("Václava Havla", "place or thing")]),
        ("cs", "Tomáš Masaryk", "Učí na Masarykově univerzitě.", [("Masarykově", "place or thing")]),
        ("cs", "Josef Klobouk", "Klobouk ležel na stole.", [("Klobouk", "ambiguous")]),
        ("cs", "Eva Nováková", "Novákova žena přišla včas a řekla své.", []),
        ("cs", "Angela Merkelová", "Řekla to Angela Merkel.", [("Angela Merkel", "full")]),
        (
            "cs",
            "Petr Fiala",
            "Petr Fiala a Radim Fiala se přeli. Fiala odešel.",
            [("Petr Fiala", "full"), ("Radim Fiala", "namesake"), ("Fiala", "ambiguous")],
        ),
        (
            "sr",
            "Aleksandar Vučić",
            "Aleksandar Vučić i Tamara Vučić stigli su. Vučić je rekao da će Vučića čekati.",
            [
                ("Aleksandar Vučić", "full"),
                ("Tamara Vučić", "namesake"),
                ("Vučić", "resolved"),
                ("Vučića", "resolved"),
            ],
        ),
        ("sr", "Marko Đurić", "To tvrdi ministarka Đurić.", [("Đurić", "namesake")]),
        ("sr", "Ana Brnabić", "Predsednica Vlade Srbije Brnabić stigla je.", [("Brnabić", "surname-only")]),
        ("sr", "Milan Kostić", "Stigao je Koštić.", []),
        ("en", "Donald Trump", "He left Trump Tower.", [("Trump", "place or thing")]),
        ("en", "Donald Trump", "President Donald J. Trump spoke.", [("Donald J. Trump", "full")]),
        ("en", "Michael Jordan", "They met Jordan Peterson.", [("Jordan Peterson", "first name")]),
        ("en", "Donald Trump", "Will Trump win?", [("Trump", "surname-only")]),
        ("en", "Joe Biden", "Joseph Biden won.", [("Joseph Biden", "full")]),
        (
            "en",
            "Tom Hale",
            "Tom Hale and Ann Hale met. Mr Hale left.",
            [("Tom Hale", "full"), ("Ann Hale", "namesake"), ("Hale", "resolved")],
        ),
        (
            "en",
            "Kim Jong Un",
            "Kim Jong-un left the UN, and Kim smiled.",
            [("Kim Jong-un", "full"), ("Kim", "resolved")],
        ),
        ("cs", "Karel III.", "Korunovali Karla III. v sobotu.", [("Karla III", "full")]),
        (
            "cs",
            "Jana Mračková Vildumetzová",
            "Vede ji Jana Mračková Vildumetzová.",
            [("Jana Mračková Vildumetzová", "full")],
        ),
        (
            "sr",
            "Ana Brnabić",
            "Kaže Ana Brnabić da Brnabićeva nije kriva.",
            [("Ana Brnabić", "full"), ("Brnabićeva", "resolved")],
        ),
        ("sr", "Zoran Đinđić", "Gužva u ulici dr Zorana Đinđića.", [("Zorana Đinđića", "place or thing")]),
        (
            "sr",
            "Marta Kos",
            "Marta Kos stigla je sa Kosova.",
            [("Marta Kos", "full"), ("Kosova", "place or thing")],
        ),
        ("de", "Olaf Scholz", "Gestern sprach Scholz.", [("Scholz", "surname-only")]),
    ],
)
def test_whose_name_it_is(lang, name, text, expected):
    assert verdicts(lang, name, text) == expected


def test_a_surname_that_two_tracked_people_share_goes_to_the_one_named():
    people = ["Petr Fiala", "Radim Fiala"]
    assert [m.person.name for m in find("cs", people, "Radim Fiala mluvil. Fialu vypískali.").mentions] == [
        people[1]
    ] * 2
    assert [left.reason for left in find("cs", people, "Pak Fiala odešel.").left_out] == ["ambiguous"] * 2


def test_aliases_and_exclusions_are_inflected():
    person = Person("Andrej Babiš", aliases=("Bureš",), exclude=("kavárna Babiš",))
    assert verdicts("cs", person, "O Burešovi mluvili v kavárně Babiš.") == [
        ("Burešovi", "surname-only"),
        ("kavárně Babiš", "excluded"),
    ]


@given(
    st.lists(
        st.sampled_from(["Petr", "Pavel", "Pavla", "P.", "Babiš", "ml.", "von", "ulice", "-", ",", "A", "\n"])
    )
)
def test_any_row_of_name_words_gives_sound_spans(words):
    text = " ".join(words)
    found = find("cs", ["Petr Pavel", "Babiš"], text)
    assert all(
        "Pav" in text[f.start : f.end] or "Bab" in text[f.start : f.end]
        for f in found.mentions + found.left_out
    )
    assert len({mention.end for mention in found.mentions}) == len(found.mentions)


def test_people_joins_case_forms_under_the_nominative():
    texts = [
        "Přišel Jan Vlček, a Vlčkův pes.",
        "Mluvili s Janem Vlčkem a Evou Malou.",
        "Eva Malá zvala Jana Vlčka do Prahy.",
    ]
    table = renome.people([{"text": text} for text in texts], lang="cs")
    assert table.select("name", "gender", "mentions").rows() == [
        ("Jan Vlček", "male", 4),
        ("Eva Malá", "female", 2),
    ]


@pytest.mark.parametrize(("lang", "corpus"), [("cs", corpora.czech), ("sr", corpora.serbian)])
def test_precision_and_recall_on_the_corpora(data, lang, corpus):
    precision, recall, _ = corpora.measure(lang, corpus())
    assert min(precision, recall) >= 0.98
