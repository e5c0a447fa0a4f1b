"""What the page's tree says about a candidate, as flags named `family=value`."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import islice

from selectolax.lexbor import LexborNode

from deepweave.pages.tree import STRUCK_TAGS
from deepweave.values import Kind, find_mentions, fold
from deepweave.wrappers.candidates import Candidate
from deepweave.wrappers.css import css_flags, font_flags
from deepweave.wrappers.dom import SILENT, TEXT_TAG, lineage, names_of

_WORD = re.compile(r"[^\W\d_]+")
_RATHER_A_VALUE = re.compile(r"^[\d(\[]|\d.*\d.*\d")
_TERM = re.compile(
    r"[^\W\d_]+|(?<=[^\W\d_][ -])\d\d?(?=:| *$)|(?<=[^\W\d_])\d\d?\b"
)  # the 13 of "ISBN-13" too
_HIDING = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_LABEL_TAGS = frozenset(("th", "dt", "label"))
_LONGEST_LABEL = 60
_LONGEST_OWN_LABEL = 30
_LONGEST_TYPED = 80
_FARTHEST = 24  # nodes between a value and a text that describes it
_MOST_LISTED = 30
_ANCESTORS = 6


@lru_cache(maxsize=8192)
def wording(text: str) -> str:
    """Without counts and plural endings: "Directors:" and "Director(s)" are one label."""
    words = _TERM.findall(fold(text).replace("(s)", ""))
    return " ".join(word.removesuffix("s") if len(word) > 3 else word for word in words)


def _worded_texts(node: LexborNode, forwards: bool = False) -> Iterator[tuple[LexborNode, str]]:
    """The texts with words before a node or after it, the nearest first."""
    steps = 0
    while (steps := steps + 1) <= _FARTHEST:
        beside = node.next if forwards else node.prev
        if beside is None:
            if (parent := node.parent) is None:
                return
            node = parent
            continue
        node = beside
        while node.tag not in SILENT and (inner := node.first_child if forwards else node.last_child):
            node = inner
        if (text := node.text_content) and _WORD.search(text):
            yield node, text.strip()
            steps = 0


def _neighbour(node: LexborNode, forwards: bool = False) -> list[str]:
    """What stands before a value in brackets or with a number is no word of the template."""
    texts = (text for _, text in islice(_worded_texts(node, forwards), 1) if len(text) <= _LONGEST_LABEL)
    return [wording(text) for text in texts if forwards or not _RATHER_A_VALUE.search(text)]


def _label(candidate: Candidate) -> Iterator[str]:
    """The text before the value if it looks like a label, or the label of the list that the value is in."""
    own_tag = candidate.element.tag
    for count, (node, text) in enumerate(_worded_texts(candidate.first)):
        holder = node.parent or node
        if len(text) <= _LONGEST_LABEL and (text[-1] in ":：" or _is_label_element(holder)):
            yield wording(text)
            return
        if count > _MOST_LISTED or not (
            text in ("and", "or") or (holder.tag == own_tag and _are_listed(candidate, holder))
        ):
            return


def _is_label_element(holder: LexborNode) -> bool:
    if holder.tag in _LABEL_TAGS or (holder.parent or holder).tag in _LABEL_TAGS:
        return True
    after = holder.next
    return after is not None and (after.text_content or "").lstrip().startswith(":")


def _are_listed(candidate: Candidate, other: LexborNode) -> bool:
    """Whether two elements are items of one list, as the links to a film's genres are."""
    element = candidate.element
    if element.tag not in ("a", "li", "dd", "span") or element.attrs.get("class") != other.attrs.get("class"):
        return False
    ours, theirs = lineage(element, 3), lineage(other, 3)
    return any(a.mem_id == b.mem_id for a, b in zip(ours, theirs, strict=False))


def _header(candidate: Candidate) -> Iterator[str]:
    """The heading of the table column."""
    cell = next((element for element in lineage(candidate.element, 4) if element.tag == "td"), None)
    chain = lineage(cell, 4) if cell is not None else []
    if len(chain) < 4 or (first := _first_row(chain[3])) is None or first.mem_id == chain[1].mem_id:
        return
    headings = list(first.iter())
    cells = [each.mem_id for each in chain[1].iter()]
    if len(cells) == len(headings) and all(each.tag in ("th", "td") for each in headings):
        heading = headings[cells.index(chain[0].mem_id)]
        is_heading = heading.tag == "th" or (first.parent or first).tag == "thead"
        if is_heading and len(text := heading.text().strip()) <= _LONGEST_LABEL:
            yield wording(text)


def _first_row(table: LexborNode) -> LexborNode | None:
    sections = (section for section in table.iter() if section.tag in ("thead", "tbody"))
    return next((row for section in sections for row in section.iter() if row.tag == "tr"), None)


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


def own_label(text: str) -> list[str]:
    """The label that a text opens with."""
    label, colon, _ = text[:_LONGEST_OWN_LABEL].partition(":")
    return [f"{wording(label)}:"] if colon and _WORD.search(label) else []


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
        while before is not None and count < _FARTHEST:
            count += before.tag == tag and (tag != TEXT_TAG or bool((before.text_content or "").strip()))
            before = before.prev
        yield f"{level}:{count + 1}"


def _state(candidate: Candidate) -> Iterator[str]:
    inner = [node for node in candidate.nodes[:1] if node.is_element_node]
    for element in inner + lineage(candidate.element, 4):
        style = element.attrs.get("style") or ""
        if element.tag in STRUCK_TAGS or "line-through" in style:
            yield "struck"
        if "hidden" in element.attrs or _HIDING.search(style):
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
    return [word[:20].lower() for path in paths for word in _WORD.findall(path)[:1]]


# Those that outlast a change of content come first.
FAMILIES: dict[str, Callable[[Candidate], Iterable[str]]] = {
    "itemprop": lambda c: _names(c, slice(0, 2), ("itemprop",)),
    "label": _label,
    "header": _header,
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
    "before": lambda c: _neighbour(c.first),
    "link": _target,
    "previous": lambda c: _look(c.first if c.first.prev else c.element, False),
    "after": lambda c: _neighbour(c.nodes[-1], True),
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
