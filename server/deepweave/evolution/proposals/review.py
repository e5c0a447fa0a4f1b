"""Carries out the agenda: what is due by itself, and what waits when a person says so."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from deepweave.errors import OntologyError
from deepweave.evolution.changes import AddAlias, AddAttribute, AddInstance, AddMarker, Change, apply
from deepweave.evolution.checks import Check, check
from deepweave.evolution.execution import Outcome, execute, execute_learned
from deepweave.evolution.execution.committing import Progress
from deepweave.evolution.execution.edits import adding
from deepweave.evolution.learning import is_listed
from deepweave.evolution.proposals.notes import Replacement
from deepweave.evolution.proposals.proposal import Decision, Proposal, deciding
from deepweave.evolution.proposals.release import taking_release
from deepweave.integration import is_numeric
from deepweave.ontology import Attribute, Ontology
from deepweave.store import Store, Writer

_NOT_FOR_GOOD = (Check.PINNED, Check.UNDONE)


def learn(store: Store, due: Sequence[Proposal], progress: Progress | None = None) -> Outcome:
    """One version for all that the checks allow. A refused change waits with its reason, for good."""
    domain, changes = due[0].domain, [change for proposal in due for change in proposal.changes]
    outcome = execute_learned(
        store, domain, changes, "learned at ingest", evidence=_evidence(due), progress=progress
    )
    refusals = {
        proposal.id: Decision("waiting", str(conflicts[0]))
        for proposal in due
        if (conflicts := outcome.refused.get(proposal.changes[0])) and conflicts[0].check not in _NOT_FOR_GOOD
    }
    if refusals:
        with store.writing() as writer:
            writer.replace(*deciding(writer, domain, refusals))
    return outcome


def accept(
    store: Store,
    ontology: Ontology,
    proposals: Sequence[Proposal],
    despite: Collection[str] = (),
    dry_run: bool = False,
    progress: Progress | None = None,
) -> Outcome:
    """All or none, as one version."""
    domain, changes = ontology.name, list[Change]()
    for proposal in proposals:
        match proposal.changes:
            case [AddAttribute(new)] if proposal.kind == "attribute":
                changes += adding(apply(ontology, changes), new)
            case own:
                changes += own

    def closing(writer: Writer) -> Replacement:
        old, new = deciding(writer, domain, {proposal.id: Decision("accepted") for proposal in proposals})
        if any(proposal.kind == "release" for proposal in proposals):
            former, taken = taking_release(writer, domain)
            return old + former, new + taken
        return old, new

    kinds = Counter(proposal.kind for proposal in proposals)
    return execute(
        store,
        domain,
        changes,
        "accepted proposals: " + ", ".join(f"{kind} ({count})" for kind, count in kinds.items()),
        evidence=_evidence(proposals),
        despite=despite,
        dry_run=dry_run,
        also=closing,
        cause="accepted",
        progress=progress,
    )


def previewed(store: Store, ontology: Ontology, proposal: Proposal) -> Proposal:
    """A new number with what the checks have against it: that it follows from others, say. It reads pages."""
    change = proposal.changes[0]
    is_a_number = isinstance(change, AddAttribute) and is_numeric(change.definition.kind)
    if proposal.kind != "attribute" or not is_a_number:
        return proposal
    conflicts = check(store, ontology, apply(ontology, proposal.changes), reasoner=False).conflicts
    return replace(proposal, doubt=conflicts[0].summary) if conflicts else proposal


def reject(store: Store, proposals: Sequence[Proposal]) -> None:
    decisions = {proposal.id: Decision("rejected") for proposal in proposals}
    with store.writing() as writer:
        writer.replace(*deciding(writer, proposals[0].domain, decisions))


def renamed(proposal: Proposal, name: str) -> Proposal:
    if not isinstance(change := proposal.changes[0], AddAttribute) or proposal.kind != "attribute":
        raise OntologyError(f"{proposal.id} is no new attribute, so it takes no name")
    return replace(proposal, changes=(AddAttribute(replace(change.definition, name=name)),))


def redirected(proposal: Proposal, target: Attribute) -> Proposal:
    """The proposal's words, for an attribute that is there."""
    changes: list[Change]
    into = target.name
    match proposal.changes[0]:
        case AddAttribute(new) if proposal.kind == "attribute":
            changes = [AddAlias(into, alias) for alias in new.aliases]
            changes += [AddInstance(into, instance) for instance in new.instances if is_listed(target)]
        case _ if proposal.kind == "correction":
            raise OntologyError(f"{proposal.id} comes from a corrected column; correct that column again")
        case AddAlias() | AddInstance() | AddMarker() as change if proposal.kind != "release":
            changes = [replace(change, attribute=into)]
        case _:
            raise OntologyError(f"{proposal.id} is a whole release, and cannot go into one attribute")
    return replace(proposal, changes=tuple(changes))


def _evidence(proposals: Iterable[Proposal]) -> dict[str, str]:
    return {each.changes[0].key: str(each.evidence) for each in proposals if each.evidence.sources}
