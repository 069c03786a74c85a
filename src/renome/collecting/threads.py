"""Readers' comments with their places in a thread, from WordPress's feeds or by a CSS selector."""

import re
from collections import Counter
from collections.abc import Iterator
from copy import deepcopy
from datetime import date
from typing import Any, NamedTuple

from lxml import etree
from lxml.cssselect import CSSSelector
from lxml.html import HtmlElement

from renome.collecting.feeds import entry_day
from renome.collecting.markup import line, name_words, paragraphs, tree_of
from renome.text.packs import word_set

_ABOUT = word_set("author autor user username nick avatar meta metadata date datum time reply actions says")
_ANCHOR = re.compile(r"#comment-(\d{1,18})$")


class Comment(NamedTuple):
    page: str
    post: str | None  # the page's own number, where the site has one
    place: tuple[int, ...]  # (2, 1) is the first reply to the second comment
    date: date | None
    text: str


def is_comment_feed(feed: Any) -> bool:
    return any(_ANCHOR.search(entry.get("link", "")) for entry in feed.entries)


def feed_comments(feed: Any) -> Iterator[Comment]:
    """A reply to a comment that is no longer in the feed gets a place under an absent one."""
    numbered = {int(m[1]): entry for entry in feed.entries if (m := _ANCHOR.search(entry.get("link", "")))}
    places: dict[int, tuple[int, ...]] = {}
    replies: Counter[tuple[str, tuple[int, ...]]] = Counter()

    def next_place(page: str, under: tuple[int, ...]) -> tuple[int, ...]:
        replies[page, under] += 1
        return (*under, replies[page, under])

    for number, entry in sorted(numbered.items()):
        page = re.sub(r"(comment-page-\d+/?)?#.*", "", entry["link"])
        tree = tree_of(entry["content"][0]["value"] if entry.get("content") else entry.get("summary", ""))
        parent = _parent(entry, tree)
        if parent is not None and parent not in places:
            places[parent] = next_place(page, ())
        places[number] = next_place(page, () if parent is None else places[parent])
        post = re.search(r"[?&](?:p|page_id)=(\d+)", f"{entry.get('id')} {page}")
        yield Comment(page, post and post[1], places[number], entry_day(entry, "en"), _own_words(tree))


def page_comments(tree: HtmlElement, page: str, selector: CSSSelector) -> Iterator[Comment]:
    """A match that lies deeper in the page than the one before it is a reply to it."""
    matches = selector(tree)
    post = re.search(r"\bpostid-(\d+)", " ".join(tree.xpath("//body/@class")))
    depths, place = list[int](), list[int]()
    for match in matches:
        depth, earlier = sum(1 for _ in match.iterancestors()), 0
        while depths and depths[-1] >= depth:
            depths.pop()
            earlier = place.pop()
        depths.append(depth)
        place.append(earlier + 1)
        own = deepcopy(match)
        own.tail = None
        for inner in [*selector(own), *filter(_is_about, own.iter())]:
            if inner.getparent() is not None:
                inner.drop_tree()
        yield Comment(page, post and post[1], tuple(place), None, _own_words(own))


def _parent(entry: Any, tree: HtmlElement) -> int | None:
    """Atom states it. RSS has a first line that links to it, which is taken out of the text."""
    stated = entry.get("thr_in-reply-to")
    links = [stated.get("ref", ""), stated.get("href", "")] if isinstance(stated, dict) else []
    for first in tree.xpath("(//p)[1][a]"):
        if _ANCHOR.search(link := first.find("a").get("href", "")) and len(line(first)) < 100:
            links.append(link)
            first.drop_tree()
    return next((int(found[1]) for link in links if (found := _ANCHOR.search(link))), None)


def _own_words(comment: HtmlElement) -> str:
    """Without what it quotes, and with the emoji that WordPress shows as pictures."""
    for picture in comment.xpath(".//img[contains(@class, 'smiley') or contains(@class, 'emoji')]"):
        picture.text = picture.get("alt")
    whole = " ".join(paragraphs(comment))
    etree.strip_elements(comment, "blockquote", with_tail=False)
    return " ".join(paragraphs(comment)) or whole


def _is_about(element: HtmlElement) -> bool:
    return element.tag in ("time", "cite", "header", "footer") or bool(_ABOUT & name_words(element))
