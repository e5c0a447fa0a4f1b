"""Checks records against SHACL shapes, asking pyshacl each distinct question once.

A constraint sees one value, a record's counts, or one pair of attributes (see `Shapes`). Records that agree
in what it sees get the same result, so one small probe stands for all of them, and for all values of its
class. A publisher's rules can see anything, so they get whole records.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from pyoxigraph import NamedNode

from deepweave.integration.probes import Statement, Violation, violations_of
from deepweave.integration.rules import Rules
from deepweave.integration.shapes import shapes_of
from deepweave.integration.value_classes import ValueClasses, order_class
from deepweave.ontology import Ontology

_MOST_REMEMBERED = 50_000  # answers


class Fault(NamedTuple):
    reason: str
    statement: Statement | None = None  # the value that is set aside; None if it is the whole record


@dataclass(slots=True)
class Verdict:
    statements: list[Statement]  # without the values that are set aside
    faults: list[Fault] = field(default_factory=list)

    @property
    def accepted(self) -> bool:
        return not self.faults or all(fault.statement for fault in self.faults)

    def set_aside(self, statement: Statement, reason: str) -> None:
        self.statements.remove(statement)
        self.faults.append(Fault(reason, statement))


class _Judge:
    """Remembers what some shapes say of each class of probe."""

    def __init__(self, shapes: str) -> None:
        self._shapes = shapes
        self._answers: dict[Hashable, list[Violation]] = {}

    def violations(
        self, classes: Sequence[Hashable], probe: Callable[[int], Sequence[Statement]]
    ) -> list[list[Violation]]:
        """For each of the classes. `probe` gives the member of the one at that place."""
        if len(self._answers) > _MOST_REMEMBERED:
            self._answers = {}
        answers = self._answers
        probes = {each: probe(place) for place, each in enumerate(classes) if each not in answers}
        found = violations_of(self._shapes, probes)
        answers |= {each: found.get(each, []) for each in probes}
        return [answers[each] for each in classes]


_judge_of = lru_cache(maxsize=12)(_Judge)  # most versions keep the shapes of the one before


class Validator:
    def __init__(self, ontology: Ontology) -> None:
        self._values, self._counts, self._order = map(_judge_of, shapes_of(ontology))
        self._classes = ValueClasses(ontology)
        self._rules = Rules(ontology) if ontology.rules else None
        self._pairs = [
            (
                NamedNode(ontology.namespace + attribute.name),
                NamedNode(ontology.namespace + attribute.exceeds),
            )
            for attribute in ontology.attributes
            if attribute.exceeds
        ]

    def check(self, records: Iterable[Iterable[Statement]]) -> list[Verdict]:
        """Set aside bad values, then judge what is left. Of too many values, the first is kept."""
        verdicts = [Verdict(list(dict.fromkeys(statements))) for statements in records]
        self._set_aside_bad_values(verdicts)
        counted = self._count_violations(verdicts)
        for verdict, violations in zip(verdicts, counted, strict=True):
            for violation in violations:
                if violation.is_surplus:
                    for extra in [each for each in verdict.statements if each[0].value == violation.path][1:]:
                        verdict.set_aside(extra, violation.reason)
        for higher, lower in self._pairs:
            self._set_aside_disorder(verdicts, higher, lower)
        self._apply_rules(verdicts)
        doubtful = [each for each, found in zip(verdicts, counted, strict=True) if found or each.faults]
        for verdict, violations in zip(doubtful, self._count_violations(doubtful), strict=True):
            verdict.faults += [Fault(violation.reason) for violation in violations]
        return verdicts

    def _set_aside_bad_values(self, verdicts: list[Verdict]) -> None:
        values = list({statement: None for verdict in verdicts for statement in verdict.statements})
        found = self._values.violations(list(map(self._classes.of_value, values)), lambda at: [values[at]])
        bad = {value: own[0].reason for value, own in zip(values, found, strict=True) if own}
        for verdict in verdicts if bad else ():
            for statement in [statement for statement in verdict.statements if statement in bad]:
                verdict.set_aside(statement, bad[statement])

    def _set_aside_disorder(self, verdicts: list[Verdict], higher: NamedNode, lower: NamedNode) -> None:
        suspects = [
            (verdict, (statement, *(each for each in verdict.statements if each[0] == lower)))
            for verdict in verdicts
            for statement in verdict.statements
            if statement[0] == higher
        ]
        found = self._order.violations(
            [order_class(each) for _, each in suspects], lambda at: suspects[at][1]
        )
        for (verdict, probe), violations in zip(suspects, found, strict=True):
            if violations:
                verdict.set_aside(probe[0], violations[0].reason)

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
        outlines = [self._classes.of_counts(verdict.statements) for verdict in verdicts]
        return self._counts.violations(outlines, lambda at: verdicts[at].statements)


@lru_cache(maxsize=4)
def validator_of(ontology: Ontology) -> Validator:
    """One that remembers its answers from call to call."""
    return Validator(ontology)
