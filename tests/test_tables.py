import json
import zipfile
from datetime import date, datetime

import polars as pl
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from renome import RenomeError
from renome.storage.columns import ReadOptions, Schema
from renome.storage.dates import day_part, parse_days
from renome.storage.outputs import save_table, staged
from renome.storage.tables import read_rows
from renome.storage.writing import FORMATS, write_table

SCHEMA = Schema(("id", "text", "label"), (("text",),))
CLEAN = [("007", "Žluťoučký, kůň", "+1"), ("8", "druhý", "-1")]


def read(source, **options):
    rows = read_rows(source, SCHEMA, ReadOptions(**options))
    return [(row.word("id"), row.text("text"), row.word("label")) for row in rows]


def saved(tmp_path, content, name="table.csv", encoding="utf-8"):
    (tmp_path / name).write_bytes(content.encode(encoding))
    return tmp_path / name


@pytest.mark.parametrize(
    "content",
    [
        'id,text,label\n007,"Žluťoučký, kůň",+1\n8,druhý,-1\n',
        "\ufeffID;Text;Štítek\r\n007;Žluťoučký, kůň;\ufeff+1\r\n;;\r\n\r\n8;druhý;-1",
        "Export, leden\n\nid\tТекст\tознака\t\n007\tŽluťoučký, kůň\t+1\t\n8\tdruhý\t-1\n",
        'id, text, label\n007, "Žluťoučký, kůň", +1\n8, druhý, -1\n',
        "sep=|\rid | text | label\r007|Žluťoučký, kůň|+1\rid | text | label\r8|druhý|-1\r",
    ],
)
def test_a_file_as_people_save_it_reads_as_the_clean_one(tmp_path, content):
    assert read(saved(tmp_path, content)) == CLEAN


def test_another_encoding_is_named_and_never_garbled(tmp_path):
    path = saved(tmp_path, "id;text;label\n007;Žluťoučký, kůň;+1\n8;druhý;-1\n", encoding="cp1250")
    with pytest.raises(RenomeError, match="--encoding windows-1250"):
        read(path)
    assert read(path, encoding="windows-1250") == CLEAN


@pytest.mark.parametrize("second", ["druhý", 'druhý"', '"druhý" řádek'])
def test_an_unclosed_quote_swallows_no_row(tmp_path, second):
    path = saved(tmp_path, f'id\ttext\tlabel\n1\t"otevřeno\ta\n2\t{second}\tb\n')
    assert read(path) == [("1", '"otevřeno', "a"), ("2", second, "b")]


def test_nor_does_it_between_semicolons(tmp_path):
    path = saved(tmp_path, 'id;text\n1;"otevřeno\n2;druhý\n3;zavřeno"\n4;"víc; řádků\nčtyři; pět"\n')
    assert [text for _, text, _ in read(path)] == ['"otevřeno', "druhý", 'zavřeno"', "víc; řádků\nčtyři; pět"]


def test_broken_rows_carry_their_fault_and_line(tmp_path):
    rows = read_rows(saved(tmp_path, 'id,text\n1,"two\nlines"\n2,a,b\n'), SCHEMA)
    assert [(row.line, row.fault) for row in rows] == [(2, None), (4, "more cells than the header has")]
    rows = read_rows(saved(tmp_path, '{"text": "a"}\n{"text": \n{"Text": "\\ud83d"}\n', "t.jsonl"), SCHEMA)
    assert [(row.text("text"), row.fault) for row in rows] == [
        ("a", None),
        ("", "not a JSON object"),
        ("?", None),
    ]


def test_missing_columns_name_the_option(tmp_path):
    path = saved(tmp_path, "a;b\n1;2\n")
    with pytest.raises(RenomeError, match=r"--column text=HEADING.*'a', 'b'"):
        read(path)
    assert read(path, columns={"text": "B"}) == [("", "2", "")]


def test_the_one_sheet_with_the_columns_is_read_and_two_need_a_choice(tmp_path):
    def workbook(*tables):
        with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
            book.add_worksheet("Notes").write(0, 0, "About this export")
            for name in tables:
                sheet = book.add_worksheet(name)
                for number, row in enumerate(
                    [("Title",), (), ("id", "text", "label"), CLEAN[0], (8, "druhý", -1)]
                ):
                    sheet.write_row(number, 1, row)
        return tmp_path / "book.xlsx"

    assert read(workbook("One")) == CLEAN
    with pytest.raises(RenomeError, match="--sheet"):
        read(workbook("One", "Two"))
    assert read(tmp_path / "book.xlsx", sheet="Two") == CLEAN


@pytest.mark.parametrize("suffix", ["xlsx", "parquet", "csv"])
def test_a_damaged_file_gets_a_message(tmp_path, suffix):
    (tmp_path / f"bad.{suffix}").write_bytes(b"PK\xff\xfe")
    with pytest.raises(RenomeError, match="bad"):
        read(tmp_path / f"bad.{suffix}")


