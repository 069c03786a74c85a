import io
import random
import sqlite3
import subprocess
import sys
import zipfile
from datetime import date, timedelta

import httpx
import polars as pl
import pytest
from playwright.sync_api import expect

import renome
from renome.storage.workspace import MIGRATIONS, Workspace
from renome.tracking.shifts import FALSE_ALARM_RATE
from renome.tracking.watching.alerts import look_level
from tests.serving import Server
from tests.sites import feed

BAD, GOOD = "Soud poslal Jana Holuba za podvod do vězení", "Jan Holub vyhrál volby a získal velkou podporu"
WORDS = "most řeka škola úřad náměstí rozpočet silnice divadlo park radnice továrna nádraží les pole".split()  # noqa: SIM905


def stories(sentence, first_day, count):
    chance = random.Random(first_day)
    for number in range(count):
        day = date.fromisoformat(first_day) + timedelta(days=number % 5)
        topic = " ".join(chance.choices(WORDS, k=14))
        yield (
            f"https://{'ab'[number % 2]}.example/{day}/{number}",
            f"Zpráva {number}",
            f"{sentence}. Témata: {topic}.",
            day,
        )


@pytest.fixture
def watch(site, tmp_path):
    site.routes["/feed"] = feed(*stories(GOOD, "2024-05-01", 30))
    options = {"workspace": tmp_path / "w.db", "delay": 0}
    renome.collect(site.url + "/feed", person="Jan Holub", model="fast", follow=False, **options)
    return lambda **more: renome.collect(**options | more)


def test_only_what_is_new_is_scored(watch, site):
    assert (watch().new, watch().scored) == (0, 0)
    site.routes["/feed"] = feed(
        ("https://a.example/n", "Zpráva", "Eva Kosová jednala s Janem Holubem.", "2024-05-06")
    )
    assert watch().scored == 1
    assert watch(person="Eva Kosová").scored == 1
    assert watch(drop=["eva kosova"]).scored == 0


def test_a_workspace_gives_the_same_report_as_its_articles(watch, site, tmp_path):
    table = renome.collect(site.url + "/feed", follow=False, delay=0).articles
    stored, direct = renome.track(tmp_path / "w.db"), renome.track(table, "Jan Holub", model="fast")
    assert stored.mentions.sort("article").equals(direct.mentions.sort("article"))
    assert stored.timeline.equals(direct.timeline)


def test_no_result_mixes_two_models(watch, site, tmp_path):
    fast = renome.track(tmp_path / "w.db").mentions
    other = renome.track(tmp_path / "w.db", model="default").mentions
    assert not (fast["p_positive"] == other["p_positive"]).any()
    assert renome.track(tmp_path / "w.db").mentions.equals(fast)
    watch(model="default")
    assert renome.track(tmp_path / "w.db").mentions.equals(other)


def test_a_shift_is_flagged_once_and_a_dead_source_each_time(watch, site, run):
    site.routes["/feed"] = feed(*stories(BAD, "2024-05-06", 30))
    [flag] = watch().flags
    assert flag.startswith("Jan Holub is down by 2.00 from 2024-05-06")
    assert watch().flags == []
    del site.routes["/feed"]
    done = run("collect", "--workspace", "w.db", "--delay", 0)
    assert done.returncode == 1 and "is not working: HTTP 404; it last worked on" in done.stdout


def test_a_silent_source_is_flagged(watch, tmp_path):
    with Workspace(tmp_path / "w.db") as workspace:
        workspace.run("UPDATE sources SET grew = '2024-01-01 00:00:00'")
    assert "nothing new since 2024-01-01" in watch().flags[0]


def test_all_looks_together_keep_the_false_alarm_rate():
    assert 0.9 * FALSE_ALARM_RATE < sum(map(look_level, range(1, 100_000))) < FALSE_ALARM_RATE


def test_it_repeats_at_an_interval(watch, site, tmp_path):
    line = [
        sys.executable,
        "-m",
        "renome",
        "collect",
        "--workspace",
        "w.db",
        "--every",
        "0.01",
        "--delay",
        "0",
    ]
    with subprocess.Popen(line, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as running:
        assert running.stdout.readline().startswith("New articles: 0")
        site.routes["/feed"] = feed(*stories(GOOD, "2024-05-07", 1))
        assert any(running.stdout.readline().startswith("New articles: 1") for _ in range(5))
        running.kill()


def test_a_workspace_of_format_1_opens_whole(tmp_path):
    with sqlite3.connect(tmp_path / "w.db") as old:
        old.executescript(f"{MIGRATIONS[0]}; PRAGMA user_version = 1; PRAGMA application_id = {0x52454E4F}")
        old.execute("INSERT INTO projects VALUES (1, 'p', 'sentiment', 'cs', '[]', '', 1, 0, 0, 0, NULL)")
        old.execute(
            "INSERT INTO items VALUES (1, 1, 'k', 'dobrý', NULL, NULL, NULL, NULL, '{}', 1, 0, 0, '+1')"
        )
    old.close()
    renome.collect(workspace=tmp_path / "w.db", person="Jan Holub", model="fast")
    renome.annotate.export(tmp_path / "w.db", "p", out=tmp_path / "corpus.jsonl")
    assert pl.read_ndjson(tmp_path / "corpus.jsonl").select("text", "label").rows() == [("dobrý", "+1")]


def test_the_dashboard(watch, site, browser, tmp_path):
    hostile = (
        "javascript:alert(1)",
        "Zpráva",
        "Jan Holub <img src=x onerror=alert(1)> lže.",
        "2024-05-06",
    )
    site.routes["/feed"] = feed(hostile, *stories(BAD, "2024-05-06", 30))
    watch()
    server, page, faults = Server(tmp_path / "w.db"), browser.new_page(), []
    page.on("console", lambda message: faults.append(message.text))
    try:
        page.goto(server.link)
        page.click("text=News dashboard")
        expect(page.locator(".flag")).to_contain_text("Jan Holub is down")
        page.select_option("[name=outlet]", "a.example")
        page.fill("[name=since]", "2024-05-06")
        page.click("button:text('Show')")
        expect(page.locator("#comparison a.volume")).to_have_text("15")
        exported = zipfile.ZipFile(io.BytesIO(httpx.get(page.url.replace("/?", "/export?")).content))
        assert pl.read_csv(exported.read("articles.csv")).height == 15
        page.click("#comparison a.volume")
        page.locator("dialog >> text=correct").first.click()
        page.click("button:text('positive')")
        expect(page.locator(".mention.positive")).to_contain_text("corrected")

        page.goto(server.link + "news/sentences?words=LZE")
        expect(page.locator(".mention")).to_contain_text("<img src=x")
        page.click("button:text('not this person')")
        expect(page.locator(".mention.struck")).to_have_count(1)

        page.click("text=Sources and people")
        page.locator("[name=name]").last.fill("Eva Kosová")
        page.click("text=Add the person")
        expect(page.locator("input[readonly]")).to_have_count(2)
        page.click("table >> text=Remove")
        expect(page.locator("table")).to_have_count(0)
        assert not faults
        assert httpx.get(server.address + "/c/wrong/news/").status_code == 403
        assert httpx.post(server.link + "news/add-source", data={"address": str(tmp_path)}).status_code == 400
    finally:
        server.kill()
    watch(model="default")
    result = renome.track(tmp_path / "w.db")
    assert result.corrections == 2 and result.mentions.height == 60
    assert result.mentions.filter(p_positive=1.0)["sentence"].to_list() == [BAD + "."]
