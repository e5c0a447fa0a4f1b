"""One query, put to one site's search form."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import reduce

from deepweave.forms.conditions import Condition, Found, Query, Taken, Verdict, verdict_after
from deepweave.forms.filling import Entries, cleared, fill_span, fill_words, state_of, typed_words
from deepweave.forms.model import TEXT_BOXES, Control, Form
from deepweave.forms.purposes import search_button
from deepweave.forms.reading import forms_of, scripted_searches
from deepweave.forms.slots import Slot, slots_of
from deepweave.forms.spans import Span
from deepweave.forms.submission import Request, submit
from deepweave.ontology import Ontology
from deepweave.pages import Page
from deepweave.values import Kind

_SHORT_LIST = 30  # sites filter by values such as "diesel" or "paperback", and seldom index them as words
_TELLING_FIRST = (Kind.ISBN, Kind.GTIN, Kind.VIN, Kind.CODE, Kind.NAME, Kind.PERSON)


@dataclass(frozen=True)
class Translation:
    request: Request | None  # None where only a script can send the form
    values: dict[str, tuple[str, ...]]  # what to type, choose or tick, by field
    button: Control | None
    taken: dict[Condition, Taken]
    missing: tuple[str, ...]  # the required fields that the query leaves empty

    def verdict(self, record: Found) -> Verdict:
        return verdict_after(self.taken, record)


@dataclass(frozen=True)
class Search:
    """A search form, with its fields mapped to a domain's attributes."""

    form: Form
    ontology: Ontology
    slots: tuple[Slot, ...]

    @classmethod
    def on(
        cls,
        page: Page,
        ontology: Ontology,
        query: Query | None = None,
        known: Mapping[str, str] | None = None,
    ) -> Search | None:
        """The page's form that takes most of the query, and else the one that asks most about the domain."""

        def merit(search: Search) -> tuple[float, ...]:
            translation = search.translate(query or Query())
            taken = list(translation.taken.values())
            return (
                not (query and translation.missing),
                -taken.count("not"),
                translation.request is not None,
                taken.count("exactly"),
                len({slot.attribute for slot in search.slots if slot.role != "unknown"}),
            )

        def mapped(form: Form) -> Search:
            return cls(form, ontology, slots_of(form, ontology, known or {}))

        searches = [mapped(form) for form in forms_of(page) if form.purpose == "search" or _is_harmless(form)]
        # One that only fetches a page, and asks about several attributes, searches without saying so.
        fitting = (
            replace(search, form=replace(search.form, purpose="search"))
            for search in searches
            if search.form.purpose == "search" or len({slot.attribute for slot in search.slots} - {None}) > 1
        )
        best = max(fitting, key=merit, default=None)
        return best or max(map(mapped, scripted_searches(page)), key=merit, default=None)

    def translate(self, query: Query) -> Translation:
        entries = cleared(self.form, self.slots, self.ontology)
        taken: dict[Condition, Taken] = dict.fromkeys(query.conditions, "not")
        by_name = defaultdict(list)
        for condition in query.conditions:
            if condition.operator != "!=":
                by_name[condition.name].append(condition)
        for name, conditions in by_name.items():
            slots = [slot for slot in self.slots if slot.attribute == name]
            fill = self._fill_spans if conditions[0].span else self._fill_words
            taken |= fill(slots, conditions, entries)
        for slot in self.slots:
            if slot.role == "keywords":
                taken |= self._fill_keywords(slot, taken, entries)
        taken |= self._fill_headline(taken, entries)
        values, button = self._by_name(entries), search_button(self.form)
        missing = tuple(
            field.label or field.name
            for field in self.form.fields
            if "required" in field.controls[0].attrs and not any(state_of(field, entries))
        )
        return Translation(submit(self.form, values, button), values, button, taken, missing)

    def _fill_spans(
        self, slots: list[Slot], conditions: list[Condition], entries: Entries
    ) -> dict[Condition, Taken]:
        wanted = reduce(Span.shared, (each.span for each in conditions if each.span))
        asked = Span()
        for slot in slots:
            if filled := fill_span(slot, wanted, self.ontology, self.form.hints):
                entries |= filled.entries
                asked = asked.shared(filled.span)

        def taken(condition: Condition, span: Span) -> Taken:
            if span.holds(asked) and not condition.unit:  # a form does not say for sure what its unit is
                return "exactly"
            is_narrowed = any(
                end.is_finite() and own.is_finite() for end, own in zip(asked, span, strict=True)
            )
            return "loosely" if is_narrowed else "not"

        return {each: taken(each, each.span) for each in conditions if each.span}

    def _fill_words(
        self, slots: list[Slot], conditions: list[Condition], entries: Entries
    ) -> dict[Condition, Taken]:
        filled = [found for slot in slots if (found := fill_words(slot.fields[0], conditions))]
        for found in filled:
            entries |= found
        return dict.fromkeys(conditions, "exactly") if filled else {}

    def _fill_keywords(
        self, slot: Slot, taken: dict[Condition, Taken], entries: Entries
    ) -> dict[Condition, Taken]:
        """A box may not search every attribute, and a word that it cannot find would lose all results."""
        worded = [each for each in taken if not each.span and each.operator == "="]
        left = sorted((each for each in worded if taken[each] == "not"), key=_tellingness)
        free, scopes = [each for each in left if not each.name], dict(slot.scopes)
        scoped = next((each.name for each in left if each.name and each.name in scopes), None)
        if slot.scope and scoped and not free:
            chosen = [each for each in left if each.name == scoped]
            entries |= {slot.fields[0]: (typed_words(chosen),), slot.scope: (scopes[scoped],)}
            return dict.fromkeys(chosen, "exactly")
        is_searched = bool(free) or len(left) < len(worded)
        chosen = [each for each in left if not each.name or each.name in slot.invites or _is_headline(each)]
        if not chosen and not is_searched and len(slot.invites) < 2:
            chosen = [each for each in left if not _is_listed(each)][:1]
        if codes := [each for each in left if each.code and (not slot.invites or each.name in slot.invites)]:
            chosen = [*free, codes[0]]
        if chosen:
            entries[slot.fields[0]] = (typed_words(chosen),)
            entries |= {slot.scope: (scopes[""],)} if slot.scope and "" in scopes else {}
        return {each: "loosely" if each.name else "exactly" for each in chosen}

    def _fill_headline(self, taken: dict[Condition, Taken], entries: Entries) -> dict[Condition, Taken]:
        """Without a keyword box, keywords go where the thing's name would."""
        free = [each for each, how in taken.items() if not each.name and how == "not"]
        headline = self.ontology.headline
        for slot in self.slots if free and headline else ():
            field = slot.fields[0]
            if headline and slot.attribute == headline.name and field.type in TEXT_BOXES:
                entries[field] = (" ".join((*entries.get(field, ()), typed_words(free))).strip(),)
                return dict.fromkeys(free, "loosely")
        return {}

    def _by_name(self, entries: Entries) -> dict[str, tuple[str, ...]]:
        """Fields that share a name, as rows of "box and scope" do, are given together."""
        values: dict[str, tuple[str, ...]] = {field.controls[0].key: () for field in entries}
        for field in self.form.fields:
            if (key := field.controls[0].key) in values and not all(each.disabled for each in field.controls):
                values[key] += state_of(field, entries)
        return values


def _is_harmless(form: Form) -> bool:
    button = search_button(form)
    return form.purpose == "other" and form.method == "get" and not (button and button.get("formmethod"))


def _is_headline(condition: Condition) -> bool:
    return condition.attribute is condition.ontology.headline


def _is_listed(condition: Condition) -> bool:
    return bool(condition.attribute and 0 < len(condition.attribute.instances) <= _SHORT_LIST)


def _tellingness(condition: Condition) -> int:
    kind = condition.attribute.kind if condition.attribute else None
    return _TELLING_FIRST.index(kind) if kind in _TELLING_FIRST else len(_TELLING_FIRST)
