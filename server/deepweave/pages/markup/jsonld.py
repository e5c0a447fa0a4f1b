"""JSON-LD as sites write it: terms are taken by their local names, and contexts are never read."""

from __future__ import annotations

import html
import json
import re
from collections.abc import Iterator
from functools import lru_cache

from deepweave.pages.markup.items import MAX_NESTING, Draft, Item, finish, local_name
from deepweave.pages.page import Page

# Numbers stay as written: 19.90, and an ISBN of 13 digits. Strings may hold raw line breaks.
_DECODER = json.JSONDecoder(strict=False, parse_float=str, parse_int=str, parse_constant=lambda _: None)
_START = re.compile(r"(?<!<!)(?<!CDATA)[{\[]")
_STRING_OR_TRAILING_COMMA = re.compile(r'("(?:[^"\\]++|\\.)*+"?)|,\s*(?=[}\]])', re.DOTALL)
# Only with its semicolon: "&region=1" in an address is no "®".
_ENTITY = re.compile(r"&(?:[A-Za-z][A-Za-z0-9]{1,31}|#[0-9]{1,7}|#[xX][0-9A-Fa-f]{1,6});")
_CONTROL = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]")


def jsonld_items(page: Page) -> list[Item]:
    graph = _Graph()
    for script in page.dom.css("script[type*='ld+json' i]"):
        for block in _blocks(script.text()):
            graph.add(block)
    return finish(graph.outermost, "json-ld")


def _blocks(text: str) -> Iterator[object]:
    """The JSON values in a script, up to the first that is broken. Comment and CDATA marks are passed by."""
    position, mended = 0, False
    while start := _START.search(text, position):
        try:
            value, position = _DECODER.raw_decode(text, start.start())
        except (ValueError, RecursionError):
            if mended:
                return
            text, position, mended = _mend(text[start.start() :]), 0, True
        else:
            yield value


def _mend(text: str) -> str:
    """Undo what templates do to JSON: escaping it as HTML, and a comma after a list's last member."""
    return _STRING_OR_TRAILING_COMMA.sub(r"\1", text if '"' in text else _unescape(text))


def _unescape(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def _text(value: object) -> str:
    if not isinstance(value, str):
        return str(value).lower() if isinstance(value, bool) else ""
    text = _unescape(value) if "&" in value else value
    return " ".join((text if text.isprintable() else _CONTROL.sub(" ", text)).split())


@lru_cache(maxsize=1024)
def _property(key: str) -> str:
    return local_name(_text(key))


class _Graph:
    """The nodes of all of a page's blocks. Those that share an @id are one."""

    def __init__(self) -> None:
        self.outermost: list[Draft] = []
        self._identified: dict[str, Draft] = {}

    def add(self, data: object, depth: int = 0) -> None:
        # A node takes its place before the members of its @graph.
        place = len(self.outermost)
        self.outermost[place:place] = [
            value for value in self._values(data, depth) if isinstance(value, Draft)
        ]

    def _values(self, data: object, depth: int) -> Iterator[str | Draft]:
        if depth > 3 * MAX_NESTING:
            return
        if isinstance(data, list):
            for member in data:
                yield from self._values(member, depth + 1)
        elif not isinstance(data, dict):
            yield _text(data)
        elif wrapper := next((key for key in ("@value", "@list", "@set") if key in data), None):
            yield from self._values(data[wrapper], depth + 1)
        else:
            yield self._node(data, depth + 1)

    def _node(self, data: dict[str, object], depth: int) -> Draft:
        draft = Draft(identifier=_text(data.get("@id")))
        if draft.identifier:
            known = self._identified.setdefault(draft.identifier, draft)
            # Some sites give every product in a list the page's own @id.
            title = _text(data.get("name"))
            if not title or known.properties.get("name", [title])[0] == title:
                draft = known
        type_key = "@type" if "@type" in data else "type"  # schema.org's context has this alias
        for key, content in data.items():
            if key == "@graph":
                self.add(content, depth)
            elif key == type_key:
                draft.types += [local_name(v) for v in self._values(content, depth) if isinstance(v, str)]
            elif not key.startswith("@"):
                name = _property(key)
                for value in (_text(content),) if isinstance(content, str) else self._values(content, depth):
                    draft.add(name, value)
        return draft
