"""New attributes, from the columns that no attribute has taken."""

from __future__ import annotations

from statistics import fmean

from deepweave.annotation.cutting import RUN, WHOLE
from deepweave.evolution.building.captions import is_stock_phrase
from deepweave.evolution.building.clustering import SELF_EVIDENT, are_akin, cluster
from deepweave.evolution.building.columns import Sheet, SiteColumn
from deepweave.evolution.building.compiling import share_of_records
from deepweave.evolution.building.drafts import DERIVED, Draft, Origin
from deepweave.evolution.building.likeness import label_words, names_of
from deepweave.evolution.building.merging import join_form_field
from deepweave.evolution.building.names import name_draft
from deepweave.evolution.kinds import NUMBERS, WORDS
from deepweave.values import Kind

_MOST_NEW = 20
_LEAST_COVERAGE = 0.3
_SEPARATORS = ("|", "•", "·", " / ", " - ", " – ")


def least_sources(sheets: list[Sheet]) -> int:
    """Among a few sites, what one shows is worth having. Among many, it is that site's own."""
    count = len({sheet.source for sheet in sheets})
    return 1 if count <= 6 else max(2, count // 12)


def discover(sheets: list[Sheet], drafts: list[Draft]) -> list[Draft]:
    taken = {column for draft in drafts for column in draft.columns}
    free = [column for sheet in sheets for column in _free_columns(sheet, taken) if _is_news(column, drafts)]
    new: list[Draft] = []
    for draft in cluster(free):
        is_wanted = _is_telling(draft) and _is_news(draft.columns[0], new) and len(new) < _MOST_NEW
        if not join_form_field(draft, drafts) and is_wanted and is_shown(draft, drafts, sheets):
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
    """One way to cut the text that is left: labelled texts first, then typed values, texts and their parts."""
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
    if 2 * sum(map(is_stock_phrase, texts)) > len(texts) or _counts_records(column):
        return False
    if isinstance(form, Kind):
        is_explained = is_firm or column.captions.after or column.fill > 0.6 or form is not Kind.DECIMAL
        return column.kind not in WORDS - {Kind.CODE} and column.fill > 0.04 and bool(is_explained)
    is_divided = fmean(any(mark in text for mark in _SEPARATORS) for text in texts) > 0.6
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
    if draft.given.kind in SELF_EVIDENT or any(column.caption for column in columns):
        return True
    is_whole = any(column.fill > 0.9 and column.coverage > 0.6 for column in columns)
    is_findable = draft.given.kind in WORDS - {Kind.TEXT}
    return (len(draft.sources) > 1 and is_findable) or (
        is_whole and (is_findable or any(c.markup for c in columns))
    )


def is_shown(draft: Draft, drafts: list[Draft], sheets: list[Sheet]) -> bool:
    """Whether pages show an attribute that nobody asked for, and show it to be none that somebody did."""
    if draft.origin < Origin.STOCK or draft.given.kind in DERIVED:
        return True
    kind = draft.given.kind
    if kind is Kind.NAME:
        is_all = bool(sheets) and not any(other.columns for other in drafts)
        return is_all or 2 * len(draft.sources) >= len({sheet.source for sheet in sheets}) > 0
    sources = sum(share > 0.15 for share in share_of_records(draft, sheets).values())
    if draft.origin is Origin.STOCK and not draft.columns and kind in WORDS:
        return False
    sought = [other for other in drafts if other.origin is Origin.EXAMPLES or other.is_main_amount]
    rivals = [other for other in sought if other is not draft and _could_pass_for(kind, other.given.kind)]
    if not rivals:
        return sources >= (1 if draft.origin is Origin.STOCK else least_sources(sheets))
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
