"""Sitemaps, and which of their addresses can hold an article of some span of days."""

import re
from datetime import date, timedelta
from typing import NamedTuple

from lxml import etree

from renome.collecting.articles import web_address
from renome.collecting.fetching import Document
from renome.collecting.guard import FetchError
from renome.collecting.metadata import day_of, joined

_LATE_EDITS = timedelta(days=30)


class Span(NamedTuple):
    since: date | None = None
    until: date | None = None

    def holds(self, day: date | None) -> bool:
        return day is None or (self.since or day) <= day <= (self.until or day)


class Sitemap(NamedTuple):
    pages: list[tuple[str, date | None]]
    maps: list[str]


def read_sitemap(document: Document, span: Span) -> Sitemap:
    parser = etree.XMLParser(resolve_entities=False, recover=True, remove_comments=True)
    root = etree.fromstring(document.body.lstrip() or b"-", parser)
    if root is None:
        raise FetchError("a broken sitemap")
    found = Sitemap([], [])
    for entry in root.iterchildren("{*}url", "{*}sitemap"):
        url = web_address(joined(document.url, entry.findtext("{*}loc") or "-:"))
        published, changed = (
            day_of(entry.findtext(f".//{{*}}{n}"), "en") for n in ("publication_date", "lastmod")
        )
        if not url or not _month_fits(url, span) or not Span(span.since).holds(published or changed):
            continue
        if entry.tag.endswith("sitemap"):
            found.maps.append(url)
        # The time of the last change is no earlier than the publication, and seldom much later.
        elif Span(None, span.until).holds(published or (changed and changed - _LATE_EDITS)):
            found.pages.append((url, published or changed))
    return found


def _month_fits(url: str, span: Span) -> bool:
    named = re.search(r"(?<!\d)(20\d\d)[-/](0[1-9]|1[0-2])(?!\d)", url)
    months = Span(*(day and day.replace(day=1) for day in span))
    return named is None or months.holds(date(int(named[1]), int(named[2]), 1))
