"""Features of how well a list is cut: how alike its records are, and what it leaves to other readings."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from itertools import pairwise
from math import inf, log1p
from statistics import median_low
from typing import NamedTuple

from deepweave.pages import Node
from deepweave.records.context import Context
from deepweave.records.features.measures import Features, mean, sample_of, spread
from deepweave.records.outline import Span
from deepweave.records.reading import Reading


def regularity_features(reading: Reading, context: Context) -> Features:
    outline, signs = context.outline, context.evidence.signs
    ranges, usual = reading.ranges, median_low(reading.sizes)
    sample = sample_of(ranges)
    seen = Counter(t for first, last in sample for t in {node.text for node in outline.texts[first:last]})
    constant = {text for text, count in seen.items() if count > 1 and 2 * count >= len(sample)}
    shared = [sum(n.text in constant for n in outline.texts[first:last]) for first, last in ranges[:60]]
    openings = [signs[first].words[:1] for first, _ in ranges]
    numbers = [
        int(words[0]) if words and words[0].isdecimal() and len(words[0]) < 6 else -9 for words in openings
    ]
    paths, marks = reading.by_path, reading.by_mark
    extent = outline.size_of(reading.extent)
    return {
        "size spread": spread(reading.sizes),
        "texts spread": spread([last - first for first, last in ranges]),
        "smallest": min(reading.sizes) / usual,
        "largest": log1p(max(reading.sizes) / usual - 1),
        "most texts": log1p(max(b - a for a, b in ranges) / median_low([b - a for a, b in ranges]) - 1),
        "path likeness": paths.mean,
        "mark likeness": marks.mean,
        "least path likeness": min(paths.of_records),
        "least mark likeness": min(marks.of_records),
        "first likeness": marks.of_records[0] - marks.mean,
        "last likeness": marks.of_records[-1] - marks.mean,
        "shared structure": log1p(len(marks.core)),
        "inner repetition": mean(
            [len(set(outline.marks[a:b])) / (b - a) for a, b in sample_of(reading.spans)]
        ),
        "template texts": log1p(len(constant)),
        "template share": sum(len(text) * seen[text] for text in constant)
        / sum(len(t) * n for t, n in seen.items()),
        "least template": min(shared) / median_low(shared) if median_low(shared) else 1.0,
        "numbered": mean([b == a + 1 for a, b in pairwise(numbers)]),
        "same opening": max(Counter(outline.marks[start] for start, _ in reading.spans).values())
        / len(ranges),
        "a record holds two": _holds_two(reading),
        "one element": mean([outline.nodes[start].end == end for start, end in reading.spans]),
        "text between": 1 - reading.size / extent,
        "records with gaps": mean([above[1] < below[0] for above, below in pairwise(ranges)]),
        "unlike parents": len(
            {outline.marks[p.index] for a, _ in reading.spans if (p := outline.nodes[a].parent)}
        )
        > 1,
    }


def _holds_two(reading: Reading) -> bool:
    """Whether some record repeats the siblings of a usual one, as two merged records do."""
    nodes, marks = reading.outline.nodes, reading.outline.marks
    openings = []
    for start, end in reading.spans:
        count, index = 0, start
        while index < end:
            alike = marks[index] == marks[start] and len(nodes[index].children) >= 0.8 * len(
                nodes[start].children
            )
            count += alike and reading.outline.has_text(nodes[index])
            index = nodes[index].end
        openings.append(count)
    return max(openings) >= 2 * min(openings) and max(reading.sizes) > 1.4 * min(reading.sizes)


def edge_features(reading: Reading, context: Context) -> Features:
    """Whether something just like a record was left out: before the list, within it or after it."""
    outline, spans = context.outline, reading.spans
    length = median_low([end - start for start, end in spans])
    usual = median_low(reading.sizes)

    def as_record(span: Span) -> float:
        first, last = outline.text_range(span)
        if span[1] <= span[0] or context.evidence.adverts[last] > context.evidence.adverts[first]:
            return 0.0
        return reading.by_path.of(span) * min(1.0, 2 * outline.size_of(span) / usual)

    start, end = reading.extent
    gaps = [(above[1], below[0]) for above, below in pairwise(spans) if outline.size_of((above[1], below[0]))]
    inside = Counter(outline.paths[n.index] for a, b in reading.ranges for n in outline.texts[a:b])
    core = reading.by_path.core
    own = sum(count for path, count in inside.items() if path in core)
    everywhere = sum(outline.texts_by_path[path] for path in inside if path in core)
    return {
        "like a record before": as_record((max(0, start - length), start)),
        "like a record after": as_record((end, min(len(outline.nodes), end + length))),
        "like a record between": max(map(as_record, gaps[:20]), default=0.0),
        "own share of its paths": own / (everywhere or 1),
        "first is a header": _is_header(outline.nodes[spans[0][0] : spans[0][1]]),
    }


def _is_header(nodes: list[Node]) -> bool:
    tags = Counter(node.tag for node in nodes[:60])
    return tags["th"] > tags["td"]


def _mask(reading: Reading) -> int:
    """One bit for each text in the reading's records."""
    ends = [(0, 0), *reading.ranges]
    return int("".join(["0" * (a - end) + "1" * (b - a) for (_, end), (a, b) in pairwise(ends)])[::-1], 2)


