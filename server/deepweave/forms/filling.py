"""What to type or choose in one slot, so that no record that meets a condition is lost."""

from __future__ import annotations

import re
from collections.abc import Sequence
from datetime import date, time
from decimal import Decimal
from math import ceil, floor
from typing import NamedTuple

from deepweave.forms.conditions import Condition, instances_called
from deepweave.forms.cues import cues_in
from deepweave.forms.dates import YEAR_ONLY, part_value, parts_asked, spelled, spelling_of
from deepweave.forms.model import TICKED, Field, Form, Option
from deepweave.forms.slots import Slot
from deepweave.forms.spans import Span, offered_span, span_of
from deepweave.forms.submission import defaults_of, number_in
from deepweave.forms.wording import blank_of, choices_of, unhedged
from deepweave.ontology import Attribute, Ontology, words_of
from deepweave.values import Hints, Kind

Entries = dict[Field, tuple[str, ...]]

_MOST_MODES = 6


class Filled(NamedTuple):
    entries: Entries
    span: Span = Span()  # the values that the site is then asked for


def _is_chosen(field: Field) -> bool:
    """Whether its value is one of its options. Those of a <datalist> are only suggestions."""
    return field.type == "select" or field.type in TICKED


def _option_for(field: Field, text: str) -> Option | None:
    """The option with this text, whatever its case, accents and punctuation."""
    words = words_of(text)
    return next((each for each in _usable(field) if words_of(each.text) == words), None)


def state_of(field: Field, entries: Entries) -> tuple[str, ...]:
    return entries.get(field, tuple(value for control in field.controls for value in defaults_of(control)))


def cleared(form: Form, slots: Sequence[Slot], ontology: Ontology) -> Entries:
    """A prompt in a box, an earlier search or a preset choice must not narrow this search."""
    entries: Entries = {}
    for slot in slots:
        is_date = slot.attribute and ontology.by_name[slot.attribute].kind is Kind.DATE
        for field in slot.fields:
            control, blank = field.controls[0], blank_of(field)
            if field.takes_many:
                entries |= {field: ()} if slot.attribute and not blank else {}
            elif _is_chosen(field):
                entries |= {field: (blank.value,)} if blank and not blank.disabled else {}
            elif field.type == "range":
                limits = {"low": control.get("min") or "0", "high": control.get("max") or "100"}
                entries |= {field: (limits[slot.role],)} if slot.role in limits else {}
            elif slot.role != "unknown" and not (is_date and slot.role == "value"):  # a journey needs its day
                entries[field] = ("",)
    for field in form.fields:  # "Starts with | Contains"
        cues = {option.value: cues_in(option.text) for option in field.options[:_MOST_MODES]}
        wide = [value for value in cues if "wide" in cues[value]]
        if wide and any("narrow" in cues.get(value, ()) for value in state_of(field, {})):
            entries[field] = (wide[0],)
    return {field: state for field, state in entries.items() if state != state_of(field, {})}


def typed_words(conditions: Sequence[Condition]) -> str:
    return " ".join(re.sub(r"[\W_]", "", each.text) if each.code else each.text for each in conditions)


def fill_words(field: Field, conditions: Sequence[Condition]) -> Entries:
    if not _is_chosen(field):
        return {field: (typed_words(conditions),)}
    options = [
        option
        for option in _usable(field)
        if all(each.is_named_by(unhedged(option.text), option.text) for each in conditions)
    ]
    options = options or [
        each for each in _usable(field) if each.value.casefold() == conditions[0].text.casefold()
    ]
    if len(options) > 1 and not field.takes_many:
        # One of several would lose the others' records. Without a blank option, there is no better choice.
        options = [] if blank_of(field) else [_option_for(field, conditions[0].text) or options[0]]
    return {field: tuple(option.value for option in options)} if options else {}


def fill_span(slot: Slot, wanted: Span, ontology: Ontology, hints: Hints) -> Filled | None:
    attribute, field = ontology.by_name[slot.attribute or ""], slot.fields[0]
    end = slot.role if slot.role in ("low", "high") else None
    if not (wanted := wanted.toward(end, attribute.kind)).low.is_finite() and not wanted.high.is_finite():
        return None
    if len(slot.fields) == 1 and _is_chosen(field):
        return _choose(slot, wanted, attribute, ontology, hints)
    bound = wanted.high if end == "high" else wanted.low
    if not bound.is_finite() or attribute.kind is Kind.DURATION:  # a box does not say in which unit
        return None
    if attribute.kind is Kind.DATE:
        filled = _type_date(slot, wanted, bound, hints)
    else:
        filled = _type_number(slot, bound, attribute.kind)
    return filled if filled and filled.span.holds(wanted) else None


