"""The changes that ingested pages suggest, and that wait for a person's word."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING

from deepweave.errors import OntologyError
from deepweave.evolution import proposals as review
from deepweave.evolution.proposals import Proposal
from deepweave.ontology import Ontology
from deepweave.store import domain_names

if TYPE_CHECKING:
    from deepweave.evolution.execution import Outcome
    from deepweave.workspace.batches import Progress
    from deepweave.workspace.workspace import Workspace

Ids = str | Iterable[str]


class Proposals:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def waiting(
        self, domain: str | None = None, *, decided: bool = False, tried: bool = True
    ) -> list[Proposal]:
        """Of one domain, or of all. `decided` adds those that were rejected or undone.

        Unless `tried` is false, each new number is tried on stored pages, since it may follow from others.
        """
        store = self._workspace.store
        with store.reading() as reader:
            names = domain_names(reader) if domain is None else [domain]
        return [
            review.previewed(store, ontology, proposal) if tried else proposal
            for ontology in map(self._workspace.ontology, names)
            for proposal in self._all(ontology)
            if decided or proposal.state == "waiting"
        ]

    def get(self, domain: str, ids: Ids) -> list[Proposal]:
        return self._chosen(self._workspace.ontology(domain), ids)

    def accept(
        self,
        domain: str,
        ids: Ids,
        *,
        name: str | None = None,
        into: str | None = None,
        despite: Collection[str] = (),
        dry_run: bool = False,
        progress: Progress | None = None,
    ) -> Outcome:
        """Make the changes as one version, or raise `RefusedError` and make none.

        A new attribute can take another `name`. Any proposal's words can go `into` another attribute.
        """
        store, ontology = self._workspace.store, self._workspace.ontology(domain)
        with store.reading() as reader:
            decisions = review.decisions_of(reader, ontology.name)
        # Accepting again changes nothing, and finishes the annotation if that was interrupted.
        chosen = self._chosen(
            ontology, ids, {key for key, each in decisions.items() if each.state == "accepted"}
        )
        if name is not None and (into is not None or len(chosen) > 1):
            raise OntologyError("a new name is for one proposal alone, which goes into no other attribute")
        if name is not None:
            chosen = [review.renamed(proposal, name) for proposal in chosen]
        elif into is not None:
            chosen = [review.redirected(proposal, ontology.attribute(into)) for proposal in chosen]
        return review.accept(store, ontology, chosen, despite, dry_run, progress)

    def reject(self, domain: str, ids: Ids) -> list[Proposal]:
        """They are not proposed or learned again, whatever evidence comes. `accept` still takes them."""
        chosen = self.get(domain, ids)
        review.reject(self._workspace.store, chosen)
        return chosen

    def _chosen(self, ontology: Ontology, ids: Ids, done: Collection[str] = ()) -> list[Proposal]:
        known = {proposal.id: proposal for proposal in self._all(ontology)}
        wanted = dict.fromkeys(each.strip().lower() for each in ([ids] if isinstance(ids, str) else ids))
        advice = f"`deepweave ontology proposals {ontology.name}` lists them"
        if not wanted:
            raise OntologyError(f"give the id of a proposal; {advice}")
        if unknown := [each for each in wanted if each not in known and each not in done]:
            raise OntologyError(f"{ontology.name} has no proposal {unknown[0]!r}; {advice}")
        return [known[each] for each in wanted if each in known]

    def _all(self, ontology: Ontology) -> list[Proposal]:
        with self._workspace.store.reading() as reader:
            agenda = review.agenda_of(reader, ontology, self._workspace.settings)
        return [*agenda.waiting, *agenda.due, *agenda.decided]
