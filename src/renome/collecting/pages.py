"""From a web page to its article, by rules that name no outlet."""

import re
import warnings

from lxml.html import HtmlElement

from renome.collecting.articles import Article, outlet_of, whole_text
from renome.collecting.clutter import remove_clutter
from renome.collecting.guard import FetchError
from renome.collecting.markup import line, name_words, tidy
from renome.collecting.metadata import Metadata, is_home
from renome.text.detecting import guess_language
from renome.text.packs import word_set

with warnings.catch_warnings(action="ignore"):  # that its downloader, unused here, has no SOCKS support
    import trafilatura

_LEAD_NAMES = word_set("perex lead lid opener abstract standfirst excerpt intro uvod anotace summary")
_PAYWALL_NAMES = word_set("paywall locked")
_LEAD_LENGTHS = range(40, 1200)
_NEAR_HEADLINE = 150  # elements
_LISTED_DAYS = 6
_QUIZ = re.compile(r"\b(quiz|kviz)\b")
_SHORTEST_UNDATED, _SHORTEST_BODY, _LONGEST_TEASER = 600, 100, 1000  # characters
_CREDIT = re.compile(
    r"(foto|photo|autor|author|zdroj|izvor|source|piše|video|фото|аутор|извор|пише)\w{0,3} ?:.{0,80}$", re.I
)
_SENTENCE_END = re.compile("""[.!?…:]["'“”»)]*$""")


def article_of(tree: HtmlElement, address: str = "", *, vouched: bool = False) -> Article | None:
    """None for a page that is no article, such as a home page, a list or a quiz. The tree is used up.

    Where a feed has `vouched` for the page, it need not look like an article, and may have no text.
    """
    page = Metadata(tree, address)
    if _is_something_else(page, vouched):
        return None
    title, lead = page.title, _lead(page)
    day = page.day(page.lang or guess_language([title, page.description]))
    locked = page.paid or any(_PAYWALL_NAMES & name_words(e) for e in tree.iterfind("body//div"))
    bodies = tree.xpath("//*[@itemprop='articleBody']")
    opening = "" if lead is None else line(lead)
    remove_clutter(tree, [e for e in (page.headline, lead, *bodies) if e is not None])
    body = _body(tree, title, opening)
    size = sum(map(len, body))
    written = bool(title and (opening or size > _SHORTEST_BODY))
    if not vouched and not (written and (day or page.declares_article or size > _SHORTEST_UNDATED)):
        return None
    text, lead_only = whole_text(opening, body), size < (_LONGEST_TEASER if locked else _SHORTEST_BODY)
    if text.count("\ufffd") > len(text) / 100:
        raise FetchError("an encoding that the page does not declare")
    opening = opening or next(iter(body), "")
    return Article(day, _outlet(page.url, address), page.url, title, opening, text * written, lead_only)


def _outlet(canonical: str, address: str) -> str:
    """A syndicated copy names the original as canonical, but belongs to the site that it was found on."""
    own, named = outlet_of(address), outlet_of(canonical)
    elsewhere = re.search(r"\.[a-z]", own) and own.split(".")[-2:] != named.split(".")[-2:]
    return own if elsewhere else named


def _is_something_else(page: Metadata, vouched: bool) -> bool:
    if page.url and is_home(page.url) and not page.declares_article:
        return True
    if _QUIZ.search(page.url):
        return True
    if page.declares_article:
        return "LiveBlog" in str(page.described.get("@type"))
    listed = len(set(page.datelines(within=80))) >= _LISTED_DAYS
    return listed or not (vouched or page.tags.get("og:type", "article").lower() == "article")


def _lead(page: Metadata) -> HtmlElement | None:
    """The block after the headline that is named as the lead, or that the description is taken from."""
    if page.headline is None:
        return None
    start = page.description.rstrip(".… ")[:50]
    blocks = page.headline.xpath(
        f"following::*[self::p or self::div or self::h2][position() < {_NEAR_HEADLINE}]"
    )
    found = None
    for block in blocks:
        if found is not None and found not in block.iterancestors():
            break
        text = line(block)
        described = len(start) > 30 and start in text[: len(start) + 60]
        if len(text) in _LEAD_LENGTHS and (described or (found is None and _LEAD_NAMES & name_words(block))):
            found = block
    return found


def _body(tree: HtmlElement, title: str, lead: str) -> list[str]:
    found = trafilatura.bare_extraction(tree, include_comments=False, include_tables=False)
    lines = (tidy(text).removeprefix("- ") for text in (getattr(found, "text", "") or "").split("\n"))
    body = [text for text in dict.fromkeys(lines) if text and text not in (title, lead)]
    body = [text for text in body if not _CREDIT.match(text)]
    while body and not _SENTENCE_END.search(body[-1]) and len(body[-1]) < _SHORTEST_BODY:
        body.pop()  # the headings of boxes that were cut out
    return body
