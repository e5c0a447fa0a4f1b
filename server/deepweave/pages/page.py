"""A parsed page."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from functools import cached_property

from selectolax.lexbor import LexborHTMLParser, LexborNode

from deepweave.pages.addresses import host_of, is_relative, locate, tidy, web_address
from deepweave.pages.document import Document
from deepweave.pages.images import image_references
from deepweave.pages.limits import nodes_within_limits, parse_dom
from deepweave.pages.saved import is_saved_copy
from deepweave.pages.styles import struck_elements
from deepweave.pages.tree import Node
from deepweave.settings import Settings, default_settings

_LANGUAGE = re.compile(r"\s*([a-z]{2,3})(?:[-_]([a-z]{4}))?(?:[-_]([a-z]{2}|[0-9]{3}))?\b", re.IGNORECASE)
_LANGUAGE_META = "meta[http-equiv=content-language i], meta[name=language i], meta[property='og:locale' i]"


@dataclass(frozen=True)
class Page:
    document: Document
    dom: LexborHTMLParser = field(repr=False)  # the whole tree, with its head and scripts
    nodes: list[Node] = field(repr=False)  # the body's content, in document order
    address: str | None = None
    language: str | None = None  # a BCP 47 tag, such as "pt-BR"
    title: str = ""
    base: str | None = None  # what references are relative to
    address_is_exact: bool = False  # where the page was fetched, not a canonical link or a base
    details: dict[str, Page] = field(default_factory=dict, repr=False)  # its records' own pages, by link

    @property
    def host(self) -> str | None:
        """In lower case, without "www."."""
        return host_of(self.address) if self.address else None

    def resolve(self, reference: str) -> str | None:
        """An http or https address; None for any other scheme.

        A relative reference comes back as written when the page has no address, or when it points to a
        copy that the browser saved.
        """
        reference = tidy(reference)
        if is_relative(reference) and (not self.base or is_saved_copy(self.document, reference)):
            return reference or None
        return web_address(reference, self.base)

    def image_of(self, node: Node) -> str | None:
        """The address of an <img>'s picture, or failing that its reference as `resolve` leaves it."""
        found = [image for reference in image_references(node) if (image := self.resolve(reference))]
        return min(found, key=is_relative, default=None) if self.base else next(iter(found), None)

    def node_of(self, element: LexborNode) -> Node | None:
        """The node for an element or a text of `dom`, if it is content."""
        return self._elements.get(element.mem_id)

    def discard(self) -> None:
        """Spoils the nodes, so that they are freed at once: the garbage collector takes much longer."""
        for node in self.nodes:
            node.parent = None

    @cached_property
    def _elements(self) -> dict[int, Node]:
        return {node.dom_id: node for node in self.nodes}


def parse_page(document: Document, settings: Settings | None = None) -> Page:
    return with_nodes(skim_page(document, settings, checks_depth=False), settings)


def skim_page(document: Document, settings: Settings | None = None, checks_depth: bool = True) -> Page:
    """A page without `nodes`, which cost more than parsing does: for readers that search `dom`."""
    dom = parse_dom(document, settings or default_settings(), checks_depth)
    details = {link: parse_page(detail, settings) for link, detail in document.details.items()}
    address, is_exact, base = locate(document, dom)
    language = document.language or _language(dom)
    return Page(document, dom, [], address, language, _title(dom), base, is_exact, details)


def with_nodes(page: Page, settings: Settings | None = None) -> Page:
    if page.nodes:
        return page
    settings = settings or default_settings()
    nodes = nodes_within_limits(page.document, page.dom, settings)
    page = replace(page, nodes=nodes)
    for element in struck_elements(page.document, page.dom, settings.max_page_bytes):
        if (node := page.node_of(element)) and not node.struck:
            for inner in nodes[node.index : node.end]:
                inner.struck = True
    return page


def _language(dom: LexborHTMLParser) -> str | None:
    root = dom.root.attributes if dom.root is not None else {}
    match = _LANGUAGE.match(root.get("lang") or root.get("xml:lang") or "")
    for meta in () if match else dom.css(_LANGUAGE_META):
        match = match or _LANGUAGE.match(meta.attributes.get("content") or "")
    if not match:
        return None
    language, script, region = match.groups("")
    return "-".join(filter(None, (language.lower(), script.title(), region.upper())))


def _title(dom: LexborHTMLParser) -> str:
    title = dom.css_first("title:not(svg *)")
    return " ".join(title.text().split()) if title is not None else ""
