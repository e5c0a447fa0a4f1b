"""An inert copy of a page, with records outlined and values marked."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from deepweave.pages.inert import inert_html
from deepweave.pages.page import Page
from deepweave.pages.tree import INLINE, INVISIBLE, Node

_SIGNATURE = '<meta name="generator" content="deepweave highlighting">'
_LETTER = re.compile(rf"[^\s{INVISIBLE}]")
# A place inside a word or a number.
_JOINED = re.compile(r"(?<=\d)[.,:]?\d|(?<=\d[.,:])\d|(?<=[^\W\d])[^\W\d]")
_MOST_NODES = 40  # that one value is split over
_GOLDEN_ANGLE = 137.5  # keeps any number of hues apart
# In the first cascade layer, an !important declaration wins over every one of the page's own.
ALWAYS_SHOWN = """
html, body { visibility: visible !important; opacity: 1 !important; overflow: visible !important }
body { display: block !important }"""
_STYLE = """
html { padding-bottom: 6em !important }
[data-dw-record~=odd] { --dw-line: #1d4ed8 }
[data-dw-record~=even] { --dw-line: #c2410c }
[data-dw-record~=whole] { outline: 2px solid var(--dw-line) !important; outline-offset: -1px !important }
[data-dw-record~=part] { box-shadow: -5px 0 var(--dw-line), 5px 0 var(--dw-line) !important }
dw-text, dw-mark, dw-tag, dw-legend { all: unset !important }
dw-mark { background: hsl(var(--dw-hue) 95% 84%) !important; color: #000 !important }
dw-tag::before {
  content: attr(data-label) !important; display: inline-block !important;
  margin: 0 2px 0 0 !important; padding: 0 3px !important; border-radius: 3px !important;
  font: 600 10px/13px system-ui, sans-serif !important; letter-spacing: 0 !important;
  text-transform: none !important; text-indent: 0 !important; white-space: nowrap !important;
  color: #fff !important; background: hsl(var(--dw-hue) 75% 30%) !important;
}
dw-tag[id] { scroll-margin: 35vh 35vw !important }
dw-tag[data-record]::before { background: #111 !important }
dw-tag[data-over] { position: absolute !important; z-index: 9 !important }
dw-legend {
  position: fixed !important; inset: auto 0 0 0 !important; z-index: 2147483647 !important;
  max-height: 25vh !important; overflow: auto !important; padding: 6px 10px !important;
  font: 13px/22px system-ui, sans-serif !important; text-align: left !important; direction: ltr !important;
  color: #111 !important; background: #fff !important; border-top: 2px solid #111 !important;
}
dw-legend dw-mark { display: inline-block !important; margin-left: 6px !important; padding: 0 6px !important }
"""


class Mark(NamedTuple):
    node: int  # the place in `Page.nodes` of an element, or of the text at which the value's text starts
    name: str  # marks of one name share a colour
    text: str = ""  # the value as the page spells it. If it is not found, the whole node is marked
    confidence: float | None = None


class _Stretch(NamedTuple):
    """Part of one run of text, counted in characters other than white space."""

    start: int
    end: int
    mark: Mark
    is_first: bool


def highlight(
    page: Page, records: Sequence[tuple[int, int]], marks: Iterable[Mark], caption: str = "", anchor: str = ""
) -> str:
    """`records` are stretches of `Page.nodes`. The result runs nothing and requests nothing.

    The first mark, or else the first record, gets the id `anchor`, for a browser to scroll to.
    """
    painter = _Painter(page, records, list(dict.fromkeys(marks)), anchor)
    legend = f"<dw-legend>{escape(caption)} {painter.legend()}</dw-legend>"
    head = f"{_SIGNATURE}<style>@layer deepweave {{{ALWAYS_SHOWN}{_STYLE}}}</style>"
    return inert_html(page, painter, head, legend)


def is_highlighted(file: Path) -> bool:
    """Whether a file holds what `highlight` gave."""
    with file.open("rb") as stream:
        return _SIGNATURE.encode() in stream.read(1 << 16)


class _Painter:
    def __init__(
        self, page: Page, records: Sequence[tuple[int, int]], marks: list[Mark], anchor: str
    ) -> None:
        nodes = page.nodes
        self._anchored = marks[0] if marks else 1
        self._anchor = anchor and f' id="{escape(anchor)}"'
        self._counts = Counter(mark.name for mark in marks)
        self._hues = {
            name: round(50 + place * _GOLDEN_ANGLE) % 360 for place, name in enumerate(self._counts)
        }
        self._on_elements: dict[int, list[Mark]] = defaultdict(list)
        self._on_texts: dict[int, list[_Stretch]] = defaultdict(list)
        for mark in marks:
            if nodes[mark.node].text:
                for index, stretch in _stretches(nodes, mark):
                    self._on_texts[index].append(stretch)
            else:
                self._on_elements[mark.node].append(mark)
        self._order = {index: place for place, index in enumerate(self._on_texts)}
        self._outlines: dict[int, str] = {}
        self._numbers: dict[int, int] = {}
        for number, (start, end) in enumerate(records, 1):
            self._add_record(nodes, number, start, end)

    def _add_record(self, nodes: list[Node], number: int, start: int, end: int) -> None:
        """One element gets a frame, and several get side bars."""
        parts = list(_outermost(nodes, start, end))
        kind = f"{'whole' if len(parts) == 1 else 'part'} {'odd' if number % 2 else 'even'}"
        self._outlines |= {node.index: kind for node in parts if len(parts) == 1 or node.tag not in INLINE}
        texts = [node.index for node in nodes[start:end] if node.text and not node.hidden]
        # A style sheet may hide any text, and is least likely to hide the first marked: the record's name.
        marked = min(filter(self._on_texts.__contains__, texts), key=self._order.__getitem__, default=None)
        if texts:
            self._numbers[marked if marked and len(parts) == 1 else texts[0]] = number

    def legend(self) -> str:
        return " ".join(
            self._marked(name, f"{escape(name)} ×{count:,}") for name, count in self._counts.items()
        )

    def element(self, node: Node) -> tuple[str, str]:
        over = " data-over" * (node.tag == "img")
        tags = "".join(self._tag(mark, over) for mark in self._on_elements.get(node.index, ()))
        outline = self._outlines.get(node.index)
        return tags, f' data-dw-record="{outline}"' if outline else ""

    def text(self, node: Node, raw: str) -> str:
        stretches, number = self._on_texts.get(node.index, []), self._numbers.get(node.index)
        if not stretches and not number:
            return escape(raw, quote=False)
        anchor = self._anchor * (number == self._anchored)
        tag = f'<dw-tag data-record data-label="#{number}"{anchor}></dw-tag>' if number else ""
        # One element, so that a flex or grid parent still has one item.
        return f"<dw-text>{tag}{self._painted(raw, stretches)}</dw-text>"

    def _painted(self, raw: str, stretches: list[_Stretch]) -> str:
        """Where marks overlap, as a make and the title that holds it do, the narrowest gives the colour."""
        letters = [found.start() for found in _LETTER.finditer(raw)]
        placed = [s._replace(start=letters[s.start], end=letters[s.end - 1] + 1) for s in stretches]
        placed.sort(key=lambda stretch: stretch.start - stretch.end)
        html = []
        for start, end in pairwise(sorted({0, len(raw), *(edge for s in placed for edge in s[:2])})):
            html += [self._tag(s.mark) for s in placed if s.start == start and s.is_first]
            text = escape(raw[start:end], quote=False)
            names = [s.mark.name for s in placed if s.start <= start < s.end]
            html.append(self._marked(names[-1], text) if names else text)
        return "".join(html)

    def _marked(self, name: str, html: str) -> str:
        return f'<dw-mark style="--dw-hue:{self._hues[name]}" title="{escape(name)}">{html}</dw-mark>'

    def _tag(self, mark: Mark, attributes: str = "") -> str:
        attributes += self._anchor * (mark == self._anchored)
        label = escape(mark.name if mark.confidence is None else f"{mark.name} {mark.confidence:.2f}")
        return f'<dw-tag style="--dw-hue:{self._hues[mark.name]}" data-label="{label}"{attributes}></dw-tag>'


def _outermost(nodes: list[Node], start: int, end: int) -> Iterator[Node]:
    while start < end:
        node = nodes[start]
        if node.end <= end and node.tag not in ("br", "hr"):
            yield node
        start = node.end if node.end <= end else start + 1


def _stretches(nodes: list[Node], mark: Mark) -> Iterator[tuple[int, _Stretch]]:
    """Markup may split a value, as in $32<sup>72</sup>, so it is sought in the texts from its node on."""
    texts = [node for node in nodes[mark.node : mark.node + _MOST_NODES] if node.text]
    sizes = [len(node.text) - node.text.count(" ") for node in texts]
    joined = "".join(f" {node.text}" if node.spaced else node.text for node in texts)
    span = _find(mark.text, joined, len(texts[0].text) + texts[0].spaced)
    start, end = (len(joined[:edge].replace(" ", "")) for edge in span) if span else (0, sizes[0])
    for node, size in zip(texts, sizes, strict=True):
        if start < size and end > 0:
            yield node.index, _Stretch(max(start, 0), min(end, size), mark, start >= 0)
        start, end = start - size, end - size


def _find(value: str, text: str, own: int) -> tuple[int, int] | None:
    """Best where it starts in the first `own` characters, and stands apart: the 5 of "5dr", not of "1.5"."""
    if not (letters := _LETTER.findall(value)):
        return None

    def rank(span: tuple[int, int]) -> tuple[bool, int]:
        return span[0] >= own, sum(bool(_JOINED.match(text, edge)) for edge in span)

    spans = (found.span() for found in re.finditer(" ?".join(map(re.escape, letters)), text))
    return min(spans, key=rank, default=None)
