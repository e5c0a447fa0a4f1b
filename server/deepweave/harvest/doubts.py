"""The columns of a page of results that Query Reset is for: those without an attribute, and the unsure."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from statistics import fmean
from typing import NamedTuple

from deepweave.annotation import Analysis, AnnotatedRecord
from deepweave.integration import Correction, spots_of
from deepweave.integration.corrections import Spots
from deepweave.ontology import Ontology
from deepweave.pages import Page
from deepweave.values import Kind

_SURE = 0.8
_ASKABLE_LENGTHS = range(3, 80)  # of a value that one would type in a form


class Listed(NamedTuple):
    """A record, with the spots of its page."""

    record: AnnotatedRecord
    spots: Spots


class Doubts(NamedTuple):
    columns: list[Correction]  # each still without its `to`
    settled: set[str]  # the attributes of the other columns


def listed_on(page: Page, records: Sequence[AnnotatedRecord]) -> list[Listed]:
    spots = spots_of(page, records)
    return [Listed(record, spots) for record in records]


def values_of(column: Correction, listed: Sequence[Listed], ontology: Ontology) -> list[str]:
    """Those to ask a form for, the commonest first."""
    shown = Counter(value.shown for each in listed for _, value in column.moved_from(*each, ontology))
    return [text for text, _ in shown.most_common() if len(text) in _ASKABLE_LENGTHS]


def doubts_of(
    page: Page, analysis: Analysis, source: str, standing: Sequence[Correction], ontology: Ontology
) -> Doubts:
    """A column is unsure if it has no label, and a low confidence or the attribute of another column."""
    listed = listed_on(page, analysis.annotation.records)
    fragments = analysis.table.fragments if analysis.table else []
    labels = {fragment.cell.node.index: fragment.label for own in fragments for fragment in own}
    corrected = {
        value.node for each in standing for one in listed for _, value in each.taken_from(*one, ontology)
    }
    columns = _columns(listed, source, ontology)
    claims = Counter(column.attribute for column in columns)
    doubts = Doubts([], {each.to for each in standing if each.to})
    for column in columns:
        values = [value for each in listed for _, value in column.taken_from(*each, ontology)]
        if not values or values[0].node in corrected:
            continue
        label = labels.get(values[0].node or 0, "")
        is_likely = claims[column.attribute] == 1 and fmean(value.confidence for value in values) >= _SURE
        if column.attribute and (label or is_likely):
            doubts.settled.add(column.attribute)
        else:
            doubts.columns.append(replace(column, label=label, records=len(values)))
    return doubts


def _columns(listed: Sequence[Listed], source: str, ontology: Ontology) -> list[Correction]:
    """The spots that half of the records fill. One that holds several attributes is a column for each."""
    held: dict[tuple[str, str, int, int], list[list[str]]] = defaultdict(list)
    for record, spots in listed:
        names, texts = defaultdict(list), defaultdict(list)
        for name, values in record.values.items():
            if ontology.by_name[name].kind is not Kind.UNIT:
                for node in {value.node for value in values}:
                    names[node].append(name)
        for node in range(*record.place):
            if (spot := spots.get(node)) and spot.text:
                texts[spot.path, spot.label].append(node)
        for (path, lead), nodes in texts.items():
            for rank, node in enumerate(nodes):
                held[path, lead, rank, len(nodes)].append(names[node])
    columns, now = [], datetime.now(UTC)
    for (path, lead, rank, alike), rows in held.items():
        if 2 * len(rows) < len(listed):
            continue
        usual = [name for name, _ in Counter(name for row in rows for name in row).most_common()]
        is_whole = all(len(row) <= 1 for row in rows)
        column = Correction(
            ontology.name, source, attribute="", to=None, path=path, lead=lead, is_whole=is_whole, label="",
            examples=[], records=0, time=now, is_probed=True,
        )  # fmt: skip
        if is_whole:
            columns.append(replace(column, attribute=next(iter(usual), ""), rank=rank, alike=alike))
        else:
            columns += [replace(column, attribute=name) for name in usual]
    return columns
