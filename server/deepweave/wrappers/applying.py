"""A wrapper and a page in, whole records out."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from deepweave.annotation import AnnotatedRecord, Annotation, Value
from deepweave.errors import PageError, RedesignError
from deepweave.ontology import Ontology
from deepweave.pages import Page
from deepweave.records import Context, detail_probability, fitted_ranker, rate_readings
from deepweave.wrappers.css import is_styled, styles_of
from deepweave.wrappers.css_reading import check_fonts, read_by_appearance
from deepweave.wrappers.dom import text_in
from deepweave.wrappers.grouping import Row, find_records, find_values, is_advert
from deepweave.wrappers.meanings import type_column
from deepweave.wrappers.model import Field, Wrapper
from deepweave.wrappers.prices import drop_unless_higher, settle_prices
from deepweave.wrappers.redesign import (
    check_fields,
    explain_absence,
    is_familiar,
    with_bare_nodes,
)
from deepweave.wrappers.suggestions import is_suggested

Values = dict[str, tuple[Value, ...]]
_SUREST = 0.99
_PERHAPS = 0.1
_BY_APPEARANCE = "the site seems redesigned, so the page was read by its appearance; learn the wrapper again"


def apply_wrapper(wrapper: Wrapper, page: Page, ontology: Ontology | None = None) -> Annotation:
    """Raises `RedesignError` for a page that no longer fits. A skimmed page's records have no places.

    With the wrapper's ontology, known values come out in its spelling.
    """
    if wrapper.styles is None or not is_styled(page):
        if wrapper.reads_styles:
            raise PageError(
                page.document.name, "the wrapper tells its fields by styles, which need a browser"
            )
        return _by_structure(wrapper, page, ontology)
    with styles_of([page]):
        if is_familiar(wrapper, page):
            with suppress(RedesignError):
                return _by_structure(wrapper, page, ontology)
        if read := _read(wrapper, page, read_by_appearance(wrapper.styles, wrapper.fields, page), ontology):
            return replace(_checked(wrapper, page, read), notice=_BY_APPEARANCE)
        return _by_structure(wrapper, page, ontology)


def rows_by_structure(wrapper: Wrapper, page: Page) -> list[Row]:
    return [row for row, _ in _read(wrapper, page, _rows(wrapper, page), None)]


def _by_structure(wrapper: Wrapper, page: Page, ontology: Ontology | None) -> Annotation:
    read = _read(wrapper, page, _rows(wrapper, page), ontology)
    if not read:
        context = Context(with_bare_nodes(page), None)
        if wrapper.records and wrapper.records.wide and not context.cues.get("noResults"):
            read = _read(wrapper, page, _rows(wrapper, page, wide=True), ontology)
        if not read:
            return Annotation((), explain_absence(wrapper, context))
    if wrapper.records and not wrapper.records.suggestions and _only_suggests(page, read[0][0]):
        return Annotation((), "the page is about one thing, and its list only suggests others")
    return _checked(wrapper, page, read)


def _only_suggests(page: Page, first: Row) -> bool:
    """A page of bestsellers has such a heading too, so the whole page is read, which is slow."""
    if not is_suggested(first.nodes[0]):
        return False
    return detail_probability(rate_readings(Context(with_bare_nodes(page), None), fitted_ranker())) > _PERHAPS


def _checked(wrapper: Wrapper, page: Page, read: list[tuple[Row, Values]]) -> Annotation:
    rows = [row for row, _ in read]
    check_fields(wrapper, page, rows)
    if wrapper.styles:
        check_fonts(wrapper.styles, page, rows)
    records = [_record(wrapper, page, row, values) for row, values in read]
    if wrapper.records and not wrapper.records.adverts:
        unpaid = [
            each for each, (row, _) in zip(records, read, strict=True) if not is_advert(row.nodes, each.text)
        ]
        # A mark on most records is the site's word for them all.
        records = unpaid if 2 * len(unpaid) > len(records) else records
    return Annotation(tuple(records))


def _rows(wrapper: Wrapper, page: Page, wide: bool = False) -> list[Row]:
    if wrapper.records:
        records = find_records(page.dom, wrapper.records, wrapper.fields, wide)
    else:
        records = [(body,)] if (body := page.dom.body) is not None else []
    return find_values(page.dom, records, wrapper.fields)


def _read(
    wrapper: Wrapper, page: Page, rows: list[Row], ontology: Ontology | None
) -> list[tuple[Row, Values]]:
    """The rows that are records, with their typed values. What is not of its field's kind leaves its row."""
    settle_prices(wrapper, rows)
    typed: list[Values] = [{} for _ in rows]
    for field in wrapper.fields:
        _add_column(field, rows, typed, page, ontology)
    for field in wrapper.fields:
        for values in typed if field.exceeds else ():
            drop_unless_higher(values, field)
    usual = {field.name for field in wrapper.fields if field.required} if wrapper.records else set()
    least = len(usual) / 2 if wrapper.records and wrapper.records.strict else min(1, len(usual))
    return [
        (row, values)
        for row, values in zip(rows, typed, strict=True)
        if values and len(usual.intersection(values)) >= least
    ]


def _add_column(
    field: Field, rows: Sequence[Row], typed: list[Values], page: Page, ontology: Ontology | None
) -> None:
    cells = [
        (number, found, text)
        for number, row in enumerate(rows)
        for found in row.found.pop(field.name, ())
        for text in found.texts
    ]
    texts, contexts = [text for *_, text in cells], [found.candidate.text for _, found, _ in cells]
    for (number, found, text), readings in zip(
        cells, type_column(field, texts, contexts, page, ontology), strict=True
    ):
        node = page.node_of(found.candidate.first) if page.nodes else None
        belief, values = round(min(found.belief, _SUREST), 3), typed[number]
        for reading in readings:
            if all(reading.value != other.typed for other in values.get(field.name, ())):
                shown = text if len(readings) == 1 else str(reading.value)
                value = Value(reading.value, shown, belief, node.index if node else None)
                values[field.name] = (*values.get(field.name, ()), value)
                rows[number].found.setdefault(field.name, []).append(found)
                if field.unit and reading.unit:
                    values.setdefault(field.unit, (Value(reading.unit, reading.unit, belief, value.node),))


def _record(wrapper: Wrapper, page: Page, row: Row, values: Values) -> AnnotatedRecord:
    if wrapper.records:
        text = text_in(row.nodes)
    else:
        candidates = {each.candidate.key: each.candidate for found in row.found.values() for each in found}
        text = " ".join(each.text for each in candidates.values())
    nodes = row.tops(page) if page.nodes else []
    return AnnotatedRecord((nodes[0].index, nodes[-1].end) if nodes else (0, 0), text, values)
