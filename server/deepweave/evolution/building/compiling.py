"""From drafts and their matched columns to attributes: aliases, instances, units and probabilities."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from statistics import fmean

from deepweave.annotation.admission import USUAL
from deepweave.evolution.building.captions import is_stock_phrase
from deepweave.evolution.building.columns import Sheet
from deepweave.evolution.building.drafts import DERIVED, Draft, Origin
from deepweave.evolution.building.instances import instances_of
from deepweave.evolution.building.likeness import label_words, name_likeness, names_of
from deepweave.evolution.building.patterns import patterns_of
from deepweave.evolution.building.profiles import Words
from deepweave.evolution.kinds import NUMBERS, WORDS, kind_of, typed_text
from deepweave.evolution.naming import free_name
from deepweave.evolution.stock import measure_of, stock, stock_called
from deepweave.ontology import Alias, Attribute, words_of
from deepweave.values import Kind

_FADING = (Kind.RATING, Kind.INTEGER)  # often unlabelled, so found less with each fall in probability
_SOUGHT = 0.35  # from here on, annotation names an attribute without a label
_ON_A_CLUE = 0.25


def compile_attributes(drafts: list[Draft], sheets: list[Sheet]) -> tuple[Attribute, ...]:
    for draft in drafts:
        _settle_kind(draft)
    names = {draft.name for draft in drafts}
    instances = {draft: instances_of(draft, drafts, sheets) for draft in drafts}
    aliases = _aliases(drafts, {words_of(each.value) for own in instances.values() for each in own})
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


def _settle_kind(draft: Draft) -> None:
    """More values tell a list's members from names, and whole numbers from others."""
    given = draft.given
    if draft.is_kind_open and (draft.values or draft.columns):
        values = [*draft.values, *(text for column in draft.columns for text in column.shown)]
        kind = kind_of(values, given.name)
        for family in (WORDS, NUMBERS):
            if {kind, given.kind} <= family and Kind.PERSON not in {given.kind} - {kind}:
                given = replace(given, kind=kind)
        if given.kind is Kind.QUANTITY:
            typed = filter(None, map(typed_text, values))
            measures = Counter(measure.name for found in typed if (measure := measure_of(found.after)))
            units = [stock().by_name[name].units for name, _ in measures.most_common(1)]
            given = replace(given, units=units[0]) if units else replace(given, kind=Kind.DECIMAL)
    draft.given = given


def labels_of(draft: Draft) -> Iterator[str]:
    """A label for each column that has one, if there is reason to trust it."""
    kind, names = draft.given.kind, names_of(draft.given)
    found = [
        (column, label)
        for column in draft.columns
        for label in (column.label, column.noun)
        if len(column.texts) >= min(3, column.records) and label and not is_stock_phrase(label)
    ]
    sources = Counter(words for _, words in {(column.source, label_words(label)) for column, label in found})
    for column, label in found:
        words = label_words(label)
        is_needed = kind in (Kind.INTEGER, Kind.DECIMAL) or (kind in WORDS and column.captions.is_inline)
        is_plausible = is_needed or sources[words] > 1 or name_likeness(words, names) > 0.5
        is_prose = (
            not column.given
            and kind is not Kind.TEXT
            and column.fill < 0.5
            and any(a.kind is Kind.TEXT for a in stock_called(label))
        )
        if (
            words not in draft.lost_labels
            and not is_prose
            and (column.captions.is_firm or (is_plausible and kind is not Kind.NAME))
        ):
            yield label


def _aliases(drafts: list[Draft], values: set[Words]) -> dict[Draft, tuple[Alias, ...]]:
    """Each phrase goes to one attribute: the one it names, else the one that most columns give it to."""
    claims: dict[Words, dict[Draft, float]] = defaultdict(lambda: defaultdict(float))
    spelled: dict[tuple[Words, Draft], list[Alias]] = defaultdict(list)
    for draft in drafts:
        claims[label_words(draft.name)][draft] += 1e6
        for alias in draft.given.aliases:
            claims[words_of(alias.text)][draft] = max(claims[words_of(alias.text)][draft], 1.5)
            spelled[words_of(alias.text), draft].append(alias)
        for label in labels_of(draft):
            if (words := words_of(label)) in values:
                continue
            claims[words][draft] += 2 if draft.origin is Origin.EXAMPLES else 1
            if words != label_words(draft.name) and not spelled[words, draft]:
                spelled[words, draft].append(Alias(label))
    aliases: dict[Draft, set[Alias]] = {draft: set() for draft in drafts}
    for words, claimants in claims.items():
        winner = max(claimants, key=lambda draft: (claimants[draft], -draft.origin))
        aliases[winner].update(spelled[words, winner] if words else ())
    return {draft: tuple(sorted(own, key=lambda a: (a.language, a.text))) for draft, own in aliases.items()}


def records_with(draft: Draft, sheet: Sheet) -> set[int]:
    matched = (column.column.by_record for column in draft.columns if column.table is sheet.table)
    return sheet.named.get(draft.name, set()).union(*matched)


def share_of_records(draft: Draft, sheets: list[Sheet]) -> dict[str, float]:
    """By source, the share of records that have it."""
    shares: dict[str, list[float]] = defaultdict(list)
    for sheet in sheets:
        shares[sheet.source].append(len(records_with(draft, sheet)) / sheet.records)
    return {source: fmean(each) for source, each in shares.items()}


def _probability(draft: Draft, sheets: list[Sheet], has_examples: bool) -> float:
    given = draft.given
    if not sheets or given.kind in DERIVED:
        return given.probability
    share = fmean(share_of_records(draft, sheets).values())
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
