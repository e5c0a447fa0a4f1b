"""New attributes, from the columns that no attribute has taken."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from statistics import mean

from deepweave.annotation.cutting import RUN, WHOLE
from deepweave.evolution.building.captions import is_stock_phrase
from deepweave.evolution.building.columns import Sheet, SiteColumn
from deepweave.evolution.building.compiling import share_of_records
from deepweave.evolution.building.drafts import DERIVED, Draft, Origin
from deepweave.evolution.building.likeness import ENOUGH, Reference, label_words, names_of
from deepweave.evolution.building.merging import join_form_field
from deepweave.evolution.kinds import NUMBERS, WORDS
from deepweave.evolution.naming import attribute_name, free_name
from deepweave.evolution.stock import measure_of
from deepweave.ontology import Alias, Attribute
from deepweave.values import Kind

_MOST_NEW = 20
_LEAST_COVERAGE = 0.3
_SELF_EVIDENT = (
    Kind.PERSON,
    Kind.YEAR,
    Kind.DATE,
    Kind.TIME,
    Kind.DURATION,
    Kind.ISBN,
    Kind.VIN,
    Kind.RATING,
)
_SEPARATORS = ("|", "•", "·", " / ", " - ", " – ")


def least_sources(sheets: list[Sheet]) -> int:
    """Among a few sites, what one shows is worth having. Among many, it is that site's own."""
    count = len({sheet.source for sheet in sheets})
    return 1 if count <= 4 else max(2, count // 12)


def discover(sheets: list[Sheet], drafts: list[Draft]) -> list[Draft]:
    taken = {column: draft for draft in drafts for column in draft.columns}
    pages = {
        column: sheet
        for sheet in sheets
        for column in _free_columns(sheet, taken)
        if _is_news(column, drafts)
    }
    found: list[Draft] = []
    for column in sorted(pages, key=lambda c: (not c.captions.is_firm, not _caption(c), -c.coverage)):
        apart = [
            d for d in found if not any(pages[c] is pages[column] and c.meets(column) for c in d.columns)
        ]
        scores = {draft: _score(draft, column) for draft in apart if _are_akin(draft.given.kind, column.kind)}
        best = max(scores, key=scores.__getitem__, default=None)
        if best and scores[best] >= ENOUGH:
            best.columns.append(column)
        else:
            found.append(Draft(Attribute("", column.kind), Origin.PAGES, is_kind_open=True, columns=[column]))
    kept = [draft for draft in found if _is_telling(draft) and is_shown(draft, drafts, sheets)]
    kept.sort(key=lambda draft: -sum(column.coverage for column in draft.columns))
    names = {draft.name for draft in drafts}
    new = [draft for draft in kept if not join_form_field(draft, drafts)][:_MOST_NEW]
    for draft in new:
        _name(draft, names)
        names.add(draft.name)
    return new


def _is_news(column: SiteColumn, drafts: list[Draft]) -> bool:
    """Not a second value of a known attribute."""
    label = label_words(_caption(column))
    return not any(
        (label in names_of(draft.given) and _are_akin(draft.given.kind, column.kind) and draft.columns)
        or (draft.given.kind is column.kind and column.kind in (Kind.ISBN, Kind.VIN))
        for draft in drafts
    )


def _are_akin(first: Kind, second: Kind) -> bool:
    return first is second or any({first, second} <= family for family in (WORDS, NUMBERS))


def _score(draft: Draft, column: SiteColumn) -> float:
    """Where a value shows its kind by itself and labels do not tell columns apart, the kind is enough."""
    is_evident = column.kind is draft.given.kind and column.kind in _SELF_EVIDENT and not _caption(column)
    return Reference(draft, "").score(column) + ENOUGH * is_evident


def _caption(column: SiteColumn) -> str:
    label = column.label if column.captions.is_firm or not column.noun else column.noun
    return "" if is_stock_phrase(label) else label


def _free_columns(sheet: Sheet, taken: dict[SiteColumn, Draft]) -> list[SiteColumn]:
    """One way to cut the text that is left: typed values first, then whole texts, then their parts."""
    used = [
        column
        for column in sheet.columns
        if column in taken or sum(column.named.values()) > len(column.texts) / 2
    ]
    free = []
    for column in sorted(filter(_may_stand_alone, sheet.columns), key=lambda c: (c.kind in WORDS, -c.fill)):
        if not any(column.meets(other) and column.column.overlaps(other.column) for other in used):
            used.append(column)
            free.append(column)
    return free


def _may_stand_alone(column: SiteColumn) -> bool:
    form, texts, is_firm = column.column.form, column.texts, column.captions.is_firm
    if column.coverage < _LEAST_COVERAGE or (not is_firm and len(set(texts)) < 2):
        return False
    if 2 * sum(map(is_stock_phrase, texts)) > len(texts) or _counts_records(column):
        return False
    if isinstance(form, Kind):
        is_explained = is_firm or column.captions.after or column.fill > 0.6 or form is not Kind.DECIMAL
        return column.kind not in WORDS - {Kind.CODE} and column.fill > 0.04 and bool(is_explained)
    is_divided = mean(any(mark in text for mark in _SEPARATORS) for text in texts) > 0.6
    is_part = form == RUN and column.fill < 0.2 and column.column.width / column.fill > 150
    return form in (WHOLE, RUN) and column.kind in WORDS and not is_part and (is_firm or not is_divided)


def _counts_records(column: SiteColumn) -> bool:
    fragments = column.column.fragments
    if len(fragments) < 3 or not all(
        f.piece.text.rstrip(".").isdecimal() and len(f.piece.text) < 7 for f in fragments
    ):
        return False
    return len({int(f.piece.text.rstrip(".")) - f.record for f in fragments}) == 1


def _is_telling(draft: Draft) -> bool:
    """Whether its values vary, and annotation has something to find it by."""
    columns = draft.columns
    if len({text for column in columns for text in column.texts}) < 2:
        return False
    is_evident = draft.given.kind in (*_SELF_EVIDENT, Kind.QUANTITY)
    return (
        is_evident or any(_caption(c) or c.markup for c in columns) or draft.given.kind in WORDS - {Kind.TEXT}
    )


def _name(draft: Draft, taken: set[str]) -> None:
    """After its commonest label, else its class name, else its measure or kind."""
    columns, kind = draft.columns, draft.given.kind
    labels = Counter(label for column in columns if len(label := _caption(column)) > 2 or not label.isascii())
    markup = Counter(column.markup for column in columns if column.markup)
    measures = [measure.name for column in columns if (measure := measure_of(column.captions.after))]
    label = next(
        iter([text for counts in (labels, markup) for text, _ in counts.most_common(1)] + measures), str(kind)
    )
    name = free_name(attribute_name(label), taken)
    aliases = (Alias(label),) if label_words(label) != label_words(name) and labels else ()
    draft.given = replace(
        draft.given, name=name, aliases=aliases, many=mean(c.profile.listed[0] for c in columns) > 0.25
    )
    draft.values = list(columns[0].shown)


def is_shown(draft: Draft, drafts: list[Draft], sheets: list[Sheet]) -> bool:
    """Whether pages show an attribute that nobody asked for, and show it to be none that somebody did."""
    if draft.origin < Origin.STOCK or draft.given.kind in DERIVED:
        return True
    kind = draft.given.kind
    if kind is Kind.NAME:
        return 2 * len(draft.sources) >= len({sheet.source for sheet in sheets}) > 0
    sources = sum(share > 0.15 for share in share_of_records(draft, sheets).values())
    rivals = [
        other
        for other in drafts
        if other.origin is Origin.EXAMPLES and _could_pass_for(kind, other.given.kind)
    ]
    if not rivals:
        return sources >= (
            1 if draft.origin is Origin.STOCK and kind is Kind.MONEY else least_sources(sheets)
        )
    # Even one site's is worth having, if that keeps its values from passing for another attribute's.
    is_labelled = any(column.captions.is_firm or column.noun for column in draft.columns)
    least = 1 if is_labelled or draft.origin is Origin.STOCK else least_sources(sheets)
    return sources >= least and any(_stands_beside(draft, rivals, sheet) for sheet in sheets)


def _could_pass_for(kind: Kind, other: Kind) -> bool:
    families = (NUMBERS, {Kind.DATE, Kind.YEAR})
    is_listed = kind in (Kind.CHOICE, Kind.TEXT)  # and so is named only on a clue of its own
    return not is_listed and (kind is other or any({kind, other} <= family for family in families))


def _stands_beside(draft: Draft, rivals: list[Draft], sheet: Sheet) -> bool:
    own = [column for column in draft.columns if column.table is sheet.table]
    theirs = (
        column
        for column in sheet.columns
        if column not in own and any(column in r.columns or column.share_named(r.name) > 0.5 for r in rivals)
    )
    return any(column.meets(other) for other in theirs for column in own)
