"""New attributes, from the columns that no attribute has taken."""

from __future__ import annotations

from statistics import fmean

from deepweave.annotation.kinds import WORDS, are_akin
from deepweave.annotation.pieces import RUN, WHOLE
from deepweave.annotation.plain import counts_records
from deepweave.evolution.building.captions import is_stock_phrase
from deepweave.evolution.building.clustering import SELF_EVIDENT, cluster
from deepweave.evolution.building.columns import Sheet, SiteColumn
from deepweave.evolution.building.drafts import Draft
from deepweave.evolution.building.labels import label_words, names_of
from deepweave.evolution.building.merging import join_form_field
from deepweave.evolution.building.names import name_draft
from deepweave.evolution.building.pruning import is_worth_keeping
from deepweave.values import Kind

_MOST_NEW = 20
_LEAST_COVERAGE = 0.3
_SEPARATORS = ("|", "•", "·", " / ", " - ", " – ")


def discover(sheets: list[Sheet], drafts: list[Draft]) -> list[Draft]:
    taken = {column for draft in drafts for column in draft.columns}
    free = [column for sheet in sheets for column in _free_columns(sheet, taken) if _is_news(column, drafts)]
    new: list[Draft] = []
    for draft in cluster(free):
        is_wanted = _is_telling(draft) and _is_news(draft.columns[0], new) and len(new) < _MOST_NEW
        if not join_form_field(draft, drafts) and is_wanted and is_worth_keeping(draft, drafts, sheets):
            name_draft(draft, {other.name for other in (*drafts, *new)})
            new.append(draft)
    return new


def _is_news(column: SiteColumn, drafts: list[Draft]) -> bool:
    """Not a second value of a known attribute."""
    label = label_words(column.caption)
    return not any(
        (draft.columns and label in names_of(draft.given) and are_akin(draft.given.kind, column.kind))
        or (draft.given.kind is column.kind and column.kind in (Kind.ISBN, Kind.VIN))
        for draft in drafts
    )


def _free_columns(sheet: Sheet, taken: set[SiteColumn]) -> list[SiteColumn]:
    """One way to cut what is left: labelled texts first, then typed values, texts and their parts."""
    used = [
        column
        for column in sheet.columns
        if column in taken or sum(column.named.values()) > len(column.texts) / 2
    ]
    free = []
    for column in sorted(filter(_may_stand_alone, sheet.columns), key=_precedence):
        if not any(column.meets(other) and column.column.overlaps(other.column) for other in used):
            used.append(column)
            free.append(column)
    return free


def _precedence(column: SiteColumn) -> tuple[bool, bool, float]:
    is_labelled_text = column.captions.is_firm and column.column.form == WHOLE
    return not is_labelled_text, column.kind in WORDS, -column.fill


def _may_stand_alone(column: SiteColumn) -> bool:
    form, texts, is_firm = column.column.form, column.texts, column.captions.is_firm
    if column.coverage < _LEAST_COVERAGE or (not is_firm and len(set(texts)) < 2):
        return False
    by_record = dict(zip(column.column.by_record, texts, strict=True))
    if 2 * sum(map(is_stock_phrase, texts)) > len(texts) or counts_records(by_record):
        return False
    if isinstance(form, Kind):
        is_explained = is_firm or column.captions.after or column.fill > 0.6 or form is not Kind.DECIMAL
        return column.kind not in WORDS - {Kind.CODE} and column.fill > 0.04 and bool(is_explained)
    is_divided = fmean(any(mark in text for mark in _SEPARATORS) for text in texts) > 0.6
    is_part = form == RUN and column.fill < 0.2 and column.column.width / column.fill > 150
    return form in (WHOLE, RUN) and column.kind in WORDS and not is_part and (is_firm or not is_divided)


def _is_telling(draft: Draft) -> bool:
    """Whether its values vary, and annotation has something to find it by."""
    columns = draft.columns
    if len({text for column in columns for text in column.texts}) < 2:
        return False
    if draft.given.kind in SELF_EVIDENT or any(column.caption for column in columns):
        return True
    is_whole = any(column.fill > 0.9 and column.coverage > 0.6 for column in columns)
    if draft.given.kind in WORDS - {Kind.TEXT}:  # found by its instances
        return is_whole or len(draft.sources) > 1
    return is_whole and any(column.markup for column in columns)
