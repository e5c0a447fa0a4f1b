"""A page's style sheets and pictures in a form that refers to nothing outside the page."""

from __future__ import annotations

import re
from base64 import b64encode
from collections.abc import Iterator
from html import escape
from urllib.parse import quote, urljoin

from deepweave.pages.addresses import tidy
from deepweave.pages.page import Page
from deepweave.pages.saved import is_saved_copy, saved_resource

_MOST_BYTES = 24_000_000  # of saved files in one copy, however often the page repeats them
_MOST_SHEETS = 200
# Only pictures and fonts are copied in: a page may name any file beside it, and the copy may be passed on.
_STARTS = {
    rb"\x89PNG": "image/png",
    rb"\xff\xd8\xff": "image/jpeg",
    rb"GIF8[79]a": "image/gif",
    rb"RIFF....WEBP": "image/webp",
    rb"....ftypavif": "image/avif",
    rb"\s*(?:<[?!][^>]*>\s*)*<svg": "image/svg+xml",
    rb"wOF[F2]": "font/woff",
}
_EMBEDDED = re.compile(r"data:(?:image/|font/|application/(?:x-)?font)", re.IGNORECASE)
FRAGMENT = re.compile(r"#[\w.:-]+")
_ESCAPE = re.compile(r"\\(?:([0-9A-Fa-f]{1,6})[ \t\n\f]?|(.))", re.DOTALL)
_ADDRESS = r"""(?:"[^"\n]*+"|'[^'\n]*+'|[^()"'\s]*+)"""
_REFERENCE = re.compile(
    rf"""@import\s*+(?:url\(\s*+(?P<sheet>{_ADDRESS})\s*+\)|(?P<quoted>"[^"\n]*+"|'[^'\n]*+'))(?P<media>[^;{{}}@]*+);?"""
    rf"|url\(\s*+(?P<file>{_ADDRESS})\s*+\)"
    r"|@import|(?:url|src|image|image-set|expression)\(",
    re.IGNORECASE,
)


class InertStyles:
    def __init__(self, page: Page) -> None:
        self._document = page.document
        self._room = _MOST_BYTES
        self._sheets_read: set[str] = set()

    def linked_sheet(self, reference: str, media: str) -> Iterator[str]:
        """The <style> elements that stand for a saved sheet."""
        document, reference = self._document, tidy(reference)
        is_sheet = reference.partition("?")[0].lower().endswith(".css")
        is_new = reference not in self._sheets_read and len(self._sheets_read) < _MOST_SHEETS
        if is_new and (is_sheet or document.parts or is_saved_copy(document, reference)):
            self._sheets_read.add(reference)
            yield from self.sheet(self._read(reference).decode("utf-8-sig", "replace"), media, reference)

    def sheet(self, css: str, media: str, base: str = "") -> Iterator[str]:
        """<style> elements for what a sheet imports, and then for itself."""
        imports: list[tuple[str, str]] = []
        css = self._without_references(css, base, imports)
        for reference, own_media in imports:
            yield from self.linked_sheet(reference, own_media or media)
        if css.strip():
            # Old pages wrap their rules in a comment. Any other "<" could end the element.
            css = css.replace("<!--", " ").replace("<", "\\3c ")
            yield f'<style media="{escape(media or "all")}">{css}</style>'

    def declarations(self, css: str) -> str:
        return self._without_references(css, "", []) if "(" in css else css

    def picture(self, reference: str) -> str | None:
        """A data: address for an embedded or saved picture or font."""
        reference = tidy(reference)
        if _EMBEDDED.match(reference):
            return quote(reference, safe="/:;,=+%", errors="replace")
        data = self._read(reference)
        kind = next(
            (kind for start, kind in _STARTS.items() if re.match(start, data[:1024], re.DOTALL)), None
        )
        return f"data:{kind};base64,{b64encode(data).decode()}" if kind else None

    def _without_references(self, css: str, base: str, imports: list[tuple[str, str]]) -> str:
        def replacement(found: re.Match[str]) -> str:
            if sheet := found["sheet"] or found["quoted"]:
                imports.append((_joined(base, sheet), found["media"].strip()))
                return " "
            if found["file"] is None:
                return " removed(" if found[0].endswith("(") else " @removed"
            if FRAGMENT.fullmatch(fragment := found["file"].strip("\"'")):
                return f"url({fragment})"
            return f"url({self.picture(_joined(base, found['file'])) or 'data:,'})"

        return _REFERENCE.sub(replacement, _ESCAPE.sub(_plainly, css))

    def _read(self, reference: str) -> bytes:
        data = (saved_resource(self._document, reference, self._room) if reference else None) or b""
        if len(data) > self._room:
            return b""
        self._room -= len(data)
        return data


def _plainly(escaped: re.Match[str]) -> str:
    r"""CSS may spell url( as \75rl(."""
    character = chr(min(int(escaped[1], 16), 0x80)) if escaped[1] else escaped[2]
    if character.isascii() and (character.isalpha() or character == "-"):
        return character
    return f"\\{escaped[1]} " if escaped[1] else escaped[0]


def _joined(base: str, reference: str) -> str:
    reference = reference.strip("\"'")
    try:
        return reference if _EMBEDDED.match(reference) else urljoin(base, reference)
    except ValueError:
        return ""
