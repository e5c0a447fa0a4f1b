"""Tells a page that no longer fits its wrapper from one that only has no results."""

from __future__ import annotations

import re
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import replace

from deepweave.annotation.pipeline import why_empty
from deepweave.errors import RedesignError
from deepweave.pages import Node, Page
from deepweave.pages.tree import body_of, build_nodes
from deepweave.records import Context, Form, fitted_ranker, rate_readings
from deepweave.values import Kind
from deepweave.wrappers.grouping import LEAST_BELIEF, Row, candidates_on, owner_of
from deepweave.wrappers.model import Field, Labelled, Wrapper, pages_of
from deepweave.wrappers.swaps import swapped

MOST_LOOKS = 5000
_DIGITS = re.compile(r"\d+")
_FEWEST_RECORDS = 3  # to judge a column by
_FEWEST_TEXTS = 20
_HARDLY_ANY = 0.2
_MUCH_CHANGED = 0.6
_FAMILIAR = 0.7


def looks_of(nodes: Iterable[Node]) -> set[int]:
    """Each element's tag and first class, with its parent's. Hashed, so a wrapper gives none of them away."""

    def look(node: Node | None) -> str:
        names = node.get("class").split() if node and node.tag != "body" else []
        return f"{node and node.tag}.{_DIGITS.sub('', names[0]) if names else ''}"

    pairs = {f"{look(node.parent)}>{look(node)}" for node in nodes if not node.text and node.parent}
    return {zlib.crc32(pair.encode("utf-8", "replace")) for pair in pairs}


def with_fingerprint(wrapper: Wrapper, records: Sequence[Labelled]) -> Wrapper:
    inside = {node for each in records for node in each.inside}
    around = (node for page in pages_of(records) for node in page.nodes if node not in inside)
    own, others = (frozenset(sorted(looks_of(nodes))[:MOST_LOOKS]) for nodes in (inside, around))
    return replace(wrapper, inside=own, around=others)


def is_familiar(wrapper: Wrapper, page: Page) -> bool:
    """Whether the page is mostly built as the example pages were."""
    looks = looks_of(page.nodes)
    return 2 * len(looks & (wrapper.inside | wrapper.around)) >= len(looks)


def misfit(page: Page, evidence: str) -> RedesignError:
    cause = f"does not fit the wrapper: {evidence}; if the site was redesigned, learn the wrapper again"
    return RedesignError(page.document.name, cause)


def with_bare_nodes(page: Page) -> Page:
    """Nothing here asks what style sheets strike through."""
    return page if page.nodes else replace(page, nodes=build_nodes(body_of(page.dom)))


def explain_absence(wrapper: Wrapper, context: Context) -> str:
    """Why the wrapper found no record on a page. Raises if the page seems to have some."""
    page, reading = context.page, rate_readings(context, fitted_ranker())[0].reading
    is_known, is_list = is_familiar(wrapper, page), reading.form is Form.LIST
    if context.cues.get("noResults") and (is_known or not is_list):
        return why_empty(context)
    is_stub = context.cues.get("blocked") or len(context.outline.texts) < _FEWEST_TEXTS
    if reading.form is Form.EMPTY and (is_known or is_stub):
        return why_empty(context)
    if wrapper.records is None:
        raise misfit(page, f"none of its fields is there ({', '.join(each.name for each in wrapper.fields)})")
    nodes = [node for start, end in reading.spans for node in page.nodes[start:end]]
    is_rebuilt = (
        len(looks_of(page.nodes) - wrapper.inside - wrapper.around) > _FAMILIAR * len(wrapper.inside) + 3
    )
    if is_known and not is_rebuilt and not _may_be_records(wrapper, nodes, is_list, context):
        return "the page has none of the wrapper's records"
    found = f"it has {len(reading.spans)} results" if is_list else "it is built in another way"
    raise misfit(page, f"{found}, and the wrapper finds no record")


def _may_be_records(wrapper: Wrapper, nodes: list[Node], is_list: bool, context: Context) -> bool:
    """Whether what looks most like results is neither a menu that the example pages had too, nor a notice."""
    looks = looks_of(nodes)
    around, inside = looks & wrapper.around, looks & wrapper.inside
    if len(around) >= _FAMILIAR * len(looks) and len(around) > len(inside):
        return False
    if any(each.kind is Kind.MONEY and each.required for each in wrapper.fields):
        return any(context.is_priced(node) for node in nodes if node.text)
    return is_list or len(inside - around) >= _FEWEST_RECORDS


def check_fields(wrapper: Wrapper, page: Page, rows: Sequence[Row]) -> None:
    """Raises where a usual field is gone from the records, and they show signs of having been rebuilt."""
    if pair := swapped(wrapper.fields, rows):
        raise misfit(page, f"{pair[0].name} and {pair[1].name} seem to have changed places")
    usual = [field for field in wrapper.fields if field.required]
    lost = [f for f in usual if sum(f.name in row.found for row in rows) <= _HARDLY_ANY * len(rows)]
    if not lost:
        return
    names = ", ".join(field.name for field in lost)
    if wrapper.records is None:
        looks = looks_of(with_bare_nodes(page).nodes)
        # The more is lost, the less else need have changed.
        if len(looks - wrapper.inside) / (len(looks) or 1) > _MUCH_CHANGED * (1 - len(lost) / len(usual)):
            raise misfit(page, f"it has no {names}")
    elif (len(rows) >= _FEWEST_RECORDS or 2 * len(lost) > len(usual)) and (
        2 * sum(_is_rebuilt(row, wrapper) for row in rows[:20]) > len(rows[:20])
        or any(_is_displaced(field, page, rows) for field in lost)
    ):
        raise misfit(page, f"its records have no {names}")


def _is_rebuilt(row: Row, wrapper: Wrapper) -> bool:
    return any(looks_of(build_nodes(top)) - wrapper.inside for top in row.nodes if top.is_element_node)


def _is_displaced(field: Field, page: Page, rows: Sequence[Row]) -> bool:
    """Whether, in most records, the model took a text for the field that is no such value."""
    owners = {node.mem_id: row for row in rows for node in row.nodes}
    taken = (
        each for each in candidates_on(page.dom, field.css, field.source) if field.belief(each) > LEAST_BELIEF
    )
    return 2 * len({owner_of(each.first, owners) for each in taken if each.text} - {None}) > len(rows)
