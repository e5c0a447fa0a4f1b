"""From drafts and their matched columns to attributes, with their kinds, units and probabilities."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from statistics import fmean

from deepweave.annotation.admission import USUAL
from deepweave.annotation.kinds import are_akin, kind_of, measure_of_values
from deepweave.annotation.stock import stock
from deepweave.evolution.building.aliases import aliases_of
from deepweave.evolution.building.columns import Sheet
from deepweave.evolution.building.drafts import DERIVED, Draft, Origin
from deepweave.evolution.building.instances import instances_of
from deepweave.evolution.building.patterns import patterns_of
from deepweave.evolution.naming import free_name
from deepweave.ontology import Attribute, words_of
from deepweave.values import Kind

_FADING = (Kind.RATING, Kind.INTEGER)  # often unlabelled, so found less with each fall in probability
_FEW = 30
_SOUGHT = 0.35  # from here on, annotation names an attribute without a label
_ON_A_CLUE = 0.25


def compile_attributes(drafts: list[Draft], sheets: list[Sheet]) -> tuple[Attribute, ...]:
    names = {draft.name for draft in drafts}
    instances = {draft: instances_of(draft, drafts, sheets) for draft in drafts}
    aliases = aliases_of(drafts, {words_of(each.value) for own in instances.values() for each in own}, sheets)
    has_examples = any(draft.origin is Origin.EXAMPLES for draft in drafts)
    attributes = [
        replace(
            draft.given,
            aliases=aliases[draft],
            instances=instances[draft],
            many=draft.given.many or draft.given.kind is Kind.PERSON,
            markers=draft.given.markers or _markers(draft.given.kind),
            patterns=(*draft.given.patterns, *patterns_of(draft, sheets)),
            probability=_probability(draft, sheets, has_examples),
            exceeds=draft.given.exceeds if draft.given.exceeds in names else None,
            follows=draft.given.follows if draft.given.follows in names else None,
        )
        for draft in drafts
    ]
    return tuple(_with_units(attributes))


def _markers(kind: Kind) -> tuple[str, ...]:
    return tuple(
        marker for stocked in stock().attributes if stocked.kind is kind for marker in stocked.markers
    )


def settle_kind(draft: Draft, drafts: list[Draft]) -> None:
    """More values tell a list's members from names, and whole numbers from others."""
    seeds = () if draft.origin is Origin.PAGES else draft.values  # those are a column's already
    values = [*seeds, *(text for column in draft.columns for text in column.shown)]
    if not (draft.is_kind_open and values):
        return
    kind, found, units = draft.given.kind, kind_of(values, draft.name), draft.given.units
    if are_akin(kind, found) and kind is not Kind.PERSON:
        kind = found
    if kind is Kind.INTEGER and _may_have_fractions(draft, values, drafts):
        kind = Kind.DECIMAL
    if kind is Kind.QUANTITY:
        measure = measure_of_values(values, draft.name)
        kind, units = (kind, measure.units) if measure else (Kind.DECIMAL, ())
    draft.given = replace(draft.given, kind=kind, units=units if kind is Kind.QUANTITY else ())


def _may_have_fractions(draft: Draft, values: list[str], drafts: list[Draft]) -> bool:
    if draft.origin is Origin.EXAMPLES:  # after a few small counts, the next page may show a half
        return len(values) < _FEW and all(len(value.split()[0]) < 3 for value in values)
    # Alone of its kind, a decoy would be named without a clue.
    kinds = {other.given.kind for other in drafts if other.origin is Origin.EXAMPLES}
    return Kind.DECIMAL in kinds and Kind.INTEGER not in kinds


def _probability(draft: Draft, sheets: list[Sheet], has_examples: bool) -> float:
    given = draft.given
    if not sheets or given.kind in DERIVED:
        return given.probability
    share = fmean(draft.shares(sheets).values())
    if given.kind is Kind.NAME or (draft.origin is Origin.STOCK and given.kind in _FADING):
        share = max(share, given.probability)
    elif draft.origin is Origin.EXAMPLES:
        is_in_name = draft.opens_names or any(instance.broader for instance in given.instances)
        share = max(share, USUAL if is_in_name else _SOUGHT)
    elif not draft.is_main_amount and (has_examples or (given.kind is Kind.MONEY and not given.exceeds)):
        share = min(share, _ON_A_CLUE)
    return round(min(max(share, 0.02), 0.99), 2)


def _with_units(attributes: list[Attribute]) -> Iterator[Attribute]:
    """Each quantity with its unit after it, and the likeliest amount with its currency."""
    units = {attribute.unit_of: attribute for attribute in attributes if attribute.kind is Kind.UNIT}
    names = {attribute.name for attribute in attributes if attribute.kind is not Kind.UNIT}
    amounts = [attribute for attribute in attributes if attribute.kind is Kind.MONEY]
    main = max(amounts, key=lambda amount: amount.probability, default=None)
    for attribute in attributes:
        if attribute.kind is not Kind.UNIT:
            yield attribute
        if attribute is main or attribute.kind is Kind.QUANTITY:
            unit = units.get(None) if attribute is main else Attribute(f"{attribute.name}Unit", Kind.UNIT)
            if unit:
                name = free_name(unit.name, names)
                yield replace(unit, name=name, unit_of=attribute.name, probability=attribute.probability)
