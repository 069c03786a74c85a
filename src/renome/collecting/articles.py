"""A collected article, and what makes two of them the same."""

import re
from datetime import date
from hashlib import blake2b
from typing import NamedTuple
from urllib.parse import urlsplit

import polars as pl
from w3lib.url import url_query_cleaner

from renome.text.normalising import normalise_text

_SHARED_WORDS = 0.3
_TRACKING = re.compile(r"[?&]((?:utm_|at_)\w+|fbclid|gclid|xtor)=")


class Article(NamedTuple):
    """`text` begins with the `lead`. With `lead_only`, the rest could not be had."""

    date: date | None
    outlet: str
    url: str
    title: str
    lead: str
    text: str
    lead_only: bool

    @property
    def id(self) -> str:
        identity = self.outlet + "\0" + (address_key(self.url) or f"{self.date}\0{self.title or self.text}")
        return blake2b(identity.encode(errors="replace"), digest_size=8).hexdigest()

    def tells_of(self, summary: str) -> bool:
        """A page that asks for consent or for a login has few of the summary's words."""
        wanted, own = (
            set(re.findall(r"\b\w{4}", normalise_text(text, latin=True).lower()))
            for text in (summary, f"{self.title} {self.text}")
        )
        return len(wanted & own) >= _SHARED_WORDS * len(wanted)


COLUMNS = {"id": pl.String, "date": pl.Date} | dict.fromkeys(Article._fields[1:-1], pl.String)
COLUMNS |= {"lead_only": pl.Boolean}


def web_address(url: str) -> str:
    """The address without its fragment and tracking parameters, or nothing if it is not http(s)."""
    try:
        parts = urlsplit(url.strip())
    except ValueError:
        return ""
    if parts.scheme not in ("http", "https") or not parts.hostname:
        return ""
    return url_query_cleaner(url.strip(), _TRACKING.findall(url), remove=True, unique=False)


def address_key(url: str) -> str:
    """The same with or without https, www and a closing slash."""
    return re.sub(r"^https?://(www\.)?", "", url, flags=re.IGNORECASE).rstrip("/")


def outlet_of(url: str) -> str:
    return (urlsplit(url).hostname or "").removeprefix("www.")


def whole_text(lead: str, body: list[str]) -> str:
    """The lead once, and then the body. A lead that was cut from the body's start is in it already."""
    opening = lead.rstrip(".…[] ")
    repeated = bool(opening) and opening in " ".join(body[:4])
    return "\n\n".join(body if repeated or not lead else [lead, *body])
