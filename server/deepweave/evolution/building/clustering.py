"""Gathers the columns that no attribute has taken into new attributes."""

from __future__ import annotations

from statistics import fmean

from deepweave.annotation.kinds import WORDS, are_akin
from deepweave.annotation.stock import measure_of
from deepweave.evolution.building.columns import SiteColumn
from deepweave.evolution.building.drafts import Draft, Origin
from deepweave.evolution.building.likeness import ENOUGH, Reference
from deepweave.ontology import Attribute
from deepweave.values import Kind

SELF_EVIDENT = frozenset(Kind) - WORDS - {Kind.INTEGER, Kind.DECIMAL, Kind.MONEY} | {Kind.PERSON}
_MOST_CLUSTERS = 150


def cluster(columns: list[SiteColumn]) -> list[Draft]:
    """First by label and shared values, then by never being in one record. The widespread come first."""
    references: dict[Draft, Reference] = {}
    for column in sorted(columns, key=lambda c: (not c.captions.is_firm, not c.caption, -c.coverage)):
        measure = measure_of(column.captions.after) if column.kind is Kind.QUANTITY else None
        given = Attribute("", column.kind, units=measure.units if measure else ())
        _add(Draft(given, Origin.PAGES, is_kind_open=True, columns=[column]), references, by_kind=False)
    merged: dict[Draft, Reference] = {}
    for draft in sorted(references, key=_rank):
        _add(draft, merged, by_kind=True)
    return sorted(merged, key=_rank)


def _rank(draft: Draft) -> tuple[int, float]:
    return -len(draft.sources), -sum(column.coverage for column in draft.columns)


def _add(draft: Draft, references: dict[Draft, Reference], by_kind: bool) -> None:
    scores = {
        other: fmean(map(reference.score, draft.columns)) + by_kind * _kind_likeness(draft, other)
        for other, reference in references.items()
        if are_akin(draft.given.kind, other.given.kind) and not _meet(draft, other)
    }
    best = max(scores, key=scores.__getitem__, default=None)
    if best and scores[best] >= ENOUGH:
        best.columns += draft.columns
        references[best] = Reference(best, "")
    elif len(references) < _MOST_CLUSTERS:
        references[draft] = Reference(draft, "")


def _kind_likeness(first: Draft, second: Draft) -> float:
    """Dates that never meet are one attribute, whatever their labels. Bare numbers must be alike too."""
    kind = first.given.kind
    if kind is second.given.kind and kind in SELF_EVIDENT:
        return ENOUGH / 2 if kind in WORDS else ENOUGH
    return ENOUGH / 2 * ({kind, second.given.kind} <= {Kind.INTEGER, Kind.DECIMAL})


def _meet(first: Draft, second: Draft) -> bool:
    """Whether records have both. One page in many may, as when it shows a value twice."""
    pages = {id(a.table) for a in first.columns for b in second.columns if a.table is b.table and a.meets(b)}
    return 6 * len(pages) > min(len(first.columns), len(second.columns))
