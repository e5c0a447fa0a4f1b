"""Takes credentials, cookies, and session and CSRF tokens out of what is stored or shown."""

from __future__ import annotations

import html
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from urllib.parse import quote, unquote

from deepweave.pages import Page

REDACTED = "REDACTED"
_MOST_LEARNED = 200  # that are kept from earlier pages
_SHORTEST = 6
# Kinds of name, in lower case and without punctuation. The first is secret whatever its value looks like.
_SECRET = re.compile(
    r".*(?:csrf|xsrf|forgery).*|.*(?:passw(?:or)?d|secret|nonce|(?:api|access|form)key"
    r"|(?:access|auth|authenticity|refresh|security|session|verification)token)"
    r"|(?:php|j|asp)sess(?:ion)?id.*|cftoken|cfid|(?:javaxfaces)?viewstate\d*|eventvalidation"
)
_TOKEN = re.compile(
    r"(?!.*(?:page|next|prev|continu|cursor)).*token|.*sess(?:ion)?(?:id|key)|auth(?:orization)?|jwt"
)
_SESSION = re.compile(r".*sess(?:ion)?|(?:osc|mscs|connect)?sid|zenid")  # or a seller's id, or a school term
_RANDOM = re.compile(
    r"(?=[a-z]{0,64}\d)(?=\d{0,64}[a-z])[a-z\d]{16}|[\da-f]{8}(?:-[\da-f]{4}){3}-", re.IGNORECASE
)
_NAMES_A_THING = re.compile(r"id|sku|code|product|item|variant|categor|page|next|cursor", re.IGNORECASE)
_SHORTEST_UNNAMED = 20  # longer than a VIN
_FEWEST_PATHS = 3
_PLAIN = re.compile(r"[A-Z]?[a-z]*|[\d.]*")
_HARMLESS_HEADER = re.compile(r"accept.*|user-agent|referer|origin|host|cookie|x-requested-with|.*-control")

_USER = re.compile(r"(?<=://)[^\s/?#\"'<>\\]+@")
_PATH_PARAMETER = re.compile(r";([\w.-]{1,40})=([^\s/?#;&\"'<>\\]+)")
_QUERY = re.compile(r"\?([^\s?#\"'<>\\=]+=[^\s#\"'<>\\]*)")
_VALUE = re.compile(r"""(\bvalue=["']?)([^\s"'<>]+)""", re.IGNORECASE)
_AMPERSAND = re.compile(r"(&(?:amp;|#38;)?)")
_ASSIGNMENT = re.compile(r"""(?<![\w.-])([\w.-]{3,60})["']?\s*[:=]\s*["']([\w.+/\\=:~-]{6,4096})["']""")


def is_secret(name: str, value: str) -> bool:
    """Whether a parameter, hidden field or cookie is one, by its name and the look of its value."""
    kind = _kind_of(name)
    if kind is _SESSION:
        return bool(_RANDOM.search(value))
    return bool(value) if kind is _SECRET else kind is _TOKEN and len(value) >= (12 if value.isdigit() else 8)


@lru_cache(maxsize=4096)
def _kind_of(name: str) -> re.Pattern[str] | None:
    letters = re.sub(r"[\W_]", "", name[-60:].lower())
    return next((kind for kind in (_SECRET, _TOKEN, _SESSION) if kind.fullmatch(letters)), None)


def without_secrets(text: str) -> str:
    """An address, or a text with addresses, without credentials and the parameters that are tokens."""
    return Secrets().removed_from(text)


