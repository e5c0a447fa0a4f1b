"""XPath 1.0 expressions that may give a record or a value, those likeliest to last first."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice, takewhile

from deepweave.annotation import AnnotatedRecord
from deepweave.pages import Node, Page, text_of

_ANCESTORS = 4
_CLASSES = 4
_NAMING_ATTRIBUTES = ("itemprop", "itemtype", "id", "data-testid", "name", "property")
_SERIAL = re.compile(r"\d{2,}")  # in the id or class of one record, and not of its kind
_LONGEST_LABEL = 40


def record_paths(page: Page, record: AnnotatedRecord) -> Iterator[str]:
    """For the record's first element."""
    top = page.nodes[record.place[0]]
    if top.text:
        return
    steps = [*_named(top), top.tag]
    outers = [step for outer in islice(top.ancestors(), _ANCESTORS) for step in _named(outer)]
    yield from (f"//{step}" for step in steps[:-1])
    yield from (f"//{outer}{axis}{step}" for outer in outers for axis in ("/", "//") for step in steps)
    yield f"//{top.tag}"


def record_tests(page: Page, record: AnnotatedRecord) -> list[str]:
    """A heading row or an advert may be built like a record, but lacks what holds its values."""
    top = page.nodes[record.place[0]]
    nodes = (page.nodes[value.node] for own in record.values.values() for value in own if value.node)
    inner = (each for node in nodes for each in (node, *node.ancestors()) if top.index < each.index < top.end)
    parts = dict.fromkeys(
        f".//{step}" for each in inner if not each.text for step in [*_named(each)[:1], each.tag]
    )
    return [*parts, *(f"{part} and not(.//{top.tag}[{part}])" for part in parts)]


def value_paths(page: Page, record: AnnotatedRecord, name: str, many: bool, is_list: bool) -> Iterator[str]:
    """Relative to the record's first element. One value comes as a string, and several as text nodes."""
    value = record.values[name][0]
    if value.node is None:
        return
    node = page.nodes[value.node]
    top = page.nodes[record.place[0] if is_list else 0]
    others = [
        each.shown
        for own in record.values.values()
        for each in own
        if each.node == node.index and each != value
    ]
    for path, text in _holders(page, node, top, value.shown, many):
        if many:
            yield path
        elif text == value.shown:
            yield f"normalize-space({path})"
            yield f"normalize-space(({path})[last()])"  # a price, after the old one of a reduced item
        else:
            yield from _cuts(path, text, value.shown, others)


def _holders(page: Page, node: Node, top: Node, shown: str, many: bool) -> Iterator[tuple[str, str]]:
    """Paths to what holds the value, each with all its text."""
    around = [each for each in (node, *node.ancestors()) if not each.text and each.index >= top.index][:3]
    yield from ((path, node.text) for path in _by_label(page, node, top, many))
    if node.text and top.parent and node.parent is top.parent and node is not top and not many:
        texts = [each for each in top.parent.children if each.text and each.index > top.index]
        yield f"following-sibling::text()[normalize-space()][{texts.index(node) + 1}]", node.text
    for paths in (_by_names, _by_places):
        for element in around:
            whole = text_of(page.nodes[element.index : element.end])
            tails = [(f"/@{key}", shown) for key in element.attrs if element.get(key).strip() == shown]
            if shown in whole:
                tails.append(("/text()" if many else "", whole))
            if node.text and node.parent is element and whole != node.text and not many:
                place = [child for child in element.children if child.text].index(node) + 1
                tails += [(f"/text()[normalize-space()][{at}]", node.text) for at in (place, "last()")]
            for path in paths(element, top):
                yield from ((path + tail, text) for tail, text in tails)


