from datetime import date, timedelta

import polars as pl
import pytest

import renome
from renome import Person, RenomeError

BAD, PLAIN = "Soud poslal podvodníka Jana Holuba do vězení za krádež", "Jan Holub přijel ve středu do Brna"
LEAD = (
    "Poslanec Jan Holub ve středu představil návrh zákona o veřejných zakázkách, který má podle něj zrychlit "
    "stavbu silnic a železnic. Vláda se jím bude zabývat příští týden, opozice žádá více času."
)


def track(rows, person="Jan Holub", **options):
    return renome.track(rows, person, **{"model": "fast", "lang": "cs"} | options)


def test_the_command_writes_the_contracted_tables(run, tmp_path):
    (tmp_path / "news.csv").write_text(
        "ID;Datum;Zdroj;Titulek;Text\n"
        f"007;3. 5. 2024;Deník A;😀 Holub odsouzen za podvod;{BAD}. Prší.\n"
        f"008;4. května 2024;deník a;Počasí;{PLAIN}.\n009;4.5.2024;Deník B;Nic;Nic se nestalo.\n"
        "010;13:45;Deník B;Návrh přednesl Holub;\n011;4.5.2024;Deník B;;\n",
        encoding="utf-8",
    )
    done = run("track", "news.csv", "--person", "Jan Holub", "--out", "out")
    assert done.returncode == 0, done.stderr
    assert "1 row left out: no title or text (news.csv, row 6)" in done.stderr
    assert "1 article undated: the date cannot be read ('13:45' in news.csv)" in done.stderr
    mentions = pl.read_csv(tmp_path / "out/mentions.csv", infer_schema=False)
    assert " ".join(mentions.columns) == (
        "article date outlet url person field start end surface match sentence label "
        "p_negative p_neutral p_positive"
    )
    assert mentions.select("article", "date", "field", "start", "surface", "match", "label").rows() == [
        ("007", "2024-05-03", "title", "2", "Holub", "resolved", "negative"),
        ("007", "2024-05-03", "text", "23", "Jana Holuba", "full", "negative"),
        ("008", "2024-05-04", "text", "0", "Jan Holub", "full", "neutral"),
        ("010", None, "title", "15", "Holub", "surname-only", "neutral"),
    ]
    timeline = pl.read_csv(tmp_path / "out/timeline.csv")
    assert (
        " ".join(timeline.columns)
        == "person period outlet articles stories negative neutral positive net low high thin share"
    )
    assert timeline.select("period", "outlet", "articles", "net", "thin", "share").rows() == [
        ("2024-05-03", None, 1, -1, True, 1),
        ("2024-05-03", "Deník A", 1, -1, True, 1),
        ("2024-05-04", None, 1, 0, True, 0.5),
        ("2024-05-04", "Deník A", 1, 0, True, 1),
    ]


def test_track_and_predict_give_one_score():
    result = track(pl.DataFrame({"text": [f"Prší. {BAD}, Holubův advokát mlčí."]}), model="default")
    sentence = result.mentions["sentence"][0]
    row = {"text": sentence, "start": sentence.index("Holuba"), "end": sentence.index("Holuba") + 6}
    assert (
        result.mentions["p_negative"].to_list() == renome.portrayal.predict([row])["p_negative"].to_list() * 2
    )


def test_a_long_article_has_one_vote():
    long = ". ".join(f"{BAD} číslo {n}" for n in range(30))
    result = track([{"text": long}] + [{"id": n, "text": PLAIN} for n in range(9)])
    assert result.summary.select("articles", "negative").row(0) == (10, 0.1)


def test_copies_are_one_story_and_keep_their_outlets():
    rows = [
        {"outlet": "A", "title": "Nový zákon", "text": LEAD},
        {"outlet": "B", "title": "Holub chce stavět rychleji", "text": LEAD.replace("ve středu", "dnes")},
        {"outlet": "C", "title": "Jiná zpráva", "text": PLAIN},
    ]
    result = track([*rows, rows[0]])
    assert result.articles.select("outlet", "story").rows() == [("A", 0), ("B", 0), ("C", 1)]
    assert result.intake.skipped["the same as an earlier row"].count == 1


def test_a_notice_or_a_long_time_parts_what_is_worded_alike():
    notice = "Tento článek je pouze pro předplatitele, přihlaste se prosím ke svému účtu a čtěte dál. " * 2
    rows = [
        {"text": notice + text, "date": day}
        for text, day in ((BAD, "2024-01-01"), (PLAIN, "2024-01-01"), (PLAIN, "2024-09-01"))
    ]
    assert track(rows).summary["stories"][0] == 3


