"""Pages to records, with nothing stored."""

from __future__ import annotations

from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from deepweave.annotation import Analysis, with_details
from deepweave.errors import PageError
from deepweave.ontology import Ontology
from deepweave.pages import SourceNamer
from deepweave.records import Glance
from deepweave.settings import Settings
from deepweave.workspace.analyses import Domain, OnSuggestion, each_analysis, ontology_of
from deepweave.workspace.arguments import checked_source, settings_with, with_fetched
from deepweave.workspace.batches import Pages, Progress
from deepweave.workspace.results import PageResult, Records, Shape, ShapedPage, announce, page_result
from deepweave.workspace.shaping import result_of, whole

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
    jobs: int | None = None,
    scheduler: str | None = None,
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
        jobs=jobs,
        scheduler=scheduler,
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
    jobs: int | None = None,
    scheduler: str | None = None,
    settings: Settings | None = None,
    progress: Progress | None = None,
    on_suggestion: OnSuggestion | None = None,
) -> Generator[PageResult | PageError]:
    """Like `extract`, a page at a time. A page that cannot be read comes as its error.

    Without a domain, `on_suggestion` gets the built-in one that clearly fits, after the last page.
    """
    settings = settings_with(settings, render, jobs, scheduler)
    shaped = shaped_pages(
        pages, domain, whole, wrapper, source, max_pages, details, settings, progress, on_suggestion
    )
    with closing(shaped):
        yield from (each if isinstance(each, PageError) else result_of(each) for each in shaped)


def shaped_pages(
    pages: Pages,
    domain: Domain,
    shaper: Callable[[PageResult], Shape],
    wrapper: GivenWrapper | None,
    source: str | None,
    max_pages: int,
    details: bool,
    settings: Settings,
    progress: Progress | None,
    on_suggestion: OnSuggestion | None,
) -> Generator[ShapedPage[Shape] | PageError]:
    """`shaper` runs on the workers, which leaves this process little to do."""
    source, ontology, namer = checked_source(source), ontology_of(domain, settings), SourceNamer()
    if wrapper is not None:
        from deepweave.workspace.wrapping import wrapped_pages, wrapper_of

        loaded = wrapper_of(wrapper)
        pages = with_fetched(pages, ontology, settings, max_pages, details, loaded)
        yield from wrapped_pages(pages, loaded, ontology, source, shaper, settings, progress)
        return
    pages = with_fetched(pages, ontology, settings, max_pages, details)
    read = partial(_read, ontology=ontology, min_confidence=settings.min_confidence, shaper=shaper)
    with closing(each_analysis(pages, ontology, read, settings, progress, on_suggestion)) as results:
        for result in results:
            if isinstance(result, PageError):
                yield result
            else:
                shaped, origin = result
                yield replace(shaped, source=source or namer.name(origin))


def _read(
    glance: Glance,
    analysis: Analysis,
    ontology: Ontology | None,
    min_confidence: float,
    shaper: Callable[[PageResult], Shape],
) -> ShapedPage[Shape]:
    page = glance.page
    annotation = with_details(page, analysis.annotation, ontology, min_confidence)
    result = page_result(page.document.name, "", annotation, ontology.attributes if ontology else ())
    return ShapedPage.of(result, shaper)
