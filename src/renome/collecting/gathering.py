"""Reads a workspace's sources into it. Each step is saved, so that an interrupted run goes on from there."""

from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from renome.collecting import store
from renome.collecting.articles import Article, address_key
from renome.collecting.documents import kind_of, saved_documents, saved_files
from renome.collecting.feeds import feed_articles, feeds_named
from renome.collecting.fetching import Document, Fetcher, HostRests
from renome.collecting.guard import FetchError
from renome.collecting.markup import decoded, tree_of
from renome.collecting.metadata import is_home, joined
from renome.collecting.pages import article_of
from renome.collecting.sitemaps import Span, read_sitemap
from renome.progress import with_progress
from renome.storage.sources import is_address
from renome.storage.workspace import Record, Workspace

MOST_PAGES = 2000  # for a source in one run
_MOST_LISTS, _DEEPEST = 500, 4  # feeds and sitemaps that one source leads to
_RUNS_TRIED = 3
_SOURCES_AT_ONCE = 8
_USUAL_FEEDS = ("/feed", "/rss")


@dataclass
class Outcome:
    """`left_out` counts pages by the reason; where a feed gave the lead of one, that stays."""

    source: str
    new: int = 0
    left_out: Counter[str] = field(default_factory=Counter)
    waiting: int = 0
    error: str | None = None

    def __str__(self) -> str:
        parts = [f"{self.new:,} new", *(f"{reason}: {count:,}" for reason, count in self.left_out.items())]
        parts += [f"waiting for the next run: {self.waiting:,}"] * bool(self.waiting)
        return (
            f"{self.source}: {'; '.join(parts)}." if self.new or not self.error else f"{self.source}: failed."
        )


def gather(workspace: Workspace, sources: list[Record], delay: float, timeout: float) -> list[Outcome]:
    fetcher = Fetcher([s["address"] for s in sources if is_address(s["address"])], delay, timeout)
    fetcher.not_before = workspace.setting("pauses", {})
    pool = ThreadPoolExecutor(_SOURCES_AT_ONCE)
    try:
        visits = pool.map(lambda source: _Visit(workspace, fetcher, source).run(), sources)
        return list(with_progress(visits, "Sources", len(sources)))
    finally:
        fetcher.stopping.set()
        pool.shutdown(cancel_futures=True)
        workspace.set("pauses", fetcher.not_before)