@pytest.mark.parametrize("suffix", FORMATS)
@given(
    texts=st.lists(
        st.text("ač=+-@'\",;\n1 ", max_size=8).map(lambda text: text + "x"), min_size=1, max_size=4
    )
)
def test_text_survives_a_round_trip(tmp_path_factory, suffix, texts):
    path = tmp_path_factory.mktemp("trip") / f"table.{suffix}"
    write_table(pl.DataFrame({"id": "007", "text": texts, "label": "+NS"}), path)
    assert read(path) == [("007", text, "+NS") for text in texts]


def test_spreadsheets_get_text_as_text_and_numbers_as_numbers(tmp_path):
    frame = pl.DataFrame({"text": ["=1+1", "-hrůza", "{=1}"], "score": -0.4})
    write_table(frame, tmp_path / "t.csv")
    write_table(frame, tmp_path / "t.xlsx")
    assert (tmp_path / "t.csv").read_text("utf-8").splitlines()[1:3] == ["'=1+1,-0.4", "'-hrůza,-0.4"]
    sheet = zipfile.ZipFile(tmp_path / "t.xlsx").read("xl/worksheets/sheet1.xml").decode()
    assert "<f" not in sheet
    assert "<v>-0.4</v>" in sheet


def parsed(values, lang="cs", order=None):
    days = [day_part(value) for value in values]
    return [parse_days(days, lang, order, "news.csv")[day] for day in days]


@pytest.mark.parametrize(
    ("lang", "value"),
    [
        *(
            ("cs", v)
            for v in ["3. 5. 2024", "03.05.24 9:15", "3/5/2024", "pátek 3. května 2024", "3. květen 2024"]
        ),
        *(
            ("sr", v)
            for v in [
                "петак, 03. мај 2024,\xa013:45 -> 14:12",
                "3. maja 2024.",
                "3.5.2024.",
                "3. svibnja 2024",
            ]
        ),
        *(
            ("en", v)
            for v in [
                "Fri, 03 May 2024 23:30:00 -0500",
                "May 3rd, 2024",
                "2024-05-03T23:30:00-05:00",
                "3-May-24",
            ]
        ),
        *(
            ("en", v)
            for v in [
                datetime(2024, 5, 3, 9),
                20240503,
                202405031015,
                45415,
                "1714730400",
                1714730400000,
                "2024/5/3",
            ]
        ),
    ],
)
def test_date_spellings(lang, value):
    assert parsed([value], lang) == [date(2024, 5, 3)]


@pytest.mark.parametrize(
    "value",
    ["13:45", "3. 5. 13.45", "včera", "3. května", "květen 2024", "31. 2. 2024", "1970-01-01", None, 2024],
)
def test_what_is_no_whole_date_stays_undated(value):
    assert parsed([value]) == [None]


def test_the_order_of_day_and_month_is_never_guessed_in_english():
    with pytest.raises(RenomeError, match="--date-order"):
        parsed(["3/5/2024"], "en")
    assert parsed(["3/5/2024"], "en", "mdy") == [date(2024, 3, 5)]
    assert parsed(["3/5/2024", "3/25/2024"], "cs") == [date(2024, 3, 5), date(2024, 3, 25)]


def test_only_unchanged_results_are_replaced(tmp_path):
    path = tmp_path / "out.jsonl"
    for value in (1, 2):
        save_table(pl.DataFrame({"a": [value]}), path)
    assert json.loads(path.read_text()) == {"a": 2}
    path.write_text("my notes")
    with pytest.raises(RenomeError, match="stays"):
        save_table(pl.DataFrame({"a": [3]}), path)
    assert path.read_text() == "my notes"


def test_a_failed_write_leaves_nothing(tmp_path):
    with pytest.raises(KeyboardInterrupt), staged(tmp_path / "out") as stage:
        (stage / "half.csv").write_text("a")
        raise KeyboardInterrupt
    assert list(tmp_path.iterdir()) == []


def test_a_column_given_by_number_is_never_taken_for_a_heading(tmp_path):
    path = saved(tmp_path, "1,2,a\n2,3,b\n1,2,3\n")
    assert read(path, columns={"text": "3", "id": "2"}) == [("2", "a", ""), ("3", "b", ""), ("2", "3", "")]
    assert read(saved(tmp_path, "text,label,label\na,x,y\n"), columns={"label": "3"}) == [("", "a", "y")]
    assert [text for _, text, _ in read(saved(tmp_path, "a, b\nc\n"), columns={"text": "1"})] == ["a, b", "c"]


def test_a_last_row_of_totals_is_left_out_and_a_rival_column_is_named(tmp_path, capsys):
    path = saved(tmp_path, "text;body;label\nTotal;;1\nfilm;long;2\nCelkem:;;3\n")
    assert read(path) == [("", "Total", "1"), ("", "film", "2")]
    told = capsys.readouterr().err
    assert "Row 4" in told and "not 'body'" in told


def test_a_cell_merged_down_stands_in_each_row(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.merge_range("C2:D2", "A title")
        sheet.write_column("C3", ["text", "a", "b", "c"])
        sheet.write("D3", "label")
        sheet.merge_range("D4:D5", "same")
    assert read(tmp_path / "book.xlsx") == [("", "a", "same"), ("", "b", "same"), ("", "c", "")]
