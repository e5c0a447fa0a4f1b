"""From values as a person reads them to the nodes that show them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from math import log2

from deepweave.annotation.finding import Miss, nearest_text, squashed, with_lists_split
from deepweave.examples import Example
from deepweave.ontology import Lexicon, split_humps, words_of
from deepweave.pages import Node, Page
from deepweave.wrappers.areas import Area, Span, find_area, top_nodes, whole_page
from deepweave.wrappers.candidates import Candidate
from deepweave.wrappers.features import flags_of
from deepweave.wrappers.model import Labelled
from deepweave.wrappers.occurrences import Occurrence, Occurrences, dom_nodes

_MOST_WEIGHED = 20  # occurrences of one value
_MOST_MODELS = 40
_NAMING = ("itemprop", "label", "header", "class", "id", "parent-class", "before")
_COMPARED = (*_NAMING, "tag", "path", "ancestor-class", "place", "depth")
_AGREEMENT = 2.0


@dataclass(eq=False, repr=False)
class _Value:
    field: str
    text: str
    page: _ExamplePage
    options: list[Occurrence]
    record: list[_Value]
    chosen: Occurrence | None = None


class _ExamplePage:
    def __init__(self, page: Page, examples: Sequence[Example]) -> None:
        self.page, self._dom = page, dom_nodes(page)
        self.occurrences = Occurrences(page)
        distinct = {str(example.fields) + str(example.nodes): example for example in examples}
        self.examples = [(example, self._values(example)) for example in distinct.values()]
        self.paths: dict[Node | None, int] = {None: 0}
        for node in page.nodes:
            self.paths[node] = hash((self.paths[node.parent], node.tag, node.parent and node.get("class")))
        self.crowds = Counter(self.paths.values())
        self.said = {(self.paths[node], node.text) for node in page.nodes if node.text}
        self.flags = cache(self._flags)

    def _values(self, example: Example) -> list[_Value]:
        values: list[_Value] = []
        for name, texts in example.fields.items():
            pins = example.nodes.get(name, ())
            for number, text in enumerate(with_lists_split(texts, self.occurrences.texts)):
                options = self.occurrences.of(text)
                for pin in (
                    self.page.nodes[i] for i in pins[number : number + 1] if i < len(self.page.nodes)
                ):
                    options = [each for each in options if pin.index <= each.node.index < pin.end] or options
                values.append(_Value(name, text, self, options, values))
        return values

    def _flags(self, node: Node) -> frozenset[str]:
        element = self._dom[(node.parent if node.text and node.parent else node).dom_id]
        return frozenset(flags_of(Candidate(element, (self._dom[node.dom_id],)), _COMPARED))

    def area(self, lexicon: Lexicon | None, like: int | None) -> Area | None:
        sought = [[value.options for value in values] for _, values in self.examples]
        return find_area(self.page, sought, lexicon, like)

    def has_several_records(self) -> bool:
        """Lines that only add fields to each other may be one record."""
        said = {(name, values) for example, _ in self.examples for name, values in example.fields.items()}
        return len(said) > len({name for name, _ in said})


def settle(
    pages: Sequence[tuple[Page, Sequence[Example]]], lexicon: Lexicon | None = None
) -> tuple[list[Labelled], list[Miss]]:
    """Every record of the pages, with values for those that are examples, and the values not found."""
    read = [_ExamplePage(page, examples) for page, examples in pages if examples]
    areas = _areas(read, lexicon)
    by_field: dict[str, list[_Value]] = {}
    for page, area in zip(read, areas, strict=True):
        for (_, values), home in zip(page.examples, area.homes, strict=True):
            for value in values:
                inside = [each for each in value.options if home and home[0] <= each.node.index < home[1]]
                value.options = sorted(inside, key=lambda each: -each.quality)[:_MOST_WEIGHED]
                if inside:
                    by_field.setdefault(value.field, []).append(value)
    for values in sorted(by_field.values(), key=lambda vs: sum(len(v.options) for v in vs) / len(vs)):
        _choose(values)
    records, misses = [], []
    for page, area in zip(read, areas, strict=True):
        given: dict[Span | None, list[_Value]] = {}
        for (_, values), home in zip(page.examples, area.homes, strict=True):
            given.setdefault(home, []).extend(values)
        records += [_labelled(page.page, span, given.get(span, [])) for span in area.spans]
        for (example, values), home in zip(page.examples, area.homes, strict=True):
            own = [node.text for node in page.page.nodes[slice(*home)] if node.text] if home else []
            for value in (value for value in values if not value.chosen):
                nearest = nearest_text(value.text, own, page.occurrences.texts)
                misses.append(Miss(value.field, value.text, example.page, nearest))
    return records, misses


def _areas(pages: list[_ExamplePage], lexicon: Lexicon | None) -> list[Area]:
    """Pages are lists if one has several examples, or if most look like lists with theirs as a record."""
    areas: dict[_ExamplePage, Area | None] = {}
    has_several = any(page.has_several_records() for page in pages)
    for page in sorted(pages, key=lambda page: -len(page.examples)):
        areas[page] = page.area(lexicon, next((area.path for area in areas.values() if area), None))
        if not has_several and 2 * sum(not (area and area.is_likely) for area in areas.values()) > len(pages):
            areas.clear()
            break
    if not any(areas.values()):
        return [whole_page(page.page, len(page.examples)) for page in pages]
    return [areas[page] or Area([], [None] * len(page.examples), 0) for page in pages]


def _choose(values: list[_Value]) -> None:
    """Take the place on which a field's examples agree, and of several such the most telling."""
    rated = [[(each, _merit(each, value, values)) for each in value.options] for value in values]

    def like(model: frozenset[str]) -> list[tuple[float, Occurrence]]:
        return [
            max(
                (
                    (merit + _AGREEMENT * _likeness(model, v.page.flags(each.node)), each)
                    for each, merit in own
                ),
                key=lambda pair: pair[0],
            )
            for v, own in zip(values, rated, strict=True)
        ]

    models = dict.fromkeys(value.page.flags(each.node) for value in values for each in value.options)
    best = max(map(like, list(models)[:_MOST_MODELS]), key=lambda chosen: sum(merit for merit, _ in chosen))
    for value, (_, occurrence) in zip(values, best, strict=True):
        value.chosen = occurrence


