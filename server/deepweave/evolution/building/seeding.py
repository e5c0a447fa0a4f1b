"""The attributes that examples name, and the columns in which their values stand."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations

from deepweave.annotation.finding import Miss
from deepweave.annotation.kinds import WORDS, kind_of, typed_text
from deepweave.annotation.lead import Leads
from deepweave.annotation.stock import stock_called
from deepweave.evolution.building.columns import Sheet, SiteColumn
from deepweave.evolution.building.drafts import DERIVED, Draft, Origin
from deepweave.evolution.building.locating import Located, Spot, locate
from deepweave.evolution.building.openings import opening_word
from deepweave.evolution.building.profiles import members
from deepweave.evolution.naming import attribute_name, free_name
from deepweave.examples import Example
from deepweave.ontology import Alias, Attribute, Instance, is_name
from deepweave.pages import Page
from deepweave.records import Context, Form, fitted_ranker, rate_readings
from deepweave.values import Kind, find_mentions


class Seeds:
    def __init__(self, pages: Sequence[tuple[Page, Sequence[Example]]]) -> None:
        self._values: dict[str, list[str]] = defaultdict(list)
        for _, examples in pages:
            for example in examples:
                for field, values in example.fields.items():
                    self._values[field] += values
        self._names = _names(list(self._values))
        self._derived = {field: kind for field in self._values if (kind := self._derived_kind(field))}
        self._leads: set[Spot] = set()
        self._by_page = {id(page): self._locate(page, examples) for page, examples in pages if examples}
        self._located = [example for located in self._by_page.values() for example in located]

    @property
    def misses(self) -> list[Miss]:
        return list(dict.fromkeys(miss for example in self._located for miss in example.misses))

    @property
    def any_found(self) -> bool:
        return any(example.spots for example in self._located)

    def _derived_kind(self, field: str) -> Kind | None:
        """The kind of a field that pages do not spell: a link, a picture, a currency or a unit."""
        kinds = [attribute.kind for attribute in stock_called(field) if attribute.kind in DERIVED]
        if field.endswith("Unit") and field.removesuffix("Unit") in self._values:
            return Kind.UNIT
        is_address = all(value.startswith(("http://", "https://")) for value in self._values[field])
        return next(iter(kinds), Kind.LINK if is_address else None)

    def _locate(self, page: Page, examples: Sequence[Example]) -> list[Located]:
        context = Context(page, None)
        spelled = [
            replace(example, fields={k: v for k, v in example.fields.items() if k not in self._derived})
            for example in examples
        ]
        located = locate(spelled, context, rate_readings(context, fitted_ranker(), thorough=True))
        for _, record, found, _ in located:
            lead = record and Leads([record], Form.SINGLE, context).cell(0)
            self._leads |= {spot for spots in found.values() for spot in spots if spot.cell is lead}
        return located

    def drafts(self) -> list[Draft]:
        drafts = {field: self._draft(field) for field in self._names}
        fields = [f for f, draft in drafts.items() if draft.given.kind in WORDS or self._heads(f) >= 1.5]
        if fields and self._heads(best := max(fields, key=self._heads)) > 0.6:
            drafts[best].given = replace(drafts[best].given, kind=Kind.NAME, many=False)
            drafts[best].is_kind_open = drafts[best].opens_names = False
        _relate(drafts, self._located)
        return list(drafts.values())

    def _draft(self, field: str) -> Draft:
        name = self._names[field]
        if kind := self._derived.get(field):
            unit_of = self._names.get(field.removesuffix("Unit")) if field.endswith("Unit") else None
            return Draft(Attribute(name, kind, unit_of=unit_of), Origin.EXAMPLES)
        rows = self._rows(field)
        values = [_with_unit(spot) for spots in rows for spot in spots] or self._values[field]
        kind = kind_of(values, field)
        lists = sum(kind is Kind.PERSON and len(members(value)) > 1 for value in values)
        many = any(len(spots) > 1 for spots in rows) or 4 * lists > len(values)
        given = Attribute(name, kind, aliases=(Alias(field),) * (field != name), many=many)
        opened = sum(self._opens_name(spots[0]) for spots in rows)
        opens = kind in WORDS and opened >= max(2, len(rows) / 3)
        given = replace(given, kind=Kind.CHOICE) if opens else given
        return Draft(given, Origin.EXAMPLES, values, is_kind_open=not opens, opens_names=opens)

    def _opens_name(self, spot: Spot) -> bool:
        word = opening_word(spot.cell.text)
        goes_on = spot.cell.text[spot.end : spot.end + 2].strip().isalnum() and spot.shown.count(" ") < 2
        return spot in self._leads and goes_on and word is not None and word.start() == spot.start

    def _rows(self, field: str) -> list[list[Spot]]:
        return [example.spots[field] for example in self._located if field in example.spots]

    def _heads(self, field: str) -> float:
        """1 for being called a name or title, and up to 1 more for heading the records."""
        spots = [spot for spots in self._rows(field) for spot in spots]
        heads = sum(s in self._leads and s.end - s.start > 0.6 * len(s.cell.text) for s in spots)
        is_called = any(attribute.kind is Kind.NAME for attribute in stock_called(field))
        is_varied = len({spot.shown for spot in spots}) > 0.6 * len(spots)
        return is_called + (heads / len(spots) if is_varied else 0)

    def mark_columns(self, sheet: Sheet, drafts: list[Draft]) -> None:
        page = sheet.table.context.page
        kinds = {draft.name: draft.given.kind for draft in drafts}
        fragments = defaultdict(list)
        for column in sheet.columns if id(page) in self._by_page else ():
            for fragment in column.column.fragments:
                fragments[fragment.cell.node.index].append((fragment, column))
        votes: dict[SiteColumn, Counter[str]] = defaultdict(Counter)
        for example in self._by_page.get(id(page), ()):
            for name, spots in ((self._names[field], spots) for field, spots in example.spots.items()):
                kind = kinds[name]
                for spot in spots:
                    fits = {
                        column: _overlap(fragment.span, spots, spot, kind) + column.coverage / 100
                        for fragment, column in fragments[spot.cell.node.index]
                        if isinstance(fragment.piece.form, Kind) == (kind not in WORDS) or kind is Kind.CODE
                    }
                    if fits and fits[best := max(fits, key=fits.__getitem__)] > 0.5:
                        votes[best][name] += 1
        for column, names in votes.items():
            column.given = names.most_common(1)[0][0]


def _names(fields: list[str]) -> dict[str, str]:
    """A field keeps its name where that can be an attribute's."""
    names = {field: field for field in fields if is_name(field)}
    for field in fields:
        names.setdefault(field, free_name(attribute_name(field), set(names.values())))
    return {field: names[field] for field in fields}


