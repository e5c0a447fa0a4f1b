"""A store's data in other programs' formats. No export holds a saved page, leftover text or a local path."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING, NamedTuple

from pyoxigraph import RdfFormat, serialize

from deepweave.errors import OntologyError, SettingsError
from deepweave.ontology import Ontology
from deepweave.store.disk import writing_to
from deepweave.workspace.formats import CSV, JSON_LD, TURTLE
from deepweave.workspace.publishing import tables
from deepweave.workspace.publishing.rdf import exported_quads
from deepweave.workspace.publishing.resources import namespaces
from deepweave.workspace.publishing.schema_org import write_schema_org
from deepweave.workspace.table import Selection

if TYPE_CHECKING:
    from deepweave.workspace.workspace import Workspace

Target = str | Path | IO[bytes]


class Format(NamedTuple):
    title: str
    media_type: str
    suffix: str
    holds: str


_VIEW, _GRAPHS, _TABLE = "The current view", "The current view, history and ontologies", "One domain's table"
EXPORT_FORMATS: Mapping[str, Format] = {
    "csv": Format("CSV", CSV, ".csv", _TABLE),
    "xlsx": Format(
        "Excel", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", ".xlsx", _TABLE
    ),
    "parquet": Format("Parquet", "application/vnd.apache.parquet", ".parquet", _TABLE),
    "turtle": Format("Turtle", TURTLE, ".ttl", _VIEW),
    "jsonld": Format("JSON-LD", JSON_LD, ".jsonld", _VIEW),
    "nquads": Format("N-Quads", "application/n-quads", ".nq", _GRAPHS),
    "trig": Format("TriG", "application/trig", ".trig", _GRAPHS),
    "schema": Format("schema.org", JSON_LD, ".schema.jsonld", "Each entity with its offers, as JSON-LD"),
}
TABLE_WRITERS = {"csv": tables.write_csv, "xlsx": tables.write_xlsx, "parquet": tables.write_parquet}


class Exports:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def write(
        self,
        target: Target,
        format: str | None = None,
        *,
        domain: str | None = None,
        selection: Selection | None = None,
    ) -> None:
        """Write to a binary file, or to a path, which appears whole or not at all and may name the format."""
        name = format_name(format or (Path(target).suffix if isinstance(target, str | Path) else "turtle"))
        if name in TABLE_WRITERS:
            table = self._workspace.table(domain or self._only_domain())
            rows = table.rows(selection or Selection())
            with opened(target) as output:
                TABLE_WRITERS[name](table.columns, rows, output)
            return
        if selection not in (None, Selection()):
            raise SettingsError(
                f"only a table can be searched, filtered or sorted; use {', '.join(TABLE_WRITERS)}"
            )
        ontologies = self._ontologies(domain) if domain or name == "schema" else []
        store = self._workspace.store
        with opened(target) as output, store.at_one_moment(may_lock=False) as reader:
            if name == "schema":
                write_schema_org(reader, ontologies, output)
            else:
                quads = exported_quads(
                    reader, ontologies[0] if domain else None, EXPORT_FORMATS[name].holds == _GRAPHS
                )
                syntax = RdfFormat.from_media_type(EXPORT_FORMATS[name].media_type)
                serialize(quads, output, syntax, prefixes=namespaces(reader))

    def shapes(self, domain: str | None = None) -> str:
        """The SHACL shapes, in Turtle, that the records of one domain or of all have passed."""
        from deepweave.integration import shapes_turtle

        return shapes_turtle(*self._ontologies(domain))

    def _ontologies(self, domain: str | None) -> list[Ontology]:
        return [*map(self._workspace.ontology, [domain] if domain else self._workspace.versions.names())]

    def _only_domain(self) -> str:
        names = self._workspace.versions.names()
        if len(names) != 1:
            raise OntologyError(
                f"a table is of one domain; name one of the store's: {', '.join(names) or 'none'}"
            )
        return names[0]


def format_name(given: str) -> str:
    """For a format's name or its suffix, in any spelling."""

    def plain(text: str) -> str:
        return "".join(filter(str.isalnum, text.lower()))

    for name, format in EXPORT_FORMATS.items():
        if plain(given) in map(plain, (name, format.title, format.suffix)):
            return name
    cause = f"{given!r} is no format" if given else "the file's name tells no format"
    raise SettingsError(f"{cause}; give one of {', '.join(EXPORT_FORMATS)}")


@contextmanager
def opened(target: Target) -> Iterator[IO[bytes]]:
    if not isinstance(target, str | Path):
        yield target
        return
    with writing_to(Path(target).expanduser(), SettingsError) as file:
        yield file
