"""Fetches documents politely, and within limits that no server can stretch."""

import gzip
import io
import threading
import time
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from email.utils import mktime_tz, parsedate_tz
from importlib.metadata import version
from typing import NamedTuple

import httpx
from protego import Protego

from renome.collecting.guard import FetchError, allowed_addresses, parsed
from renome.collecting.metadata import joined

AGENT = "renome"
MOST_BYTES = 50 * 1024**2  # what the sitemap protocol allows
_MOST_ROBOTS_BYTES = 500 * 1024
_MOST_REDIRECTS, _TRIES, _FAILURES_IN_A_ROW = 8, 3, 9
_LONGEST_WAIT, _LONGEST_PAUSE = 60, 7 * 86_400  # seconds: within a run, and between runs


class Document(NamedTuple):
    url: str  # after any redirects; empty for a saved file
    body: bytes
    content_type: str = ""
    etag: str | None = None
    modified: str | None = None


@dataclass
class _Host:
    lock: threading.Lock = field(default_factory=threading.Lock)  # one request at a time
    delay: float = 0
    failures: int = 0


class Fetcher:
    """Safe to share between threads. `not_before` has the time at which each host may be asked again."""

    def __init__(self, named: Iterable[str], delay: float, timeout: float) -> None:
        """`named` are the addresses that the user gave. `timeout` bounds a whole request."""
        self._named = {parsed(url).host for url in named}
        self._delay, self._timeout, self._tls = delay, timeout, httpx.create_ssl_context()
        self._hosts: dict[str, _Host] = {}
        self._robots: dict[str, Protego] = {}
        self._robots_locks: dict[str, threading.Lock] = {}
        self.not_before: dict[str, float] = {}
        self.stopping = threading.Event()

    def get(self, url: str, etag: str | None = None, modified: str | None = None) -> Document | None:
        """None if it has not changed since that `etag` or time."""
        conditions = {"if-none-match": etag, "if-modified-since": modified}
        url, response, body = self._followed(url, {name: v for name, v in conditions.items() if v})
        if response.status_code == 304 and (etag or modified):
            return None
        if not response.is_success:
            raise FetchError(f"HTTP {response.status_code}")
        return Document(
            url, body, *(response.headers.get(n, "") for n in ("content-type", "etag", "last-modified"))
        )

    def robots(self, url: str) -> Protego:
        """As RFC 9309 has it: no file allows everything, and a failing server nothing."""
        address = parsed(url).join("/robots.txt")
        with self._robots_locks.setdefault(str(address), threading.Lock()):
            if str(address) not in self._robots:
                _, response, body = self._followed(str(address), None)
                text = body[:_MOST_ROBOTS_BYTES].decode("utf-8-sig", "replace") if response.is_success else ""
                self._robots[str(address)] = rules = Protego.parse(text)
                self._host(address).delay = min(rules.crawl_delay(AGENT) or 0, _LONGEST_PAUSE)
        return self._robots[str(address)]

    def _followed(self, url: str, headers: dict[str, str] | None) -> tuple[str, httpx.Response, bytes]:
        """`headers` is None for robots.txt itself."""
        cookies = httpx.Cookies()  # some sites redirect until theirs comes back
        for _ in range(_MOST_REDIRECTS + 1):
            if headers is not None and not self.robots(url).can_fetch(url, AGENT):
                raise FetchError("refused by robots.txt")
            response, body = self._tried(parsed(url), headers or {}, cookies)
            if not response.has_redirect_location:
                return url, response, body
            url = joined(url, response.headers["location"])
        if headers is None:
            return url, response, b""
        raise FetchError("too many redirects")

    def _tried(
        self, url: httpx.URL, headers: dict[str, str], cookies: httpx.Cookies
    ) -> tuple[httpx.Response, bytes]:
        host, addresses, key = self._host(url), allowed_addresses(url, self._named), url.netloc.decode()
        with host.lock:
            for attempt in range(_TRIES):
                wait = self.not_before.get(key, 0) - time.time()
                if wait > _LONGEST_WAIT or host.failures >= _FAILURES_IN_A_ROW:
                    raise HostRests("the server asks for a pause" if wait > 0 else "the server keeps failing")
                if self.stopping.wait(wait):
                    raise HostRests("interrupted")
                pause = max(self._delay, host.delay)
                try:
                    response, body = self._request(url, addresses[attempt % len(addresses)], headers, cookies)
                    if response.status_code not in (408, 429) and not response.is_server_error:
                        host.failures = 0
                        return response, body
                    reason = f"HTTP {response.status_code}"
                    pause = max(pause * 2**attempt, _seconds(response.headers.get("retry-after", "")))
                except httpx.TransportError as error:
                    reason = "too slow" if isinstance(error, httpx.TimeoutException) else "no connection"
                    reason = "a bad certificate" if "CERTIFICATE_VERIFY_FAILED" in str(error) else reason
                    pause *= 2**attempt
                finally:
                    self.not_before[key] = time.time() + min(pause, _LONGEST_PAUSE)
                host.failures += 1
        raise FetchError(reason, passing=True)

    def _request(
        self, url: httpx.URL, address: str, headers: dict[str, str], cookies: httpx.Cookies
    ) -> tuple[httpx.Response, bytes]:
        own = {"user-agent": f"{AGENT}/{version('renome')} (news research)", "accept-encoding": "gzip"}
        named = httpx.Request("GET", url, headers=own | headers, cookies=cookies)
        extensions = {
            "sni_hostname": url.raw_host.decode(),
            "timeout": httpx.Timeout(self._timeout).as_dict(),
        }
        request = httpx.Request(
            "GET", url.copy_with(host=address), headers=named.headers, extensions=extensions
        )
        with httpx.HTTPTransport(verify=self._tls) as transport:
            # A server that sends a byte now and then would never meet the timeout of one read.
            deadline = threading.Timer(self._timeout, transport.close)
            deadline.start()
            try:
                response, body = transport.handle_request(request), bytearray()
                for chunk in response.iter_raw() if response.is_success else ():
                    body += chunk
                    _check_size(body)
            except httpx.TransportError:
                if deadline.is_alive():
                    raise
                raise httpx.ReadTimeout("") from None
            finally:
                deadline.cancel()
        response.request = named
        cookies.extract_cookies(response)
        return response, unpacked(unpacked(bytes(body)))  # a packed sitemap may be packed again on its way

    def _host(self, url: httpx.URL) -> _Host:
        return self._hosts.setdefault(url.netloc.decode(), _Host())


class HostRests(FetchError):
    """Nothing was asked, so the address has had no try."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason, passing=True)


def unpacked(body: bytes) -> bytes:
    if body[:2] == b"\x1f\x8b":
        try:
            body = gzip.GzipFile(fileobj=io.BytesIO(body)).read(MOST_BYTES + 1)
        except (OSError, EOFError, zlib.error):
            raise FetchError("damaged gzip data", passing=True) from None
    _check_size(body)
    return body


def _check_size(body: bytes | bytearray) -> None:
    if len(body) > MOST_BYTES:
        raise FetchError(f"over {MOST_BYTES // 1024**2} MB")


def _seconds(retry_after: str) -> float:
    if retry_after.strip().isdecimal():
        return float(retry_after)
    when = parsedate_tz(retry_after)
    return mktime_tz(when) - time.time() if when and when[0] < 10_000 else 0
