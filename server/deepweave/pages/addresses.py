"""Where a page came from, and what its references point to."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import quote, urljoin, urlsplit

from selectolax.lexbor import LexborHTMLParser

from deepweave.pages.document import Document

_NOTES = re.compile(
    r"<!--\s*(?:saved from url=\(\d+\)(?P<browser>\S+?)\s*-->"
    r"|(?:Page saved with|Archive processed by) SingleFile\w*\s+url:\s*(?P<singlefile>\S+)"
    r"|Mirrored from (?P<httrack>\S+) by HTTrack)",
    re.IGNORECASE,
)
_NOTES_WITHIN = 16_384
_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:")
_HOST = re.compile(r"[\w.~-]+|[0-9a-f:.]+")
_IGNORED = re.compile("[\t\n\r]")  # as browsers do, anywhere in a reference
_EDGES = "".join(map(chr, range(0x21)))
_NOT_IN_AN_IRI = re.compile(
    r"""[\x00-\x20"<>\\^`{|}\[\]#\x7f-\xa0\u200e\u200f\u2028-\u202e\u2066-\u2069"""
    r"\ud800-\uf8ff\ufdd0-\ufdef\ufff0-\U0010ffff]|%(?![0-9A-Fa-f]{2})"
)
_STEP = r"(?![./])(?:[A-Za-z0-9_.~!$&'()*+,=@-]++|%[0-9A-Fa-f]{2})+"
_QUERY = r"(?:[A-Za-z0-9_.~!$&'()*+,=@:;/?-]++|%[0-9A-Fa-f]{2})+"
# Where a reference starts from, and a rest that needs neither resolving nor escaping.
_ORDINARY = re.compile(
    rf"((?:https?:)?//[A-Za-z0-9.-]++/|/|(?:\.\.?/)*)({_STEP}(?:/{_STEP})*/?(?:\?{_QUERY})?(?:#{_QUERY})?)"
)


class Location(NamedTuple):
    address: str | None
    is_exact: bool
    base: str | None


def locate(document: Document, dom: LexborHTMLParser) -> Location:
    declared = _attribute(dom, "base[href]", "href")
    stated = web_address(declared)

    def first(claims: Iterator[str]) -> str | None:
        return next(filter(None, (web_address(claim, stated) for claim in claims)), None)

    fetched = first(_fetched_from(document))
    address = fetched or first(_own_claims(dom)) or stated
    return Location(address, fetched is not None, web_address(declared, address) or address)


def _fetched_from(document: Document) -> Iterator[str]:
    yield document.address or ""
    for note in _NOTES.finditer(document.html, 0, _NOTES_WITHIN):
        if mirrored := note["httrack"]:
            yield mirrored if "://" in mirrored[:8] else f"http://{mirrored}"
        else:
            yield note["browser"] or note["singlefile"]


def _own_claims(dom: LexborHTMLParser) -> Iterator[str]:
    yield _attribute(dom, "link[rel~=canonical i][href]", "href")
    yield _attribute(dom, "meta[property='og:url' i], meta[name='og:url' i]", "content")


def _attribute(dom: LexborHTMLParser, selector: str, name: str) -> str:
    element = dom.css_first(selector)
    return (element.attributes.get(name) or "") if element is not None else ""


def tidy(reference: str) -> str:
    """A reference without the white space that browsers ignore."""
    return _IGNORED.sub("", reference.strip(_EDGES))


def is_on_the_web(name: str) -> bool:
    return name[:8].lower().startswith(("http://", "https://"))


def is_relative(reference: str) -> bool:
    return not _SCHEME.match(reference) and not reference.startswith(("//", "\\\\"))


def web_address(reference: str, base: str | None = None) -> str | None:
    """The http or https address that a reference stands for, as a valid IRI."""
    if ordinary := _ORDINARY.fullmatch(reference):
        start = _start(ordinary[1], base)
        return start and start + ordinary[2]
    return _resolved(reference, base)


@lru_cache(maxsize=256)
def _start(start: str, base: str | None) -> str | None:
    address = _resolved(f"{start}x", base)
    return address and address[:-1]


def _resolved(reference: str, base: str | None) -> str | None:
    if not (reference := tidy(reference)):
        return None
    path = re.split(r"[?#]", reference, maxsplit=1)[0]
    reference = path.replace("\\", "/") + reference[len(path) :]
    try:
        parts = urlsplit(urljoin(base or "https:", reference))
        host, port = parts.hostname or "", parts.port
    except ValueError:
        return None
    if parts.scheme not in ("http", "https") or not _HOST.fullmatch(host):
        return None
    # A user name and password in an address are left behind: they must not reach a shared store.
    authority = (f"[{host}]" if ":" in host else host) + (f":{port}" if port else "")
    query = f"?{_escaped(parts.query)}" if parts.query else ""
    fragment = f"#{_escaped(parts.fragment)}" if parts.fragment else ""
    return f"{parts.scheme}://{authority}{_escaped(parts.path) or '/'}{query}{fragment}"


def _escaped(part: str) -> str:
    return _NOT_IN_AN_IRI.sub(lambda match: quote(match[0], safe="", errors="replace"), part)


@lru_cache(maxsize=256)
def host_of(address: str) -> str:
    return (urlsplit(address).hostname or "").rstrip(".").removeprefix("www.")