def _overlap(span: tuple[int, int], spots: list[Spot], spot: Spot, kind: Kind) -> float:
    """Of a fragment with a value or, where one cell lists several, with their list."""
    listed = [other for other in spots if other.cell is spot.cell]
    start, end = min(other.start for other in listed), max(other.end for other in listed)
    shared = min(span[1], end) - max(span[0], start)
    return 1.0 if shared > 0 and kind not in WORDS else shared / (max(span[1], end) - min(span[0], start))


def _with_unit(spot: Spot) -> str:
    """A number says more with the sign or unit that the page puts beside it."""
    text = spot.cell.text
    for kind, start, end in find_mentions(text[: spot.end + 20]):
        if not (start <= spot.start and spot.end <= end):
            continue
        if kind is Kind.DECIMAL:
            measured = " ".join([text[start:end], *text[end:].split()[:2]])
            typed = typed_text(measured)
            return measured if typed and typed.kind is Kind.QUANTITY else spot.shown
        is_part_of_a_date = kind is Kind.DATE and spot.end - spot.start < end - start
        return spot.shown if is_part_of_a_date else text[start:end]
    return spot.shown


def _relate(drafts: dict[str, Draft], located: list[Located]) -> None:
    """Note which attribute always comes after another: the end of a series, or a narrower value."""
    for (first, leader), (second, draft) in permutations(drafts.items(), 2):
        pairs = [
            (e.spots[first][0], e.spots[second][0]) for e in located if {first, second} <= e.spots.keys()
        ]
        if len(pairs) < 2 or draft.given.follows or leader.given.follows == draft.name:
            continue
        kinds = {leader.given.kind, draft.given.kind}
        beside = sum(a.cell is b.cell and b.start == a.end + 1 for a, b in pairs)
        if kinds == {Kind.TIME} and all(_place(a) < _place(b) for a, b in pairs):
            draft.given = replace(draft.given, follows=leader.name, pick="last")
        elif (
            leader.opens_names
            and draft.given.kind in WORDS - {Kind.NAME}
            and beside >= max(2, len(pairs) / 3)
        ):
            narrower = tuple(dict.fromkeys(Instance(b.shown, broader=a.shown) for a, b in pairs))
            draft.given = replace(draft.given, kind=Kind.CHOICE, follows=leader.name, instances=narrower)
            draft.is_kind_open = draft.opens_names = False


def _place(spot: Spot) -> tuple[int, int]:
    return spot.cell.node.index, spot.start
