"""Features of what a reading leaves to other readings."""

from __future__ import annotations

from bisect import bisect_right
from itertools import pairwise
from math import inf
from typing import NamedTuple

from deepweave.records.context import Context
from deepweave.records.features.measures import Features
from deepweave.records.outline import Span, mostly_overlap
from deepweave.records.reading import Reading


class _Rival(NamedTuple):
    size: float
    mask: int  # one bit for each text in its records
    texts: int
    records: int
    quality: float
    completeness: float
    has_advert: bool


def _rival(reading: Reading, sketch: Features) -> _Rival:
    (first, _), (_, last) = reading.ranges[0], reading.ranges[-1]
    texts = sum(reading.counts)
    if texts == last - first:
        mask = ((1 << texts) - 1) << first
    else:
        ends = pairwise([(first, first), *reading.ranges])
        mask = int("".join(["0" * (a - end) + "1" * (b - a) for (_, end), (a, b) in ends])[::-1], 2) << first
    quality = 0.3 * sketch.get("least mark likeness", 0.0) + 0.7 * sketch.get("mark likeness", 0.0)
    completeness = 0.0 if sketch.get("records chain") else sketch.get("Corr values", 0.0)
    has_advert = bool(sketch["with advert"])
    return _Rival(reading.size, mask, texts, len(reading.spans), quality, completeness, has_advert)


class Rivals:
    def __init__(self, sketches: dict[Reading, Features]) -> None:
        self._sketches = sketches
        self._lists = [_rival(each, sketch) for each, sketch in sketches.items() if len(each.spans) > 1]
        self._largest = max([rival.size * rival.quality for rival in self._lists], default=0.0) or 1
        self._best_coverage = max([each.get("Corr coverage", 0.0) for each in sketches.values()], default=0.0)

    def features(self, reading: Reading) -> Features:
        sketch = self._sketches[reading]
        return _against(_rival(reading, sketch), self._lists) | {
            "share of the largest list": min(1.0, reading.size / self._largest),
            "Corr behind the best": self._best_coverage - sketch.get("Corr coverage", 0.0),
        }


def _against(own: _Rival, lists: list[_Rival]) -> Features:
    """A reading against the lists that cut its text finer, that hold it, or that lie elsewhere."""
    finer = as_complete = fuller = longer = member = elsewhere = 0.0
    for other in lists:
        if not (shared := (own.mask & other.mask).bit_count()):
            elsewhere = max(elsewhere, other.size * other.quality)
            continue
        if other.records >= 1.7 * own.records and shared > 0.8 * other.texts >= 1.6 * other.records:
            finer = max(finer, share := other.quality * shared / own.texts)
            enough = 0.35 if own.records == 1 and other.records > 3 else 0.75
            if other.completeness >= 0.75 * own.completeness > 0 and share > enough:
                as_complete = 1.0
        if shared > 0.9 * own.texts and other.texts > own.texts and other.has_advert <= own.has_advert:
            if other.records <= own.records:
                fuller = max(
                    fuller, other.quality * (1 - own.texts / other.texts) * other.records / own.records
                )
            elif 0.6 < (other.texts / other.records) / (own.texts / own.records) < 1.6:
                member = max(member, other.quality)
                longer = max(longer, 1 + 3 * min(0.0, other.quality - own.quality))
    return {
        "a finer cut exists": finer,
        "a finer cut is as complete": as_complete,
        "a fuller cut exists": fuller,
        "a longer list is as regular": longer,
        "part of a list": member,
        "share beside the largest other": own.size / (own.size + elsewhere),
    }


def twin_features(single: Reading, lists: list[Reading], context: Context) -> Features:
    """A block is no page's only result where a list has it among others that are built the same."""
    outline, evidence = context.outline, context.evidence
    ((first, last),), own = single.ranges, set(outline.marks[slice(*single.extent)])

    def traits(start: int, end: int) -> list[bool]:
        return [totals[end] > totals[start] for totals in (evidence.money, evidence.adverts, outline.linked)]

    def is_promoted(span: Span) -> bool:
        first_text = outline.texts[outline.texts_before[span[0]]]
        return "promotion" in context.region(first_text).levels

    def is_twin(span: Span, texts: Span, size: float) -> bool:
        if not single.size / 4 < size < single.size * 4 or traits(*texts) != own_traits:
            return False
        if is_promoted(span) != is_own_promoted:
            return False
        marks = set(outline.marks[slice(*span)])
        return len(own & marks) >= max(4, 0.75 * min(len(own), len(marks)))

    own_traits, is_own_promoted = traits(first, last), is_promoted(single.extent)
    most = 0
    for other in lists:
        if other.extent[1] <= single.extent[0] or single.extent[1] <= other.extent[0]:
            continue
        at = bisect_right(other.ranges, ((first + last) // 2, inf)) - 1
        if mostly_overlap((first, last), other.ranges[at]):
            near = (n for n in range(max(0, at - 3), min(len(other.spans), at + 4)) if n != at)
            most = max(most, sum(is_twin(other.spans[n], other.ranges[n], other.sizes[n]) for n in near))
    return {"has a twin": most > 0, "has twins": min(1.0, max(0, most - 1) / 2)}
