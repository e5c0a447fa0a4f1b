"""Embedded markup as further cells of the records that it describes."""

# ruff: noqa: SIM905
from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator

from deepweave.ontology import words_of
from deepweave.pages import Item
from deepweave.records import Carrier, Cell, Context, Form, Record
from deepweave.records.outline import Span

# schema.org properties whose nested item says more about the same thing.
_ABOUT_THE_SAME = frozenset(
    ("offers", "aggregateRating", "priceSpecification", "itemOffered", "workExample", "vehicleEngine", "item")
)
_ABOUT_THE_PAGE = frozenset(
    "WebSite WebPage Organization BreadcrumbList ItemList SearchResultsPage CollectionPage ItemPage Person "
    "SiteNavigationElement Review Store LocalBusiness ImageObject VideoObject FAQPage SearchAction".split()
)
_LEADS_TO_THINGS = ("mainEntity", "itemListElement", "item", "offers", "itemOffered")
_MOST_VALUES = 8

Said = list[tuple[str, str]]  # properties and their values


def _values(item: Item, depth: int = 0) -> Iterator[tuple[str, str]]:
    for name, values in item.properties.items():
        for value in values[:_MOST_VALUES]:
            if isinstance(value, str):
                if not (depth and name in ("name", "description") and "Offer" in item.types):
                    yield name, " ".join(value.split())
            elif name in _ABOUT_THE_SAME and depth < 3:
                yield from _values(value, depth + 1)
            else:
                inner = value.properties
                said = (
                    inner.get("name") or inner.get("value") or inner.get("iataCode") or inner.get("url") or ()
                )
                yield from ((name, " ".join(text.split())) for text in said[:1] if isinstance(text, str))


def _things(items: list[Item], depth: int = 0) -> Iterator[Item]:
    """The items that describe a thing, found also inside those that describe the page or a list."""
    for item in items:
        if _ABOUT_THE_PAGE.isdisjoint(item.types) and ("name" in item.properties or item.node or not depth):
            yield item
        elif depth < 4:
            inner = [
                v for name in _LEADS_TO_THINGS for v in item.properties.get(name, ()) if isinstance(v, Item)
            ]
            yield from _things(inner, depth + 1)


def _name(item: Item) -> tuple[str, ...]:
    return next((words_of(value) for name, value in _values(item) if name == "name"), ())


def embedded_cells(records: list[Record], form: Form, context: Context) -> list[list[Cell]]:
    """For each record, the values of the items that lie inside it or bear its name."""
    if form is Form.DETAIL:
        said = [_said_by(_about_headline(list(_things(context.items)), context))]
    else:
        texts = ([cell.text for cell in record.cells] for record in records)
        said = embedded_values(context.items, [record.place for record in records], texts)
    return [
        [Cell(text, record.nodes[0], Carrier.EMBEDDED, name, name) for name, text in values]
        for record, values in zip(records, said, strict=True)
    ]


def embedded_values(items: list[Item], places: list[Span], texts: Iterable[list[str]]) -> list[Said]:
    """For the records of a list, each given by its place and the texts of its cells."""
    return list(map(_said_by, _by_record(list(_things(items)), places, texts)))


def _said_by(items: list[Item]) -> Said:
    return list(dict.fromkeys(value for item in items for value in _values(item) if value[1]))


def _about_headline(things: list[Item], context: Context) -> list[Item]:
    assert context.headline
    headline = context.headline[0]
    first, last = context.outline.text_range((headline.index, headline.end))
    words = {word for sign in context.evidence.signs[first:last] for word in sign.words}

    def likeness(item: Item) -> float:
        if item.node and item.node.index <= headline.index < item.node.end:
            return 2.0
        name = set(_name(item))
        return len(words & name) / len(words | name) if name else 0.1

    by_syntax: dict[str, list[Item]] = {}
    for item in things:
        by_syntax.setdefault(item.syntax, []).append(item)
    best = [(max(items, key=likeness), len(items)) for items in by_syntax.values()]
    return [item for item, count in best if count == 1 or likeness(item) > 0.4]


def _by_record(things: list[Item], places: list[Span], texts: Iterable[list[str]]) -> list[list[Item]]:
    owned: list[list[Item]] = [[] for _ in places]
    starts = [start for start, _ in places]
    named: dict[tuple[str, ...], list[Item]] = {}
    for item in things:
        if item.node is None:
            named.setdefault(_name(item), []).append(item)
            continue
        # An item's element lies within its record, or is a wrapper of that record alone.
        first, last = bisect_right(starts, item.node.index) - 1, bisect_right(starts, item.node.end - 1) - 1
        if first >= 0 and item.node.index < places[first][1] and first == last:
            owned[first].append(item)
        elif last == first + 1 and (first < 0 or places[first][1] <= item.node.index):
            owned[last].append(item)
    named.pop((), None)
    if named:
        names = [named.keys() & map(words_of, own) for own in texts]
        bearers: dict[tuple[str, ...], list[int]] = {}
        for number, found in enumerate(names):
            for name in sorted(found):
                bearers.setdefault(name, []).append(number)
        for name, numbers in bearers.items():
            # Namesakes are paired in order, and only where their counts agree.
            if len(numbers) == len(named[name]):
                for number, item in zip(numbers, named[name], strict=True):
                    owned[number].append(item)
    return owned
