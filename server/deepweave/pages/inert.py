"""Writes a page anew from lists of harmless tags and attributes, so that it runs and requests nothing."""

# ruff: noqa: SIM905
from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from html import escape
from typing import Protocol

from selectolax.lexbor import LexborNode

from deepweave.pages.images import image_references
from deepweave.pages.inert_styles import FRAGMENT, InertStyles
from deepweave.pages.page import Page
from deepweave.pages.styles import SHEETS
from deepweave.pages.tree import INLINE, NO_CONTENT, OPAQUE, Node

# Removal is the first line of defence, and this the second.
INERT_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; "
    "form-action 'none'; base-uri 'none'"
)
_VOID = frozenset("br col hr img input wbr".split())
_KEPT = INLINE | _VOID | frozenset(
    "address article aside blockquote body button caption center colgroup dd details dialog dir div "
    "dl dt fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup legend li main menu "
    "meter nav ol optgroup option p picture pre progress rp rt ruby search section select summary "
    "table tbody td textarea tfoot th thead tr ul svg g defs symbol use path circle ellipse line "
    "polygon polyline rect clippath lineargradient stop".split()
)  # fmt: skip
_DROPPED = NO_CONTENT | frozenset(
    "area audio base canvas desc embed frame iframe object source track video".split()
)
_CUSTOM = re.compile(r"(?!dw-)[a-z][a-z0-9]*-[a-z0-9-]*")
_ATTRIBUTES = frozenset(
    "align alt bgcolor border cellpadding cellspacing checked class clear color cols colspan dir "
    "disabled face height hidden hspace id itemprop lang link max min multiple nowrap open "
    "placeholder role rows rowspan selected size span start text title type valign value vspace width "
    "cx cy d fill-rule offset points r rx ry stop-color stroke-width transform viewbox x x1 x2 y y1 "
    "y2".split()
)
_STYLES = frozenset(("style", "fill", "stroke", "clip-path"))
_FOR_SELECTORS = re.compile(r"(?:aria|data(?!-dw))-[a-z0-9_-]+")
_DOCTYPE = re.compile(r"""\s*(?:<!--[^>]*>\s*|<\?[^>]*>\s*)*(<!doctype[\w\s"'/:.-]{1,200}>)""", re.IGNORECASE)


class Decorator(Protocol):
    def text(self, node: Node, raw: str) -> str:
        """The HTML for a run of text."""

    def element(self, node: Node) -> tuple[str, str]:
        """HTML to put at the start of an element, and attributes to add to it."""


def inert_html(page: Page, decorator: Decorator, head: str, foot: str) -> str:
    """The page with its saved styles and pictures. `head` and `foot` are trusted HTML."""
    styles = InertStyles(page)
    doctype = _DOCTYPE.match(page.document.html[:4096])  # without one, browsers lay a page out differently
    root = page.dom.root.attributes if page.dom.root is not None else {}
    return "".join(
        [
            f"{doctype[1] if doctype else ''}<html{_attributes('html', root, styles)}>",
            '<head><meta charset="utf-8">',
            f'<meta http-equiv="Content-Security-Policy" content="{INERT_POLICY}">',
            f"{head}<title>{escape(page.title)}</title>",
            *_sheets(page, styles),
            "</head>",
            *_body(page, decorator, styles),
            f"{foot}</body></html>\n",
        ]
    )


def _sheets(page: Page, styles: InertStyles) -> Iterator[str]:
    for element in page.dom.css(SHEETS):
        attrs = element.attributes
        if element.parent is not None and element.parent.tag == "noscript":
            continue
        if element.tag == "style":
            yield from styles.sheet(element.text(), attrs.get("media") or "")
        else:
            yield from styles.linked_sheet(attrs.get("href") or "", attrs.get("media") or "")


def _body(page: Page, decorator: Decorator, styles: InertStyles) -> Iterator[str]:
    """Without its end tag."""
    pending: list[LexborNode | str] = [page.dom.body or "<body>"]
    while pending:
        source = pending.pop()
        if isinstance(source, str):
            yield source
            continue
        tag, node = (source.tag or "-").lower(), page.node_of(source)
        if tag == "-text":
            raw = source.text_content or ""
            yield decorator.text(node, raw) if node else escape(raw, quote=False)
        elif tag[0] != "-" and tag not in _DROPPED:
            tag = tag if tag in _KEPT or _CUSTOM.fullmatch(tag) else "dw-other"  # a span would end an <svg>
            opening, added = decorator.element(node) if node else ("", "")
            if tag == "img" and node:
                references = (node.get("src"), *image_references(node))
                picture = next(filter(None, map(styles.picture, references)), None)
                added += f' src="{picture or "data:,"}"'
            start = f"<{tag}{_attributes(tag, source.attributes, styles)}{added}>"
            # Inside where that is possible, since one more sibling would shift a grid.
            yield opening + start if tag in _VOID or tag in OPAQUE else start + opening
            if tag not in _VOID and tag != "body":
                pending.append(f"</{tag}>")
            pending += reversed(list(source.iter(include_text=True)))


def _attributes(tag: str, attrs: Mapping[str, str | None], styles: InertStyles) -> str:
    kept = {}
    for name, value in ((name.lower(), value or "") for name, value in attrs.items()):
        if name in _STYLES:
            kept[name] = styles.declarations(value)
        elif name in _ATTRIBUTES or (_FOR_SELECTORS.fullmatch(name) and len(value) < 40 and ":" not in value):
            kept[name] = value
        elif name == "href" and tag == "a":
            kept[name] = "#/"  # still looks like a link, and goes nowhere
        elif name in ("href", "xlink:href") and tag == "use" and FRAGMENT.fullmatch(value):
            kept["href"] = value
    return "".join(f' {name}="{escape(value)}"' for name, value in kept.items())
