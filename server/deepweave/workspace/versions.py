"""A store's ontology versions: their log, their differences and their files."""

from __future__ import annotations

from typing import TYPE_CHECKING

from deepweave.errors import OntologyError
from deepweave.store import Version, domain_names, latest_number, read_version, stored_name

if TYPE_CHECKING:
    from deepweave.workspace.workspace import Workspace


class Versions:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def get(self, name: str, number: int | None = None) -> Version:
        """A version of a stored domain, by default the newest."""
        with self._workspace.store.reading() as reader:
            if (stored := stored_name(reader, name)) is None:
                names = ", ".join(domain_names(reader)) or "none yet"
                raise OntologyError(f"{name}: the store has no such domain; it has {names}")
            latest = latest_number(reader, stored)
            if version := read_version(reader, stored, latest if number is None else number):
                return version
        raise OntologyError(f"{stored} has no version {number}; its newest is {latest}")
