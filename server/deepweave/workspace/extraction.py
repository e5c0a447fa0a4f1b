"""Pages to records, with nothing stored."""

from __future__ import annotations

from collections.abc import Generator
from typing import TYPE_CHECKING

from deepweave.annotation import Analysis, Annotation
from deepweave.errors import PageError
from deepweave.pages import Origin, SourceNamer, origin_of
from deepweave.records import Context
from deepweave.settings import Settings
from deepweave.workspace.analyses import Domain, OnSuggestion, each_analysis, ontology_of
from deepweave.workspace.batches import (
    Pages,
    Progress,
    checked_source,
    settings_with,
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
    settings: Settings | None = None,
) -> Records:
    """The records on the pages: files, folders, globs or documents.

    A page that cannot be read gives a `PageWarning` and is listed in `failures`. If none can, it is raised.
    """
    records = Records()
    for result in extract_pages(
        pages, domain, wrapper=wrapper, source=source, render=render, settings=settings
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

        yield from wrapped_pages(pages, wrapper_of(wrapper), ontology, source, settings, progress)
        return
    for result in each_analysis(pages, ontology, _read, settings, progress, on_suggestion):
        if isinstance(result, PageError):
            yield result
            continue
        page, origin, annotation = result
        attributes = ontology.attributes if ontology else ()
        yield page_result(page, source or namer.name(origin), annotation, attributes)


def _read(context: Context, analysis: Analysis) -> tuple[str, Origin, Annotation]:
    return context.page.document.name, origin_of(context.page), analysis.annotation
