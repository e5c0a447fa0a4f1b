"""A store, and everything that can be done with it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Self

from deepweave.errors import PageError
from deepweave.ontology import Ontology
from deepweave.settings import Settings, load_settings, with_store
from deepweave.store import Answer, Node, QueryPool, Store, lexical, plain_value
from deepweave.workspace.adopting import no_domain, version_for
from deepweave.workspace.formats import CSV, N_TRIPLES, RESULTS_JSON, TSV, TURTLE, MediaTypes, csv_lines
from deepweave.workspace.results import IngestReport, PageReport, Rows, announce
from deepweave.workspace.resuming import resumed
from deepweave.workspace.saved import saved_query

if TYPE_CHECKING:
    from deepweave.examples import Example
    from deepweave.store.backups import Backup
    from deepweave.workspace.batches import Pages, Progress
    from deepweave.workspace.building import BuildReport
    from deepweave.workspace.checking import CheckReport
    from deepweave.workspace.columns import Columns
    from deepweave.workspace.editing import Edits
    from deepweave.workspace.entities import Entities
    from deepweave.workspace.evidence import Evidence
    from deepweave.workspace.harvesting.planning import Queries
    from deepweave.workspace.harvesting.reports import Event, HarvestReport
    from deepweave.workspace.proposals import Proposals
    from deepweave.workspace.publishing.exports import Exports, Target
    from deepweave.workspace.publishing.linked import Linked
    from deepweave.workspace.sources import Sources
    from deepweave.workspace.table import Table
    from deepweave.workspace.versions import Versions
    from deepweave.workspace.wrappers import Wrappers
    from deepweave.workspace.wrapping import GivenWrapper

_FOR_READING = MediaTypes(TSV, N_TRIPLES)


class Workspace:
    """The store in a folder or at a SPARQL server's URL, which the first ingest makes. It may be shared."""

    def __init__(self, path: str | Path | None = None, *, settings: Settings | None = None) -> None:
        settings = settings or load_settings()
        self.settings = settings if path is None else with_store(settings, path)
        self._tables: dict[str, Table] = {}

    def create(self) -> None:
        """Make an empty store, unless there is one."""
        self.store = resumed(Store.create(self.settings))

    def ingest(
        self,
        pages: Pages,
        domain: str | Path | None = None,
        *,
        wrapper: GivenWrapper | None = None,
        source: str | None = None,
        captured: str | datetime | None = None,
        render: bool | None = None,
        max_pages: int = 1,
        details: bool = False,
        jobs: int | None = None,
        scheduler: str | None = None,
        on_page: Callable[[PageReport | PageError], object] | None = None,
        progress: Progress | None = None,
    ) -> IngestReport:
        """Extract, validate and store the records on the pages, and learn from them.

        A `wrapper` brings its own domain, and also reads its sources' later pages.
        Without `on_page`, a page that cannot be read gives a `PageWarning`, and is raised if none can be.
        """
        from deepweave.workspace.arguments import capture_time, checked_source, settings_with, with_fetched
        from deepweave.workspace.batches import page_reader
        from deepweave.workspace.ingestion import evolve, ingest_pages
        from deepweave.workspace.workers import batch_inputs
        from deepweave.workspace.wrapper_choice import domain_for
        from deepweave.workspace.wrapping import wrapper_of

        source, time = checked_source(source), None if captured is None else capture_time(captured)
        loaded = None if wrapper is None else wrapper_of(wrapper)
        if domain is None and loaded:
            domain = domain_for(self, loaded, wrapper)
        if domain is None:
            raise no_domain(pages, self.settings)
        pages = with_fetched(pages, domain, self.settings, max_pages, details, loaded)
        settings = settings_with(self.settings, render, jobs, scheduler)
        inputs = batch_inputs(pages, settings)
        with page_reader(settings) as read:
            version, is_new = version_for(self, domain)
            report = IngestReport(version.ontology.name, version.number, is_new)
            for page in ingest_pages(
                self.store, version, inputs, read, source, time, progress, loaded, settings=settings
            ):
                report.add(page)
                if on_page:
                    on_page(page)
        report.evolution = evolve(self.store, version, progress)
        if not on_page:
            announce(report.failures, bool(report.pages))
        return report

    def harvest(
        self,
        domain: str | Path | None,
        queries: Queries,
        *,
        sources: Iterable[str] | None = None,
        pages: int | None = None,
        details: bool = False,
        warc: str | Path | None = None,
        fresh: bool = False,
        accept: bool = False,
        cover: int = 0,
        job: str = "",
        on_event: Callable[[Event], object] = lambda event: None,
    ) -> HarvestReport:
        """Put each query to the domain's live sources, store their pages, and give the records that match.

        A query is a condition, a list of them or a mapping. A `Path` is a watchlist. A source's failure is
        in the report, and is not raised. After an interruption, the same call goes on where it was.
        Changes are those since the last run of the same `job`, and each watchlist is a job of its own.
        """
        from deepweave.workspace.harvesting.harvest import harvest
        from deepweave.workspace.harvesting.planning import plan
        from deepweave.workspace.harvesting.reports import HarvestOptions
        from deepweave.workspace.harvesting.state import WATCHLIST

        limit = self.settings.harvest_pages if pages is None else pages
        job = job or (WATCHLIST + queries.name if isinstance(queries, Path) else "")
        options = HarvestOptions(limit, details, Path(warc) if warc else None, fresh, accept, cover, job)
        work = plan(domain, queries, sources, self.settings)
        versions = {
            name: version_for(self, domain or name)[0] for name in {source.domain for source, _ in work}
        }
        return harvest(self, work, versions, options, on_event)

    def build(
        self,
        name: str,
        pages: Pages = (),
        *,
        forms: Pages = (),
        examples: str | Path | Sequence[Example] | None = None,
        replace: bool = False,
        render: bool | None = None,
        progress: Progress | None = None,
    ) -> BuildReport:
        """Make a domain from result pages, pages with search forms and examples, and store it.

        A domain that the store has is refused, unless `replace` makes the result its next version.
        """
        from deepweave.workspace.building import build

        return build(self, name, pages, forms, examples, replace, render, progress)

    def query(self, sparql: str) -> Rows:
        """The answer as plain Python values. A graph has a row for each triple."""
        return _rows(*self.answer(sparql).table())

    def saved(self, name: str, /, **arguments: object) -> Rows:
        """Run one of the `saved_queries`."""
        return self.query(saved_query(name).bind(arguments))

    def ask(self, sparql: str, *, public: bool = False) -> bool:
        """Whether an ASK query holds, or another query has any row."""
        answer = self.answer(sparql, public=public)
        first = next(answer.table()[1], None)
        return first is not None and (answer.form != "boolean" or plain_value(first[0]) is True)

    def answer(
        self,
        sparql: str,
        types: MediaTypes = _FOR_READING,
        *,
        default_graphs: Sequence[str] = (),
        named_graphs: Sequence[str] = (),
        public: bool = False,
    ) -> Answer:
        """The answer as a document, in whichever of the two types fits; for None, in JSON or Turtle.

        With `public`, it is what a visitor of the server gets.
        """
        rows_type = TSV if types.rows == CSV else types.rows or RESULTS_JSON
        graph_type = types.graph or TURTLE
        answer = self._pool.answer(sparql, rows_type, graph_type, default_graphs, named_graphs, public)
        if types.rows != CSV or answer.form == "graph":
            return answer
        columns, rows = answer.table()
        cells = (map(lexical, row) for row in rows)
        return Answer(answer.form, CSV, "".join(csv_lines(chain([columns], cells))).encode())

    def set_aside(self) -> Rows:
        """The records and values that failed validation, each with its reason."""
        with self.store.reading() as reader:
            return _rows(*reader.select(saved_query("set-aside").text))

    def counts(self) -> Rows:
        """The number of current records by domain and source."""
        from deepweave.integration import record_counts

        with self.store.reading() as reader:
            return Rows(["domain", "source", "records"], record_counts(reader))

    def table(self, domain: str) -> Table:
        """A stored domain's current records, from all sources."""
        from deepweave.workspace.table import Table

        name = domain if domain in self._tables else self.ontology(domain).name
        return self._tables.setdefault(name, Table(self.store, name))

    def ontology(self, domain: str, version: int | None = None) -> Ontology:
        """A version of a stored domain, by default the newest."""
        return self.versions.get(domain, version).ontology

    @property
    def versions(self) -> Versions:
        """The log, differences and files of the store's ontologies."""
        from deepweave.workspace.versions import Versions

        return Versions(self)

    @property
    def edits(self) -> Edits:
        """Checked changes to the store's ontologies."""
        from deepweave.workspace.editing import Edits

        return Edits(self)

    @property
    def proposals(self) -> Proposals:
        """The changes that wait for approval."""
        from deepweave.workspace.proposals import Proposals

        return Proposals(self)

    @property
    def linked(self) -> Linked:
        """What the store says of each IRI, and of itself."""
        from deepweave.workspace.publishing.linked import Linked

        return Linked(self)

    @property
    def exports(self) -> Exports:
        """The store's data as RDF and as tables."""
        from deepweave.workspace.publishing.exports import Exports

        return Exports(self)

    def check(self, progress: Progress | None = None) -> CheckReport:
        """Verify the store's shapes, provenance and versions. Not even an interrupted change is finished."""
        from deepweave.workspace.checking import check_store

        return check_store(Store(self.settings), progress)

    def backup(self, target: Target) -> Backup:
        """Write the whole store, as it is at one moment, to a path or a binary file."""
        from deepweave.store.backups import write_backup
        from deepweave.workspace.publishing.exports import opened

        store = self.store
        with opened(target) as output:
            return write_backup(store, output)

    def restore(self, file: str | Path) -> Backup:
        """Make the store, whose folder must be new or empty, from a backup."""
        from deepweave.store.backups import restore

        return restore(Path(file).expanduser(), self.settings)

    def rebase(self, base_iri: str) -> None:
        """Change what the store's own IRIs start with."""
        from deepweave.store.rebasing import rebase

        store = rebase(self.store, base_iri)
        self.close()
        self.__dict__ = vars(Workspace(settings=self.settings)) | {"store": store}  # its caches hold old IRIs

    @property
    def entities(self) -> Entities:
        """The things that records are about, to look at, join and split."""
        from deepweave.workspace.entities import Entities

        return Entities(self.store)

    @property
    def sources(self) -> Sources:
        """The stored sources, to list and remove, and the live ones in the sources file."""
        from deepweave.workspace.sources import Sources

        return Sources(self)

    @property
    def columns(self) -> Columns:
        """Corrections of sources' columns."""
        from deepweave.workspace.columns import Columns

        return Columns(self)

    @property
    def wrappers(self) -> Wrappers:
        """Sources' wrappers, to list, use, forget and relearn."""
        from deepweave.workspace.wrappers import Wrappers

        return Wrappers(self)

    def evidence(self, record: str) -> Evidence:
        """A stored record as its saved page shows it."""
        from deepweave.workspace.evidence import Evidence

        return Evidence(self.store, record)

    def close(self) -> None:
        """End the query workers now, and not when the workspace is collected."""
        if "_pool" in vars(self):
            self._pool.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @cached_property
    def store(self) -> Store:
        """For deepweave's own parts; it may change between releases."""
        return resumed(Store(self.settings))

    @cached_property
    def _pool(self) -> QueryPool:
        return QueryPool(self.store)


def _rows(columns: Sequence[str], rows: Iterable[Iterable[Node | None]]) -> Rows:
    return Rows(columns, (map(plain_value, row) for row in rows))
