"""Which wrapper reads a page that is ingested, and in which domain."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from deepweave.errors import OntologyError, RedesignError, WrapperError
from deepweave.evolution.building import header_of
from deepweave.evolution.changes import record_version
from deepweave.evolution.naming import attribute_name, free_name, is_name
from deepweave.integration import Ledger, Wrapped, attributes_for, short_hash, wrapper_text, wrapper_uses
from deepweave.ontology import Alias, Attribute, Ontology, builtin_domains
from deepweave.pages import Origin, Page, SourceNamer
from deepweave.store import Reader, Store, known_templates, stored_name
from deepweave.values import Kind
from deepweave.workspace.results import tell
from deepweave.workspace.wrapping import GivenWrapper, WrapperRunner, lacking_fields
from deepweave.wrappers import Wrapper, wrapper_from_json, wrapper_to_json

if TYPE_CHECKING:
    from deepweave.workspace.workspace import Workspace


class WrapperChoice:
    """The wrapper that was given, or else the one that the page or its source has in the store."""

    def __init__(
        self,
        given: Wrapper | None,
        source: str | None,
        ontology: Ontology,
        reader: Reader,
        runner: WrapperRunner,
    ) -> None:
        self._source, self._ontology, self._reader, self._runner = source, ontology, reader, runner
        self._in_use = {
            use.source: use.wrapper for use in wrapper_uses(reader) if use.domain == ontology.name
        }
        self._namer = SourceNamer(known_templates(reader) if self._in_use else ())
        self._wrappers: dict[str, Wrapper] = {}
        self.text = wrapper_to_json(given) if given else ""  # of the given one
        if given:
            self._wrappers[short_hash(self.text)] = given
            check_fields(given, ontology)

    def read(self, page: Page, origin: Origin) -> Wrapped | None:
        """None if the page is left to annotation."""
        if self.text:
            return self._read(short_hash(self.text), page)
        if not self._in_use:
            return None
        for entry in Ledger(self._reader).with_text(page.document.digest, self._ontology.name):
            if entry.wrapper and entry.source in self._in_use and self._source in (None, entry.source):
                return self._read(entry.wrapper, page)
        source = self._source or self._namer.name(origin)
        try:
            return self._read(self._in_use[source], page) if source in self._in_use else None
        except RedesignError as error:
            raise RedesignError(
                error.name, f"{error.cause} (the store has this wrapper for {source})"
            ) from None

    def _read(self, wrapper_id: str, page: Page) -> Wrapped:
        if wrapper_id not in self._wrappers:
            self._wrappers[wrapper_id] = wrapper_from_json(wrapper_text(self._reader, wrapper_id))
        wrapper = self._wrappers[wrapper_id]
        return Wrapped.of(wrapper, wrapper_id, self._runner.read(wrapper, page, self._ontology))


def check_fields(wrapper: Wrapper, ontology: Ontology) -> None:
    """Refuse a wrapper all of whose records would be set aside, and name the fields without an attribute."""
    kinds = {field.name: field.kind for field in wrapper.fields}
    filled = attributes_for(kinds, ontology).values()
    if missing := [a.name for a in ontology.attributes if a.required and not a.unit_of and a not in filled]:
        raise WrapperError(
            f"each record of {ontology.name} needs {' and '.join(missing)}, which the wrapper has no field "
            "for; add that to the examples, or choose another domain"
        )
    tell(
        f"warning: {clause}. Its values are kept, and join the records once you run "
        f"`deepweave ontology add {ontology.name} {_attribute_name(name)} --kind {kinds[name]}`."
        for name, clause in lacking_fields(wrapper, ontology).items()
    )


def domain_for(workspace: Workspace, wrapper: Wrapper, given: GivenWrapper | None) -> str:
    """The one that it was learned or last used in, or else one named after its file.

    A domain that does not exist is made of the wrapper's fields.
    """
    name = wrapper.domain or _used_in(workspace, wrapper)
    if not name and isinstance(given, str | Path):
        name = _attribute_name(Path(given).name.partition(".")[0])
    if not name:
        raise OntologyError(
            "ingest needs a domain, since this wrapper has none and no file to name one after"
        )
    if name.lower() in builtin_domains():
        return name
    header = header_of(name)
    workspace.create()
    with workspace.store.writing() as writer:
        if not stored_name(writer, name):
            iri = writer.names.domain(name).value
            ontology = replace(header, iri=iri, namespace=f"{iri}#", attributes=_attributes(wrapper))
            record_version(writer, ontology, "made of a wrapper's fields", cause="built")
            tell([f"Made the domain {name} of the wrapper's fields. To join an existing one, give --domain."])
    return name


def _used_in(workspace: Workspace, wrapper: Wrapper) -> str | None:
    if not Store.exists(workspace.settings):
        return None
    wrapper_id = short_hash(wrapper_to_json(wrapper))
    with workspace.store.reading() as reader:
        return next((use.domain for use in wrapper_uses(reader) if use.wrapper == wrapper_id), None)


def _attributes(wrapper: Wrapper) -> tuple[Attribute, ...]:
    """None is required, since a few examples do not show what every record has."""
    attributes: dict[str, Attribute] = {}
    units: dict[str, str] = {}
    for field in wrapper.fields:
        name = free_name(_attribute_name(field.name), attributes)
        aliases = (Alias(field.name),) if name != field.name else ()
        attributes[name] = Attribute(
            name, field.kind, aliases=aliases, many=field.many, probability=0.9 if field.required else 0.5
        )
        if field.unit:
            units.setdefault(_attribute_name(field.unit), name)
    return tuple(
        (
            {unit: Attribute(unit, Kind.UNIT, unit_of=name) for unit, name in units.items()} | attributes
        ).values()
    )


def _attribute_name(field: str) -> str:
    return field if is_name(field) else attribute_name(field)
