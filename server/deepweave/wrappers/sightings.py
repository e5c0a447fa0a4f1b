"""From the nodes where a field's values start to its source, its candidates and its cut."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from deepweave.annotation.finding import Finder, squashed
from deepweave.pages.tree import TEXT_TAG
from deepweave.values import Hints, Kind, find_mentions
from deepweave.wrappers.candidates import PHRASE, TEXT, WHOLE, Candidate, candidates_of
from deepweave.wrappers.cuts import Cut, Span, learn_cut
from deepweave.wrappers.dom import lineage
from deepweave.wrappers.model import Labelled
from deepweave.wrappers.occurrences import readable_attributes

_AROUND_AN_AMOUNT = 20  # characters
_HIGHEST = 6  # levels from a value's first text to the element that holds all of it


class Sightings(NamedTuple):
    source: str
    cut: Cut
    candidates: dict[Labelled, list[Candidate]]


class _Sighting(NamedTuple):
    candidate: Candidate
    start: int
    end: int


def sight(name: str, records: Sequence[Labelled], dom: Mapping[int, LexborNode]) -> Sightings | None:
    values = [
        (record, dom[node.dom_id], shown)
        for record in records
        for node, shown in zip(record.values.get(name, ()), record.shown.get(name, ()), strict=True)
    ]
    options = [_sightings(node, shown) for _, node, shown in values]
    if not (counts := Counter(source for found in options for source in found)):
        return None

    def merit(source: str) -> tuple[int, int, bool, bool]:
        found = [each[source] for each in options if source in each]
        surplus = sum(len(squashed(each.candidate.text)) for each in found)
        return counts[source], -surplus, source == PHRASE, source == TEXT

    source = max(counts, key=merit)
    together: dict[tuple[Labelled, int], list[_Sighting]] = {}
    for (record, *_), found in zip(values, options, strict=True):
        if source in found:
            together.setdefault((record, found[source].candidate.key), []).append(found[source])
    candidates: dict[Labelled, list[Candidate]] = {}
    for (record, _), sightings in together.items():
        candidates.setdefault(record, []).append(sightings[0].candidate)
    return Sightings(source, learn_cut([_span(each) for each in together.values()]), candidates)


def _span(sightings: list[_Sighting]) -> Span:
    text, places = sightings[0].candidate.text, sorted({(each.start, each.end) for each in sightings})
    return Span(text, places[0][0], places[-1][1], tuple(text[start:end] for start, end in places))


def _sightings(node: LexborNode, shown: str) -> dict[str, _Sighting]:
    """For each source, the smallest candidate around the node that shows the value."""
    if node.tag != TEXT_TAG:
        sources = [f"@{name}" for name in readable_attributes(node.attributes)]
        return {source: each for source in sources for each in _showing(candidates_of(node, source), shown)}
    elements = lineage(node.parent or node, _HIGHEST)
    around = {each.mem_id for each in (node, *elements)}
    smallest: dict[str, list[_Sighting]] = {}
    for source in (TEXT, PHRASE, WHOLE):
        candidates = (each for element in elements for each in candidates_of(element, source))
        holders = (each for each in candidates if any(part.mem_id in around for part in each.nodes))
        smallest[source] = list(islice(_showing(holders, shown), 2))
    # A currency sign or a bracket in a node of its own is part of the value too.
    size = len("".join(shown.split()))
    complete = {
        source: [each for each in found if _size(each) == size and 2 * size > len(each.candidate.text)]
        for source, found in smallest.items()
    }
    chosen = complete if any(complete.values()) and not _has_all(smallest, size) else smallest
    return {source: found[0] for source, found in chosen.items() if found}


def _has_all(sightings: dict[str, list[_Sighting]], size: int) -> bool:
    return all(_size(found[0]) >= size for found in sightings.values() if found)


def _showing(candidates: Iterable[Candidate], shown: str) -> Iterator[_Sighting]:
    return filter(None, (_sighting(candidate, shown) for candidate in candidates))


def _size(sighting: _Sighting) -> int:
    return len("".join(sighting.candidate.text[sighting.start : sighting.end].split()))


def _sighting(candidate: Candidate, shown: str) -> _Sighting | None:
    text = candidate.text
    if text == shown:
        return _Sighting(candidate, 0, len(text))
    stretch = next(Finder([text], Hints()).spelled(shown), None)
    if stretch is None:
        return None
    letters = [at for at, letter in enumerate(shown) if squashed(letter)] or [0, len(shown) - 1]
    start = stretch.start - _matched(text[: stretch.start][::-1], shown[: letters[0]][::-1])
    end = stretch.end + _matched(text[stretch.end :], shown[letters[-1] + 1 :])
    is_bare_number = shown.replace(".", "").replace(",", "").isdigit()
    near = max(start - _AROUND_AN_AMOUNT, 0)
    for kind, opening, closing in (
        find_mentions(text[near : end + _AROUND_AN_AMOUNT]) if is_bare_number else ()
    ):
        opening, closing = near + opening, near + closing
        outside = text[opening:start] + text[end:closing]
        if kind is Kind.MONEY and opening <= start < closing and not any(map(str.isdigit, outside)):
            start, end = opening, closing  # an amount keeps its currency
    return _Sighting(candidate, start, end)


def _matched(text: str, marks: str) -> int:
    """How far a text opens with some punctuation, however that is spaced."""
    waiting, length = marks.replace(" ", ""), 0
    for at, letter in enumerate(text):
        if waiting and letter == waiting[0]:
            waiting, length = waiting[1:], at + 1
        elif letter != " ":
            break
    return length