class Secrets:
    """One source's secrets: those it was given, and those its site hands out."""

    def __init__(self) -> None:
        self._given: dict[str, set[str]] = {}  # each with its spellings
        self._learned: dict[str, set[str]] = {}  # the newest last
        self._identifiers: set[str] = set()  # parameters that only look like tokens
        self._unnamed: dict[str, str] = {}  # tokens that only their use gives away, with their names

    def add(self, *values: str) -> None:
        self._given |= {value: _spellings(value) for value in values if len(value) >= _SHORTEST}

    def add_parameter(self, name: str, value: str) -> None:
        """Of the source's own address, where a "key" is no record's."""
        if is_secret(name, value) or (name.lower() == "key" and len(value) >= 12):
            self.add(value)

    def add_header(self, name: str, value: str) -> None:
        if not _HARMLESS_HEADER.fullmatch(name.lower()):
            self.add(value, value.rpartition(" ")[2])  # a token without its "Bearer"

    def learn_cookies(self, cookies: Iterable[tuple[str, str]]) -> None:
        """A cookie may as well hold the last search, which must stay in the results."""
        for name, value in cookies:
            if _kind_of(name) or _RANDOM.search(value):
                self._learn(value.strip('"'))

    def learn_page(self, page: Page) -> None:
        self._learned = dict(list(self._learned.items())[-_MOST_LEARNED:])
        # A session's token is the same in all links. One that differs among them tells records apart.
        first: dict[str, str] = {}
        for name, value in _parameters(" ".join(node.get("href") for node in page.nodes if node.tag == "a")):
            if (
                is_secret(name, value)
                and _kind_of(name) is not _SECRET
                and first.setdefault(name, value) != value
            ):
                self._identifiers.add(name)
        for name, value in _named_values(page):
            if name not in self._identifiers and is_secret(name, value):
                self._learn(value)
        self._unnamed = dict(list(self._unnamed.items())[-_MOST_LEARNED:]) | _unnamed_tokens(page)

    def _learn(self, value: str) -> None:
        """A word or a number would be taken out of the records too."""
        if len(value) >= (12 if _PLAIN.fullmatch(value) else _SHORTEST):
            self._learned[value] = self._learned.pop(value, set()) or _spellings(value)

    def removed_from(self, text: str) -> str:
        """Parameters go altogether, so that a link still works and is the same in the next session."""
        text = _QUERY.sub(self._query, _USER.sub("", text))
        text = _PATH_PARAMETER.sub(lambda found: "" if is_secret(found[1], found[2]) else found[0], text)
        known = set[str]().union(*self._given.values(), *self._learned.values())
        for spelling in sorted(known, key=lambda spelling: (-len(spelling), spelling)):
            text = text.replace(spelling, REDACTED)
        if self._unnamed:  # not in paths and texts, where such a value may name a thing after all
            text = _VALUE.sub(
                lambda at: at[1] + REDACTED if html.unescape(at[2]) in self._unnamed else at[0], text
            )
        return text

    def _query(self, found: re.Match[str]) -> str:
        pieces = ["?", *_AMPERSAND.split(found[1])]
        kept = [
            (separator, parameter)
            for separator, parameter in zip(pieces[::2], pieces[1::2], strict=True)
            if not self._is_secret(*map(unquote, parameter.partition("=")[::2]))
        ]
        return "".join((separator if place else "?") + each for place, (separator, each) in enumerate(kept))

    def _is_secret(self, name: str, value: str) -> bool:
        known = value in self._given or value in self._learned or self._unnamed.get(value) == name
        return known or (name not in self._identifiers and is_secret(name, value))


def _spellings(value: str) -> set[str]:
    in_addresses = quote(value, safe=""), quote(value), unquote(value)
    return {value, *in_addresses, html.escape(value), value.replace("/", r"\/")}


def _parameters(text: str) -> Iterator[tuple[str, str]]:
    for query in _QUERY.findall(text):
        for parameter in _AMPERSAND.split(query)[::2]:
            name, _, value = parameter.partition("=")
            yield unquote(name), unquote(value)


def _unnamed_tokens(page: Page) -> dict[str, str]:
    """Random values that most links carry to different places, or that only a hidden field has."""
    links = [node.get("href") for node in page.nodes if node.tag == "a" and node.get("href")[:1] not in "#"]
    places: dict[tuple[str, str], list[str]] = defaultdict(list)
    for link in links:
        for pair in _parameters(link):
            places[pair].append(link.partition("?")[0])
    pairs = [
        pair
        for pair, paths in places.items()
        if 2 * len(paths) > len(links) and len(set(paths)) >= _FEWEST_PATHS
    ]
    fields = (element.attributes for element in page.dom.css("input[type=hidden i][name][value]"))
    hidden = [(each["name"] or "", each["value"] or "") for each in fields]
    shown = " ".join([page.document.address or "", *links, *(node.text for node in page.nodes if node.text)])
    pairs += (pair for pair in list(filter(_looks_random, hidden))[:_MOST_LEARNED] if pair[1] not in shown)
    return {value: name for name, value in filter(_looks_random, pairs)}


def _looks_random(parameter: tuple[str, str]) -> bool:
    name, value = parameter
    return len(value) >= _SHORTEST_UNNAMED and bool(_RANDOM.search(value)) and not _NAMES_A_THING.search(name)


def _named_values(page: Page) -> Iterator[tuple[str, str]]:
    """From fields, <meta>, addresses, attributes and scripts."""
    for element in page.dom.css("input[type=hidden i], input[type=password i], meta[name]"):
        attrs = element.attributes
        name = attrs.get("name") or attrs.get("id") or ""
        if not name.endswith(("-param", "header")):  # these name the token's field
            yield name, attrs.get("value") or attrs.get("content") or ""
    text = f"{page.document.address} {page.document.html}"
    yield from _parameters(text)
    yield from _PATH_PARAMETER.findall(text)
    # Scripts also keep messages and the names of headers under such names.
    yield from (pair for pair in _ASSIGNMENT.findall(text) if re.search(r"\d", pair[1]) or len(pair[1]) > 24)