def _by_names(element: Node, top: Node) -> Iterator[str]:
    base = _base(element, top)
    if base is None:
        return
    outers = list(takewhile(lambda outer: outer.index > top.index, islice(element.ancestors(), _ANCESTORS)))
    if element.parent is top.parent:
        yield base
        return
    steps = _named(element)
    yield from (f"{base}//{step}" for step in steps)
    for outer in outers:
        named = _named(outer) or [outer.tag] * outer.tag.startswith("h")
        yield from (f"{base}//{first}//{step}" for first in named for step in [*steps, element.tag])
    if top.parent or element.tag == "h1":
        yield f"{base}//{element.tag}"
    # A class that another value has too, beside one of its own, as in "price old".
    yield f"{base}//{element.tag}[@class={_literal(element.get('class'))}]"


def _by_places(element: Node, top: Node) -> Iterator[str]:
    """From each named ancestor, and last from the record."""
    if (base := _base(element, top)) is None:
        return
    tail = ""
    for node in (element, *element.ancestors()):
        if node.parent is top.parent or node.parent is None:
            yield (base if top.parent else "./body") + tail
            return
        if tail:
            yield from (f"{base}//{step}{tail}" for step in _named(node))
        # A browser adds the tbody that a page leaves out, and lxml does not.
        tail = f"/{tail}" if node.tag == "tbody" else f"/{node.tag}[{_place(node, 0)}]{tail}"


def _base(element: Node, top: Node) -> str | None:
    """A record may go on in the siblings of its first element."""
    if top.index <= element.index < top.end:
        return "."
    sibling = next((each for each in (element, *element.ancestors()) if each.parent is top.parent), None)
    return f"following-sibling::{sibling.tag}[{_place(sibling, top.end)}]" if sibling else None


def _place(node: Node, start: int) -> int:
    siblings = node.parent.children if node.parent else [node]
    return sum(each.tag == node.tag and start <= each.index <= node.index for each in siblings)


def _named(node: Node) -> list[str]:
    tests = [f"@{key}={_literal(node.get(key))}" for key in _NAMING_ATTRIBUTES if node.get(key)]
    tests += [
        f"contains(concat(' ', normalize-space(@class), ' '), {_literal(f' {name} ')})"
        for name in node.get("class").split()[:_CLASSES]
    ]
    return [f"{node.tag}[{test}]" for test in tests if not _SERIAL.search(test)]


def _by_label(page: Page, node: Node, top: Node, many: bool) -> Iterator[str]:
    label = next((each for each in reversed(page.nodes[top.index : node.index]) if each.text), None)
    if not (label and node.text and node.parent) or len(label.text) > _LONGEST_LABEL:
        return
    if label.text[-1] in ":：" or any(each.tag in ("th", "dt") for each in islice(label.ancestors(), 2)):
        start = f".//text()[normalize-space()={_literal(label.text)}]"
        if many:
            levels = next(n for n, outer in enumerate(label.ancestors(), 1) if node.index < outer.end)
            yield f"{start}/ancestor::*[{levels}]//{node.parent.tag}/text()"
        else:  # to XPath, a no-break space between the two is a text
            yield from (f"{start}/following::text()[normalize-space()][{place}]" for place in (1, 2))


def _cuts(path: str, text: str, shown: str, others: list[str]) -> Iterator[str]:
    """Between the words next to the value, unless those are data, which the next record would not share."""
    before, found, after = text.partition(shown)
    start = re.findall(r"[,;|·] $", before) or re.findall(r"(?<!\S)\S++ ?$", before)
    end = re.findall(r"^ ?(?:\w+|\S)", after)
    is_data = any(
        re.search(r"\d", word) or any(word.strip() in other.split() for other in others)
        for word in start + end
    )
    if found and not is_data:
        cut = f"normalize-space({path})"
        for word in start:
            cut = f"substring-after({cut}, {_literal(word)})"
        for word in map(_literal, end):
            cut = f"substring-before(concat({cut}, {word}), {word})"  # also where nothing follows
        yield f"normalize-space({cut})"


def _literal(text: str) -> str:
    """XPath 1.0 has no escapes."""
    if "'" not in text:
        return f"'{text}'"
    return "concat('" + text.replace("'", "', \"'\", '") + "')"
