"""RSS and Atom: their entries as articles, and where a site keeps them."""

import io
import re
from datetime import date
from typing import Any

import feedparser
from lxml.html import HtmlElement

from renome.collecting.articles import Article, outlet_of, web_address, whole_text
from renome.collecting.clutter import remove_clutter
from renome.collecting.fetching import Document
from renome.collecting.guard import FetchError
from renome.collecting.markup import paragraphs, tidy, tree_of
from renome.collecting.metadata import day_of, is_home, joined

_WHOLE_ARTICLE = 1000  # characters; a feed's shorter text may be an excerpt
_MOST_FEEDS = 10
_FEED_ADDRESS = re.compile(r"(?i)(^|[/.])(rss\w*|feed|atom)([/.?]|$)")
_OF_COMMENTS = re.compile("(?i)comment|koment|комент")


def parse_feed(document: Document) -> Any:
    # As a stream, since feedparser takes anything else for an address or a file's name.
    feed = feedparser.parse(
        io.BytesIO(document.body.lstrip()),
        response_headers={"content-type": "application/xml;" + document.content_type.partition(";")[2]},
        resolve_relative_uris=False,
        sanitize_html=False,
    )
    if (
        feed.bozo
        and not feed.entries
        and not isinstance(feed.bozo_exception, feedparser.CharacterEncodingOverride)
    ):
        raise FetchError("a broken feed")
    return feed


def feed_articles(document: Document) -> list[Article]:
    feed = parse_feed(document)
    site = web_address(joined(document.url, feed.feed.get("link", ""))) or document.url
    articles = (_article(entry, document.url or site, feed.feed) for entry in feed.entries)
    return [article for article in articles if article.title or article.text]


def feeds_named(tree: HtmlElement, address: str, *, of_comments: bool = False) -> list[str]:
    """The feeds that a page declares or, failing that, links to."""
    declared = tree.xpath("//link[@href][contains(@type, 'rss') or contains(@type, 'atom')]")
    linked = [a for a in tree.xpath("//a[@href]") if _FEED_ADDRESS.search(a.get("href"))]
    found = (
        web_address(joined(address, link.get("href")))
        for link in declared or linked
        if bool(_OF_COMMENTS.search(f"{link.get('title')} {link.get('href')}")) == of_comments
    )
    return list(filter(None, dict.fromkeys(found)))[:_MOST_FEEDS]


def entry_day(entry: Any, lang: str) -> date | None:
    """As written, not moved to UTC."""
    for name in ("published", "updated"):
        if name in entry and (day := day_of(entry[name], lang)):
            return day
    return None


def entry_paragraphs(detail: Any, *, cluttered: bool = False) -> list[str]:
    text = detail.get("value", "") if detail else ""
    if detail and "html" not in detail.get("type", ""):
        return list(filter(None, map(tidy, text.split("\n\n"))))
    tree = tree_of(text)
    if cluttered:
        remove_clutter(tree, [])
    return paragraphs(tree)


def _article(entry: Any, site: str, about: Any) -> Article:
    url = web_address(joined(site, entry.get("feedburner_origlink") or entry.get("link", "")))
    url = "" if is_home(url) or not entry.get("link") else url
    title = " ".join(entry_paragraphs(entry.get("title_detail")))

    def own(texts: list[str]) -> list[str]:
        """Without WordPress's last line, which says where the titled post appeared first."""
        return texts[:-1] if len(texts) > 1 and title and title in texts[-1] else texts

    summary = own(entry_paragraphs(entry.get("summary_detail")))
    contents = [own(entry_paragraphs(content, cluttered=True)) for content in entry.get("content", ())]
    body = max([summary, *contents], key=lambda texts: sum(map(len, texts)))
    lead = next(iter(summary or body), "")
    text = whole_text(lead, body)
    whole = len(body) > 1 and len(text) >= _WHOLE_ARTICLE and not text.endswith(("…", "...", "]"))
    outlet = outlet_of(url or site) or tidy(about.get("title", ""))
    day = entry_day(entry, about.get("language", "")[:2].lower() or "en")
    return Article(day, outlet, url, title, lead, text, not whole)
