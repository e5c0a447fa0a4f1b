"""What the page's tree says about a candidate, as flags named `family=value`."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator

from selectolax.lexbor import LexborNode

from deepweave.pages.tree import HIDING_STYLE, STRUCK_TAGS, TEXT_TAG
from deepweave.values import Kind, find_mentions
from deepweave.wrappers.candidates import Candidate
from deepweave.wrappers.css import css_flags, font_flags
from deepweave.wrappers.dom import lineage, names_of
from deepweave.wrappers.labels import WORD, header_of, label_of, own_label, wording, words_beside

_LONGEST_TYPED = 80
_MOST_SIBLINGS = 24
_ANCESTORS = 6


def _kind(candidate: Candidate) -> list[str]:
    text = candidate.text
    if len(text) > _LONGEST_TYPED or not (mentions := find_mentions(text)):
        return [Kind.TEXT]
    kind, start, end = mentions[0]
    is_measure = start < 2 and text[end:].count(" ") < 2
    is_typed = kind is Kind.MONEY or is_measure or 3 * sum(m.end - m.start for m in mentions) >= len(text)
    return [kind if is_typed else Kind.TEXT]


def _edge_word(text: str, place: int) -> list[str]:
    words = text.split()
    return [wording(word) or re.sub(r"\d[\d.,]*", "0", word) for word in words[place:][:1] if len(word) < 20]


def _names(candidate: Candidate, levels: slice, attributes: tuple[str, ...] = ("class", "id")) -> list[str]:
    elements = lineage(candidate.element, levels.stop)[levels]
    return [name for each in elements if each.tag != "body" for a in attributes for name in names_of(each, a)]


def _look(node: LexborNode | None, forwards: bool) -> list[str]:
    """The tag and first class of the sibling on one side."""
    while node is not None and (node := node.next if forwards else node.prev) is not None:
        if node.is_element_node:
            return [".".join((node.tag or "", *names_of(node, "class")[:1]))]
        if node.tag == TEXT_TAG and (node.text_content or "").strip():
            return ["text"]
    return ["none"]


def _places(candidate: Candidate) -> Iterator[str]:
    """At each level from the text upwards, how many siblings of the same tag come before."""
    for level, node in enumerate([candidate.first, *lineage(candidate.element, _ANCESTORS)]):
        tag, count = node.tag, 0
        before = node.prev
        while before is not None and count < _MOST_SIBLINGS:
            count += before.tag == tag and (tag != TEXT_TAG or bool((before.text_content or "").strip()))
            before = before.prev
        yield f"{level}:{count + 1}"


def _state(candidate: Candidate) -> Iterator[str]:
    inner = [node for node in candidate.nodes[:1] if node.is_element_node]
    for element in inner + lineage(candidate.element, 4):
        style = element.attrs.get("style") or ""
        if element.tag in STRUCK_TAGS or "line-through" in style:
            yield "struck"
        if "hidden" in element.attrs or HIDING_STYLE.search(style.lower()):
            yield "hidden"


def is_struck(candidate: Candidate) -> bool:
    return "struck" in _state(candidate)


def _markup(candidate: Candidate) -> Iterator[str]:
    """What pages without classes style their values with."""
    if candidate.is_stressed:
        yield "stressed"
    for element in lineage(candidate.element, 2):
        for name in ("color", "size", "align", "width", "colspan"):
            if value := element.attrs.get(name):
                yield f"{name} {value[:20].lower()}"


def _target(candidate: Candidate) -> list[str]:
    """The first word in a link's path: "/author/17" leads to another kind of page than "/book/17"."""
    links = (each.attrs.get("href") or "" for each in lineage(candidate.element, 3) if each.tag == "a")
    paths = (re.sub(r"^(?:\w+:)?//[^/]*|[?#;].*", "", link[:200]) for link in links)
    return [word[:20].lower() for path in paths for word in WORD.findall(path)[:1]]


# Those that outlast a change of content come first.
FAMILIES: dict[str, Callable[[Candidate], Iterable[str]]] = {
    "itemprop": lambda c: _names(c, slice(0, 2), ("itemprop",)),
    "label": label_of,
    "header": header_of,
    "class": lambda c: names_of(c.element, "class"),
    "id": lambda c: names_of(c.element, "id"),
    "parent-class": lambda c: _names(c, slice(1, 2)),
    "tag": lambda c: [c.element.tag or ""],
    "path": lambda c: ["<".join(each.tag or "" for each in lineage(c.element, 3))],
    "state": _state,
    "ancestor-class": lambda c: _names(c, slice(2, _ANCESTORS)),
    "kind": _kind,
    "markup": _markup,
    "starts": lambda c: own_label(c.text) + _edge_word(c.text, 0),
    "ends": lambda c: _edge_word(c.text, -1),
    "before": lambda c: words_beside(c.first),
    "link": _target,
    "previous": lambda c: _look(c.first if c.first.prev else c.element, False),
    "after": lambda c: words_beside(c.nodes[-1], True),
    "next": lambda c: _look(c.nodes[-1] if c.nodes[-1].next else c.element, True),
    "font": lambda c: font_flags(c.element),
    "css": lambda c: css_flags(c.element),
    "place": _places,
    "depth": lambda c: [str(len(lineage(c.element, 200)))],
    "length": lambda c: [f"under {4 ** ((len(c.text).bit_length() + 1) // 2)}"],
}


def family_of(flag: str) -> str:
    return flag.partition("=")[0]


def flags_of(candidate: Candidate, families: Iterable[str] = FAMILIES) -> list[str]:
    return [f"{family}={value}" for family in families for value in FAMILIES[family](candidate)]
