"""SHACL on the stored records, under the shapes of the changed ontology."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from pyoxigraph import NamedNode

from deepweave.evolution.changes import (
    AddAttribute,
    AddRule,
    MergeAttribute,
    RemoveAttribute,
    RetireAttribute,
    SetFacet,
    breakage,
)
from deepweave.evolution.checks.report import BrokenRecord, Check, Conflict
from deepweave.evolution.checks.transition import Transition
from deepweave.evolution.checks.trials import Trials
from deepweave.integration import (
    Entry,
    Ledger,
    Statement,
    StoredRecord,
    Validator,
    Verdict,
    confirmations_of,
    record_ids,
    statements_of,
    valid_records,
    with_confirmations,
)
from deepweave.store import Version

_CONSTRAINING = (AddAttribute, AddRule, MergeAttribute, RemoveAttribute, RetireAttribute, SetFacet)
_ENOUGH = 100  # broken records, after which the search stops
_BATCH_PAGES = 100


def broken_records(step: Transition, trials: Trials) -> list[Conflict]:
    """Records that pass today and would lose a value or be set aside, even once annotated again."""
    if not any(isinstance(c, _CONSTRAINING) and breakage(c, step.current).data for c in step.changes):
        return []
    found: dict[str, list[BrokenRecord]] = defaultdict(list)
    has_more = False
    for count, (record, reasons) in enumerate(_Search(step, trials).failures()):
        if has_more := count == _ENOUGH:
            break
        for reason in reasons:
            found[reason].append(record)
    return [Conflict(Check.RECORDS, reason, tuple(records), has_more) for reason, records in found.items()]


class _Search:
    def __init__(self, step: Transition, trials: Trials) -> None:
        self._step, self._trials = step, trials
        current, candidate = step.current, step.candidate
        self._validator = Validator(candidate)

        def own(name: str) -> NamedNode:
            return NamedNode(candidate.namespace + name)

        self._moved = {own(name): None for name in current.by_name} | {
            own(old): own(new) for old, new in step.successors.items()
        }
        self._classes = {own(current.class_name): own(candidate.class_name)}
        # Whether a value can be read as another kind is for annotation to say.
        self._retyped = {
            own(old): (own(new), f"{old} cannot be read as {candidate.by_name[new].kind}")
            for old, new in step.successors.items()
            if current.by_name[old].kind is not candidate.by_name[new].kind
        }

    def failures(self) -> Iterator[tuple[BrokenRecord, list[str]]]:
        reader = self._trials.reader
        entries = [entry for entry in Ledger(reader).entries() if entry.domain == self._step.current.name]
        for start in range(0, len(entries), _BATCH_PAGES):
            pages = [
                (entry, list(valid_records(entry, reader))) for entry in entries[start : start + _BATCH_PAGES]
            ]
            verdicts = iter(
                self._validator.check(self._carried(each) for _, records in pages for each in records)
            )
            for entry, records in pages:
                yield from self._of_page(entry, [(record, next(verdicts)) for record in records])

    def _carried(self, record: StoredRecord) -> list[Statement]:
        return [
            (moved, self._classes.get(value, value) if isinstance(value, NamedNode) else value)
            for name, value in record.statements
            if name not in self._retyped and (moved := self._moved.get(name, name))
        ]

    def _of_page(
        self, entry: Entry, judged: Sequence[tuple[StoredRecord, Verdict]]
    ) -> Iterator[tuple[BrokenRecord, list[str]]]:
        fresh: dict[str, Verdict] | None = None
        for record, verdict in judged:
            reasons = [fault.reason for fault in verdict.faults if fault.statement]
            retyped = {self._retyped[name] for name, _ in record.statements if name in self._retyped}
            if retyped or not verdict.accepted:  # annotation may find what is missing
                fresh = self._annotated(entry) if fresh is None else fresh
                reasons += _still_failing(verdict, retyped, fresh.get(record.id))
            if reasons:
                yield self._trials.broken(entry, record.id, self._step.current), list(dict.fromkeys(reasons))

    def _annotated(self, entry: Entry) -> dict[str, Verdict]:
        candidate, reader = self._step.candidate, self._trials.reader
        if (page := self._trials.read(entry, candidate)) is None:
            return {}
        page = with_confirmations(page, confirmations_of(reader, entry.domain, entry.digest), candidate)
        verdicts = self._validator.check(statements_of(page, Version(candidate, entry.version), reader.names))
        return dict(zip(record_ids(page.annotation.records), verdicts, strict=True))


def _still_failing(carried: Verdict, retyped: set[tuple[NamedNode, str]], fresh: Verdict | None) -> list[str]:
    filled = {name for name, _ in fresh.statements} if fresh else set()
    if lost := sorted(reason for name, reason in retyped if name not in filled):
        return lost
    return [fault.reason for fault in (fresh or carried).faults if not fault.statement]
