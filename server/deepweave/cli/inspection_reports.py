"""An inspection as text that fits 80 columns."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from math import inf

from rich.cells import cell_len, chop_cells, set_cell_size

from deepweave.annotation.explanation import Difference, ExplainedColumn, ExplainedReading, Reason
from deepweave.cli.feature_wording import column_reason, reading_reason
from deepweave.cli.messages import counted
from deepweave.workspace import Inspection, one_line

_WIDTH = 80
_INDENT = " " * 8
_MOST_READINGS = 4
_MOST_REASONS = 3
_MOST_UNNAMED = 5
_MOST_PLAIN = 20
_SOME_CHANCE = 0.01
_HOPELESS = -5.0  # in log odds
_FORMS = {"single": "one result", "detail": "a page about one thing", "empty": "no records"}
_ORIGINS = {
    "heading": "stated in a heading above the records",
    "unit": "comes with its amount",
    "link": "the record's main link",
    "picture": "the record's own picture",
}


def report_lines(inspection: Inspection) -> Iterator[str]:
    yield from chop_cells(one_line(inspection.page), _WIDTH)
    facts = {
        "source": inspection.source,
        "address": inspection.address,
        "language": inspection.language,
        "query": " ".join(inspection.query),
        "domain": inspection.domain,
        "next": inspection.next,
        "keywords": ", ".join(inspection.keyword_fields),
    }
    yield from (_cut(f"  {name:9} {fact}") for name, fact in facts.items() if fact)
    result = (
        f"no records: {inspection.why_empty}"
        if inspection.why_empty
        else counted(inspection.records, "record")
    )
    yield from _flowed("  result    ", f"{result}{', rendered' * inspection.rendered}".split(), " ")
    readings = _worth_showing(inspection.readings)
    yield ""
    count = f"{len(readings)} of {inspection.readings_considered}"
    yield f"Readings ({count}; * chosen): probability, and what sets each apart"
    for reading in readings:
        yield from _reading(reading, reading is readings[0])
    named = [column for column in inspection.columns if column.attribute]
    unnamed = [c for c in inspection.columns if not c.attribute and c.origin != "template"]
    unnamed.sort(key=lambda column: (-column.share, -column.runner_up.log_odds if column.runner_up else inf))
    taken = {column.attribute for column in named}
    if named:
        parts = "[label], samples, why" if inspection.domain else "samples"
        yield from ("", f"Columns: confidence, share of records, {parts}")
        yield from _columns(named, len(named) if inspection.domain else _MOST_PLAIN, taken)
    if unnamed:
        yield from ("", "Unnamed columns")
        yield from _columns(unnamed, _MOST_UNNAMED, taken)


def _worth_showing(readings: list[ExplainedReading]) -> list[ExplainedReading]:
    """Of those that stood no chance, one of each form is enough."""
    shown = readings[:1]
    for reading in readings[1:]:
        if reading.probability >= _SOME_CHANCE or all(reading.form != other.form for other in shown[1:]):
            shown.append(reading)
    return shown[:_MOST_READINGS]


def _reading(reading: ExplainedReading, is_chosen: bool) -> Iterator[str]:
    parts = [
        _FORMS.get(reading.form, f"list of {reading.records:,}"),
        None if reading.corr is None else f"Corr {reading.corr:.2f}",
        reading.path,
    ]
    yield _cut(f"{'*' if is_chosen else ' '} {reading.probability:.2f}  {'  '.join(filter(None, parts))}")
    if reading.first_record:
        yield _cut(f'{_INDENT}"{reading.first_record}"')
    yield from _flowed(_INDENT, map(_difference, reading.differences[:_MOST_REASONS]))


def _difference(difference: Difference) -> str:
    value, chosen, how = difference.value, difference.chosen_value, ""
    if value is not None and chosen is not None and value != chosen:
        how = " (more)" if value > chosen else " (less)"
    elif value == 0:
        how = " (no)"
    elif value is None and chosen is not None:
        how = " (n/a)"
    return f"{reading_reason(difference.feature)}{how} {difference.weight:+.1f}"


def _columns(columns: list[ExplainedColumn], most: int, taken: set[str | None]) -> Iterator[str]:
    width = min(16, max(cell_len(column.attribute or "") for column in columns))
    for column in columns[:most]:
        name = (
            f"{set_cell_size(_cut(column.attribute, width), width)}  {column.confidence:.2f}  "
            if column.attribute
            else ""
        )
        label = f"[{_cut(column.label, 24)}] " if column.label else ""
        samples = " | ".join(
            _cut(sample, 28) if len(column.samples) > 1 else sample for sample in column.samples
        )
        yield _cut(f"  {name}{column.share:4.0%}  {label}{samples}")
        yield from _flowed(_INDENT, _why(column, taken))
    if len(columns) > most:
        yield f"  and {len(columns) - most:,} more; --format jsonl has them all"


def _why(column: ExplainedColumn, taken: set[str | None]) -> list[str]:
    rival = column.runner_up
    if column.attribute is None:
        if rival is None:
            return []
        if rival.log_odds >= 0:
            loss = "which another column got" if rival.attribute in taken else "but not surely enough"
            return [f"could be {rival.attribute} ({rival.log_odds:+.1f})", loss]
        first, *others = _reasons(rival.reasons[:2]) or ["too little speaks for it"]
        return [f"not {rival.attribute} ({rival.log_odds:+.1f}): {first}", *others]
    if column.log_odds is None:
        return [_ORIGINS[column.origin]] if column.origin in _ORIGINS else []
    why = _reasons(column.reasons[:_MOST_REASONS])
    if rival and rival.log_odds > _HOPELESS:
        why.append(f"runner-up {rival.attribute} ({rival.log_odds:+.1f} to {column.log_odds:+.1f})")
    return why


def _reasons(reasons: list[Reason]) -> list[str]:
    return [f"{column_reason(reason.feature)} {reason.weight:+.1f}" for reason in reasons]


def _flowed(start: str, parts: Iterable[str], joint: str = ", ") -> Iterator[str]:
    """Lines that break only between parts."""
    line = ""
    for part in map(one_line, parts):
        if line and cell_len(start + line + joint + part) >= _WIDTH:
            yield _cut(start + line + joint.rstrip())
            start, line = " " * len(start), ""
        line += joint + part if line else part
    if line:
        yield _cut(start + line)


def _cut(text: str, width: int = _WIDTH) -> str:
    text = one_line(text)
    return text if cell_len(text) <= width else set_cell_size(text, width - 1).rstrip() + "…"
