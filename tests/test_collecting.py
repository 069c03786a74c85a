import gzip
import io
import subprocess
import sys
import threading
import time
from contextlib import suppress
from datetime import date
from itertools import pairwise

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

import renome
from renome import RenomeError
from renome.collecting.feeds import feed_articles
from renome.collecting.fetching import MOST_BYTES, Document
from renome.collecting.guard import FetchError, is_public, parsed
from renome.collecting.markup import tree_of
from renome.collecting.pages import article_of
from renome.collecting.sitemaps import Span, read_sitemap
from tests.sites import FILLER, feed, page

LEAD = "Soud poslal starostu Jana Holuba za podvod do vězení, rozsudek je pravomocný."
FIRST = ("/a", "Starosta půjde do vězení", LEAD, "2024-05-03")
SECOND = (
    "/b",
    "Kosová vyhrála volby",
    "Eva Kosová s velkým náskokem vyhrála volby do městské rady.",
    "2024-06-10",
)


def collect(*sources, **options):
    return renome.collect(sources, **{"delay": 0} | options)


def sitemap(kind, *entries):
    listed = "".join(f"<{kind}><loc>{url}</loc><lastmod>{day}</lastmod></{kind}>" for url, day in entries)
    root = "urlset" if kind == "url" else "sitemapindex"
    return f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{listed}</{root}>'


def test_a_feed_gives_whole_articles_without_the_clutter(site):
    site.publish(FIRST)
    site.routes["/a"] = page(*FIRST[1:], head='<link rel="canonical" href="/clanek?id=1&utm_source=x#top">')
    [article] = collect(site.url + "/feed").articles.to_dicts()
    assert article["text"] == "\n\n".join([LEAD, *FILLER])
    assert (article["title"], article["lead"], article["date"]) == (FIRST[1], LEAD, date(2024, 5, 3))
    assert (article["url"], article["lead_only"]) == (site.url + "/clanek?id=1", False)
    assert all(headers["User-Agent"].startswith("renome/") for *_, headers in site.asked)


def test_a_repeated_run_adds_nothing_and_a_later_one_keeps_the_old(site, tmp_path):
    site.publish(FIRST)
    out = tmp_path / "news.csv"
    collect(site.url + "/feed", out=out)
    before, site.asked = out.read_bytes(), []
    assert collect(site.url + "/feed", out=out).new == 0
    assert out.read_bytes() == before and site.paths() == ["/feed"] and site.asked[-1][2]["If-None-Match"]
    site.publish(SECOND)
    collect(site.url + "/feed", out=out)
    assert pl.read_csv(out)["title"].to_list() == [FIRST[1], SECOND[1]]
    out.unlink()
    assert collect(site.url + "/feed", out=out).articles["title"].to_list() == [SECOND[1]]


def test_two_addresses_of_one_article_are_one(site):
    site.publish(FIRST, ("/copy", *FIRST[1:]))
    site.routes["/a"] = site.routes["/copy"] = page(*FIRST[1:], head='<link rel="canonical" href="/a">')
    result = collect(site.url + "/feed")
    assert result.articles.height == 1


def test_a_site_leads_to_its_feed_and_for_older_days_to_its_sitemap(site):
    site.publish(FIRST, ("/late", "Pozdní", LEAD, "2024-09-01"), at="/unlisted")
    site.publish(SECOND, at="/news.xml")
    site.routes["/"] = '<html><link rel="alternate" type="application/rss+xml" href="news.xml"><h1>Fikce</h1>'
    assert collect(site.url).articles["title"].to_list() == [SECOND[1]]
    site.routes["/robots.txt"] = f"Sitemap: {site.url}/index.xml"
    site.routes["/index.xml"] = sitemap(
        "sitemap", ("/old.xml", "2020-01-01"), ("/map.gz", "2024-10-01"), ("/index.xml", "")
    )
    site.routes["/map.gz"] = gzip.compress(
        sitemap("url", ("/a", "2024-05-04"), ("/late", "2024-09-01"), ("/list", "2024-05-05")).encode()
    )
    site.routes["/list"] = "<html><h1>Rubrika</h1><a href='/a'>Starosta</a></html>"
    result = collect(site.url, since="1. 5. 2024", until="2024-05-31")
    assert result.articles["title"].to_list() == [FIRST[1]]
    assert result.sources[0].left_out == {"outside the dates": 1, "not an article": 1}
    assert not {"/old.xml", "/late"} & set(site.paths())


