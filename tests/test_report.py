import json
import re
import shutil

import pytest
from playwright.sync_api import sync_playwright

import renome
from renome.tracking.report import evidence

HOSTILE = "</script><script>document.title='taken'</script><img src=x onerror=\"document.title='taken'\">"


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        pytest.skip("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-background-networking"])


@pytest.fixture
def open_report(browser):
    page, faults = browser.new_page(), []
    page.on("pageerror", faults.append)
    page.on("request", lambda request: request.url.startswith("file:") or faults.append(request.url))

    def load(folder):
        page.goto((folder / "report.html").as_uri())
        return page

    yield load
    page.close()
    assert faults == []


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    return folder, renome.demo(out=folder)


def every_link(page):
    """Follows each number, and gives its query, the dialog's count line, and how many articles it shows."""
    return page.evaluate(
        """() => [...document.querySelectorAll("[data-query]")].map((link) => {
            link.dispatchEvent(new MouseEvent("click", {bubbles: true, cancelable: true}));
            const dialog = document.querySelector("dialog");
            const shown = dialog.querySelectorAll("article").length;
            const seen = [link.dataset.query, dialog.querySelector("p").textContent, shown];
            dialog.close();
            return seen;
        })"""
    )


def test_the_demo_tells_its_story_and_is_marked_as_fiction(demo, open_report):
    folder, result = demo
    scandal = next(shift for shift in result.shifts if shift.person == "Helen Ashgrove")
    assert (scandal.real, scandal.change < 0, str(scandal.turn)) == (True, True, "2026-03-23")
    text = open_report(folder).inner_text("main")
    for statement in (
        "Fiction.",
        "not public opinion",
        "not an outlet’s bias",
        "no pronouns",
        "model default",
        "Macro-F1",
    ):
        assert statement in text


def test_every_number_leads_to_as_many_articles_as_it_counts(demo, open_report):
    links = every_link(open_report(demo[0]))
    assert len(links) > 100
    for query, line, shown in links:
        query = json.loads(query)
        assert line.startswith(f"{query['count']} ")
        assert shown > 0 if "list" in query else shown == min(query["count"], 40)


def test_a_click_shows_sentences_with_the_name_marked(demo, open_report):
    page = open_report(demo[0])
    page.click("#comparison .bar a.negative")
    assert all("Ashgrove" in name for name in page.locator("dialog mark").all_inner_texts())
    assert page.locator("dialog li.negative").count() >= page.locator("dialog article").count() > 10


def test_it_fits_a_phone(demo, open_report):
    page = open_report(demo[0])
    page.set_viewport_size({"width": 340, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 340


def test_users_text_stays_text(tmp_path, open_report):
    rows = [
        {
            "title": f"Poslanec překvapil celou Sněmovnu svým čtvrtečním výrokem {HOSTILE}",
            "text": f"Jan Holub řekl {HOSTILE}. " + "Vláda se tím bude zabývat příští týden. " * 5,
            "outlet": HOSTILE,
            "url": "javascript:alert(1)",
            "date": "2024-05-03",
        },
        {"text": "Jan Holub přijel.", "outlet": "B", "url": "https://news.example/a", "date": HOSTILE},
    ]
    people = [renome.Person("Jan Holub", group=HOSTILE), HOSTILE]
    renome.track(rows, people, lang="cs", model="fast", out=tmp_path)
    page = open_report(tmp_path)
    every_link(page)
    page.click("#comparison a.volume")
    assert HOSTILE in page.inner_text("dialog")
    assert page.title() != "taken"
    assert page.locator("img").count() == 0
    assert [link.get_attribute("href") for link in page.locator("dialog a").all()] == [
        "https://news.example/a"
    ]


def test_a_sample_says_so_and_leaves_no_number_empty(demo, tmp_path, open_report, monkeypatch):
    monkeypatch.setattr(evidence, "MOST_SENTENCES", 250)
    demo[1].write(tmp_path)
    page = open_report(tmp_path)
    links = every_link(page)
    assert "holds a sample" in page.inner_text("#method")
    assert any(re.match(r"A sample: \d+ of", line) for _, line, _ in links)
    assert min(shown for _, _, shown in links) > 0
