"""Gives each page's columns to the attributes that other sites' columns show them to be."""

from __future__ import annotations

from collections import Counter, defaultdict
from functools import cache
from typing import NamedTuple

from deepweave.annotation.kinds import WORDS
from deepweave.annotation.pieces import WHOLE
from deepweave.evolution.building.columns import Sheet, SiteColumn
from deepweave.evolution.building.drafts import Draft
from deepweave.evolution.building.labels import Words, label_words
from deepweave.evolution.building.likeness import ENOUGH, NAMED, Reference
from deepweave.values import Kind

_PASSES = 2  # what one site teaches reaches the next one in the following pass
_CONCEIVABLE = -0.5
_GIVEN = 100.0
_CLEAR_LEAD = 0.5
_ANOTHERS_LABEL = 3.0


def match(sheets: list[Sheet], drafts: list[Draft]) -> None:
    """Replace the drafts' columns."""
    sources = len({sheet.source for sheet in sheets})
    for _ in range(_PASSES):
        references = cache(lambda source: {draft: Reference(draft, source) for draft in drafts})
        matched: dict[Draft, list[SiteColumn]] = defaultdict(list)
        labels: dict[Draft, Counter[Words]] = defaultdict(Counter)
        for sheet in sheets:
            for draft, columns in _match_sheet(sheet, references(sheet.source), sources).items():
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
        if other.captions.is_firm
        and isinstance(other.column.form, Kind) == isinstance(columns[0].column.form, Kind)
        and other.meets(columns[0])
        and other.profile.share_of_values_in(columns[0].profile) < 0.5
    )
    return {label_words(other.label) for other in beside} - own


class _Claim(NamedTuple):
    score: float
    column: SiteColumn
    draft: Draft


def _match_sheet(
    sheet: Sheet, references: dict[Draft, Reference], sources: int
) -> dict[Draft, list[SiteColumn]]:
    claims = [claim for column in sheet.columns if (claim := _claim(column, references))]
    matched: dict[Draft, list[SiteColumn]] = defaultdict(list)
    taken: list[SiteColumn] = []
    for claim in sorted(claims, key=lambda claim: -claim.score - claim.column.coverage):
        score, column, draft = claim
        is_second = any(column.meets(other) for other in matched.get(draft, ()))
        continues = draft.given.many and column.share_named(draft.name) > 0.5 and not column.label
        if score < ENOUGH or (is_second and not (column.given or continues)) or _is_doubtful(claim, claims):
            continue
        if draft.given.kind is Kind.NAME:  # it may hold other values
            matched[draft].append(column)
        elif not any(column.meets(other) and column.column.overlaps(other.column) for other in taken):
            matched[draft].append(column)
            taken.append(column)
    for draft, reference in references.items():
        if draft not in matched and _is_expected(draft, sheet.source, sources):
            left = [c for c in sheet.columns if _is_spare(c, taken) and reference.score(c) > _CONCEIVABLE]
            if len(left) == 1:
                matched[draft] = left
                taken += left
    return matched


def _is_expected(draft: Draft, source: str, sources: int) -> bool:
    """Whether most other sites have it, though its values may differ wholly from site to site."""
    is_usual = len(draft.sources - {source}) >= max(2, 0.7 * (sources - 1))
    return is_usual and draft.given.kind in (Kind.PLACE, Kind.ORGANIZATION)


def _is_spare(column: SiteColumn, taken: list[SiteColumn]) -> bool:
    """Whether it is a usual, varied text that nothing has claimed a part of."""
    is_varied = column.coverage > 0.7 and 3 * len(set(column.texts)) > len(column.texts) > 2
    is_plain = column.column.form == WHOLE and not column.is_lead and column.kind in WORDS
    is_plain = is_plain and not any(map(str.isdigit, "".join(column.texts[:3])))
    return is_varied and is_plain and not any(column.column.overlaps(other.column) for other in taken)


def _is_doubtful(claim: _Claim, claims: list[_Claim]) -> bool:
    """Whether only annotation's guess puts a column with an unknown label before another."""
    score, column, draft = claim
    return not column.given and any(
        rival.draft is draft
        and column.label not in ("", rival.column.label)
        and not rival.column.column.overlaps(column.column)
        and rival.column.meets(column)
        and rival.score > score - _CLEAR_LEAD - NAMED * column.share_named(draft.name)
        and rival.score < score + _CLEAR_LEAD
        for rival in claims
    )


def _claim(column: SiteColumn, references: dict[Draft, Reference]) -> _Claim | None:
    """The attribute that fits a column clearly better than any other."""
    if column.given:
        return next(_Claim(_GIVEN, column, draft) for draft in references if draft.name == column.given)
    label = label_words(column.label)
    scores = {draft: reference.score(column) for draft, reference in references.items()}
    owners = [draft for draft, known in references.items() if label in known.names and scores[draft] > 0]
    for draft in scores.keys() - owners if owners else ():
        scores[draft] -= _ANOTHERS_LABEL
    best = max(scores, key=scores.__getitem__)
    rivals = [score for draft, score in scores.items() if draft is not best and draft.origin <= best.origin]
    return (
        _Claim(scores[best], column, best) if scores[best] - max(rivals, default=0) >= _CLEAR_LEAD else None
    )
