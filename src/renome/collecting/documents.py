"""What kind of source or document something is, and the documents in saved files."""

import re
from collections.abc import Iterator
from os import PathLike, fspath
from pathlib import Path
from typing import Literal

from renome.collecting.fetching import MOST_BYTES, Document, unpacked
from renome.collecting.guard import FetchError, parsed
from renome.errors import RenomeError
from renome.storage.sources import is_address, is_saved_web_file, visible_files

_ROOT = re.compile(rb"<(?:\w+:)?(rss|feed|RDF|urlset|sitemapindex|html|head|body|div|p)[\s>]", re.IGNORECASE)
Kind = Literal["feed", "sitemap", "page"]
_KINDS: dict[bytes, Kind] = {b"rss": "feed", b"feed": "feed", b"rdf": "feed"}
_KINDS |= {b"urlset": "sitemap", b"sitemapindex": "sitemap"}


def kind_of(document: Document) -> Kind:
    root = _ROOT.search(document.body[:20_000].replace(b"\0", b""))
    if root is None and "html" not in document.content_type:
        raise FetchError("neither a page, a feed nor a sitemap")
    return _KINDS.get(root[1].lower(), "page") if root else "page"


def checked_sources(sources: list[str | PathLike[str]]) -> list[str]:
    """Addresses and whole paths. A .txt file stands for the addresses on its lines."""
    checked = []
    for source in (fspath(source) for source in sources):
        if is_address(source):
            checked.append(checked_address(source))
        elif not Path(source).exists():
            raise RenomeError(
                f"There is no file {source}; check the path, or begin an address with https://."
            )
        elif Path(source).suffix.lower() == ".txt":
            lines = Path(source).read_text(encoding="utf-8-sig", errors="replace").split()
            checked += map(checked_address, lines)
        else:
            checked.append(str(Path(source).resolve()))
    return list(dict.fromkeys(checked))


def checked_address(address: str) -> str:
    try:
        return str(parsed(address.strip()))
    except FetchError as error:
        raise RenomeError(f"'{address[:80]}' is {error}; write it like https://example.org/feed.") from None


def saved_files(source: Path) -> list[Path]:
    files = [source] if source.is_file() else list(filter(is_saved_web_file, visible_files(source)))
    if not files:
        raise FetchError("no saved page, feed or WARC archive")
    return files


def saved_documents(path: Path) -> Iterator[Document]:
    with path.open("rb") as file:
        if ".warc" in path.name.lower():
            from warcio.archiveiterator import ArchiveIterator
            from warcio.exceptions import ArchiveLoadFailed

            try:
                for record in ArchiveIterator(file):
                    headers, url = record.http_headers, record.rec_headers.get_header("WARC-Target-URI", "")
                    if record.rec_type != "response" or not headers or headers.get_statuscode() != "200":
                        continue
                    if re.search("html|xml", content_type := headers.get_header("Content-Type", "")):
                        body = record.content_stream().read(MOST_BYTES + 1)
                        if len(body) <= MOST_BYTES and getattr(record.raw_stream, "limit", 0) > len(body):
                            raise FetchError("a WARC archive that is cut short")
                        yield Document(url.strip("<>"), body, content_type)
            except ArchiveLoadFailed:
                raise FetchError("a damaged WARC archive") from None
        else:
            yield Document(
                "", unpacked(file.read(MOST_BYTES + 1)), "text/html" * (".htm" in path.name.lower())
            )