def test_an_alias_in_the_same_sentence_is_hidden_too():
    texts = [
        f"Kritici tvrdí, že {one} lhal a že {other} kradl."
        for one, other in (("Bureš", "Jan Holub"), ("Holub", "Holub"))
    ]
    result = track([{"text": text} for text in texts], Person("Jan Holub", aliases=("Bureš",)))
    assert (result.mentions.height, result.mentions["p_negative"].n_unique()) == (4, 1)


def test_html_in_a_text_parts_sentences_and_hides_no_namesake():
    text = "<p>Jan&nbsp;Holub prohrál</p><p>Radim&nbsp;Holub lže.</p>"
    assert track([{"text": text}]).mentions.select("start", "sentence").rows() == [
        (3, "Jan&nbsp;Holub prohrál")
    ]


def test_a_text_under_an_unknown_heading_is_not_passed_over():
    rows = [{"Titulek": PLAIN, "Znění": LEAD}]
    with pytest.raises(RenomeError, match="text=Znění"):
        track(rows)
    assert track(rows, columns={"title": "Titulek"}).mentions.height == 1


def test_the_mentions_table_can_be_scored_again():
    mentions = track([{"text": f"Prší. {BAD}."}]).mentions
    assert renome.portrayal.predict(mentions, model="fast")["p_negative"].equals(mentions["p_negative"])


def test_a_standing_lead_does_not_join_different_headlines():
    lead = "Události kolem pandemie v Česku i ve světě sledujeme v online reportáži."
    result = track(
        [{"title": title, "text": lead} for title in ("Ministr Holub zavřel školy", "Vláda jedná bez Holuba")]
    )
    assert result.summary["stories"][0] == 2


