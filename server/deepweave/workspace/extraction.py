"""Pages to records, with nothing stored."""

from __future__ import annotations

from collections.abc import Generator
from decimal import Decimal
from typing import Any

from deepweave.annotation import Analysis, AnnotatedRecord, Annotation
from deepweave.errors import PageError
from deepweave.ontology import Ontology
from deepweave.pages import Origin, SourceNamer, origin_of
from deepweave.records import Context
from deepweave.settings import Settings
from deepweave.values import Scalar
from deepweave.workspace.analyses import Domain, OnSuggestion, each_analysis, ontology_of
from deepweave.workspace.batches import (
    Pages,
    Progress,
    checked_source,
    settings_with,
)
from deepweave.workspace.results import PageResult, Record, Records, announce


def extract(
    pages: Pages,
    domain: Domain = None,
    *,
    source: str | None = None,
    render: bool | None = None,
    settings: Settings | None = None,
) -> Records:
    """The records on the pages: files, folders, globs or documents.

    A page that cannot be read gives a `PageWarning` and is listed in `failures`. If none can, it is raised.
    """
    records = Records()
    for result in extract_pages(pages, domain, source=source, render=render, settings=settings):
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
    for result in each_analysis(pages, ontology, _read, settings, progress, on_suggestion):
        if isinstance(result, PageError):
            yield result
            continue
        page, origin, annotation = result
        named = source or namer.name(origin)
        many = _many_valued(annotation, ontology)
        yield PageResult(
            page, named, [_record(page, named, each, many) for each in annotation.records], annotation
        )


def _read(context: Context, analysis: Analysis) -> tuple[str, Origin, Annotation]:
    return context.page.document.name, origin_of(context.page), analysis.annotation


def _many_valued(annotation: Annotation, ontology: Ontology | None) -> set[str]:
    seen = {
        name for record in annotation.records for name, values in record.values.items() if len(values) > 1
    }
    return seen | {
        attribute.name for attribute in (ontology.attributes if ontology else ()) if attribute.many
    }


def _record(page: str, source: str, annotated: AnnotatedRecord, many: set[str]) -> Record:
    record = Record(page, source, annotated.text, {}, {}, {})
    for name, values in annotated.values.items():
        if values:
            cells: list[tuple[dict[str, Any], list[Any]]] = [
                (record.fields, [_plain(value.typed) for value in values]),
                (record.shown, [value.shown for value in values]),
                (record.confidence, [round(value.confidence, 3) for value in values]),
            ]
            for part, cell in cells:
                part[name] = cell if name in many else cell[0]
    return record


def _plain(value: Scalar) -> str | int | float:
    if not isinstance(value, Decimal):
        return value
    return float(value) if "." in f"{value:f}" else int(value)