def test_robots_txt_is_obeyed_also_after_a_redirect_and_the_lead_stays(site):
    site.publish(FIRST, SECOND)
    site.routes |= {
        "/robots.txt": "User-agent: *\nDisallow: /a\nCrawl-delay: 0.2",
        "/b": (302, {"Location": "/a"}, ""),
    }
    result = collect(site.url + "/feed")
    assert result.articles.select("text", "lead_only").rows() == [(LEAD, True), (SECOND[2], True)]
    assert "/a" not in site.paths() and result.sources[0].left_out == {"refused by robots.txt": 2}
    assert site.asked[2][1] - site.asked[1][1] >= 0.2


def test_requests_keep_the_delay_and_retry_after(site):
    site.publish(FIRST)
    answers = [(429, {"Retry-After": "1"}, ""), site.routes["/a"]]
    site.routes["/a"] = lambda handler: answers.pop(0)
    assert not collect(site.url + "/feed", delay=0.1).articles["lead_only"].any()
    gaps = [later[1] - earlier[1] for earlier, later in pairwise(site.asked)]
    assert min(gaps) >= 0.1 and gaps[-1] >= 1


def test_a_long_retry_after_holds_into_the_next_run(site, tmp_path):
    site.routes["/feed"] = (503, {"Retry-After": "3600"}, "")
    for _ in range(2):
        assert "pause" in collect(site.url + "/feed", workspace=tmp_path / "w.db").flags[0]
    assert site.paths() == ["/feed"]


def drip(handler):
    handler.wfile.write(b"HTTP/1.1 200 OK\r\nX-Slow: ")
    for _ in range(600):
        handler.wfile.write(b"a")
        time.sleep(0.05)


@pytest.mark.parametrize(
    ("route", "reason", "most_requests"),
    [
        ((500, {}, ""), "HTTP 500", 3),
        ((404, {}, ""), "HTTP 404", 1),
        (drip, "too slow", 3),
        (lambda handler: None, "no connection", 3),
        ((302, {"Location": "/bad"}, ""), "too many redirects", 9),
        ((302, {"Location": "file:///nowhere/feed.xml"}, ""), "not an http", 1),
        (
            lambda h: (200, {"Content-Encoding": "gzip"}, gzip.compress(bytes(MOST_BYTES + 1), 1)),
            "over 50 MB",
            1,
        ),
        ((200, {"Content-Type": "application/pdf"}, b"%PDF"), "neither a page", 1),
        ("<rss><channel><<<", "a broken feed", 1),
    ],
)
def test_one_bad_source_stops_no_other(site, route, reason, most_requests):
    site.publish(FIRST)
    site.routes["/bad"] = route
    result = collect(site.url + "/bad", site.url + "/feed", timeout=0.5 if route is drip else 30)
    assert result.articles.height == 1 and reason in result.flags[0]
    assert site.paths().count("/bad") == most_requests


@pytest.mark.parametrize("declared_in", ["header", "document"])
def test_windows_1250(site, declared_in):
    site.publish(FIRST)
    header = {"Content-Type": "text/html; charset=windows-1250"} if declared_in == "header" else {}
    inside = {'"1.0"': '"1.0" encoding="windows-1250"', "<head>": '<head><meta charset="windows-1250">'}
    for path in ("/feed", "/a"):
        text = site.routes[path]
        for old, new in () if header else inside.items():
            text = text.replace(old, new)
        site.routes[path] = 200, header, text.encode("windows-1250")
    assert collect(site.url + "/feed", follow=False).articles["text"].item() == LEAD
    assert collect(site.url + "/feed").articles["text"].item().endswith(FILLER[-1])


def test_a_link_reaches_no_file_and_no_private_host_that_was_not_named(site, tmp_path):
    (tmp_path / "secret.html").write_text(page(*SECOND[1:]), "utf-8")
    site.publish(FIRST)
    other_name = site.url.replace("127.0.0.1", "localhost")
    site.routes["/feed"] = feed(
        (other_name + "/a", *FIRST[1:]), ((tmp_path / "secret.html").as_uri(), "T", "L", "")
    )
    result = collect(site.url + "/feed")
    assert result.articles["lead_only"].all() and site.paths() == ["/feed"]
    assert "private address" in str(result.sources[0])


