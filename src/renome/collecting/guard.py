"""Decides where a link may lead: over http(s) only, and into a private network only if the user named it."""

import socket
from collections.abc import Collection
from ipaddress import IPv6Address, IPv6Network, ip_address

import httpx

from renome.errors import RenomeError

_TRANSLATED = IPv6Network("64:ff9b::/96"), IPv6Network("::/96")  # these end in an IPv4 address


class FetchError(RenomeError):
    """A `passing` fault may be gone at the next try."""

    def __init__(self, reason: str, *, passing: bool = False) -> None:
        super().__init__(reason)
        self.passing = passing


def parsed(url: str) -> httpx.URL:
    try:
        parts = httpx.URL(url)
        if parts.scheme in ("http", "https") and parts.host and (parts.port or 0) < 2**16:
            return parts
    except (httpx.InvalidURL, ValueError):
        pass
    raise FetchError("not an http or https address")


def allowed_addresses(url: httpx.URL, named: Collection[str]) -> list[str]:
    """The host's IP addresses, IPv4 first. Connect to these, since a second lookup could give others."""
    try:
        found = socket.getaddrinfo(url.raw_host.decode(), None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        raise FetchError("the host name is unknown", passing=True) from None
    addresses = sorted({str(entry[4][0]) for entry in found}, key=lambda address: (":" in address, address))
    if url.host not in named and not all(map(is_public, addresses)):
        raise FetchError("a private address that is not among the sources")
    return addresses


def is_public(address: str) -> bool:
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        translated = ip_address(ip.packed[-4:]) if any(ip in net for net in _TRANSLATED) else None
        if ip.is_site_local:
            return False
        ip = ip.ipv4_mapped or ip.sixtofour or translated or ip
    return ip.is_global and not ip.is_multicast
