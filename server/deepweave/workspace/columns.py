"""Corrects a column once, for all of a source's pages."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from deepweave.errors import NotFoundError, PageError
from deepweave.evolution.execution import finish
from deepweave.evolution.proposals import Proposal
from deepweave.evolution.proposals.corrected import corrected_proposals
from deepweave.integration import (
    Correction,
    Ledger,
    corrections_of,
    plan_corrections,
    record_iri,
    stored_details,
    write_corrections,
)

if TYPE_CHECKING:
    from deepweave.workspace.batches import Progress
    from deepweave.workspace.workspace import Workspace


@dataclass(frozen=True)
class Mended:
    correction: Correction
    records: int  # whose values changed
    pages: int  # annotated again
    proposals: list[Proposal]
    failures: list[PageError]  # pages that could not be, and keep their records


class Columns:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def correct(
        self,
        record: str,
        attribute: str,
        to: str | None,
        *,
        swap: bool = False,
        progress: Progress | None = None,
    ) -> Mended:
        """The column that gives this record its `attribute` is `to`, or no attribute, throughout its source.

        With `swap`, the column that has `to` takes `attribute`.
        """
        return self._mend([], plan_corrections(self._workspace.store, record, attribute, to, swap), progress)

    def undo(self, correction: str, *, progress: Progress | None = None) -> Mended:
        """Leave the column to annotation again. Both halves of a swap go together."""
        chosen = self.get(correction)
        halves = (each for each in self.corrections() if each.time == chosen.time and each != chosen)
        return self._mend([chosen, *halves], [], progress)

    def corrections(self) -> list[Correction]:
        """Oldest first."""
        with self._workspace.store.reading() as reader:
            return corrections_of(reader)

    def get(self, correction: str) -> Correction:
        for each in self.corrections():
            if each.id == correction.strip().lower():
                return each
        raise NotFoundError(f"{correction}: no such correction; `deepweave column list` shows their ids")

    def _mend(
        self, gone: Sequence[Correction], fresh: Sequence[Correction], progress: Progress | None
    ) -> Mended:
        store, first = self._workspace.store, [*gone, *fresh][0]
        before = self._readings(first)
        write_corrections(store, gone, fresh)
        done, after = finish(store, progress), self._readings(first)
        changed = sum(before.get(record) != after.get(record) for record in before | after)
        alike = [each for each in self.corrections() if each.domain == first.domain]
        ontology = self._workspace.ontology(first.domain)
        ids = {proposal.id for proposal in corrected_proposals(fresh, ontology)}
        proposals = [each for each in corrected_proposals(alike, ontology) if each.id in ids]
        return Mended(first, changed, done.pages, proposals, done.failures)

    def _readings(self, correction: Correction) -> dict[str, int]:
        """A hash of the values of each of the source's records."""
        with self._workspace.store.reading() as reader:
            iris = (
                record_iri(entry.key, record_id, reader.names)
                for entry in Ledger(reader).entries()
                if (entry.domain, entry.source) == (correction.domain, correction.source)
                for record_id in entry.records
            )
            return {
                iri.value: hash(
                    frozenset((name, v.typed) for name, own in record.values.items() for v in own)
                )
                for iri in iris
                if (record := stored_details(iri, reader))
            }
