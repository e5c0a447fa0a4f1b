"""A store as linked data."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from pyoxigraph import NamedNode

from deepweave.workspace.publishing.resources import Resource, describe, namespaces, summary
from deepweave.workspace.publishing.void import describe_dataset

if TYPE_CHECKING:
    from deepweave.workspace.workspace import Workspace


class Linked:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def describe(self, iri: str, *, public: bool = False) -> Resource | None:
        """What the store says of an IRI, or None if nothing."""
        try:
            node = NamedNode(iri)
        except ValueError:
            return None

        def read() -> Resource | None:
            with self._workspace.store.reading() as reader:
                return describe(reader, node, public)

        return self._workspace.store.consistently(read)

    def at(self, kind: str, path: str, *, public: bool = False) -> Resource | None:
        """What is at kind/path under the base IRI. ontology/PREFIX/NAME is a term, whatever its own IRI."""
        names = self._workspace.store.names
        segments = [path] if kind == "source" else path.split("/")
        if resource := self.describe(names.iri(kind, *segments).value, public=public):
            return resource
        prefix, _, name = path.partition("/")
        with self._workspace.store.reading() as reader:
            namespace = namespaces(reader).get(prefix) if kind == "ontology" else None
        return self.describe(namespace + name, public=public) if namespace else None

    def summaries(self, iris: Iterable[str]) -> dict[str, dict[str, str]]:
        """For each of the store's IRIs, any of its `name`, `price`, `currency`, `source` and `time`."""
        with self._workspace.store.reading() as reader:
            return {iri: summary(reader, NamedNode(iri)) for iri in iris if iri.startswith(reader.names.base)}

    def void(self, address: str | None = None) -> Resource:
        """The dataset's description. `address` is the server's, by default the base IRI."""
        with self._workspace.store.reading() as reader:
            return describe_dataset(reader, self._workspace.settings, address or reader.names.base)