def test_which_addresses_are_public():
    private = (
        "127.0.0.1 10.1.2.3 172.16.0.1 192.168.1.1 169.254.0.1 100.64.0.1 0.0.0.0 224.0.0.1 ::1 :: fe80::1"
    )
    wrapped = "fc00::1 fec0::1 ::ffff:10.0.0.1 64:ff9b::7f00:1 2002:7f00:1::"
    assert not any(map(is_public, f"{private} {wrapped}".split()))
    assert all(map(is_public, ["93.184.215.14", "2606:2800:21f::1", "64:ff9b::5db8:d70e"]))
    for url in ("file:///a", "ftp://example.org/", "javascript:1", "http://", "http://a:99999/"):
        with pytest.raises(FetchError):
            parsed(url)


def test_a_killed_run_goes_on_where_it_stopped(site, tmp_path):
    site.publish(FIRST, SECOND)
    reached, text = threading.Event(), site.routes["/a"]
    site.routes["/a"] = lambda handler: (reached.set(), time.sleep(5), text)[-1]
    line = [
        sys.executable,
        "-m",
        "renome",
        "collect",
        site.url + "/feed",
        "--out",
        "news.csv",
        "--delay",
        "0",
    ]
    with subprocess.Popen(line, cwd=tmp_path) as running:
        assert reached.wait(60)
        with pytest.raises(RenomeError, match="Another run"):
            collect(site.url + "/feed", out=tmp_path / "news.csv")
        running.kill()
    site.routes["/a"], site.asked = text, []
    assert (
        collect(site.url + "/feed", out=tmp_path / "news.csv").articles["lead_only"].to_list() == [False] * 2
    )
    assert site.paths() == ["/feed", "/a"]


def test_saved_files_and_archives_are_read_without_the_network(site, tmp_path):
    (tmp_path / "a.html").write_text(page(*FIRST[1:]), "utf-8")
    (tmp_path / "feed.xml").write_text(feed((site.url + "/b", *SECOND[1:])), "utf-8")
    with (tmp_path / "crawl.warc.gz").open("wb") as file:
        writer, headers = (
            WARCWriter(file),
            StatusAndHeaders("200 OK", [("Content-Type", "text/html")], "HTTP/1.1"),
        )
        for path, text in (("/c", page("Třetí", LEAD, "2024-07-01")), ("/", "<html><h1>Fikce</h1></html>")):
            payload = io.BytesIO(text.encode())
            writer.write_record(
                writer.create_warc_record(
                    "https://fikce.example" + path, "response", payload, http_headers=headers
                )
            )
    result = collect(tmp_path)
    assert result.articles.select("title", "lead_only").rows() == [
        (FIRST[1], False),
        (SECOND[1], True),
        ("Třetí", False),
    ]
    assert result.articles["outlet"][-1] == "fikce.example" and not site.asked
    assert result.sources[0].left_out == {"not an article": 1}


def test_track_takes_an_address_and_ignores_the_readers(site, run, tmp_path):
    site.publish(FIRST)
    done = run("track", site.url + "/feed", "--person", "Jan Holub", "--model", "fast", "--out", "report")
    assert done.returncode == 0, done.stderr
    assert pl.read_csv(tmp_path / "report/mentions.csv")["sentence"].to_list() == [LEAD]


def test_a_page_with_no_date_of_its_own_stays_undated():
    assert (
        article_of(tree_of(page(*FIRST[1:3], "", body=[f"{FILLER[0]} {n}." for n in range(9)]))).date is None
    )


PIECES = """<rss> <item> </item> <link> </link> <title> <html> <body> <h1> </h1> <p> </p>
<a href="http://["> <table> <urlset> <url> <loc> </loc> <lastmod>
0001-01-01 2024-13-45 &#0; &x; http://[ ]]> <![CDATA[ \0 slovo""".split()  # noqa: SIM905
PIECES += [
    '<script type="application/ld+json">',
    '{"@graph":[1,{"@type":"Article","datePublished":[]}]}',
    "</script>",
]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map(" ".join))
def test_any_markup_is_read_or_refused(markup):
    document = Document("https://fikce.example/a", markup.encode())
    with suppress(FetchError):
        assert all(a.url[:4] in ("", "http") for a in feed_articles(document))
    with suppress(FetchError):
        assert all(url.startswith("http") for url, _ in read_sitemap(document, Span(None, date.max)).pages)
    article = article_of(tree_of(markup), document.url)
    assert article is None or (article.title and article.outlet == "fikce.example")


