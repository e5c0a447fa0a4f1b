"""Counts and spreads over a frame's records."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import quantiles
from typing import Any

from deepweave.errors import QueryError
from deepweave.values import Kind
from deepweave.workspace.table.frame import Frame
from deepweave.workspace.table.model import MARK, SOURCE, Facet, FacetValue
from deepweave.workspace.table.selecting import Places, Selected

_FACETED = (Kind.CHOICE, Kind.UNIT, Kind.PERSON, Kind.ORGANIZATION, Kind.PLACE, Kind.YEAR)
_MOST_VALUES = 12
_MOST_SOURCES = 100
_FIGURES = ("min", "q1", "median", "q3", "max")


def facets_of(frame: Frame, selected: Selected) -> Iterator[Facet]:
    for name in sorted(frame.columns, key=lambda name: name != SOURCE):
        column, chosen = frame.columns[name], selected.filters.get(name, set())
        if chosen or (column.kind in _FACETED and frame.filled[name]):
            counts = frame.counts(column, selected.without_filter(name))
            commonest = counts.most_common(_MOST_SOURCES if name == SOURCE else _MOST_VALUES)
            shown = sorted({*dict(commonest), *chosen}, key=lambda value: (-counts[value], value))
            values = [FacetValue(value, counts[value], value in chosen) for value in shown]
            if values:
                yield Facet(name, values, len(counts) - sum(value in counts for value in shown))


def spreads_of(frame: Frame, places: Places, attribute: str | None) -> dict[str, Any]:
    price = frame.version.ontology.price
    if not (name := attribute or (price and price.name)):
        return {"attribute": None, "units": []}
    if not (column := frame.column(name)).numeric:
        raise QueryError(f"{name} is of the kind {column.kind}, and only numbers can be plotted")
    values, units = frame.values(name), frame.units(column)
    sources, marks = frame.values(SOURCE), frame.values(MARK)
    amounts: dict[str | None, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for place in places:
        if (value := values[place]) is not None and "outdated" not in (marks[place] or ()):
            amounts[units[place]][sources[place]].extend(map(float, value if column.many else (value,)))
    counts = Counter({unit: sum(map(len, by_source.values())) for unit, by_source in amounts.items()})
    listed = [
        {"unit": unit, "count": count, "sources": [_spread(*each) for each in amounts[unit].items()]}
        for unit, count in counts.most_common()
    ]
    return {"attribute": name, "units": listed}


def _spread(source: str, numbers: list[float]) -> dict[str, Any]:
    middle = quantiles(numbers, method="inclusive") if len(numbers) > 1 else numbers * 3
    figures = (min(numbers), *(round(each, 6) for each in middle), max(numbers))
    return {"source": source, "count": len(numbers), **dict(zip(_FIGURES, figures, strict=True))}


def coverage_of(frame: Frame) -> dict[str, Any]:
    attributes = list(frame.version.ontology.by_name)
    listed = [
        {"source": source, "records": filled[SOURCE], "counts": {name: filled[name] for name in attributes}}
        for source, filled in frame.filled_by_source.items()
    ]
    return {"attributes": attributes, "sources": listed}
