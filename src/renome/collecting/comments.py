"""Collects comments, and filters them as in Batanović's chapter 3."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import polars as pl
from cssselect import SelectorError
from lxml.cssselect import CSSSelector

from renome.collecting.commands import Manners
from renome.collecting.documents import kind_of, saved_documents, saved_files
from renome.collecting.feeds import feeds_named, parse_feed
from renome.collecting.fetching import Document, Fetcher
from renome.collecting.guard import FetchError
from renome.collecting.markup import decoded, tree_of
from renome.collecting.metadata import Metadata, joined
from renome.collecting.threads import Comment, feed_comments, is_comment_feed, page_comments
from renome.errors import RenomeError
from renome.evaluation.splits import duplicate_key
from renome.progress import note, with_progress
from renome.storage.sources import is_address
from renome.text.detecting import language_of
from renome.text.packs import Pack, pack_for


def read_comments(sources: list[str], selector: str | None, manners: Manners) -> list[Comment]:
    try:
        matcher = CSSSelector(selector, translator="html") if selector else None
    except SelectorError:
        raise RenomeError(f"'{selector}' is not a CSS selector; write it like div.comment.") from None
    fetcher = Fetcher(filter(is_address, sources), manners.delay, manners.timeout)

    def fetched(url: str, depth: int) -> Iterator[Comment]:
        try:
            document = fetcher.get(url)
            yield from read(document, url, depth) if document else ()
        except FetchError as error:
            note(f"{url}: {error}.")

    def read(document: Document, name: str, depth: int) -> Iterator[Comment]:
        if kind_of(document) == "feed":
            feed = parse_feed(document)
            if is_comment_feed(feed):
                yield from feed_comments(feed)
                return
            kind = "link" if matcher is not None else "wfw_commentrss"
            further = [e[kind] for e in feed.entries if kind in e and e.get("slash_comments") != "0"]
        else:
            tree = tree_of(decoded(document.body, document.content_type))
            if matcher is not None:
                yield from page_comments(tree, Metadata(tree, document.url).url or name, matcher)
                return
            further = feeds_named(tree, document.url, of_comments=True)[-1:]  # the post's own is the last
        for url in further if depth else ():
            yield from fetched(joined(document.url, url), depth - 1)

    comments: list[Comment] = []
    for source in with_progress(sources, "Sources"):
        if is_address(source):
            comments += fetched(source, 1)
            continue
        try:
            for path in saved_files(Path(source)):
                for document in saved_documents(path):
                    comments += read(document, path.name, 0)
        except FetchError as error:
            note(f"{source}: {error}.")
    if not comments:
        mend = "check the selector" if selector else "give a WordPress comment feed, or --selector"
        raise RenomeError(f"No comment was found; {mend}.")
    return comments


def filtered(comments: list[Comment], lang: str, most_words: int, *, duplicates: bool) -> pl.DataFrame:
    """Rows of `id`, `text`, `date` and `url`. A dropped comment leaves a gap in the ids."""
    pack, pages, seen, dropped, rows = pack_for(lang), dict[str, str](), set[str](), Counter[str](), []
    posts = Counter(post for _, post in {(comment.page, comment.post) for comment in comments})
    numbered = None not in posts and max(posts.values()) == 1
    for comment in comments:
        pages.setdefault(comment.page, str(comment.post if numbered else len(pages) + 1))
    order = {page: place for place, page in enumerate(pages)}
    for comment in sorted(comments, key=lambda one: (order[one.page], one.place)):
        text, key = comment.text, duplicate_key(comment.text)
        if most_words and len(text.split()) > most_words:
            dropped[f"over {most_words} words"] += 1
        elif not _has_word_of(text, pack) or language_of(text, pack.code) != pack.code:
            dropped[f"not in the language '{lang}'"] += 1
        elif key in seen and not duplicates:
            dropped["duplicates"] += 1
        else:
            seen.add(key)
            rows.append(
                ("-".join(map(str, (pages[comment.page], *comment.place))), text, comment.date, comment.page)
            )
    reasons = "".join(f"; {reason}: {count:,}" for reason, count in dropped.items())
    note(f"Kept {len(rows):,} of {len(comments):,} comments{reasons}.")
    if not rows:
        raise RenomeError("Every comment was dropped; check --lang and --most-words.")
    return pl.DataFrame(
        rows, {"id": pl.String, "text": pl.String, "date": pl.Date, "url": pl.String}, orient="row"
    )


def _has_word_of(text: str, pack: Pack) -> bool:
    words = [word for word in pack.words(text).items if word.key.isalpha()]
    return any(pack.dictionary is None or pack.in_dictionary(word) for word in words)
