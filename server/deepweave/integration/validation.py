"""Checks records against SHACL shapes, asking pyshacl each distinct question once.

A constraint sees one value, a record's counts, or one pair of attributes (see `Shapes`). Records that agree
in what it sees get the same result, so one small probe stands for all of them. A publisher's rules can see
anything, so they get whole records.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from pyoxigraph import NamedNode

from deepweave.integration.probes import Statement, Violation, violations_of
from deepweave.integration.rules import Rules
from deepweave.integration.shapes import shapes_of
from deepweave.ontology import Ontology
from deepweave.store import term

_TYPE = term("rdf", "type")


class Fault(NamedTuple):
    reason: str
    statement: Statement | None = None  # the value that is set aside; None if it is the whole record


@dataclass(slots=True)
class Verdict:
    statements: list[Statement]  # without the values that are set aside
    faults: list[Fault] = field(default_factory=list)

    @property
    def accepted(self) -> bool:
        return all(fault.statement for fault in self.faults)

    def set_aside(self, statement: Statement, reason: str) -> None:
        self.statements.remove(statement)
        self.faults.append(Fault(reason, statement))


class Validator:
    def __init__(self, ontology: Ontology) -> None:
        self._shapes = shapes_of(ontology)
        self._rules = Rules(ontology) if ontology.rules else None
        self._pairs = [
            (
                NamedNode(ontology.namespace + attribute.name),
                NamedNode(ontology.namespace + attribute.exceeds),
            )
            for attribute in ontology.attributes
            if attribute.exceeds
        ]
        self._by_outline: dict[Hashable, list[Violation]] = {}

    def check(self, records: Iterable[Iterable[Statement]]) -> list[Verdict]:
        """Set aside bad values, then judge what is left. Of too many values, the first is kept."""
        verdicts = [Verdict(list(dict.fromkeys(statements))) for statements in records]
        self._set_aside_bad_values(verdicts)
        for verdict, violations in zip(verdicts, self._count_violations(verdicts), strict=True):
            for violation in violations:
                if violation.is_surplus:
                    for extra in [each for each in verdict.statements if each[0].value == violation.path][1:]:
                        verdict.set_aside(extra, violation.reason)
        for higher, lower in self._pairs:
            self._set_aside_disorder(verdicts, higher, lower)
        self._apply_rules(verdicts)
        for verdict, violations in zip(verdicts, self._count_violations(verdicts), strict=True):
            verdict.faults += [Fault(violation.reason) for violation in violations]
        return verdicts

    def _set_aside_bad_values(self, verdicts: list[Verdict]) -> None:
        probes = {statement: [statement] for verdict in verdicts for statement in verdict.statements}
        bad = violations_of(self._shapes.values, probes)
        for verdict in verdicts if bad else ():
            for statement in [statement for statement in verdict.statements if statement in bad]:
                verdict.set_aside(statement, bad[statement][0].reason)

    def _set_aside_disorder(self, verdicts: list[Verdict], higher: NamedNode, lower: NamedNode) -> None:
        suspects = [
            (verdict, (statement, *(each for each in verdict.statements if each[0] == lower)))
            for verdict in verdicts
            for statement in verdict.statements
            if statement[0] == higher
        ]
        bad = violations_of(self._shapes.order, {probe: probe for _, probe in suspects})
        for verdict, probe in suspects:
            if probe in bad:
                verdict.set_aside(probe[0], bad[probe][0].reason)

    def _apply_rules(self, verdicts: list[Verdict]) -> None:
        """A record that loses a value is judged again, so that what is stored passes every rule."""
        while self._rules and verdicts:
            found = self._rules.violations([verdict.statements for verdict in verdicts])
            judged, verdicts = verdicts, []
            for verdict, violations in zip(judged, found, strict=True):
                if culprits := {statement: reason for reason, statement in violations if statement}:
                    for statement, reason in culprits.items():
                        verdict.set_aside(statement, reason)
                    verdicts.append(verdict)
                else:
                    verdict.faults += [Fault(reason) for reason, _ in violations]

    def _count_violations(self, verdicts: list[Verdict]) -> list[list[Violation]]:
        outlines = [_outline(verdict.statements) for verdict in verdicts]
        probes = {
            outline: verdict.statements
            for outline, verdict in zip(outlines, verdicts, strict=True)
            if outline not in self._by_outline
        }
        found = violations_of(self._shapes.counts, probes)
        self._by_outline |= {outline: found.get(outline, []) for outline in probes}
        return [self._by_outline[outline] for outline in outlines]


def _outline(statements: list[Statement]) -> Hashable:
    return frozenset(
        Counter([(name, value) if name == _TYPE else name for name, value in statements]).items()
    )