def _likeness(first: frozenset[str], second: frozenset[str]) -> float:
    return len(first & second) / len(first | second)


def _merit(occurrence: Occurrence, value: _Value, others: list[_Value]) -> float:
    page, node = value.page, occurrence.node
    flags, path = page.flags(node), page.paths.get(node, 0)
    names = squashed(" ".join(flag.partition("=")[2] for flag in flags if flag.startswith(_NAMING)))
    is_named = any(
        word.removesuffix("s") in names for word in words_of(split_humps(value.field)) if len(word) > 2
    )
    is_labelled = any(flag.startswith("label=") for flag in flags)
    rivals = {other.page for other in others} - {other.page for other in others if other.text == value.text}
    is_in_a_menu = any((path, node.text) in other.said for other in rivals)
    is_taken = any(other.chosen and _overlap(other.chosen, occurrence) for other in value.record)
    apart = [abs(other.chosen.node.index - node.index) for other in value.record if other.chosen]
    return (
        2 * occurrence.quality
        + 0.3 * is_named
        + 0.15 * is_labelled
        + 0.3 * any(each.tag == "h1" for each in node.ancestors())
        - 0.05 * (not is_labelled) * log2(page.crowds[path])
        - 0.6 * (is_in_a_menu and page.crowds[path] > 3 and not is_labelled)
        - 0.6 * is_taken
        - 0.04 * log2(1 + min(apart, default=0))
        - 0.2 * node.index / len(page.page.nodes)
    )


def _overlap(first: Occurrence, second: Occurrence) -> bool:
    ends = first.start + len(first.shown), second.start + len(second.shown)
    return first.node is second.node and max(first.start, second.start) < min(ends)


def _labelled(page: Page, span: Span, values: list[_Value]) -> Labelled:
    nodes: dict[str, list[Node]] = {}
    shown: dict[str, list[str]] = {}
    for value in values:
        if value.chosen and value.chosen.shown not in shown.get(value.field, ()):
            nodes.setdefault(value.field, []).append(value.chosen.node)
            shown.setdefault(value.field, []).append(value.chosen.shown)
    return Labelled(page, top_nodes(page, span), nodes, shown, bool(nodes))
