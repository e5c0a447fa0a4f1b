"""A person's changes to a store's ontologies and records, all through the same checks."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from deepweave.errors import OntologyError
from deepweave.evolution import changes as c
from deepweave.evolution import checks, execution
from deepweave.evolution.execution import Outcome, edits
from deepweave.integration import confirm_values, forget_values
from deepweave.ontology import (
    Alias,
    Attribute,
    Instance,
    builtin_domains,
    file_triples,
    load_ontology,
    load_rules,
)
from deepweave.resources import ONTOLOGY
from deepweave.store import Store, Version, is_pinned, latest_version, set_pinned, stored_name
from deepweave.values import Kind

if TYPE_CHECKING:
    from deepweave.workspace.batches import Progress
    from deepweave.workspace.workspace import Workspace

Texts = str | Iterable[str]
Number = Decimal | float | str
_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Edits:
    """A change gives an `Outcome`, or raises `RefusedError` and leaves the store as it was."""

    _workspace: Workspace
    _despite: tuple[str, ...] = ()
    _dry_run: bool = False
    _progress: Progress | None = None

    def using(self, *, despite: Texts = (), dry_run: bool = False, progress: Progress | None = None) -> Edits:
        """The same edits with some checks waived, or only tried, or with progress in pages."""
        return Edits(self._workspace, _listed(despite), dry_run, progress)

    def add(
        self,
        domain: str,
        attribute: str,
        kind: str = "text",
        *,
        aliases: Texts = (),
        instances: Texts = (),
        units: Texts = (),
        patterns: Texts = (),
        required: bool = False,
        many: bool = False,
        description: str = "",
    ) -> Outcome:
        definition = Attribute(
            attribute,
            _kind(kind),
            description,
            aliases=tuple(Alias(text) for text in _listed(aliases)),
            required=required,
            many=many,
            instances=tuple(map(Instance, _listed(instances))),
            patterns=tuple(sorted(_listed(patterns))),
            units=tuple(map(Instance, sorted(_listed(units)))),
        )
        return self.apply(domain, lambda current: edits.adding(current, definition))

    def rename(self, domain: str, attribute: str, to: str) -> Outcome:
        return self.apply(
            domain, lambda current: edits.unless_retired(current, c.RenameAttribute(attribute, to), to)
        )

    def merge(self, domain: str, attribute: str, into: str) -> Outcome:
        return self.apply(
            domain, lambda current: edits.unless_retired(current, c.MergeAttribute(attribute, into), into)
        )

    def retire(self, domain: str, attribute: str) -> Outcome:
        return self.apply(
            domain, lambda current: edits.unless_retired(current, c.RetireAttribute(attribute), None)
        )

    def retype(
        self,
        domain: str,
        attribute: str,
        kind: str | None = None,
        *,
        required: bool | None = None,
        many: bool | None = None,
        minimum: Number | None = None,
        maximum: Number | None = None,
    ) -> Outcome:
        """What is not given stays as it is. The bound "none" removes one."""
        given = {"kind": kind and _kind(kind), "required": required, "many": many}
        facets: dict[str, object] = {facet: value for facet, value in given.items() if value is not None}
        bounds = {"minimum": minimum, "maximum": maximum}
        facets |= {facet: _bound(value) for facet, value in bounds.items() if value is not None}
        if not facets:
            raise OntologyError(f"{attribute}: give a kind, or a constraint to set")
        return self.apply(domain, edits.retyping(attribute, facets))

    def add_aliases(self, domain: str, attribute: str, aliases: Texts, language: str = "") -> Outcome:
        changes = [c.AddAlias(attribute, Alias(text, language)) for text in _listed(aliases)]
        return self.apply(domain, changes)

    def remove_aliases(self, domain: str, attribute: str, aliases: Texts) -> Outcome:
        return self.apply(
            domain, lambda current: edits.removing_aliases(current.attribute(attribute), _listed(aliases))
        )

    def add_instances(
        self, domain: str, attribute: str, values: Texts, *, spellings: Texts = (), broader: str | None = None
    ) -> Outcome:
        values, spellings = _listed(values), _listed(spellings)
        if spellings and len(values) > 1:
            raise OntologyError("spellings belong to one value; add the values one at a time")
        changes = [c.AddInstance(attribute, Instance(value, spellings, broader)) for value in values]
        return self.apply(domain, changes)

    def remove_instances(self, domain: str, attribute: str, values: Texts) -> Outcome:
        return self.apply(
            domain, lambda current: edits.removing_instances(current.attribute(attribute), _listed(values))
        )

    def set_rules(self, domain: str, file: str | Path | None = None, *, remove: Texts = ()) -> Outcome:
        """Add the SHACL shapes in a file, in place of any with their names, and remove others by name."""
        return self.apply(
            domain,
            lambda current: edits.setting_rules(
                current, load_rules(file, current) if file else (), _listed(remove)
            ),
        )

    def apply(self, domain: str, changes: execution.Edit, reason: str = "") -> Outcome:
        """Any changes of `deepweave.evolution.changes`, as one version."""
        name = self._name(domain)
        return execution.execute(
            self._store,
            name,
            changes,
            reason,
            despite=self._despite,
            dry_run=self._dry_run,
            progress=self._progress,
        )

    def import_file(self, file: str | Path) -> Outcome:
        """Make an ontology file, or a built-in domain, the next version of its domain, or the first."""
        path = _file(file)
        ontology = load_ontology(path)
        if self._dry_run and not Store.exists(self._workspace.settings):
            report = execution.passed(self.check(path))
            return Outcome(Version(ontology, 1), True, (), {}, report)
        self._workspace.create()
        return execution.import_file(
            self._store, path, ontology, despite=self._despite, dry_run=self._dry_run, progress=self._progress
        )

    def check(self, file: str | Path, against: str | Path | None = None) -> checks.Report:
        """Check a file as the successor of another, or else of the store's or the built-in version."""
        path = _file(file)
        candidate, store, current = load_ontology(path), None, None
        if against:
            current = load_ontology(against)
        elif Store.exists(self._workspace.settings):
            with (store := self._store).reading() as reader:
                current = (version := latest_version(reader, candidate.name)) and version.ontology
        if current is None and candidate.name in builtin_domains():
            store, current = None, load_ontology(candidate.name)
        candidate = c.keeping_terms(current, candidate) if current else candidate
        return checks.check(store, current, candidate, despite=self._despite, axioms=file_triples(path))

    def rollback(self, domain: str, version: int) -> Outcome:
        former = self._workspace.versions.get(domain, version)
        return execution.rollback(self._store, former, dry_run=self._dry_run, progress=self._progress)

    def pin(self, domain: str, pinned: bool = True) -> None:
        """While a domain is pinned, everything that ingest learns waits as a proposal."""
        name = self._name(domain)
        with self._store.writing() as writer:
            set_pinned(writer, name, pinned)

    def unpin(self, domain: str) -> None:
        self.pin(domain, False)

    def is_pinned(self, domain: str) -> bool:
        name = self._workspace.ontology(domain).name
        with self._store.reading() as reader:
            return is_pinned(reader, name)

    def confirm(self, record: str, attributes: Texts | None = None) -> dict[str, list[str]]:
        """Vouch for a record's values, by default all. No later annotation changes them."""
        return self._settled(confirm_values(self._store, record, _listed(attributes or ()) or None, {}))

    def correct(self, record: str, values: Mapping[str, object]) -> dict[str, list[str]]:
        """Give attributes a value, a list of them, or None for no value."""
        lists = {name: own if isinstance(own, list | tuple) else [own] for name, own in values.items()}
        texts = {name: [str(each) for each in own if each is not None] for name, own in lists.items()}
        return self._settled(confirm_values(self._store, record, (), texts))

    def unconfirm(self, record: str, attributes: Texts | None = None) -> list[str]:
        """Leave confirmed or corrected values, by default all of the record's, to annotation again."""
        return self._settled(forget_values(self._store, record, _listed(attributes or ())))

    @property
    def _store(self) -> Store:
        return self._workspace.store

    def _settled(self, result: _Result) -> _Result:
        execution.finish(self._store)  # another source may have the same page
        return result

    def _name(self, domain: str) -> str:
        """The stored domain's. A built-in one can be changed before its first ingest."""
        if domain.strip().lower() in builtin_domains() and not self._dry_run and not self._has(domain):
            self._workspace.create()
            execution.adopt(self._store, load_ontology(domain))
        return self._workspace.ontology(domain).name

    def _has(self, domain: str) -> bool:
        if not Store.exists(self._workspace.settings):
            return False
        with self._store.reading() as reader:
            return stored_name(reader, domain) is not None


def _listed(texts: Texts) -> tuple[str, ...]:
    return tuple(dict.fromkeys(text.strip() for text in ([texts] if isinstance(texts, str) else texts)))


def _file(file: str | Path) -> Path:
    is_builtin = isinstance(file, str) and file.strip().lower() in builtin_domains()
    return ONTOLOGY / f"{str(file).strip().lower()}.ttl" if is_builtin else Path(file)


def _kind(text: str) -> Kind:
    try:
        return Kind(text.strip().lower())
    except ValueError:
        raise OntologyError(f"{text!r} is no kind of value; use one of {', '.join(Kind)}") from None


def _bound(number: Number) -> Decimal | None:
    if (text := str(number).strip().lower()) == "none":
        return None
    if not re.fullmatch(r"-?[0-9]{1,19}(\.[0-9]{1,18})?", text):
        raise OntologyError(f"the bound {text!r} is not a number such as 1234.5, or none")
    return Decimal(text)
