"""Without an ontology: columns named by the page's own labels, and typed where all their values agree."""

# ruff: noqa: SIM905
from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, partial
from typing import NamedTuple

from deepweave.annotation.embedded import embedded_cells
from deepweave.annotation.labels import Labels
from deepweave.annotation.lead import Leads
from deepweave.annotation.pieces import trim
from deepweave.annotation.results import AnnotatedRecord, Value
from deepweave.annotation.settling import Found, Reference, Values
from deepweave.annotation.table import hints_for
from deepweave.ontology import split_humps
from deepweave.pages import Node
from deepweave.records import Carrier, Cell, Context, Form, Record
from deepweave.values import Hints, Kind, Reading, find_mentions, read_column

LEAD, _LINK, _PICTURE, _CURRENCY = "title", "url", "image", "currency"
_LABELLED, _UNLABELLED = 0.9, 0.6
_LAYOUT_WORDS = frozenset(
    "col row left right top bottom small large bold text font mt mb ml mr px py sm md lg xs flex grid css "
    "block inline wrapper container inner outer clearfix odd even".split()
)


class _Entry(NamedTuple):
    record: int
    cell: Cell
    text: str


def name_plainly(records: list[Record], form: Form, context: Context) -> list[AnnotatedRecord]:
    if form is Form.DETAIL:
        records[0].cells.extend(embedded_cells(records, form, context)[0])
    labels, leads = Labels(records, context), Leads(records, form, context)
    hints = cache(partial(hints_for, records, context))  # most lists have no typed column
    rows: list[Values] = [{} for _ in records]
    leftovers: list[list[str]] = [[] for _ in records]
    columns = _columns(records, labels)
    first_amount = _first_amount(records[0], leads.cell(0), context) if form is Form.DETAIL else None
    lead_slots = Counter(leads.cell(number).slot for number in range(0, len(records), 1 + len(records) // 8))
    lead_slot = lead_slots.most_common(1)[0][0]
    for (slot, label), entries in columns.items():
        is_lead = slot == lead_slot and not label
        if not (label or is_lead) and (
            5 * len(entries) < len(records)
            or all(leads.is_template(entry.cell) for entry in entries)
            or (form is Form.DETAIL and entries[0].cell is not first_amount)
            or (len(entries[0].text) < 12 and counts_records({entry.record: entry.text for entry in entries}))
        ):
            for entry in entries:
                leftovers[entry.record].append(entry.text)
            continue
        texts = [entry.text for entry in entries]
        kind = Kind.TEXT if is_lead else common_kind(texts)
        unlabelled = str(kind) if kind is not Kind.TEXT else markup_name(entries[0].cell.node) or str(kind)
        name = label or (LEAD if is_lead else unlabelled)
        name = _free_name(name, [rows[entry.record] for entry in entries])
        for (number, cell, text), (typed, unit) in zip(
            entries, plain_readings(kind, texts, hints), strict=True
        ):
            _add(
                rows[number],
                name,
                Value(typed, text, _LABELLED if label else _UNLABELLED, cell.node.index),
                unit,
            )
    for number, row in enumerate(rows):
        _add_references(row, leads.link(number, leads.cell(number)), leads.picture(number))
    return [
        AnnotatedRecord(record.place, record.text, row, tuple(leftover))
        for record, row, leftover in zip(records, rows, leftovers, strict=True)
    ]


def _first_amount(record: Record, lead: Cell, context: Context) -> Cell | None:
    later = (cell for cell in record.cells if cell.node.index > lead.node.index)
    return next((cell for cell in later if cell.node.text and context.is_priced(cell.node)), None)


def _columns(records: list[Record], labels: Labels) -> dict[tuple[int | str, str], list[_Entry]]:
    columns: dict[tuple[int | str, str], list[_Entry]] = defaultdict(list)
    for number, record in enumerate(records):
        waiting = ""
        for cell in record.cells:
            if cell.carrier is Carrier.ATTRIBUTE:
                continue
            for part in labels.parts(cell):
                label = part.label or waiting
                text = cell.text[slice(*trim(cell.text, part.start, part.end))]
                waiting = "" if text else label
                if text:
                    entries = columns[cell.slot, label or cell.header]
                    if entries and entries[-1].record == number:
                        text = f"{entries.pop().text} {text}"
                    entries.append(_Entry(number, cell, text))
    return columns


def counts_records(texts: Mapping[int, str]) -> bool:
    """Whether the texts, by record, only number the list."""
    numbers = {record: text.strip(".)# ") for record, text in texts.items()}
    if len(numbers) < 3 or not all(number.isdecimal() and len(number) < 7 for number in numbers.values()):
        return False
    return len({int(number) - record for record, number in numbers.items()}) == 1


def common_kind(texts: Iterable[str]) -> Kind:
    kinds = set()
    for text in texts:
        mentions = find_mentions(text) if len(text) < 60 else ()
        if len(mentions) != 1 or mentions[0].end - mentions[0].start < len(text):
            return Kind.TEXT
        if mentions[0].kind is Kind.DECIMAL and text[0] == "0" and text[1:2].isdigit():
            return Kind.TEXT  # a code, whose zeros count
        kinds.add(mentions[0].kind)
    return kinds.pop() if len(kinds) == 1 and Kind.LINK not in kinds else Kind.TEXT


def plain_readings(kind: Kind, texts: Sequence[str], hints: Callable[[], Hints]) -> list[Reading]:
    readings = [None] * len(texts) if kind is Kind.TEXT else read_column(kind, texts, hints())
    return [reading or Reading(text) for text, reading in zip(texts, readings, strict=True)]


def plain_values(findings: Iterable[Found], link: Reference | None, picture: Reference | None) -> Values:
    row: Values = {}
    for each, _, node in findings:
        _add(row, each.name, Value(each.value, each.shown, each.confidence, node), each.unit)
    _add_references(row, link, picture)
    return row


def _add(row: Values, name: str, value: Value, unit: str | None) -> None:
    """One column for a record's currency, and a further one for an amount in another."""
    row[name] = (value,)
    if unit:
        currency = (Value(unit, unit, value.confidence, value.node),)
        if row.setdefault(_CURRENCY, currency)[0].typed != unit:
            row[f"{name} {_CURRENCY}"] = currency


def _add_references(row: Values, link: Reference | None, picture: Reference | None) -> None:
    for name, found in ((_LINK, link), (_PICTURE, picture)):
        if found:
            free = _free_name(name, [row]) if name in row else name
            row[free] = (Value(found[0], found[0], _UNLABELLED, found[1]),)


def markup_name(node: Node) -> str:
    """The last plain word of the `itemprop` or first class around a text: `result-date` gives "date"."""
    element = node.parent
    names = (element.get("itemprop") or element.get("class")).split() if element else []
    if not names or any(map(str.isdigit, names[0])):
        return ""
    word = split_humps(names[0]).replace("_", " ").replace("-", " ").lower().rpartition(" ")[2]
    return word if len(word) > 3 and word.isalpha() and word not in _LAYOUT_WORDS | {LEAD, _LINK} else ""


def _free_name(name: str, rows: list[Values]) -> str:
    """Columns that never meet in a record may share a name; others are numbered."""
    free, number = name, 1
    while any(free in row for row in rows):
        free = f"{name}{(number := number + 1)}"
    return free
