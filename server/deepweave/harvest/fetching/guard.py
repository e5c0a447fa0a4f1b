"""Where a source's requests may go, and which of them are the source's own."""

from __future__ import annotations

import socket
from collections.abc import Callable
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import NamedTuple

import httpx

_PORTS = {"http": 80, "https": 443}
_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
# Python calls these global: protocol assignments (before 3.11.10), and a cloud's internal service.
_LOCAL_TOO = (ip_network("192.0.0.0/24"), ip_network("168.63.129.16/32"))

Resolver = Callable[[str, int], list[str]]


class RefusalError(Exception):
    """A request that must not be sent, or sent again. Its text is the cause."""


class Origin(NamedTuple):
    scheme: str
    host: str
    port: int

    @classmethod
    def of(cls, url: httpx.URL) -> Origin:
        return cls(url.scheme, url.raw_host.decode("ascii"), url.port or _PORTS[url.scheme])

    @property
    def site(self) -> tuple[str, int | None]:
        """The same with and without "www." and TLS."""
        port = None if self.port == _PORTS[self.scheme] else self.port
        return self.host.rstrip(".").removeprefix("www."), port

    def __str__(self) -> str:
        return str(httpx.URL(scheme=self.scheme, host=self.host, port=self.port))


def is_public(address: str) -> bool:
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        # These carry an IPv4 address, and lead to it.
        if inner := ip.ipv4_mapped or ip.sixtofour or (ip in _NAT64 and IPv4Address(ip.packed[12:])):
            return is_public(str(inner))
        return ip in _GLOBAL_UNICAST and ip.is_global and not ip.teredo
    return ip.is_global and not ip.is_multicast and not any(ip in network for network in _LOCAL_TOO)


def resolve(host: str, port: int) -> list[str]:
    return [str(entry[4][0]) for entry in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)]


class Guard:
    def __init__(self, own: Origin, resolver: Resolver = resolve) -> None:
        self.own = own
        self._resolver = resolver
        self._own_is_private: bool | None = None

    def addresses(self, origin: Origin, every: bool = False) -> list[str]:
        """The IP addresses at which an origin may be reached. Connect to these, never to its name.

        With `every`, for a proxy that takes its pick, one address that is not allowed refuses the name.
        """
        try:
            found = self._resolver(origin.host, origin.port)
        except UnicodeError:
            raise RefusalError("has no valid host name") from None
        public = list(filter(is_public, found))
        if origin == self.own:
            # Settled once, or a public site could point its own name at this machine later.
            if self._own_is_private is None:
                self._own_is_private = not public
            if self._own_is_private:
                return found
        if not public or (every and public != found):
            raise RefusalError("leads to a private or loopback address that is not the source's own")
        return public

    def is_source(self, origin: Origin) -> bool:
        """Whether the source's headers go there: also with or without "www.", but never with less TLS."""
        own = self.own
        usual = origin.site == own.site and own.site[1] is None
        return origin == own or (usual and origin.scheme in ("https", own.scheme))

    def takes_cookies(self, origin: Origin) -> bool:
        """Cookies know no ports, so another service on the source's host would get them."""
        return self.is_source(origin) or origin.site[0] != self.own.site[0]