class _Visit:
    def __init__(self, workspace: Workspace, fetcher: Fetcher, source: Record) -> None:
        self.workspace, self.fetcher, self.address = workspace, fetcher, source["address"]
        self.span = Span(*(source[end] and date.fromisoformat(source[end]) for end in ("since", "until")))
        self.follow, self.outcome = source["follow"], Outcome(self.address)
        self.visited, self.lists = set[str](), 0

    def run(self) -> Outcome:
        try:
            if is_address(self.address):
                self._fetch(self.address, 0)
            else:
                self._read_saved()
        except (FetchError, OSError) as error:
            self.outcome.error = getattr(error, "strerror", None) or str(error)
        if self.follow or (self.follow is None and is_address(self.address)):
            self._fetch_waiting()
        if not self.fetcher.stopping.is_set():
            store.record_check(self.workspace, self.address, self.outcome.error, grew=self.outcome.new > 0)
        watched = is_address(self.address) and not self.span.until and (self.lists or self.outcome.error)
        if not (watched or self.outcome.waiting or self.fetcher.stopping.is_set()):
            store.drop_source(self.workspace, self.address)  # a file, one page, or a span that is over
        return self.outcome

    def _read_saved(self) -> None:
        for path in (files := saved_files(Path(self.address))):
            with self._counting_faults(unless=len(files) == 1):
                for document in saved_documents(path):
                    if self.fetcher.stopping.is_set():
                        return
                    with self._counting_faults(unless=len(files) == 1 and not document.url):
                        self._read(document, _DEEPEST if document.url else 0)

    def _fetch(self, url: str, depth: int) -> None:
        if url in self.visited or len(self.visited) >= _MOST_LISTS:
            return
        self.visited.add(url)
        known = self.workspace.row(
            "SELECT etag, modified FROM versions WHERE source = ? AND url = ?", self.address, url
        )
        document = self.fetcher.get(url, **known or {})
        if document is None:
            self.lists += 1
        elif self._read(document, depth):
            version = self.address, url, document.etag, document.modified
            self.workspace.run("INSERT OR REPLACE INTO versions VALUES (?, ?, ?, ?)", *version)

    def _fetch_all(self, urls: Iterable[str], depth: int) -> None:
        for url in urls if depth <= _DEEPEST else ():
            with self._counting_faults():
                self._fetch(url, depth)

    def _read(self, document: Document, depth: int) -> bool:
        """Whether all that the document leads to is saved, so that it need not be read again unchanged."""
        kind = kind_of(document)
        if kind == "page":
            self._read_page(document, depth)
            return False
        if kind == "feed":
            self._store_entries(feed_articles(document))
            self.lists += 1
            return True
        pages, maps = read_sitemap(document, self.span)
        self.lists += 1
        if is_address(self.address) or depth < _DEEPEST:  # an archive is never left for the web
            self.follow = self.follow != 0  # a saved sitemap holds nothing but links
            with self.workspace.transaction():
                store.add_links(self.workspace, self.address, ((url, day, None) for url, day in pages))
            self._fetch_all(maps, depth + 1)
        return not maps

    def _store_entries(self, articles: list[Article]) -> None:
        with self.workspace.transaction():
            for article in articles:
                if not self.workspace.value(
                    "SELECT 1 FROM links WHERE url = ? AND fate = 'not an article'", article.url
                ):
                    wanted = self._store(article) == "read" and article.url and article.lead_only
                    links = [(article.url, article.date, article.id)] if wanted else []
                    store.add_links(self.workspace, self.address, links)

    def _read_page(self, document: Document, depth: int) -> None:
        tree = tree_of(decoded(document.body, document.content_type))
        live, feeds = is_address(self.address), feeds_named(tree, document.url)
        if live and depth:  # a page that lists a site's feeds
            return self._fetch_all(feeds if depth == 1 else (), _DEEPEST)
        article = article_of(tree, document.url)
        if article is not None or not live:
            self._store(article)
            return
        home = is_home(document.url)
        self._fetch_all(feeds, 1)
        if home and not self.lists:
            self._guess(joined(document.url, path) for path in _USUAL_FEEDS)
        if home and (any(self.span) or not self.lists):
            listed = list(self.fetcher.robots(document.url).sitemaps)
            self._fetch_all(listed, 1)
            self._guess([] if listed else [joined(document.url, "/sitemap.xml")])
        if not self.lists:
            raise FetchError("not an article, and no feed or sitemap was found")

    def _guess(self, urls: Iterable[str]) -> None:
        """A wrong guess is no fault of the source's."""
        faults = self.outcome.left_out.copy()
        self._fetch_all(urls, _DEEPEST - 1)
        self.outcome.left_out = faults

    def _fetch_waiting(self) -> None:
        waiting = "FROM links WHERE source = ? AND fate IS NULL"
        links = self.workspace.rows(f"SELECT * {waiting} ORDER BY day DESC LIMIT {MOST_PAGES}", self.address)
        for link in links:
            try:
                document = self.fetcher.get(link["url"])
                fate: str | None = self._store_page(document, link) if document else None
            except HostRests:
                continue
            except FetchError as error:
                fate = None if error.passing and link["tries"] + 1 < _RUNS_TRIED else str(error)
                self.outcome.left_out[str(error)] += 1
            self.workspace.run(
                "UPDATE links SET fate = ?, tries = tries + 1 WHERE url = ?", fate, link["url"]
            )
        self.outcome.waiting = self.workspace.value(f"SELECT count(*) {waiting}", self.address)

    def _store_page(self, document: Document, link: Record) -> str:
        entry, listed = link["entry"], link["day"] and date.fromisoformat(link["day"])
        tree = tree_of(decoded(document.body, document.content_type) if kind_of(document) == "page" else "")
        article = article_of(tree, document.url, vouched=bool(entry))
        moved = address_key(document.url) != address_key(link["url"])
        if entry and (not article.text if article else moved):
            raise FetchError("no text on the page")  # such as a page that asks for consent
        promised = self.workspace.value("SELECT title || ' ' || lead FROM articles WHERE id = ?", entry)
        if article and promised and not article.tells_of(promised):
            raise FetchError("another text than the feed's", passing=True)
        if entry and article is None:
            self.outcome.new -= bool(
                self.outcome.new and self.workspace.value("SELECT 1 FROM articles WHERE id = ?", entry)
            )
            self.workspace.run("DELETE FROM articles WHERE id = ? AND lead_only", entry)
        return self._store(article, entry, listed)

    def _store(self, article: Article | None, entry: str | None = None, listed: date | None = None) -> str:
        if article is None or not article.text + article.title:
            fate = "not an article"
        elif not entry and not self.span.holds(article.date or listed):
            fate = "outside the dates"
        else:
            self.outcome.new += store.add_article(self.workspace, article, entry)
            return "read"
        self.outcome.left_out[fate] += 1
        return fate

    @contextmanager
    def _counting_faults(self, *, unless: bool = False) -> Iterator[None]:
        try:
            yield
        except FetchError as error:
            if unless:
                raise
            self.outcome.left_out[str(error)] += 1