class _Rival(NamedTuple):
    reading: Reading
    mask: int
    texts: int
    records: int
    quality: float
    completeness: float
    has_advert: bool


def _rival(reading: Reading, features: Features) -> _Rival:
    mask = _mask(reading)
    quality = 0.3 * features.get("least mark likeness", 0.0) + 0.7 * features.get("mark likeness", 0.0)
    completeness = 0.0 if features.get("records chain") else features.get("Corr values", 0.0)
    return _Rival(
        reading,
        mask,
        mask.bit_count(),
        len(reading.spans),
        quality,
        completeness,
        bool(features["with advert"]),
    )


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
        if not single.size / 4 < size < single.size * 4 or traits(*texts) != traits(first, last):
            return False
        if is_promoted(span) != is_promoted(single.extent):
            return False
        marks = set(outline.marks[slice(*span)])
        return len(own & marks) >= max(4, 0.75 * min(len(own), len(marks)))

    most = 0
    for other in lists:
        at = bisect_right(other.ranges, ((first + last) // 2, inf)) - 1
        start, end = other.ranges[at]
        if 2 * (min(last, end) - max(first, start)) > max(last, end) - min(first, start):
            near = (n for n in range(max(0, at - 3), min(len(other.spans), at + 4)) if n != at)
            most = max(most, sum(is_twin(other.spans[n], other.ranges[n], other.sizes[n]) for n in near))
    return {"has a twin": most > 0, "has twins": min(1.0, max(0, most - 1) / 2)}


def rivalry_features(readings: list[Reading], described: list[Features]) -> list[Features]:
    rivals = list(map(_rival, readings, described))
    lists = [rival for rival in rivals if rival.records > 1]
    largest = max((rival.reading.size * rival.quality for rival in lists), default=0.0) or 1
    best_coverage = max((features.get("Corr coverage", 0.0) for features in described), default=0.0)
    return [
        _against(own, lists)
        | {
            "share of the largest list": min(1.0, own.reading.size / largest),
            "Corr behind the best": best_coverage - features.get("Corr coverage", 0.0),
        }
        for own, features in zip(rivals, described, strict=True)
    ]


def _against(own: _Rival, lists: list[_Rival]) -> Features:
    """A reading against the lists that cut its text finer, that hold it, or that lie elsewhere."""
    finer = as_complete = fuller = longer = member = elsewhere = 0.0
    for other in lists:
        if not (shared := (own.mask & other.mask).bit_count()):
            elsewhere = max(elsewhere, other.reading.size * other.quality)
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
        "share beside the largest other": own.reading.size / (own.reading.size + elsewhere),
    }
