"""Regular expressions for values of a fixed shape, such as codes and postal addresses."""

from __future__ import annotations

import re
from collections import defaultdict

from deepweave.evolution.building.columns import Sheet
from deepweave.evolution.building.drafts import Draft
from deepweave.records import Carrier
from deepweave.values import Kind

_PROPER = r"[A-ZÀ-Þ][a-zß-ÿ]+(?:[ -][A-ZÀ-Þ][a-zß-ÿ]+){0,3}"
_TOKEN = re.compile(rf"(?P<proper>{_PROPER})|(?P<digits>[0-9]+)|(?P<capitals>[A-Z]+)|(?P<mark>[ ./-])|.")
_CLASSES = {"digits": r"\d", "capitals": "[A-Z]"}
_FEWEST_VALUES = 3
_MOST_TOKENS = 7
_MOST_PATTERNS = 3
_PRECISION = 0.8


def patterns_of(draft: Draft, sheets: list[Sheet]) -> tuple[str, ...]:
    """Those that several of its values fit, and little else in the records does."""
    if draft.given.kind not in (Kind.CODE, Kind.PLACE):
        return ()
    values = {*draft.values, *(text for column in draft.columns for text in column.texts)}
    shapes: dict[tuple[str, ...], list[list[str]]] = defaultdict(list)
    for value in sorted(values):
        tokens = list(_TOKEN.finditer(value[:60]))
        shape = tuple(t[0] if t.lastgroup == "mark" else t.lastgroup or "" for t in tokens)
        if all(shape) and len(shape) <= _MOST_TOKENS and _is_telling(shape, draft.given.kind):
            shapes[shape].append([token[0] for token in tokens])
    common = sorted(shapes, key=lambda shape: -len(shapes[shape]))[:_MOST_PATTERNS]
    found = (_pattern(shape, shapes[shape]) for shape in common if len(shapes[shape]) >= _FEWEST_VALUES)
    return tuple(sorted(pattern for pattern in found if _is_precise(pattern, draft, sheets)))


def _is_telling(shape: tuple[str, ...], kind: Kind) -> bool:
    return "digits" in shape and ("capitals" in shape or (kind is Kind.PLACE and "proper" in shape))


def _pattern(shape: tuple[str, ...], values: list[list[str]]) -> str:
    parts = []
    for sort, tokens in zip(shape, zip(*values, strict=True), strict=True):
        least, most = min(map(len, tokens)), max(map(len, tokens))
        if sort in _CLASSES:
            parts.append(_CLASSES[sort] + (f"{{{least}}}" if least == most else f"{{{least},{most}}}"))
        else:
            parts.append(_PROPER if sort == "proper" else sort.replace(".", r"\."))
    return rf"(?<![\w.,-]){''.join(parts)}(?![\w-])"


def _is_precise(pattern: str, draft: Draft, sheets: list[Sheet]) -> bool:
    """A match counts against it in a record's name, or beside another text that is the attribute."""
    search = re.compile(pattern).search
    right = wrong = 0
    for sheet in sheets:
        own = [f for column in draft.columns_on(sheet) for f in column.column.fragments]
        cells, records = {fragment.cell for fragment in own}, {fragment.record for fragment in own}
        for number, record in enumerate(sheet.table.records):
            for cell in record.cells:
                if cell.carrier is Carrier.TEXT and search(cell.text):
                    right += cell in cells
                    is_rival = number in records or cell is sheet.table.leads.cell(number)
                    wrong += is_rival and cell not in cells
    return right >= _PRECISION * (right + wrong) > 0
