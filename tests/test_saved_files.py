"""Each command that reads a table gives the clean file's result for the ways in which people save one."""

import csv
import io
import json
import os
import subprocess
import sys
import zipfile
from datetime import date

import polars as pl
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

import renome
from renome import RenomeError, annotate, portrayal, sentiment, similarity
from renome.storage.columns import Schema
from renome.storage.dates import day_part, parse_days
from renome.storage.tables import read_rows
from renome.text.morphology.treebanks import parse_conllu
from renome.text.names import PeopleFinder, Person
from renome.text.packs import pack_for

SENTENCES = [
    "Soud včera poslal Jana Holuba za podvod do vězení; odvolal se.",
    'Jan Holub řekl: "Žádné volby nebudou", a odešel ze sněmovny.',
    "Poslanci ocenili Jana Holuba za skvělou práci,\nkterou odvedl.",
    "Vláda dnes jednala o rozpočtu a Jan Holub při tom chyběl.",
]
NEWS = [
    ["id", "date", "outlet", "text"],
    *([f"00{n}", date(2024, 5, n), "Deník", t] for n, t in enumerate(SENTENCES, 1)),
]
MARKED = [
    ["text", "start", "end", "label"],
    *([t, t.index("Holub"), t.index("Holub") + 5, "neutral"] for t in SENTENCES),
]
LABELLED = [["text", "label"], *zip(SENTENCES, ["-1", "+NS", "+1", "-NS"], strict=True)]
SCORED = [
    ["text1", "text2", "score"],
    *zip(SENTENCES, SENTENCES[1:] + SENTENCES[:1], [0.5, 2.25, 4.0, 1.5], strict=True),
]
RATED = [
    ["item", "annotator", "label"],
    *([n // 2, "AB"[n % 2], v] for n, v in enumerate([1.5, 1.5, 2.0, 3.5, 4.0, 4.0])),
]
PEOPLE = [["name", "gender", "group"], ["Jan Holub", "male", "Modří"]]
WORDS = [["lemma", "score"], ["skvělý", 1.5], ["podvod", -0.75]]
FORMS = [["form", "lemma"], ["ženami", "žena"], ["rybami", "ryba"], ["ryby", "ryba"]]
RECORDS = [dict(zip(NEWS[0], row, strict=True)) for row in NEWS[1:]]


def annotated(path):
    annotate.new(path.parent / "work.db", "p", path, lang="cs")
    annotate.export(path.parent / "work.db", "p", out=path.parent / "answers.jsonl", format="answers")
    return pl.read_ndjson(path.parent / "answers.jsonl").select("text", "label").rows()


def polar_words():
    return sentiment.lexicon.import_([dict(zip(WORDS[0], row, strict=True)) for row in WORDS[1:]], lang="cs")


COMMANDS = {
    "track": (NEWS, lambda path: renome.track(path, "Jan Holub", model="fast").mentions.rows()),
    "track --people": (PEOPLE, lambda path: renome.track(RECORDS, people=path, model="fast").groups.rows()),
    "people": (NEWS, lambda path: renome.people(path).rows()),
    "portrayal predict": (MARKED, lambda path: portrayal.predict(path, model="fast")["p_negative"].to_list()),
    "portrayal evaluate": (MARKED, lambda path: portrayal.evaluate(path, model="fast")),
    "sentiment train": (
        LABELLED,
        lambda path: sentiment.train(path, lang="cs", method="mnb").predict_proba(SENTENCES).tolist(),
    ),
    "sentiment predict": (
        LABELLED,
        lambda path: sentiment.predict(path, model=polar_words())["p_negative"].to_list(),
    ),
    "lexicon import": (
        WORDS,
        lambda path: sentiment.lexicon.import_(path, lang="cs").predict_proba(SENTENCES).tolist(),
    ),
    "similarity evaluate": (
        SCORED,
        lambda path: similarity.evaluate(path, lang="cs", method="overlap", folds=2),
    ),
    "similarity pairs": (
        LABELLED,
        lambda path: similarity.pairs(path, least=0, model=similarity.Overlap("cs"))["text1"].to_list(),
    ),
    "agreement": (RATED, lambda path: renome.agreement(path, level="interval")),
    "annotate new": (LABELLED, annotated),
    "text stemmer": (FORMS, lambda path: renome.text.stemmer(path, lang="cs").suffixes_),
}


def czech(cell):
    if isinstance(cell, date):
        return f"{cell.day}. {cell.month}. {cell.year}"
    return str(cell).replace(".", ",") if isinstance(cell, float) else cell


def separated(folder, rows, name="t.csv", encoding="utf-8", **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    (folder / name).write_bytes(text.getvalue().encode(encoding))
    return folder / name


def untidy(rows):
    empty = [""] * len(rows[0])
    return [
        ["Export z května"],
        [],
        [f" {heading.upper()}" for heading in rows[0]],
        rows[1],
        empty,
        [],
        *rows[2:],
        empty,
    ]


def workbook(folder, rows):
    with xlsxwriter.Workbook(folder / "t.XLSX", {"default_date_format": "d.m.yyyy"}) as book:
        book.add_worksheet("Poznámky").write(0, 0, "Pracovní verze")
        sheet = book.add_worksheet("Data")
        for number, row in enumerate(untidy(rows)):
            sheet.write_row(number, 1, [int(cell) if cell in ("+1", "-1") else cell for cell in row])
    return folder / "t.XLSX"


def json_lines(folder, rows):
    lines = [
        json.dumps(dict(zip(map(str.title, rows[0]), row, strict=True)), default=str) for row in rows[1:]
    ]
    (folder / "t.jsonl").write_bytes("\r\n\r\n".join(lines).encode("utf-8-sig"))
    return folder / "t.jsonl"


def parquet(folder, rows):
    pl.DataFrame(list(map(tuple, rows[1:])), rows[0], orient="row").write_parquet(folder / "t.parquet")
    return folder / "t.parquet"


WAYS = {
    "Czech Excel": lambda folder, rows: separated(
        folder, [map(czech, row) for row in rows], encoding="utf-8-sig", delimiter=";"
    ),
    "a title, capitals, empty rows": lambda folder, rows: separated(folder, untidy(rows)),
    "tabs, all quoted": lambda folder, rows: separated(
        folder, rows, "t.tsv", delimiter="\t", quoting=csv.QUOTE_ALL
    ),
    "bars, old Mac lines": lambda folder, rows: separated(
        folder, rows, delimiter="|", lineterminator="\r", quoting=csv.QUOTE_NONNUMERIC
    ),
    "workbook": workbook,
    "JSON Lines": json_lines,
    "Parquet": parquet,
}


@pytest.mark.parametrize("command", COMMANDS)
def test_every_way_of_saving_gives_the_clean_result(tmp_path_factory, command):
    rows, result_of = COMMANDS[command]
    clean = result_of(separated(tmp_path_factory.mktemp("clean"), rows))
    for way, save in WAYS.items():
        assert result_of(save(tmp_path_factory.mktemp("saved"), rows)) == clean, way


@pytest.mark.parametrize("command", sorted(set(COMMANDS) - {"agreement"}))
@pytest.mark.parametrize("encoding", ["windows-1250", "utf-16"])
def test_another_encoding_is_named(tmp_path, command, encoding):
    rows, result_of = COMMANDS[command]
    with pytest.raises(RenomeError, match=encoding):
        result_of(separated(tmp_path, rows, encoding=encoding))


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("content", ["", "\n\n", "\0\0\0\0", "<html><p>Not found</p></html>", "{heading}"])
def test_a_file_with_nothing_to_read_gets_a_message(tmp_path, command, content):
    rows, result_of = COMMANDS[command]
    (tmp_path / "t.csv").write_text(content.format(heading=",".join(rows[0])))
    with pytest.raises(RenomeError):
        result_of(tmp_path / "t.csv")


def long_line(path):
    path.with_suffix(".csv").write_text("text\n" + "a" * 6_000_000)
    return path.with_suffix(".csv")


def stray_cell(path):
    with xlsxwriter.Workbook(path) as book:
        (sheet := book.add_worksheet()).write_column(0, 0, ["text", "A fine film"])
        sheet.write(1_048_575, 16_383, "x")
    return path


def packed_zeros(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("xl/worksheets/sheet1.xml", "")
        archive.infolist()[0].file_size = 3 * 1024**3  # what it claims is all that is looked at
    return path


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory is Linux's")
@pytest.mark.parametrize(
    ("made", "limit"), [(long_line, "5,000,000"), (stray_cell, "50,000,000"), (packed_zeros, "2 GB")]
)
def test_past_a_limit_the_refusal_needs_little_memory_and_time(tmp_path, made, limit):
    capped = (
        "import resource as r; r.setrlimit(r.RLIMIT_DATA, (2**31,) * 2); r.setrlimit(r.RLIMIT_CPU, (30, 30))"
    )
    line = [
        sys.executable,
        "-c",
        f"{capped}; from renome.cli import main; main()",
        "people",
        made(tmp_path / "t.xlsx"),
    ]
    few_threads = os.environ | dict.fromkeys(("POLARS_MAX_THREADS", "OPENBLAS_NUM_THREADS"), "1")
    done = subprocess.run(line, capture_output=True, text=True, check=False, env=few_threads)
    assert done.returncode == 1 and limit in done.stderr and "Traceback" not in done.stderr


def pieces(*words):
    return st.lists(st.sampled_from(words), max_size=25).map("".join)


@given(
    pieces(
        "text",
        "label",
        ",",
        ";",
        "\t",
        '"',
        "\n",
        "\r",
        "a",
        " ",
        "\0",
        "\ufeff",
        "'=",
        "{",
        '"text":',
        "}",
        "[",
        "1e999",
    ),
    st.sampled_from(["csv", "tsv", "jsonl"]),
)
def test_any_text_is_a_table_or_a_message(tmp_path_factory, content, ending):
    (path := tmp_path_factory.getbasetemp() / f"fuzz.{ending}").write_text(content, "utf-8", newline="")
    try:
        lines = [row.line for row in read_rows(path, Schema(("text", "label"), (("text",),)))]
    except RenomeError as error:
        assert path.name in str(error)
    else:
        assert lines == sorted(set(lines))


@given(st.integers(0, 5000), st.binary(min_size=1, max_size=3), st.sampled_from([workbook, parquet]))
def test_a_damaged_workbook_or_parquet_file_is_read_or_named(tmp_path_factory, place, junk, save):
    content = (path := save(tmp_path_factory.getbasetemp(), NEWS)).read_bytes()
    place %= len(content)
    path.write_bytes(content[:place] + junk + content[place + len(junk) :])
    try:
        assert len(list(read_rows(path, Schema(("text",), (("text",),))))) <= len(NEWS)
    except RenomeError as error:
        assert path.name in str(error)


@given(
    pieces("3", "13", "2024", "99999", "0", ".", "/", "-", " ", ":", "T", "May", "května", "јан", ",", "٣")
)
def test_any_text_is_a_likely_date_or_none(text):
    [day] = parse_days([day_part(text)], "cs", "dmy", "t.csv").values()
    assert day is None or 1600 <= day.year < 2200


@given(pieces("1", "1-2", "\t", "\t_" * 4, "slovo", "\n", "# text = ", "NOUN", "Polarity=Neg"))
def test_any_text_is_a_treebank_or_a_message(text):
    try:
        assert all(len(s.forms) == len(s.triples) > 0 for s in parse_conllu(text.split("\n"), "t.conllu"))
    except RenomeError as error:
        assert "t.conllu" in str(error)


@given(
    pieces("Љубав ", "ЉУБАВ ", "c\u030c ", "😀", "\u00ad ", "džem, "),
    st.sampled_from(["Љубића", "Ljubic\u0301a", "ЉУБИЋА", "Lju\u00adbićа"]),
)
def test_offsets_point_into_the_text_as_given(before, surname):
    text = f"{before} za {surname} i ostale."
    [found] = PeopleFinder([Person("Marko Ljubić")], pack_for("sr")).find({"text": text}).mentions
    assert text[found.start : found.end] == surname


def test_predict_keeps_an_earlier_prediction():
    rows = [{"text": SENTENCES[0], "prediction": "mine", "p_mine": 1.0}]
    table = sentiment.predict(rows, model=polar_words())
    assert table.select("earlier_prediction", "earlier_p_mine", "prediction").row(0) == (
        "mine",
        1.0,
        "negative",
    )


def test_a_label_that_excel_took_for_a_formula_is_named():
    with pytest.raises(RenomeError, match="#NAME"):
        sentiment.train([{"text": "a", "label": "+1"}, {"text": "b", "label": "#NAME?"}], lang="cs")
