"""HTML as a tree, and as plain paragraphs."""

import re
from copy import deepcopy

from lxml import etree, html
from lxml.html import HtmlElement
from w3lib.encoding import html_to_unicode

_BLOCKS = ("p", "div", "br", "li", "tr", "blockquote", "section", "h1", "h2", "h3", "h4", "h5", "h6")
_CONTROLS = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def decoded(body: bytes, content_type: str = "") -> str:
    # A page that was saved again as UTF-8 still declares its old encoding.
    try:
        return body.decode("utf-8-sig")
    except UnicodeDecodeError:
        return html_to_unicode(content_type, body)[1]


def tree_of(markup: str) -> HtmlElement:
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    tree = etree.fromstring(_CONTROLS.sub("", markup).encode(errors="replace"), parser)
    return html.Element("html") if tree is None else tree


def paragraphs(element: HtmlElement) -> list[str]:
    own = deepcopy(element)
    etree.strip_elements(own, "script", "style", "figure", "figcaption", "form", "button", with_tail=False)
    for block in own.iter(*_BLOCKS):
        block.text, block.tail = "\u2029" + (block.text or ""), "\u2029" + (block.tail or "")
    return list(filter(None, map(tidy, own.text_content().split("\u2029"))))


def line(element: HtmlElement) -> str:
    return tidy(element.text_content())


def tidy(text: str) -> str:
    return " ".join(text.split())


def name_words(element: HtmlElement) -> set[str]:
    """The words of its class, id and item property: `articleBody` and `article-body` have the same."""
    names = " ".join(element.get(attribute, "") for attribute in ("class", "id", "itemprop", "role"))
    return {word.lower() for word in re.findall("[A-Z]?[a-z]+|[A-Z]+", names)}
