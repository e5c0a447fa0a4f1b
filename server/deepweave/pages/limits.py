"""Parsing within the limits on nodes and depth.

The parser cannot be interrupted, and its time grows with the square of the nesting: 20,000 open lists take
over a second. So tags are counted first. A count cannot tell unclosed tags from nested ones, so when many are
open it is the parser that decides, on the text up to there.
"""

# ruff: noqa: SIM905
from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from deepweave.errors import PageError
from deepweave.pages.document import Document
from deepweave.pages.tree import Node, body_of, build_nodes
from deepweave.settings import Settings

MAX_ATTRIBUTES = 2000  # of one element; the parser compares each with all before it

_TAG_NAME = re.compile(r"<(/?[A-Za-z][A-Za-z0-9:-]*)")
_ATTRIBUTE = r"""[\s/]*+[^\s/>=]++(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s>]*+))?+"""
_CROWDED_TAG = re.compile(rf"<[A-Za-z][^\s/>]*+(?:{_ATTRIBUTE}){{{MAX_ATTRIBUTES + 1}}}")
_STRETCH = 16_384
_FEW_TAGS = 10_000
# Void, or closed by the next of their kind.
_NEVER_NESTED = frozenset(
    "area base br col embed hr img input link meta option p param source tbody td th tr track wbr".split()
)
_FORMATTING = "a b big code em font i nobr s small strike strong tt u".split()
# Of those, only one link is open at a time.
_REPEATED_TAG = re.compile(rf"<(?=[BCEFINSTUbcefinstu])(?i:{'|'.join(_FORMATTING[1:])})[\s/>]")


def parse_dom(document: Document, settings: Settings, checks_depth: bool) -> LexborHTMLParser:
    """Without `checks_depth` it refuses only the nesting that would keep the parser busy."""
    _check_long_tags(document)
    for end in (
        () if _is_harmless(document.html, settings, checks_depth) else _suspect_offsets(document, settings)
    ):
        start = _parse(document.html[:end])
        if start.root is not None and any(islice(start.root.traverse(), settings.max_page_nodes, None)):
            raise _too_many(document, settings)
        if start.css_first(f"{'*>' * (settings.max_page_depth + 2)}*") is not None:  # html and body are free
            raise _too_deep(document, settings)
    return _parse(document.html)


def nodes_within_limits(document: Document, dom: LexborHTMLParser, settings: Settings) -> list[Node]:
    nodes = build_nodes(body_of(dom), settings.max_page_nodes)
    if len(nodes) > settings.max_page_nodes:
        raise _too_many(document, settings)
    if max([node.depth for node in nodes]) > settings.max_page_depth:
        raise _too_deep(document, settings)
    return nodes


def _parse(html: str) -> LexborHTMLParser:
    # Mutation events make a long <select> quadratic, and change nothing that is read here.
    return LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS)


def _is_harmless(html: str, settings: Settings, checks_depth: bool) -> bool:
    """However the tags are nested. Most pages are, and this is quicker than counting each name."""
    tags = html.count("<")
    if tags > _FEW_TAGS or (checks_depth and tags - html.count("</") > 2 * settings.max_page_depth):
        return False
    most = settings.max_page_nodes
    return tags**2 <= 4 * most or tags * (len(_REPEATED_TAG.findall(html)) + 2) <= most


def _check_long_tags(document: Document) -> None:
    """One tag may fill a stretch without any."""
    html = document.html
    starts = range(0, len(html), _STRETCH)
    has_tags = [bool(_TAG_NAME.search(html, start, start + _STRETCH)) for start in starts]
    for start, before, own in zip(starts[1:], has_tags, has_tags[1:], strict=False):
        if before and not own:
            _check_attributes(document, html.rfind("<", 0, start))


def _suspect_offsets(document: Document, settings: Settings) -> Iterator[int]:
    html = document.html
    many_open, many_copies = 2 * settings.max_page_depth, settings.max_page_nodes
    unclosed: Counter[str] = Counter()
    elements = copies = 0
    for start in range(0, len(html), _STRETCH):
        tags = Counter(_TAG_NAME.findall(html, start, start + _STRETCH))
        closed = []
        for tag, count in tags.items():
            name = tag.lower()
            if name[0] == "/":
                closed.append((name[1:], count))
                continue
            elements += count
            if name not in _NEVER_NESTED:
                unclosed[name] += count
        for name, count in closed:
            unclosed[name] = max(0, unclosed[name] - count)
        # The parser makes a node of each comment, and a paragraph of each stray </p>.
        elements += html.count("<!--", start, start + _STRETCH) + max(0, tags["/p"] - tags["p"]) + tags["/br"]
        if elements > settings.max_page_nodes:
            raise _too_many(document, settings)
        # The parser repeats each unclosed formatting tag in every later block.
        copies += tags.total() * sum(unclosed[name] for name in _FORMATTING)
        if (total := unclosed.total()) > many_open or copies > many_copies:
            yield start + _STRETCH
            many_open = max(many_open, total + min(total, 20_000))
            many_copies = max(many_copies, 2 * copies)


def _check_attributes(document: Document, start: int) -> None:
    """What looks like a tag may be in a script, so the parser decides here too."""
    if tag := _CROWDED_TAG.match(document.html, start):
        root = _parse(document.html[: tag.end()] + ">").root
        if root and any(len(node.attributes) > MAX_ATTRIBUTES for node in root.traverse()):
            raise PageError(document.name, f"has an element with more than {MAX_ATTRIBUTES:,} attributes")


def _too_many(document: Document, settings: Settings) -> PageError:
    cause = f"has more than {settings.max_page_nodes:,} nodes"
    return PageError(document.name, f"{cause}; the setting max_page_nodes raises the limit")


def _too_deep(document: Document, settings: Settings) -> PageError:
    cause = f"nests elements more than {settings.max_page_depth:,} deep"
    return PageError(document.name, f"{cause}; the setting max_page_depth raises the limit")
