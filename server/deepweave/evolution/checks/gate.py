"""Runs the checks that a change calls for."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from contextlib import nullcontext

from pyoxigraph import Triple

from deepweave.errors import OntologyError
from deepweave.evolution.changes import Change, apply
from deepweave.evolution.checks.aliases import shared_aliases
from deepweave.evolution.checks.confirmed import wronged_records
from deepweave.evolution.checks.consistency import consistency
from deepweave.evolution.checks.records import broken_records
from deepweave.evolution.checks.redundancy import redundancies
from deepweave.evolution.checks.report import WAIVABLE, Check, Conflict, Report
from deepweave.evolution.checks.structure import changed_structure, whole_structure
from deepweave.evolution.checks.transition import Transition
from deepweave.evolution.checks.trials import Trials, trials_of
from deepweave.ontology import Ontology
from deepweave.store import Store


def check(
    store: Store | None,
    current: Ontology | None,
    candidate: Ontology,
    *,
    despite: Collection[str] = (),
    axioms: Sequence[Triple] = (),
    reasoner: bool = True,
) -> Report:
    """Whether the candidate may follow the current ontology. Nothing is changed.

    With the `axioms` of its file, or with no current ontology, all of it is checked, not only what is new.
    """
    if unknown := sorted(set(despite) - set(WAIVABLE)):
        raise OntologyError(f"{unknown[0]!r} is no check that can be waived; those are {', '.join(WAIVABLE)}")
    with trials_of(store) if store and current else nullcontext() as trials:
        report = _checked(trials, current, candidate, axioms, reasoner)
    waived = [conflict.summary for conflict in report.conflicts if conflict.check in despite]
    standing = [conflict for conflict in report.conflicts if conflict.check not in despite]
    return Report(tuple(standing), report.skipped, tuple(waived))


def check_return(store: Store, current: Ontology, former: Ontology) -> Report:
    """A former version has passed before. Only values that were confirmed since can stand against it."""
    with trials_of(store) as trials:
        return Report(tuple(wronged_records(Transition(current, former), trials, misreadings=False)))


def screen(store: Store, current: Ontology, changes: Sequence[Change]) -> dict[Change, tuple[Conflict, ...]]:
    """The changes to leave out so that the rest pass together. Of two that clash, the earlier one stays."""
    refused: dict[Change, tuple[Conflict, ...]] = {}

    def admitted(ontology: Ontology, group: Sequence[Change]) -> Ontology:
        try:
            candidate = apply(ontology, group)
            # The commonest refusal is the cheapest to find.
            conflicts = (
                tuple(shared_aliases(ontology, candidate)) or _checked(trials, ontology, candidate).conflicts
            )
        except OntologyError as error:
            conflicts = (Conflict(Check.SHAPES, str(error)),)
        if not conflicts:
            return candidate
        if len(group) == 1:
            refused[group[0]] = conflicts
            return ontology
        half = len(group) // 2
        return admitted(admitted(ontology, group[:half]), group[half:])

    with trials_of(store) as trials:
        admitted(current, changes)
    return refused


def _checked(
    trials: Trials | None,
    current: Ontology | None,
    candidate: Ontology,
    axioms: Sequence[Triple] = (),
    reasoner: bool = True,
) -> Report:
    step = Transition(current, candidate) if current else None
    if trials and current and current.namespace != candidate.namespace:
        message = (
            f"the store's {current.name} has the namespace <{current.namespace}>, not <{candidate.namespace}>"
        )
        return Report((Conflict(Check.SHAPES, f"{message}; use that one, or another dw:prefix"),))
    flaws = changed_structure(step) if step and not axioms else whole_structure(candidate)
    conflicts, skipped = [*flaws, *shared_aliases(current, candidate)], list[str]()
    if flaws:  # the other checks would have to use a faulty ontology
        return Report(tuple(conflicts))
    if reasoner and (axioms or not (step and step.is_wording)):  # words are annotations, which OWL ignores
        logic = consistency(candidate, axioms)
        conflicts += logic.conflicts
        skipped += logic.skipped
    if step:
        conflicts += redundancies(step, trials)
    if step and trials:
        conflicts += broken_records(step, trials) if not step.is_wording else ()
        conflicts += wronged_records(step, trials)
        skipped += map(str, trials.unreadable.values())
    return Report(tuple(conflicts), tuple(skipped))
