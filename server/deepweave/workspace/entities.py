"""The things that records are about."""

from __future__ import annotations

from collections.abc import Sequence

from deepweave.integration import Entity, decide, entity_of
from deepweave.store import Store


class Entities:
    """A record or an entity is named by its IRI, or by that IRI's last part."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def get(self, reference: str) -> Entity:
        """An entity, or that of a record. The IRI of one that was joined to another gives that other."""
        with self._store.reading() as reader:
            return entity_of(reader, reference)

    def join(self, references: Sequence[str]) -> Entity:
        """Make one entity of these records' entities, or of these entities."""
        with self._store.writing() as writer:
            return decide(writer, "join", _listed(references))

    def split(self, records: str | Sequence[str]) -> Entity:
        """Make these records' offers an entity of their own, which no other offer joins by itself."""
        with self._store.writing() as writer:
            return decide(writer, "split", _listed(records))

    def undo(self, reference: str) -> Entity:
        """Withdraw the joins and splits of a record's offer, or of all an entity's offers."""
        with self._store.writing() as writer:
            return decide(writer, "undo", [reference])


def _listed(references: str | Sequence[str]) -> Sequence[str]:
    return [references] if isinstance(references, str) else references