def _usable(field: Field) -> list[Option]:
    return [option for option in choices_of(field) if not option.disabled]


def _reach(slot: Slot) -> str | None:
    strict = {"low": "above", "high": "below"}
    return None if slot.role not in strict else strict[slot.role] if slot.is_strict else slot.role


def _choose(
    slot: Slot, wanted: Span, attribute: Attribute, ontology: Ontology, hints: Hints
) -> Filled | None:
    field, offers = slot.fields[0], {}
    for option in _usable(field):
        known = instances_called(unhedged(option.text), attribute.name, ontology)
        if span := offered_span(min(known, default=option.text), attribute, hints, _reach(slot)):
            offers[option.value] = span
    if not offers:
        return None
    lows, highs = zip(*offers.values(), strict=True)
    if field.takes_many:
        chosen = {value: span for value, span in offers.items() if not span.shared(wanted).is_empty}
        if not chosen or not Span(min(lows), max(highs)).holds(wanted):
            return None
        lows, highs = zip(*chosen.values(), strict=True)
        return Filled({field: tuple(chosen)}, Span(min(lows), max(highs)))
    # Where "10-20" meets "20-30", nothing says which of them has 20.
    seams = {low for low, high in offers.values() if low != high}.intersection(highs)
    fitting = [
        (value, span)
        for value, span in offers.items()
        if span.holds(wanted) and seams.isdisjoint(set(span) & set(wanted))
    ]
    if not fitting:
        return None
    value, span = min(fitting, key=lambda each: (-each[1].low, each[1].high))
    return Filled({field: (value,)}, span)


def _type_number(slot: Slot, bound: Decimal, kind: Kind) -> Filled | None:
    """Limits are widened to whole numbers, which every country spells alike."""
    field, control = slot.fields[0], slot.fields[0].controls[0]
    least, most = number_in(control, "min"), number_in(control, "max")
    step = Decimal(str(60 if kind is Kind.TIME else max(number_in(control, "step") or 1, 1)))
    base = Decimal(str(least or 0)) if step > 1 else 0
    steps = (bound - base) / step
    if slot.role == "high":
        steps = Decimal(floor(steps) + 1 if slot.is_strict else ceil(steps))
    elif slot.role == "low":
        steps = Decimal(ceil(steps) - 1 if slot.is_strict else floor(steps))
    number = base + steps * step
    if (least is not None and number < least) or (most is not None and number > most):
        return None
    if kind is Kind.TIME and not 0 <= number < 86_400:
        return None
    text = f"{time(*divmod(int(number) // 60, 60)):%H:%M}" if kind is Kind.TIME else f"{number.normalize():f}"
    return Filled({field: (text,)}, Span(number, number).toward(_reach(slot), kind))


def _type_date(slot: Slot, wanted: Span, bound: Decimal, hints: Hints) -> Filled | None:
    """A strict end takes the day beyond; a spelling without a day, or a month, asks for all of them."""
    beyond = {"above": -1, "below": 1}.get(_reach(slot) or "", 0)
    day, field = date.fromordinal(int(bound) + beyond), slot.fields[0]
    if len(slot.fields) > 1:
        values = [part_value(each, day, hints) for each in slot.fields]
        has_day = any("day" in parts_asked(each, hints) for each in slot.fields)
        length = 10 if has_day else 7
    else:
        year = span_of(Kind.DATE, date.fromordinal(int(bound)).year)
        is_whole_years = bound in year if _reach(slot) else wanted == year
        spelling = spelling_of(field, hints, is_whole_years)
        values = [spelled(day, spelling)]
        length = 4 if spelling == YEAR_ONLY else 10 if re.search(r"%d|\.day", spelling) else 7
    entries: Entries = {each: (value,) for each, value in zip(slot.fields, values, strict=True) if value}
    span = span_of(Kind.DATE, day.isoformat()[:length]).toward(_reach(slot), Kind.DATE)
    return Filled(entries, span) if len(entries) == len(slot.fields) else None
