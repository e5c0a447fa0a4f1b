"""A store's ontology versions: their log, their differences and their files."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from deepweave.errors import OntologyError
from deepweave.ontology import (
    Ontology,
    OntologyFile,
    builtin_domains,
    load_ontology,
    ontology_rdfxml,
    ontology_turtle,
    read_file,
)
from deepweave.store import (
    LogEntry,
    Reader,
    Version,
    domain_names,
    latest_number,
    read_version,
    stored_name,
    version_log,
)
from deepweave.workspace.differences import Diff, Side
from deepweave.workspace.domains import find_domain

if TYPE_CHECKING:
    from deepweave.workspace.workspace import Workspace

Reference = int | str | Path  # a version's number, "built-in", or a file
Syntax = Literal["turtle", "rdfxml"]

_NUMBER = re.compile(r"v?([0-9]{1,9})", re.IGNORECASE)


class Versions:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def names(self) -> list[str]:
        """The store's domains."""
        with self._workspace.store.reading() as reader:
            return domain_names(reader)

    def get(self, name: str, number: int | None = None) -> Version:
        """A version of a stored domain, by default the newest."""
        with self._workspace.store.reading() as reader:
            name = _stored(reader, name)
            latest = latest_number(reader, name)
            if version := read_version(reader, name, latest if number is None else number):
                return version
        raise OntologyError(f"{name} has no version {number}; they go from 1 to {latest}")

    def find(self, domain: str | Path, number: int | None = None) -> tuple[Ontology, int | None]:
        """Like `get`, but without a number a built-in domain or a file will do, and then has none."""
        if number is None:
            return find_domain(domain, self._workspace.settings)[:2]
        return self.get(str(domain), number)

    def log(self, name: str) -> list[LogEntry]:
        """Every version with its changes, oldest first."""
        with self._workspace.store.reading() as reader:
            return version_log(reader, _stored(reader, name))

    def diff(self, name: str, a: Reference | None = None, b: Reference | None = None) -> Diff:
        """By default `b` is the newest version, and `a` the one before it."""
        after = self._side(name, b)
        if a is None:
            a = max(1, self.get(name).number - 1) if b is None else None
        return Diff(self._side(name, a), after)

    @staticmethod
    def diff_files(a: str | Path, b: str | Path) -> Diff:
        """It needs no store."""
        return Diff(_file_side(a), _file_side(b))

    def export(self, domain: str | Path, number: int | None = None, syntax: Syntax = "turtle") -> str:
        """The text of a file that holds the version."""
        return {"turtle": ontology_turtle, "rdfxml": ontology_rdfxml}[syntax](self.find(domain, number)[0])

    def _side(self, name: str, reference: Reference | None) -> Side:
        if isinstance(reference, str):
            if reference.lower() == "built-in":
                if name.lower() not in builtin_domains():
                    raise OntologyError(f"{name} is not built in; these are: {', '.join(builtin_domains())}")
                return Side(f"{name} built-in", OntologyFile(load_ontology(name)))
            if numbered := _NUMBER.fullmatch(reference):
                reference = int(numbered[1])
        if isinstance(reference, str | Path):
            return _file_side(reference)
        ontology, number = self.find(name, reference)
        return Side(f"{ontology.name} {number}" if number else name, OntologyFile(ontology))


def _file_side(file: str | Path) -> Side:
    return Side(str(file), read_file(file))


def _stored(reader: Reader, name: str) -> str:
    if stored := stored_name(reader, name):
        return stored
    names = ", ".join(domain_names(reader)) or "none yet"
    raise OntologyError(f"{name}: the store has no such domain; it has {names}")
