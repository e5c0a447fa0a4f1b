"""Why each column got its name, or none."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import takewhile
from math import copysign
from statistics import fmean

from deepweave.annotation.explanation.reasons import LONGEST_TEXT, MOST_REASONS, NEGLIGIBLE, Reason
from deepweave.annotation.history import History, Option
from deepweave.annotation.model import Model
from deepweave.annotation.pipeline import Analysis
from deepweave.annotation.results import Value
from deepweave.annotation.search import Naming
from deepweave.annotation.table import Table
from deepweave.annotation.traits import Features
from deepweave.records import Carrier, Cell
from deepweave.values import Kind

_MOST_SAMPLES = 3
_PRIORS = ("bias", "log probability", "required")  # starts of features that say nothing about a column
_DERIVED = {Kind.UNIT: "unit", Kind.LINK: "link", Kind.IMAGE: "picture"}


@dataclass(frozen=True)
class Candidate:
    attribute: str
    log_odds: float
    reasons: list[Reason]  # the weightiest first


@dataclass(frozen=True)
class ExplainedColumn:
    attribute: str | None
    confidence: float | None
    share: float  # of the records
    samples: list[str]
    label: str | None = None  # or its table header
    origin: str = "text"  # or: attribute, embedded markup, template, heading, unit, link, picture
    log_odds: float | None = None
    reasons: list[Reason] = field(default_factory=list)
    runner_up: Candidate | None = None  # of an unnamed column, the best attribute that it did not get


def explain_columns(analysis: Analysis, model: Model) -> list[ExplainedColumn]:
    """The columns that gave the result's values, by attribute, and then those that gave none."""
    records, table = analysis.annotation.records, analysis.table
    groups: dict[tuple[str, int | str | None], list[tuple[int, Value, Naming | None]]] = defaultdict(list)
    for number, record in enumerate(records):
        for name, values in record.values.items():
            for value in values:
                naming = _naming_of(name, value, number, analysis)
                groups[name, naming and naming.option.column.slot].append((number, value, naming))
    judge = _Judge(table, model) if table else None
    columns = []
    for (name, _), members in groups.items():
        number, _, naming = members[0]
        column = ExplainedColumn(
            attribute=name,
            confidence=round(fmean(value.confidence for _, value, _ in members), 3),
            share=round(len({number for number, _, _ in members}) / len(records), 3),
            samples=_samples(value.shown for _, value, _ in members),
        )
        if judge and naming:
            column = judge.named(column, naming.option, number, analysis.namings[number])
        elif table:
            column = replace(
                column, origin=_DERIVED.get(table.lexicon.ontology.by_name[name].kind, "heading")
            )
        columns.append(column)
    if judge is None:
        return columns
    order = list(judge.table.lexicon.ontology.by_name)
    columns.sort(key=lambda column: (order.index(column.attribute or ""), -column.share))
    used = {n.option.column.by_record[number].cell for each in groups.values() for number, _, n in each if n}
    return columns + judge.unnamed(used)


def _naming_of(name: str, value: Value, number: int, analysis: Analysis) -> Naming | None:
    """The naming that a value came from. A lone amount may have been named as the one that exceeds it."""
    row = analysis.namings[number] if analysis.namings else []
    for naming in sorted(row, key=lambda naming: naming.option.attribute.name != name):
        attribute, cell = naming.option.attribute, naming.option.column.by_record[number].cell
        node = None if cell.carrier is Carrier.EMBEDDED else cell.node.index
        if name in (attribute.name, attribute.exceeds) and node == value.node:
            return naming
    return None


def _samples(texts: Iterable[str]) -> list[str]:
    return [text[:LONGEST_TEXT] for text in list(dict.fromkeys(texts))[:_MOST_SAMPLES]]


class _Judge:
    """Takes the model's verdicts on one table apart."""

    def __init__(self, table: Table, model: Model) -> None:
        self.table = table
        self._model = model
        self._by_slot: dict[int | str, list[Option]] = defaultdict(list)
        for option in table.options:
            self._by_slot[option.column.slot].append(option)

    def named(
        self, column: ExplainedColumn, option: Option, number: int, row: list[Naming]
    ) -> ExplainedColumn:
        fragment = option.column.by_record[number]
        earlier = takewhile(lambda other: other.attribute is not option.attribute, (n.option for n in row))
        own = self._candidate(option, History().features(option, list(earlier)) or {})
        rivals = (
            other
            for other in self._by_slot[option.column.slot]
            if other.column is option.column and other.attribute.name != column.attribute
        )
        return replace(
            column,
            label=fragment.label or fragment.cell.header or None,
            origin=fragment.cell.carrier.value,
            log_odds=own.log_odds,
            reasons=own.reasons,
            runner_up=self._best(rivals),
        )

    def unnamed(self, used: set[Cell]) -> list[ExplainedColumn]:
        slots: dict[int | str, dict[int, Cell]] = defaultdict(dict)
        for number, record in enumerate(self.table.records):
            for cell in record.cells:
                if cell.carrier is Carrier.TEXT and cell not in used and any(map(str.isalnum, cell.text)):
                    slots[cell.slot].setdefault(number, cell)
        columns = []
        for slot, cells in slots.items():
            options = [o for o in self._by_slot[slot] if not cells.keys().isdisjoint(o.column.by_record)]
            number, first = next(iter(cells.items()))
            labels = (o.column.by_record[number].label for o in options if number in o.column.by_record)
            is_template = first.text[-1] in ":：" or all(map(self.table.leads.is_template, cells.values()))
            columns.append(
                ExplainedColumn(
                    attribute=None,
                    confidence=None,
                    share=round(len(cells) / len(self.table.records), 3),
                    samples=_samples(cell.text for cell in cells.values()),
                    label=next(filter(None, labels), first.header or None),
                    origin="template" if is_template else "text",
                    runner_up=self._best(options),
                )
            )
        return columns

    def _best(self, options: Iterable[Option]) -> Candidate | None:
        best = max(options, key=lambda o: self._model.log_odds(o.role, o.traits, o.clues), default=None)
        return self._candidate(best, {}) if best else None

    def _candidate(self, option: Option, history: Features) -> Candidate:
        groups = (option.traits, option.clues, history)
        reasons = [
            Reason(name, round(self._model.log_odds(option.role, {name: value}), 2))
            for features in groups
            for name, value in features.items()
            if not name.startswith(_PRIORS)
        ]
        log_odds = self._model.log_odds(option.role, *groups)
        # Those that pull the way of the verdict: for an attribute that fits, against one that does not.
        reasons = [reason for reason in reasons if reason.weight * copysign(1, log_odds) >= NEGLIGIBLE]
        reasons.sort(key=lambda reason: -abs(reason.weight))
        return Candidate(option.attribute.name, round(log_odds, 2), reasons[:MOST_REASONS])