@pytest.mark.parametrize(("days", "period"), [(30, "day"), (200, "week"), (900, "month")])
def test_the_period_follows_the_span(days, period):
    rows = [
        {"date": date(2020, 1, 1) + timedelta(days=n * days // 200), "id": n, "text": PLAIN}
        for n in range(200)
    ]
    assert track([*rows, {"date": "2120-01-01", "text": PLAIN}]).period == period


def test_a_folder_of_text_files(tmp_path):
    (tmp_path / "2024-05-03 soud.txt").write_text(f"Titulek\r\n\r\n{BAD}.", encoding="utf-8", newline="")
    (tmp_path / "photo.jpg").write_bytes(b"\xff")
    result = track(tmp_path)
    assert result.mentions.select("article", "date", "start").row(0) == (
        "2024-05-03 soud.txt",
        date(2024, 5, 3),
        34,
    )
    assert "photo.jpg" in result.intake.problems()[0]


def test_languages_are_found_for_each_article():
    serbian = "Посланик Јан Холуб представио је у среду предлог закона о јавним набавкама и градњи путева."
    german = (
        "Der Abgeordnete Jan Holub hat am Mittwoch einen Gesetzentwurf über öffentliche Aufträge vorgestellt."
    )
    rows = [{"id": n, "text": LEAD} for n in range(8)] + [{"text": serbian}, {"text": german}]
    result = track(rows, lang=None)
    assert result.intake.languages == {"cs": 8, "sr": 1}
    assert result.mentions["surface"][-1] == "Јан Холуб"
    assert list(result.intake.skipped) == ["in another language (de)"]
    for lang in (None, "cs", "de"):
        with pytest.raises(RenomeError, match="language 'de'"):
            track([{"text": german}], lang=lang)
    with pytest.raises(RenomeError, match="--lang cs"):
        track([{"text": LEAD}], lang="en")


def test_a_people_file_with_groups(tmp_path):
    (tmp_path / "people.csv").write_text(
        "Jméno;Příjmení;Aliasy;Pohlaví;Skupina\nJan;Holub;Holoubek;muž;Modří\nEva;Kosová;;Ž;Modří\n",
        encoding="utf-8",
    )
    rows = [{"text": "Přijel Holoubek."}, {"text": "Jan Holub jednal s Evou Kosovou."}]
    result = track(rows, (), people=tmp_path / "people.csv", out=tmp_path / "out")
    assert result.summary.select("person", "articles").rows() == [("Jan Holub", 2), ("Eva Kosová", 1)]
    assert pl.read_csv(tmp_path / "out/groups.csv").select("group", "articles").rows() == [("Modří", 2)]


def test_people_feeds_track(run, tmp_path):
    pl.DataFrame({"text": [LEAD, PLAIN]}).write_parquet(tmp_path / "news.parquet")
    assert run("people", "news.parquet", "--out", "people.xlsx").returncode == 0
    done = run("track", "news.parquet", "--people", "people.xlsx", "--model", "fast", "--out", "out")
    assert done.stdout.startswith("Jan Holub: net")


def test_surname_only_matches_are_shown_and_can_be_left_out():
    rows = [{"text": PLAIN}, {"text": "Pak promluvil Holub."}]
    assert track(rows).summary["surname_only"][0] == 0.5
    strict = track(rows, surname_only=False)
    assert strict.mentions["match"].to_list() == ["full"]
    assert ("Jan Holub", "Holub", "surname alone", 1) in strict.names.rows()
    assert ("Jan Holub", "Holubovi", "generated", None) in strict.names.rows()


def test_a_better_known_namesake_keeps_the_bare_surname():
    rows = [{"text": f"Premiér Karel Holub jednal {n} hodin."} for n in range(4)] + [
        {"text": PLAIN},
        {"title": "Co řekl Holub"},
    ]
    result = track(rows)
    assert result.mentions["match"].to_list() == ["full"]
    assert "named far more often" in result.warnings[0]
    assert track(rows, Person("Jan Holub", aliases=("Holub",))).mentions.height == 2


def test_a_name_with_no_match_suggests_near_ones(tmp_path):
    assert track([{"text": LEAD}], ["Jan Holub", "Jan Holup"]).warnings == [
        "No mention of Jan Holup was found. Did you mean Jan Holub?"
    ]
    with pytest.raises(RenomeError, match="Did you mean Jan Holub"):
        track([{"text": LEAD}], "Jan Holup", out=tmp_path / "out")
    assert list(tmp_path.iterdir()) == []


def test_a_second_run_replaces_its_own_files_and_no_others(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    track([{"text": LEAD}], out=tmp_path)
    track([{"text": PLAIN}], out=tmp_path, table_format="xlsx")
    assert {path.suffix for path in tmp_path.iterdir() if path.is_file()} == {".txt", ".xlsx", ".html"}
    (tmp_path / "articles.csv").write_text("my own articles")
    with pytest.raises(RenomeError, match=r"articles\.csv"):
        track([{"text": LEAD}], out=tmp_path)
    assert (tmp_path / "articles.csv").read_text() == "my own articles"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.csv", "--person", "A B"], "no file or folder missing.csv"),
        (["."], "--person"),
        ([".", "--person", "7"], "not a name"),
        ([".", "--person", "Jan Kos, Eva Malá"], "two people"),
    ],
)
def test_a_mistake_is_one_line(run, arguments, cause):
    done = run("track", *arguments, "--out", "out")
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (1, "", 1)
    assert cause in done.stderr


@pytest.mark.parametrize(
    ("file", "name", "lang", "articles"),
    [
        ("cs-2023-01.csv", "Petr Pavel", "cs", 2200),
        ("sr-rts-headlines.csv", "Aleksandar Vučić", "sr", 2650),
        ("sr-alo.jsonl", "Ana Brnabić", "sr", 1590),
    ],
)
def test_the_real_files_read_as_they_are(data, file, name, lang, articles):
    result = track(data / "news" / file, name, lang=None)
    assert result.intake.languages[lang] >= articles
    assert result.mentions.height > 15
    assert result.mentions["date"].null_count() == 0


@pytest.mark.parametrize("model", ["default", "fast"])
def test_rewritten_versions_of_one_event_stand_side_by_side(tmp_path, model):
    titles = [
        ("2024-05-03", "A", "Mayor Ann Marlow has opened the new Harbour bridge"),
        ("2024-05-04", "B", "The Harbour bridge, new and <b>late, opened: mayor Ann Marlow"),
        ("2024-05-04", "C", "Ann Marlow visits a school for the blind"),
        ("2024-06-20", "C", "Ann Marlow, the mayor, opens new Harbour bridge again"),
    ]
    rows = [dict(zip(("date", "outlet", "title"), row, strict=True)) for row in titles]
    result = renome.track(rows, "Ann Marlow", lang="en", model=model, out=tmp_path)
    first, second, *others = result.articles["event"]
    assert first == second and len({first, *others}) == 3 and result.articles["story"].n_unique() == 4
    section = (
        (tmp_path / "report.html").read_text("utf-8").partition('id="events"')[2].partition("</section>")[0]
    )
    assert "&lt;b&gt;late" in section and "school" not in section
    assert ("similarity model" in section) == (model == "default")


def test_typical_words_are_those_of_one_kind_of_coverage():
    from renome.tracking.typical_words import typical_words

    sentences = [("negative", "Marlow faces a fraud trial today")] * 8 + [
        ("neutral", "Marlow speaks today")
    ] * 20
    mentions = pl.DataFrame(sentences, ["label", "sentence"], orient="row").with_row_index("story")
    named = mentions.with_columns(person=pl.lit("M"), surface=pl.lit("Marlow"), offset=0, lang=pl.lit("en"))
    assert sorted(typical_words(named)["word"]) == ["face", "fraud", "trial"]
