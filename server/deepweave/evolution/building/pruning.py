"""Which of the attributes that nobody asked for are worth keeping."""

from __future__ import annotations

from deepweave.annotation.kinds import NUMBERS, WORDS
from deepweave.evolution.building.clustering import SELF_EVIDENT
from deepweave.evolution.building.columns import Sheet
from deepweave.evolution.building.drafts import DERIVED, Draft, Origin
from deepweave.ontology import words_of
from deepweave.values import Kind

_FEW_SOURCES = 6
_LEAST_SHARE = 0.15  # of a source's records


def is_worth_keeping(draft: Draft, drafts: list[Draft], sheets: list[Sheet]) -> bool:
    """Whether pages show it, and show it to be none of the attributes that are sought."""
    kind = draft.given.kind
    if draft.origin < Origin.STOCK or kind in DERIVED:
        return True
    count = len({sheet.source for sheet in sheets})
    if kind is Kind.NAME:
        return 2 * len(draft.sources) >= count or not any(other.columns for other in drafts)
    sought = [d for d in drafts if d is not draft and (d.origin is Origin.EXAMPLES or d.is_main_amount)]
    if not _is_evident(draft) or any(_steals(draft, other) for other in sought):
        return False
    is_nameless = draft.origin is Origin.PAGES and not any(
        c.captions.is_firm or c.noun for c in draft.columns
    )
    if is_nameless and kind not in SELF_EVIDENT and any(other.origin is Origin.EXAMPLES for other in sought):
        return False
    rivals = [other for other in sought if _could_pass_for(kind, other.given.kind)]
    if rivals and (is_nameless or not any(_stands_beside(draft, rivals, sheet) for sheet in sheets)):
        return False
    # Among many sites, what one shows is its own affair, unless it could pass for something sought.
    is_decoy = rivals and any(column.captions.is_firm or column.noun for column in draft.columns)
    least = max(2, count // 12)
    if is_decoy or draft.origin is Origin.STOCK or count <= _FEW_SOURCES:
        least = 1
    elif kind not in SELF_EVIDENT and len({c.source for c in draft.columns if c.captions.is_firm}) < least:
        least = max(least, count // 4)
    return sum(share > _LEAST_SHARE for share in draft.shares(sheets).values()) >= least


def _is_evident(draft: Draft) -> bool:
    """Not just a stray word of a stock list, or a bare number beside one of its labels."""
    kind, columns = draft.given.kind, draft.columns
    if kind is Kind.MONEY:
        return draft.is_main_amount or any(column.kind is kind for column in columns)
    is_varied = len({words_of(text) for column in columns for text in column.texts}) > 1
    return kind not in WORDS or is_varied or any(column.captions.is_firm for column in columns)


def _steals(draft: Draft, sought: Draft) -> bool:
    """Whether annotation gives it much of another attribute, by the measure of either."""
    stolen = sum(column.named[draft.name] for column in sought.columns if not column.is_lead)
    own, theirs = (sum(len(column.texts) for column in each.columns) for each in (draft, sought))
    return stolen > min(own / 3, theirs / 8)


def _could_pass_for(kind: Kind, other: Kind) -> bool:
    if kind in (Kind.CHOICE, Kind.TEXT):  # these are named only on a clue of their own
        return False
    return kind is other or any({kind, other} <= family for family in (NUMBERS, {Kind.DATE, Kind.YEAR}))


def _stands_beside(draft: Draft, rivals: list[Draft], sheet: Sheet) -> bool:
    own = draft.columns_on(sheet)
    theirs = (
        column
        for column in (sheet.columns if own else ())
        if column not in own and any(column in r.columns or column.share_named(r.name) > 0.5 for r in rivals)
    )
    return any(column.meets(other) for other in theirs for column in own)
