"""The ways in which a stored domain changes."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence

from pyoxigraph import Triple

from deepweave.errors import OntologyError
from deepweave.evolution.changes import Change, apply, keeping_terms
from deepweave.evolution.checks import Check, Conflict, RefusedError, Report, check, check_return, screen
from deepweave.evolution.execution.committing import Also, Outcome, Plan, Progress, State, Why, carry_out
from deepweave.ontology import Ontology
from deepweave.store import Cause, Store, Version, undone_keys

# A function is asked again if another command changes the ontology first.
Edit = Sequence[Change] | Callable[[Ontology], Sequence[Change]]


def execute(
    store: Store,
    name: str,
    wanted: Edit | Ontology,
    reason: str,
    *,
    cause: Cause = "edited",
    evidence: Mapping[str, str] | None = None,
    despite: Collection[str] = (),
    axioms: Sequence[Triple] = (),
    dry_run: bool = False,
    also: Also | None = None,
    progress: Progress | None = None,
) -> Outcome:
    """A person's decision: all of it, or a `RefusedError`. A whole ontology may be a domain's first."""

    def plan(state: State) -> Plan:
        current = state.version.ontology if state.version else None
        if isinstance(wanted, Ontology):
            candidate = keeping_terms(current, wanted) if current else wanted
        else:
            current = _stored(state, name)
            candidate = apply(current, wanted(current) if callable(wanted) else wanted)
        return checked_plan(store, current, candidate, despite, axioms)

    return carry_out(store, name, plan, Why(cause, reason, evidence), also, progress, dry_run)


def execute_learned(
    store: Store,
    name: str,
    changes: Sequence[Change],
    reason: str,
    *,
    evidence: Mapping[str, str] | None = None,
    also: Also | None = None,
    progress: Progress | None = None,
) -> Outcome:
    """The changes that pass become one version, and the others are in `refused`."""

    def plan(state: State) -> Plan:
        current = _stored(state, name)
        with store.reading() as reader:
            undone = undone_keys(reader, name)
        refused: dict[Change, tuple[Conflict, ...]] = {
            change: (bar,) for change in changes if (bar := _bar(change, undone, state, name))
        }
        if allowed := [change for change in changes if change not in refused]:
            refused |= screen(store, current, allowed)
        return Plan(apply(current, (change for change in allowed if change not in refused)), refused=refused)

    return carry_out(store, name, plan, Why("learned", reason, evidence), also, progress)


def adopt(store: Store, builtin: Ontology) -> Outcome:
    """Make a built-in domain the store's first version of it, unless there is one."""

    def plan(state: State) -> Plan:
        return Plan(state.version.ontology if state.version else builtin)

    return carry_out(store, builtin.name, plan, Why("built-in", "the built-in ontology"))


def rollback(
    store: Store, former: Version, *, dry_run: bool = False, progress: Progress | None = None
) -> Outcome:
    """Add a version equal to a former one."""
    name = former.ontology.name

    def plan(state: State) -> Plan:
        return Plan(former.ontology, passed(check_return(store, _stored(state, name), former.ontology)))

    why = Why("rollback", f"back to version {former.number}")
    return carry_out(store, name, plan, why, progress=progress, dry_run=dry_run)


def checked_plan(
    store: Store,
    current: Ontology | None,
    candidate: Ontology,
    despite: Collection[str],
    axioms: Sequence[Triple],
) -> Plan:
    if candidate == current and not axioms:
        return Plan(candidate)
    return Plan(candidate, passed(check(store, current, candidate, despite=despite, axioms=axioms)))


def _stored(state: State, name: str) -> Ontology:
    if state.version is None:
        raise OntologyError(f"{name}: the store has no such domain")
    return state.version.ontology


def passed(report: Report) -> Report:
    if not report.passed:
        raise RefusedError(report)
    return report


def _bar(change: Change, undone: set[str], state: State, name: str) -> Conflict | None:
    if change.key in undone:
        return Conflict(Check.UNDONE, "a rollback or an edit has undone this change")
    return Conflict(Check.PINNED, f"{name} is pinned") if state.is_pinned else None
