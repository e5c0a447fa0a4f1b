"""Why pages are read as they are."""

from __future__ import annotations

from collections.abc import Generator
from contextlib import closing
from dataclasses import asdict, dataclass, field, fields, replace
from functools import partial
from typing import Any

from deepweave.annotation import Analysis, Annotation, Method
from deepweave.annotation.explanation import (
    ExplainedColumn,
    ExplainedReading,
    explain_columns,
    explain_readings,
)
from deepweave.errors import DeepweaveError, PageError
from deepweave.forms import keyword_boxes, next_page, search_forms
from deepweave.pages import Document, Origin, Page, SourceNamer, parse_page
from deepweave.pages.highlighting import Mark, highlight
from deepweave.records import Glance
from deepweave.settings import Settings
from deepweave.values import Kind
from deepweave.workspace.analyses import Domain, OnSuggestion, each_analysis, ontology_of
from deepweave.workspace.arguments import inputs_of, settings_with, with_fetched
from deepweave.workspace.batches import Pages, Progress


@dataclass(frozen=True)
class Inspection:
    """One page's result with its reasons. docs/inspect.md describes the fields."""

    page: str
    source: str
    address: str | None
    language: str | None
    query: list[str]
    domain: str | None
    rendered: bool
    records: int
    why_empty: str | None
    readings_considered: int
    readings: list[ExplainedReading]  # the chosen one first
    columns: list[ExplainedColumn]
    next: str | None
    keyword_fields: list[str]
    # Not the parsed page, which cannot come back from a worker.
    _document: Document = field(repr=False)
    _hidden: frozenset[int] = field(repr=False)  # nodes, as a browser may have found them
    _settings: Settings = field(repr=False, compare=False)
    _annotation: Annotation = field(repr=False)
    _units: frozenset[str] = field(repr=False)  # each is part of the amount that it comes with

    def as_dict(self) -> dict[str, Any]:
        """Plain data, as `deepweave inspect --format jsonl` prints it."""
        data = {each.name: getattr(self, each.name) for each in fields(self) if each.repr}
        return data | {name: list(map(asdict, data[name])) for name in ("readings", "columns")}

    def html(self) -> str:
        """The page with its records and fields highlighted. It runs nothing and requests nothing."""
        records = self._annotation.records
        page = parse_page(self._document, self._settings)
        for node in page.nodes:
            node.hidden = node.index in self._hidden
        marks = [
            Mark(value.node, name, value.shown, value.confidence)
            for record in records
            for name, values in record.values.items()
            for value in values
            if value.node is not None and name not in self._units
        ]
        count = f"{len(records):,} record{'s' * (len(records) != 1)}"
        caption = f"{count}: {self.why_empty}" if self.why_empty else count
        return highlight(page, [record.place for record in records], marks, caption)


def inspect(
    page: Pages, domain: Domain = None, *, render: bool | None = None, settings: Settings | None = None
) -> Inspection:
    """Explain the result for one page."""
    inputs = inputs_of(with_fetched(page, domain, settings_with(settings, render)))
    if errors := [item for item in inputs if isinstance(item, PageError)]:
        raise errors[0]
    if len(inputs) != 1:
        raise DeepweaveError(f"inspect takes one page, not {len(inputs):,}; inspect_pages takes any number")
    readable = [item for item in inputs if not isinstance(item, PageError)]
    (result,) = inspect_pages(readable, domain, render=render, settings=settings)
    if isinstance(result, PageError):
        raise result
    return result


def inspect_pages(
    pages: Pages,
    domain: Domain = None,
    *,
    render: bool | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    settings: Settings | None = None,
    progress: Progress | None = None,
    on_suggestion: OnSuggestion | None = None,
) -> Generator[Inspection | PageError]:
    """Like `extract_pages`, with an explanation for each page in place of its records."""
    settings = settings_with(settings, render, jobs, scheduler)
    explain = partial(_inspection, settings=settings)
    ontology = ontology_of(domain, settings)
    pages = with_fetched(pages, ontology, settings)
    searching = replace(settings, templates=False)  # it is the search that is explained
    return _named(each_analysis(pages, ontology, explain, searching, progress, on_suggestion))


def _named(results: Generator[tuple[Inspection, Origin] | PageError]) -> Generator[Inspection | PageError]:
    namer = SourceNamer()
    with closing(results):
        for each in results:
            yield each if isinstance(each, PageError) else replace(each[0], source=namer.name(each[1]))


def _inspection(glance: Glance, analysis: Analysis, settings: Settings) -> Inspection:
    context, page, method = glance.context, glance.whole_page(), Method()
    ontology = context.lexicon.ontology if context.lexicon else None
    boxes = (box for form in search_forms(page) for box in keyword_boxes(form))
    attributes = ontology.attributes if ontology else ()
    return Inspection(
        page=page.document.name,
        source="",
        address=page.address,
        language=page.language,
        query=sorted(context.query_words),
        domain=ontology.name if ontology else None,
        rendered=settings.render,
        records=len(analysis.annotation.records),
        why_empty=analysis.annotation.why_empty,
        readings_considered=len(analysis.readings),
        readings=explain_readings(context, analysis, method.ranker),
        columns=explain_columns(analysis, method.model),
        next=_next_link(page),
        keyword_fields=list(dict.fromkeys(box.name for box in boxes if box.name)),
        _document=page.document,
        _hidden=frozenset(node.index for node in page.nodes if node.hidden),
        _settings=settings,
        _annotation=analysis.annotation,
        _units=frozenset(each.name for each in attributes if each.kind is Kind.UNIT),
    )


def _next_link(page: Page) -> str | None:
    """As written, unless it is known where the page was fetched: a canonical link may point elsewhere."""
    link = found.link if (found := next_page(page)) else None
    return page.resolve(link) if link and page.address_is_exact else link
