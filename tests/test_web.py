import httpx
import pytest
from playwright.sync_api import expect

from renome import annotate
from tests.serving import Server

HOSTILE = "😀 Novák <script>document.title='x'</script> lže"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    running = Server(tmp_path_factory.mktemp("web") / "work.db")
    yield running
    running.kill()


def opened(browser, link):
    page = browser.new_page()
    page.goto(link)
    expect(page.locator("#place")).to_contain_text("Item")
    return page


def press(page, key, then):
    page.keyboard.press(key)
    expect(page.locator("main")).to_contain_text(then, use_inner_text=True)


@pytest.mark.parametrize(
    ("task", "more", "keys", "labels"),
    [
        ("sentiment", {}, "1w", ["+1", "-1s"]),
        ("similarity", {"text2": "jiný"}, "05", ["0", "5"]),
        ("portrayal", {"start": 2, "end": 7}, "13", ["negative", "positive"]),
        ("article", {"person": "Jan Novák"}, "21", ["neutral", "negative"]),
        ("labels", {}, "21", ["<b>", "sport"]),
    ],
)
def test_two_annotators_at_once(server, browser, task, more, keys, labels):
    rows = [{"text": text} | more for text in (HOSTILE, "A Novák spí")]
    links = server.project(task, rows, task=task, labels=["sport", "<b>"] if task == "labels" else ())
    eva, jan = (opened(browser, link) for link in links)
    assert eva.locator("#texts p").first.inner_text() == HOSTILE
    assert eva.locator("mark").all_inner_texts() == ["Novák"] * (task in ("portrayal", "article"))
    press(jan, keys[1], "A Novák spí")
    press(eva, keys[0], "A Novák spí")
    assert server.answers(task, "annotator", "label") == list(zip(("Eva", "Jan"), labels, strict=True))


def test_spans_are_stored_in_code_points(server, browser):
    eva, jan = (opened(browser, link) for link in server.project("spans", [{"text": HOSTILE}], task="spans"))
    eva.evaluate(
        "(n = document.querySelector('#texts p').firstChild, getSelection().setBaseAndExtent(n, 3, n, 9))"
    )
    press(eva, "1", "target negative Novák ×")
    press(eva, "6", "EXTERN positive ×")
    for page in (eva, jan):
        press(page, "Enter", "Nothing new is left")
    assert server.answers("spans", "label") == [
        ('[[0, 0, "EXTERN positive"], [2, 7, "target negative"]]',),
        ("[]",),
    ]


def test_undo_postpone_note_correction_and_overview(server, browser):
    page = opened(
        browser, server.project("moves", [{"text": text} for text in ("prvni", "druhý", "třetí")])[0]
    )
    page.keyboard.type("n1 note\nc")
    page.locator("#corrected").fill("první")
    page.keyboard.press("Escape")
    press(page, "1", "druhý")
    press(page, "u", "Item 1")
    assert server.answers("moves", "label", "note") == [(None, "1 note")]
    # The key under 2 on a Czech keyboard.
    page.evaluate(
        "document.body.dispatchEvent(new KeyboardEvent('keydown', {key: 'ě', code: 'Digit2', bubbles: true}))"
    )
    expect(page.locator("#texts")).to_have_text("druhý")
    press(page, "p", "třetí")
    press(page, "3", "Nothing new is left")
    press(page, "o", "2: ?")
    page.get_by_text("2: ?").click()
    expect(page.locator("#place")).to_have_text("Item 2, postponed")
    press(page, "5", "3 done")
    assert server.answers("moves", "label", "corrected") == [("-1", "první"), ("+NS", ""), ("+M", "")]
    assert all(0 < seconds < 60 for (seconds,) in server.answers("moves", "seconds"))


def test_a_killed_server_loses_nothing_and_the_annotator_is_told(server, browser):
    page = opened(browser, server.project("killed", [{"text": "jedna"}, {"text": "dvě"}])[0])
    press(page, "1", "dvě")
    server.kill()
    press(page, "2", "Not saved")
    server.start()
    assert server.answers("killed", "label") == [("+1",)]
    press(page, "2", "Nothing new is left")
    assert page.locator("#failure").is_hidden()


def test_a_coordinator_works_from_the_browser_alone(server, browser, tmp_path):
    (tmp_path / "texts.csv").write_text(f"text\n{HOSTILE}\n", "utf-8")
    page = browser.new_page()
    page.goto(server.link)
    page.fill("[name=name]", "<i>web</i>")
    page.set_input_files("[name=files]", tmp_path / "texts.csv")
    page.click("text=Create")
    page.fill("[name=guidelines]", "Our own rule")
    page.get_by_role("button", name="Save").click()
    for name, key, guided in (("Eva", "1", True), ("Jan", "2", False)):
        page.fill("#invite [name=name]", name)
        page.set_checked("[name=guided]", guided)
        page.get_by_role("button", name="Invite").click()
        theirs = opened(browser, page.inner_text("#link"))
        assert ("Our own rule" in theirs.content()) == guided
        press(theirs, key, "Nothing new is left")
        page.click("text=Back to")
    assert page.inner_text("h1") == "<i>web</i>" and page.inner_text(".dispute .text") == HOSTILE
    assert "Krippendorff's α, nominal: 0.000" in page.inner_text("main")
    page.click(".dispute [value='-M']")
    with page.expect_download() as download:
        page.click("text=Download")
    assert download.value.path().read_text("utf-8").splitlines() == ["item,text,label", f"1,{HOSTILE},'-M"]


def test_what_is_refused(server):
    eva, jan = server.project("guarded", [{"text": "jedna"}])
    client, answer = httpx.Client(trust_env=False), {"number": 1, "label": "-M", "note": "secret"}
    client.get(f"{jan}item")
    assert client.post(f"{jan}answer", json=answer).status_code == 200
    assert client.get(f"{eva}item?number=1").status_code == 400
    assert not any(
        word in client.get(f"{eva}{part}").text for part in ("item", "overview") for word in ("-M", "secret")
    )
    refusals = [
        client.get(f"{server.address}/"),
        client.get(eva.replace("/a/", "/c/")),
        client.get(f"{server.address}/a/guess/static/app.css"),
        client.get(server.link, headers={"host": "other.example"}),
        client.post(f"{jan}answer", json=answer, headers={"origin": "http://other.example"}),
        client.get(f"{server.link}1/", headers={"sec-fetch-site": "cross-site", "sec-fetch-dest": "iframe"}),
        client.post(f"{jan}answer", json=answer | {"label": "+NSs"}),
    ]
    assert [reply.status_code for reply in refusals] == [404, 403, 403, 400, 403, 403, 400]
    annotate.revoke(server.path, "guarded", "Jan")
    assert client.get(jan).status_code == 403
    stored = b"".join(path.read_bytes() for path in server.path.parent.iterdir())
    assert not any(link.split("/")[-2].encode() in stored for link in (eva, server.link))


def test_the_coordinator_chooses_the_level_of_agreement(server, browser):
    given = [("a", "Eva", 1), ("a", "Jan", 2), ("b", "Eva", 5), ("b", "Jan", 5)]
    rows = [{"text1": text, "text2": "x", "annotator": name, "score": score} for text, name, score in given]
    server.project("levels", rows, task="similarity")
    page = browser.new_page()
    page.goto(server.link)
    page.get_by_role("link", name="levels").click()
    page.get_by_role("link", name="ordinal").click()
    expect(page.locator("main")).to_contain_text("Krippendorff's α, ordinal: 0.833")
