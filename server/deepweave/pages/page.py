"""A parsed page."""

from __future__ import annotations

from dataclasses import dataclass

from selectolax.lexbor import LexborHTMLParser

from deepweave.pages.document import Document
from deepweave.pages.tree import Node, build_nodes


@dataclass(frozen=True)
class Page:
    document: Document
    dom: LexborHTMLParser  # the whole tree, with its head and scripts
    nodes: list[Node]  # the body's content, in document order
    address: str | None = None
    language: str | None = None
    title: str = ""

    def resolve(self, reference: str) -> str | None:
        return reference


def parse_page(document: Document) -> Page:
    dom = LexborHTMLParser(document.html)
    return Page(document, dom, build_nodes(dom.body or dom.root))
