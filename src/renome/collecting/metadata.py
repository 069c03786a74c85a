"""What a page says of itself: in meta tags, in JSON-LD, and in the lines around its headline."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from functools import cached_property
from itertools import islice
from typing import Any
from urllib.parse import urljoin, urlsplit

from lxml.html import HtmlElement
from rapidfuzz import fuzz

from renome.collecting.articles import web_address
from renome.collecting.markup import line, tidy
from renome.errors import RenomeError
from renome.storage.dates import day_part, parse_days
from renome.storage.tables import parse_json
from renome.text.packs import SERVED_BY

_PUBLISHED = ("article:published_time", "datepublished", "pubdate", "publishdate", "dc.date.issued")
_LATE_IN_UTC = re.compile(r"T2[1-3]:[\d:.]+(Z|\+00:?00)$")
_DATELINE = 70  # characters at most; a longer text that has a date is about that date
_NEAR_HEADLINE = 40  # pieces of text


class Metadata:
    def __init__(self, tree: HtmlElement, address: str) -> None:
        self._tree, self._address = tree, address
        self.lang = tree.get("lang", "")[:2].lower()
        self.tags: dict[str, str] = {}
        for tag in tree.xpath("//meta[@content] | //*[@itemprop='datePublished']"):
            name = tag.get("property") or tag.get("name") or tag.get("itemprop") or ""
            self.tags.setdefault(name.lower(), tidy(tag.get("content") or tag.get("datetime") or line(tag)))
        scripts = tree.xpath("//script[@type='application/ld+json']/text()")
        things = (thing for script in scripts for thing in _things(parse_json(tidy(script))))
        self.described: dict[str, Any] = next(
            (thing for thing in things if re.search("Article|Posting", str(thing.get("@type")))), {}
        )

    @property
    def declares_article(self) -> bool:
        return bool(self.described) or "article:published_time" in self.tags

    @property
    def paid(self) -> bool:
        return str(self.described.get("isAccessibleForFree")).lower() == "false"

    @property
    def description(self) -> str:
        return self.tags.get("og:description") or self.tags.get("description", "")

    @cached_property
    def url(self) -> str:
        """The canonical address, unless it is the home page, which some sites give for every page."""
        named = [*self._tree.xpath("//link[@rel='canonical']/@href"), self.tags.get("og:url", "")]
        for url in filter(None, (web_address(joined(self._address, one)) for one in named if one)):
            if not (is_home(url) and self._address):
                return url
        return web_address(self._address)

    @cached_property
    def headline(self) -> HtmlElement | None:
        """The heading that is most like the page's title. The first is often the site's name."""
        headings = [h for h in self._tree.xpath("//h1 | //h2") if line(h)]

        def likeness(heading: HtmlElement) -> float:
            return float(fuzz.ratio(line(heading), self._named) + 30 * (heading.tag == "h1"))

        best = max(headings, key=likeness, default=None)
        return best if best is not None and (best.tag == "h1" or likeness(best) > 60) else None

    @property
    def title(self) -> str:
        return self._named if self.headline is None else line(self.headline)

    def day(self, lang: str) -> date | None:
        """The day of publication as the outlet gives it. A masthead's date or a comment's is never taken."""
        stated = [*(self.tags.get(name, "") for name in _PUBLISHED), self.described.get("datePublished")]
        in_address = re.findall(r"/(20\d\d[-/]\d\d[-/]\d\d)\b", self.url)
        shown = list(islice(self.datelines(), 1))
        if shown and (late := _LATE_IN_UTC.search(str(next(filter(None, stated), "")))):
            written, local = day_of(late.string, lang), day_of(shown[0], lang)
            if written and local == written + timedelta(days=1):
                return local  # it is past midnight where the outlet is
        days = (day_of(text, lang) for text in (*stated, *shown, *in_address))
        return next(filter(None, days), None)

    def datelines(self, within: int = _NEAR_HEADLINE) -> Iterator[str]:
        """The short texts with a date, from just before the headline on."""
        if self.headline is None:
            return
        wanted = "[normalize-space()][not(parent::script or parent::style)]"
        before = self.headline.xpath(f"preceding::text(){wanted}[position() <= 2]")
        after = self.headline.xpath(f"(following::text(){wanted} | following::time/@datetime)")
        for text in map(tidy, (*after[:within], *before)):
            if len(text) <= _DATELINE and re.search(r"\d{4}", text) and day_of(text, self.lang or "cs"):
                yield text

    @cached_property
    def _named(self) -> str:
        return self.tags.get("og:title") or tidy(self._tree.findtext(".//title") or "")


def day_of(text: object, lang: str) -> date | None:
    """None also where the day and the month could be either way round."""
    if not text or str(text).isdecimal():
        return None
    lang = SERVED_BY.get(lang, lang)
    try:
        return next(iter(parse_days([day_part(text)], lang, None, "").values()))
    except RenomeError:
        return None


def is_home(url: str) -> bool:
    return urlsplit(url).path in ("", "/") and not urlsplit(url).query


def joined(base: str, link: str) -> str:
    try:
        return urljoin(base, link.strip())
    except ValueError:
        return ""


def _things(value: Any) -> Iterator[dict[str, Any]]:
    for thing in value if isinstance(value, list) else [value]:
        if isinstance(thing, dict):
            graph = thing.get("@graph")
            yield from (
                one for one in (graph if isinstance(graph, list) else [thing]) if isinstance(one, dict)
            )
