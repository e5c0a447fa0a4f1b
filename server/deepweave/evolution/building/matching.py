"""Gives each page's columns to the attributes that other sites' columns show them to be."""

from __future__ import annotations

from collections import Counter, defaultdict
from functools import cache

from deepweave.evolution.building.columns import Sheet, SiteColumn
from deepweave.evolution.building.drafts import Draft
from deepweave.evolution.building.likeness import ENOUGH, Reference, label_words
from deepweave.evolution.building.profiles import Words
from deepweave.values import Kind

_PASSES = 2  # what one site teaches reaches the next one in the following pass
_GIVEN = 100.0
_CLEAR_LEAD = 0.75
_ANOTHERS_LABEL = 3.0


def match(sheets: list[Sheet], drafts: list[Draft]) -> None:
    """Replace the drafts' columns."""
    for _ in range(_PASSES):
        references = cache(lambda source: {draft: Reference(draft, source) for draft in drafts})
        matched: dict[Draft, list[SiteColumn]] = defaultdict(list)
        labels: dict[Draft, Counter[Words]] = defaultdict(Counter)
        for sheet in sheets:
            for draft, columns in _match_sheet(sheet, references(sheet.source)).items():
                matched[draft] += columns
                labels[draft].update({label_words(column.label) for column in columns})
                labels[draft].subtract(_labels_beside(columns, sheet))
        for draft in drafts:
            draft.columns = matched[draft]
            given = {label_words(column.label) for column in draft.columns if column.given}
            draft.lost_labels = {label for label, lead in labels[draft].items() if lead <= 0} - given


def _labels_beside(columns: list[SiteColumn], sheet: Sheet) -> set[Words]:
    """Two labels of one record are no synonyms."""
    own = {label_words(column.label) for column in columns}
    beside = (
        other
        for other in sheet.columns
        if other.captions.is_stated
        and isinstance(other.column.form, Kind) == isinstance(columns[0].column.form, Kind)
        and other.meets(columns[0])
        and other.profile.share_of_values_in(columns[0].profile) < 0.5
    )
    return {label_words(other.label) for other in beside} - own


def _match_sheet(sheet: Sheet, references: dict[Draft, Reference]) -> dict[Draft, list[SiteColumn]]:
    best = [found for column in sheet.columns if (found := _best(column, references))]
    matched: dict[Draft, list[SiteColumn]] = defaultdict(list)
    taken: list[SiteColumn] = []
    for _, column, draft in sorted(best, key=lambda found: -found[0]):
        is_second = any(column.meets(other) for other in matched.get(draft, ()))
        if is_second and not (column.given or (draft.given.many and column.share_named(draft.name) > 0.5)):
            continue
        if draft.given.kind is Kind.NAME:  # it may hold other values
            matched[draft].append(column)
        elif not any(column.meets(other) and column.column.overlaps(other.column) for other in taken):
            matched[draft].append(column)
            taken.append(column)
    return matched


def _best(column: SiteColumn, references: dict[Draft, Reference]) -> tuple[float, SiteColumn, Draft] | None:
    """The attribute that fits a column well, and clearly better than any other."""
    if column.given:
        return next(((_GIVEN, column, draft) for draft in references if draft.name == column.given), None)
    label = label_words(column.label)
    scores = {draft: reference.score(column) for draft, reference in references.items()}
    owners = [draft for draft, known in references.items() if label in known.names and scores[draft] > 0]
    ranked = sorted(
        (
            (score - _ANOTHERS_LABEL * bool(owners and draft not in owners), draft)
            for draft, score in scores.items()
        ),
        key=lambda pair: -pair[0],
    )
    (score, draft), *others = ranked
    rivals = [other for other, rival in others if rival.origin <= draft.origin]
    if score < ENOUGH or (rivals and score - rivals[0] < _CLEAR_LEAD):
        return None
    return score + column.coverage, column, draft
