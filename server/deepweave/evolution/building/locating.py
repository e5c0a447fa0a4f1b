"""Finds the record that an example stands for, and its values there."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from heapq import nlargest
from typing import NamedTuple

from deepweave.annotation.finding import Finder, Miss, Stretch, nearest_text, with_lists_split
from deepweave.examples import Example
from deepweave.ontology import words_of
from deepweave.records import Carrier, Cell, Context, Form, Rated, Record, cut_records
from deepweave.values import Hints

_MOST_READINGS = 12
_MOST_TRIED = 12  # records


class Spot(NamedTuple):
    """Where a value stands. One that runs on into further cells is given by its part in the first."""

    cell: Cell
    start: int
    end: int
    shown: str  # the whole value, as the page spells it


class Located(NamedTuple):
    example: Example
    record: Record | None
    spots: dict[str, list[Spot]]  # by field
    misses: list[Miss]


def locate(examples: Sequence[Example], context: Context, readings: list[Rated]) -> list[Located]:
    """Each example in the record that has most of its values, under the first reading that has one."""
    hints = Hints(context.page.language, context.page.host)
    texts = [node.text for node in context.outline.texts]
    examples = [
        replace(each, fields={name: with_lists_split(values, texts) for name, values in each.fields.items()})
        for each in examples
    ]
    best: list[tuple[Record | None, dict[tuple[str, str], Spot]]] = [(None, {}) for _ in examples]
    wanted = [sum(map(len, example.fields.values())) for example in examples]
    whole_page = [rated for rated in readings[_MOST_READINGS:] if rated.reading.form is Form.DETAIL]
    for rated in readings[:_MOST_READINGS] + whole_page:
        # One stray value must not move an example to a looser block, which may hold several results.
        lacking = [at for at, (_, spots) in enumerate(best) if 2 * len(spots) <= wanted[at] > len(spots)]
        if not lacking:
            break
        words = {r: set(words_of(r.text)) for r in cut_records(rated.reading, context, readings)}
        for at in lacking:
            found = _best_record(examples[at], _likeliest(examples[at], words), hints)
            best[at] = max(best[at], found, key=lambda pair: len(pair[1]))
    return [_located(example, *found, texts) for example, found in zip(examples, best, strict=True)]


def _likeliest(example: Example, words: dict[Record, set[str]]) -> list[Record]:
    wanted = {word for values in example.fields.values() for value in values for word in words_of(value)}
    return nlargest(_MOST_TRIED, words, key=lambda record: len(wanted & words[record]))


def _best_record(
    example: Example, records: list[Record], hints: Hints
) -> tuple[Record | None, dict[tuple[str, str], Spot]]:
    found = [(record, _spots(example, record, hints)) for record in records]

    def merit(pair: tuple[Record | None, dict[tuple[str, str], Spot]]) -> tuple[int, float]:
        return len(pair[1]), sum(map(_fill, pair[1].values()))

    return max([(None, {}), *found], key=merit)


def _fill(spot: Spot) -> float:
    return (spot.end - spot.start) / len(spot.cell.text)


def _spots(example: Example, record: Record, hints: Hints) -> dict[tuple[str, str], Spot]:
    """Longer values choose first, so that the "3" of a title is not taken for a count that stands alone."""
    spots: dict[tuple[str, str], Spot] = {}
    finder = Finder([cell.text for cell in record.cells], hints)
    pairs = [(field, value) for field, values in example.fields.items() for value in values]

    def merit(spot: Spot) -> tuple[bool, bool, float]:
        is_free = not any(
            other.cell is spot.cell and other.start < spot.end and spot.start < other.end
            for other in spots.values()
        )
        return is_free, spot.cell.carrier is Carrier.TEXT and not spot.cell.node.hidden, _fill(spot)

    for field, value in sorted(pairs, key=lambda pair: -len(pair[1])):
        found = [_spot(each, record.cells, value) for each in finder.spelled(value)] or [
            _spot(each, record.cells, finder.text_of(each)) for each in finder.typed(value)
        ]
        if found:
            spots[field, value] = max(found, key=merit)
    return spots


def _spot(stretch: Stretch, cells: list[Cell], shown: str) -> Spot:
    cell = cells[stretch.first]
    return Spot(cell, stretch.start, stretch.end if stretch.last == stretch.first else len(cell.text), shown)


def _located(
    example: Example, record: Record | None, found: dict[tuple[str, str], Spot], texts: list[str]
) -> Located:
    located = Located(example, record, {}, [])
    for field, values in example.fields.items():
        for value in values:
            if spot := found.get((field, value)):
                located.spots.setdefault(field, []).append(spot)
            else:
                own = [cell.text for cell in record.cells] if record else []
                located.misses.append(Miss(field, value, example.page, nearest_text(value, own, texts)))
    return located
