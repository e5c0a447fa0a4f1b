"""Finds an example's values on its page."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import get_close_matches
from heapq import nlargest
from itertools import chain
from typing import NamedTuple

from deepweave.annotation.kinds import typed_text
from deepweave.examples import Example
from deepweave.ontology import Phrases, words_of
from deepweave.records import Carrier, Cell, Context, Form, Rated, Record, cut_records
from deepweave.values import Hints, Kind, Scalar, find_mentions, read_column

_MOST_READINGS = 12
_MOST_TRIED = 12  # records
_LONGEST_QUOTED = 120
_AS_TYPED = (Hints("en-US"), Hints("en-GB"))  # how a person or a spreadsheet may write what a page does not


class Spot(NamedTuple):
    """Where a value stands. One that runs on into further cells is given by its part in the first."""

    cell: Cell
    start: int
    end: int
    shown: str  # the whole value, as the page spells it


class Miss(NamedTuple):
    field: str
    value: str
    page: str
    nearest: str  # the page's text that is most like the value, if any is

    def __str__(self) -> str:
        hint = f'the nearest text is "{self.nearest}"' if self.nearest else "no text there is like it"
        return f'{self.page}: {self.field} "{self.value}" is not in the example\'s record; {hint}'


class Located(NamedTuple):
    example: Example
    record: Record | None
    spots: dict[str, list[Spot]]  # by field
    misses: list[Miss]


def locate(examples: Sequence[Example], context: Context, readings: list[Rated]) -> list[Located]:
    """Each example in the record that has most of its values, under the first reading that has one."""
    hints = Hints(context.page.language, context.page.host)
    examples = [_with_lists_split(example, context) for example in examples]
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
    return [_located(example, *found, context) for example, found in zip(examples, best, strict=True)]


def _with_lists_split(example: Example, context: Context) -> Example:
    """A spreadsheet's cell lists several values with semicolons, unless the page has them too."""

    def parts(value: str) -> list[str]:
        if ";" not in value or any(value in node.text for node in context.outline.texts):
            return [value]
        return [part.strip() for part in value.split(";") if part.strip()]

    fields = {name: tuple(chain(*map(parts, values))) for name, values in example.fields.items()}
    return replace(example, fields=fields)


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
    pairs = [(field, value) for field, values in example.fields.items() for value in values]

    def merit(spot: Spot) -> tuple[bool, bool, float]:
        is_free = not any(
            other.cell is spot.cell and other.start < spot.end and spot.start < other.end
            for other in spots.values()
        )
        return is_free, spot.cell.carrier is Carrier.TEXT and not spot.cell.node.hidden, _fill(spot)

    for field, value in sorted(pairs, key=lambda pair: -len(pair[1])):
        found = list(_spelled(value, record.cells)) or list(_typed(value, record.cells, hints))
        if found:
            spots[field, value] = max(found, key=merit)
    return spots


def _spelled(value: str, cells: list[Cell]) -> Iterator[Spot]:
    """The same words, whatever their case, accents, punctuation and markup."""
    text = " ".join(cell.text for cell in cells)
    for hit in Phrases([(value, value)]).find(text):
        offset = 0
        for cell in cells:
            if hit.start < offset + len(cell.text):
                start, end = hit.start - offset, min(hit.end - offset, len(cell.text))
                if not _cuts_a_number(cell.text, start, end):
                    yield Spot(cell, start, end, value)
                break
            offset += len(cell.text) + 1


def _cuts_a_number(text: str, start: int, end: int) -> bool:
    """Whether a stretch is only some digits of a number, like the "3" of "3.50"."""
    return any(
        kind in (Kind.DECIMAL, Kind.MONEY)
        and first <= start
        and end <= last
        and any(map(str.isdigit, text[first:start] + text[end:last]))
        for kind, first, last in find_mentions(text[: end + 20])
    )


def _typed(value: str, cells: list[Cell], hints: Hints) -> Iterator[Spot]:
    """The same number, date or time in another spelling: 1250.5 for "1.250,50 €"."""
    if not any(map(str.isdigit, value)) or (" " in value and not typed_text(value)):
        return
    for cell in cells:
        for kind, start, end in find_mentions(cell.text[:600]):
            shown = cell.text[start:end]
            if not _meanings(kind, shown, hints).isdisjoint(_meanings(kind, value, hints)):
                yield Spot(cell, start, end, shown)


def _meanings(kind: Kind, text: str, hints: Hints) -> set[Scalar]:
    readings = chain.from_iterable(read_column(kind, [text], each) for each in (hints, *_AS_TYPED))
    return {reading.value for reading in readings if reading}


def _located(
    example: Example, record: Record | None, found: dict[tuple[str, str], Spot], context: Context
) -> Located:
    located = Located(example, record, {}, [])
    for field, values in example.fields.items():
        for value in values:
            if spot := found.get((field, value)):
                located.spots.setdefault(field, []).append(spot)
            else:
                located.misses.append(Miss(field, value, example.page, _nearest(value, record, context)))
    return located


def _nearest(value: str, record: Record | None, context: Context) -> str:
    """From the example's record if that has anything like it, else from the whole page."""
    own = [cell.text for cell in record.cells] if record else []
    for texts, least in ((own, 0.5), ([node.text for node in context.outline.texts], 0.3)):
        quoted = {text[:_LONGEST_QUOTED].lower(): text[:_LONGEST_QUOTED] for text in texts}
        if close := get_close_matches(value[:_LONGEST_QUOTED].lower(), quoted, 1, least):
            return quoted[close[0]]
    return ""
