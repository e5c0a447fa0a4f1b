"""Which wrapper reads a page that is ingested, and in which domain."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from deepweave.errors import OntologyError, PageError, RedesignError, WrapperError
from deepweave.evolution.building import header_of
from deepweave.evolution.changes import record_version
from deepweave.evolution.naming import attribute_name, free_name
from deepweave.integration import Ledger, attributes_for, short_hash, wrapper_text, wrapper_uses
from deepweave.ontology import Alias, Attribute, Ontology, builtin_domains, is_name
from deepweave.pages import Origin, SourceNamer, origin_of
from deepweave.settings import Settings
from deepweave.store import Reader, Store, known_templates, stored_name
from deepweave.values import Kind
from deepweave.workspace.batches import Input, page_reader
from deepweave.workspace.results import tell
from deepweave.workspace.workers import Crew, Step, per_page
from deepweave.workspace.wrapping import GivenWrapper, lacking_fields
from deepweave.wrappers import Wrapper, wrapper_to_json

if TYPE_CHECKING:
    from deepweave.workspace.workspace import Workspace


class Chosen(NamedTuple):
    wrapper: str  # its id
    source: str | None = None  # if the store has it for that source

    @contextmanager
    def explaining(self) -> Iterator[None]:
        try:
            yield
        except RedesignError as error:
            if self.source is None:
                raise
            cause = f"{error.cause} (the store has this wrapper for {self.source})"
            raise RedesignError(error.name, cause) from None


class WrapperChoice:
    """The wrapper that was given, or else the one that the page or its source has in the store."""

    def __init__(self, given: Wrapper | None, source: str | None, ontology: Ontology, reader: Reader) -> None:
        self._source, self._ontology, self._reader = source, ontology, reader
        self._in_use = {
            use.source: use.wrapper for use in wrapper_uses(reader) if use.domain == ontology.name
        }
        self._namer = SourceNamer(known_templates(reader) if self._in_use and not given else ())
        self.files: dict[str, str] = {}  # of the wrappers that were chosen, by id
        self._given = None
        if given:
            check_fields(given, ontology)
            text = wrapper_to_json(given)
            self._given = Chosen(short_hash(text))
            self.files[self._given.wrapper] = text

    def for_each(self, inputs: list[Input], crew: Crew) -> list[Chosen | None]:
        """None for a page that is left to annotation. Sources are named in order, so this is a pass apart."""
        if self._given or not self._in_use:
            return [self._given] * len(inputs)
        identities = crew.map(partial(_identifying, replace(crew.settings, render=False)), inputs)
        chosen = [None if isinstance(each, PageError) else self._chosen(*each) for each in identities]
        used = {each.wrapper for each in chosen if each}
        self.files = {wrapper: wrapper_text(self._reader, wrapper) for wrapper in used}
        return chosen

    def _chosen(self, digest: str, origin: Origin) -> Chosen | None:
        for entry in Ledger(self._reader).with_text(digest, self._ontology.name):
            if entry.wrapper and entry.source in self._in_use and self._source in (None, entry.source):
                return Chosen(entry.wrapper)
        source = self._source or self._namer.name(origin)
        return Chosen(self._in_use[source], source) if source in self._in_use else None


@contextmanager
def _identifying(settings: Settings) -> Iterator[Step[tuple[str, Origin]]]:
    with page_reader(settings) as read:
        yield per_page(read, lambda page, _: (page.document.digest, origin_of(page)))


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
