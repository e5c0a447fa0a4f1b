"""Microdata and RDFa Lite: the same idea under two sets of attribute names."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from deepweave.pages.markup.items import Draft, Item, Syntax, finish, local_name
from deepweave.pages.markup.opengraph import PREFIXES
from deepweave.pages.page import Page
from deepweave.pages.tree import text_of


class Attributes(NamedTuple):
    syntax: Syntax
    scope: str
    type: str
    property: str
    identifier: str


MICRODATA = Attributes("microdata", "itemscope", "itemtype", "itemprop", "itemid")
RDFA = Attributes("rdfa", "typeof", "typeof", "property", "resource")

_ADDRESS_IN = {
    **dict.fromkeys(("a", "area", "link"), "href"),
    **dict.fromkeys(("audio", "embed", "iframe", "img", "source", "track", "video"), "src"),
    "object": "data",
}
_VALUE_IN = {"data": "value", "input": "value", "meter": "value", "time": "datetime"}


def attribute_items(page: Page, names: Attributes) -> list[Item]:
    drafts: dict[int, Draft] = {}
    borrowers: defaultdict[str, list[Draft]] = defaultdict(list)  # by the ids that their itemref names
    for element in page.dom.css(f"[{names.scope}]"):
        attrs = element.attributes
        types = [local_name(term) for term in _words(attrs, names.type)]
        drafts[element.mem_id] = draft = Draft(
            types, {}, page.node_of(element), attrs.get(names.identifier) or ""
        )
        for identifier in _words(attrs, "itemref"):
            borrowers[identifier].append(draft)
    if not drafts:
        return []
    nested = set()
    for element in page.dom.css(f"[{names.property}]"):
        terms = [term for term in _words(element.attributes, names.property) if not term.startswith(PREFIXES)]
        inner = drafts.get(element.mem_id)
        for owner in dict.fromkeys(_owners(element, drafts, borrowers)):
            if owner is not inner:
                for term in terms:
                    owner.add(local_name(term), inner or _value(page, element, local_name(term)))
                    nested.add(inner)
    return finish((draft for draft in drafts.values() if draft not in nested), names.syntax)


def _words(attrs: Mapping[str, str | None], name: str) -> list[str]:
    return (attrs.get(name) or "").split()


def _owners(
    element: LexborNode, drafts: Mapping[int, Draft], borrowers: Mapping[str, list[Draft]]
) -> Iterator[Draft]:
    step: LexborNode | None = element
    while step is not None and step.is_element_node:
        if borrowers:
            yield from borrowers.get(step.id or "", ())
        step = step.parent
        if step is not None and step.mem_id in drafts:
            yield drafts[step.mem_id]
            return


def _value(page: Page, element: LexborNode, name: str) -> str:
    attrs, tag, node = element.attributes, element.tag or "", page.node_of(element)
    if (stated := attrs.get("content") or attrs.get(_VALUE_IN.get(tag, ""))) is not None:
        return " ".join(stated.split())
    if tag == "img" and node:
        return page.image_of(node) or ""
    # By the standards <a itemprop="name"> gives its address, which no author means.
    reference = None if name == "name" else attrs.get("resource") or attrs.get(_ADDRESS_IN.get(tag, ""))
    if reference:
        return page.resolve(reference) or ""
    return text_of(page.nodes[node.index : node.end]) if node else " ".join(element.text().split())