def test_the_saved_corpus(data):
    from benchmarks.collecting import measure, ours

    figures = measure(ours)
    assert figures["word F1"] >= 0.92 and figures["dates right"] >= 0.9
    for path in (data / "web/feeds").iterdir():
        articles = feed_articles(Document("", path.read_bytes()))
        assert articles and all(a.title and a.date and a.url and "</" not in a.text for a in articles), path


def comment(number, text, parent=None):
    link = "https://fikce.example/film/#comment-"
    reply = f'<p>Odgovor na <a href="{link}{parent}">Ana</a>.</p>' if parent else ""
    return (
        f"<item><link>{link}{number}</link><guid>https://fikce.example/?p=123#comment-{number}</guid>"
        f"<content:encoded><![CDATA[{reply}<p>{text}</p>]]></content:encoded></item>"
    )


def test_wordpress_comments_keep_their_threads_and_become_a_project(site, tmp_path, capsys):
    items = [comment(1, "Odličan film"), comment(2, "Baš dosadno"), comment(3, "Slažem se", 2)]
    items += [
        comment(4, "Nije tačno", 2),
        comment(5, "ОДЛИЧАН филм!"),
        comment(6, "reč " * 51),
        comment(7, "xqzw :)"),
    ]
    site.routes["/film/feed"] = (
        f'<rss xmlns:content="http://purl.org/rss/1.0/modules/content/"><channel>{"".join(items[::-1])}</channel></rss>'
    )
    site.routes["/film"] = '<html><link type="application/rss+xml" title="Comments" href="/film/feed"></html>'
    for _ in range(2):
        table = renome.comments(site.url + "/film", lang="sr", workspace=tmp_path / "w.db", delay=0)
    assert table.select("id", "text").rows()[1:] == [
        ("123-2", "Baš dosadno"),
        ("123-2-1", "Slažem se"),
        ("123-2-2", "Nije tačno"),
    ]
    said = capsys.readouterr().err
    assert "Kept 4 of 7 comments; duplicates: 1; over 50 words: 1; not in the language 'sr': 1." in said
    assert "Added 4 items" in said and "Added 0 items" in said


@pytest.mark.parametrize("selector", ["li.c", "li.c > p"])
def test_comments_by_a_selector(tmp_path, selector):
    def item(text, *replies):
        return f'<li class="c"><b class="author">Ana</b><p>{text}</p><ul>{"".join(replies)}</ul></li>'

    threads = item("dobar film", item("nije", item("jeste")), item("možda")) + item("loš film")
    (tmp_path / "page.html").write_text(f"<html><ul>{threads}</ul></html>", "utf-8")
    table = renome.comments(tmp_path / "page.html", selector=selector, lang="sr")
    assert table["id"].to_list() == ["1-1", "1-1-1", "1-1-1-1", "1-1-2", "1-2"]
    assert table["text"].to_list() == ["dobar film", "nije", "jeste", "možda", "loš film"]


STORY = "Holub otevřel most", "Jan Holub v pátek slavnostně otevřel nový most přes řeku.", "2024-05-03"


def test_a_consent_page_leaves_the_lead_until_the_article_can_be_had(site, tmp_path):
    site.publish(("/a", *STORY))
    cookies = ["Používáme soubory cookies, abychom vám mohli zobrazovat obsah i reklamu podle zájmů."] * 2
    site.routes["/a"] = page("Než budete pokračovat", cookies[0] * 2, "", body=[cookies[1] * 9])
    for lead_only in (True, False):
        table = renome.collect(site.url + "/feed", out=tmp_path / "news.csv", delay=0).articles
        assert table.select("title", "lead_only").rows() == [(STORY[0], lead_only)]
        site.publish(("/a", *STORY))


def test_an_article_that_moves_to_another_address_stays_one(site, tmp_path):
    for path in ("/a", "/a/new"):
        site.publish((path, *STORY))
        assert renome.collect(site.url + "/feed", out=tmp_path / "news.csv", delay=0).articles.height == 1


def test_the_day_is_the_outlets_own_though_utc_is_still_in_the_last(tmp_path):
    head = '<meta property="article:published_time" content="2024-05-02T22:30:00Z">'
    (tmp_path / "a.html").write_text(page(*STORY, head=head), "utf-8")
    assert str(renome.collect(tmp_path / "a.html").articles["date"][0]) == STORY[2]
