"""Cuts from a page what is not its article: comments, bylines, captions, menus and teasers."""

import re

from lxml import etree
from lxml.html import HtmlElement

from renome.collecting.markup import line, name_words
from renome.text.packs import word_set

_TAGS = ("script", "style", "noscript", "iframe", "svg", "select", "button", "template", "figcaption")
_COMMENTS = word_set("comment comments commentlist discussion disqus diskuse diskuze komentare komentari")
_CLUTTER = word_set(
    """aside nav footer figure form author authors autor autori byline caption popisek credit gallery galerie
    galerija photo foto fotka image img video player related souvisejici povezane recommended teaser promo
    advert advertisement ad ads reklama banner share sharing social tags tagy keywords breadcrumb breadcrumbs
    menu navigation sidebar widget newsletter subscribe subscription cookie cookies popup modal poll
    anketa date datum time meta embed twitter tweet instagram infobox copyright tools hidden"""
)
_LINKED = 0.6  # of a block's text; more makes it a teaser
_PROSE, _CARD = 80, 600  # characters


def remove_clutter(tree: HtmlElement, kept: list[HtmlElement]) -> None:
    """The elements in `kept` surely belong to the article, and so their ancestors stay too."""
    etree.strip_elements(tree, *_TAGS, with_tail=False)
    safe = {ancestor for element in kept for ancestor in (element, *element.iterancestors())}
    safe |= set(tree.xpath("/html | /html/body"))
    _drop([e for e in tree.iterfind("body//*") if e not in safe and _COMMENTS & name_words(e)])
    whole = _prose(tree)
    _drop(
        [
            element
            for element in tree.iterfind("body//*")
            if element not in safe and _is_clutter(element) and _prose(element) <= whole / 2
        ]
    )
    _drop([_card(e, safe) for e in tree.iter("h2", "h3", "h4") if e not in safe and _is_link(e)])
    _drop([e for e in tree.iter("p", "li") if e not in safe and _is_link(e)])
    _drop([e for e in tree.xpath("//a[.//p or .//div]") if e not in safe])
    for table in tree.xpath("//table"):
        if _prose(table):  # it lays out text, and holds no figures
            for part in table.iter("table", "tbody", "tr", "td"):
                part.tag = "div"


def _is_clutter(element: HtmlElement) -> bool:
    hidden = re.search(r"display:\s*none", element.get("style", ""))
    named = _CLUTTER & {element.tag, *name_words(element)}
    return bool(hidden or named) and not _within_sentence(element)


def _within_sentence(element: HtmlElement) -> bool:
    """A name in a sentence may be a link to its tag, or to its author."""
    return element.tag in ("a", "span", "time", "em", "strong") and len(line(element.getparent())) > _PROSE


def _prose(element: HtmlElement) -> int:
    return sum(len(text) for text in map(str.strip, element.itertext()) if len(text) > _PROSE)


def _card(heading: HtmlElement, safe: set[HtmlElement]) -> HtmlElement:
    """A heading that leads elsewhere, with the summary that goes with it."""
    card = heading
    while (parent := card.getparent()) not in safe and len(line(parent)) <= _CARD:
        card = parent
    return card


def _is_link(element: HtmlElement) -> bool:
    within = next(element.iterancestors("a"), None) is not None
    return within or sum(len(line(link)) for link in element.iterfind(".//a[@href]")) > _LINKED * len(
        line(element)
    )


def _drop(elements: list[HtmlElement]) -> None:
    for element in elements:
        if element.getparent() is not None:
            element.drop_tree()
