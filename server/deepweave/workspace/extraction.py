"""Pages to records, with nothing stored."""

from __future__ import annotations

from collections.abc import Generator
from functools import partial
from typing import TYPE_CHECKING

from deepweave.annotation import Analysis, Annotation, with_details
from deepweave.errors import PageError
from deepweave.ontology import Ontology
from deepweave.pages import Origin, SourceNamer, origin_of
from deepweave.records import Context
from deepweave.settings import Settings
from deepweave.workspace.analyses import Domain, OnSuggestion, each_analysis, ontology_of
from deepweave.workspace.batches import (
    Pages,
    Progress,
    checked_source,
    settings_with,
    with_fetched,
)
from deepweave.workspace.results import PageResult, Records, announce, page_result

if TYPE_CHECKING:
    from deepweave.workspace.wrapping import GivenWrapper


def extract(
    pages: Pages,
    domain: Domain = None,
    *,
    wrapper: GivenWrapper | None = None,
    source: str | None = None,
    render: bool | None = None,
    max_pages: int = 1,
    details: bool = False,
    settings: Settings | None = None,
) -> Records:
    """The records on the pages: files, folders, globs, documents or web addresses.

    From an address it reads up to `max_pages` pages of results and, with `details`, each record's own page.
    A page that cannot be read gives a `PageWarning` and is listed in `failures`. If none can, it is raised.
    """
    records = Records()
    for result in extract_pages(
        pages,
        domain,
        wrapper=wrapper,
        source=source,
        render=render,
        max_pages=max_pages,
        details=details,
        settings=settings,
    ):
        if isinstance(result, PageError):
            records.failures.append(result)
        elif result.records:
            records += result.records
        else:
            records.empty[result.page] = result.why_empty
    announce(records.failures, bool(records or records.empty))
    return records


def extract_pages(
    pages: Pages,
    domain: Domain = None,
    *,
    wrapper: GivenWrapper | None = None,
    source: str | None = None,
    render: bool | None = None,
    max_pages: int = 1,
    details: bool = False,
    settings: Settings | None = None,
    progress: Progress | None = None,
    on_suggestion: OnSuggestion | None = None,
) -> Generator[PageResult | PageError]:
    """Like `extract`, a page at a time. A page that cannot be read comes as its error.

    Without a domain, `on_suggestion` gets the built-in one that clearly fits, after the last page.
    """
    settings = settings_with(settings, render)
    source, ontology, namer = checked_source(source), ontology_of(domain, settings), SourceNamer()
    if wrapper is not None:
        from deepweave.workspace.wrapping import wrapped_pages, wrapper_of

        loaded = wrapper_of(wrapper)
        pages = with_fetched(pages, ontology, settings, max_pages, details, loaded)
        yield from wrapped_pages(pages, loaded, ontology, source, settings, progress)
        return
    pages = with_fetched(pages, ontology, settings, max_pages, details)
    read = partial(_read, ontology=ontology, min_confidence=settings.min_confidence)
    for result in each_analysis(pages, ontology, read, settings, progress, on_suggestion):
        if isinstance(result, PageError):
            yield result
            continue
        page, origin, annotation = result
        attributes = ontology.attributes if ontology else ()
        yield page_result(page, source or namer.name(origin), annotation, attributes)


def _read(
    context: Context, analysis: Analysis, ontology: Ontology | None, min_confidence: float
) -> tuple[str, Origin, Annotation]:
    page = context.page
    return (
        page.document.name,
        origin_of(page),
        with_details(page, analysis.annotation, ontology, min_confidence),
    )
