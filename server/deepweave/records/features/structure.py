"""Features of how well a list is cut: how alike its records are, and whether any was left out."""

from __future__ import annotations

from collections import Counter
from itertools import chain, pairwise
from math import log1p
from statistics import median_low

from deepweave.pages import Node
from deepweave.records.context import Context
from deepweave.records.features.measures import Features, mean, sample_of, spread
from deepweave.records.outline import Span
from deepweave.records.reading import MOST_COMPARED, Reading


def regularity_features(reading: Reading, context: Context) -> Features:
    outline, signs = context.outline, context.evidence.signs
    sample, usual = sample_of(reading.ranges), reading.usual_size
    spans, ranges = reading.spans[:MOST_COMPARED], reading.ranges[:MOST_COMPARED]
    seen = Counter(chain.from_iterable([set(outline.strings[first:last]) for first, last in sample]))
    constant = {text for text, count in seen.items() if count > 1 and 2 * count >= len(sample)}
    shared = [sum(map(constant.__contains__, outline.strings[first:last])) for first, last in ranges[:60]]
    openings = [signs[first].words[:1] for first, _ in ranges]
    numbers = [
        int(words[0]) if words and words[0].isdecimal() and len(words[0]) < 6 else -9 for words in openings
    ]
    paths, marks = reading.by_path, reading.by_mark
    return {
        "texts spread": spread(reading.counts),
        "largest": log1p(max(reading.sizes) / usual - 1),
        "most texts": log1p(max(reading.counts) / reading.usual_count - 1),
        "path likeness": paths.mean,
        "least path likeness": min(paths.of_records),
        "first likeness": marks.of_records[0] - marks.mean,
        "last likeness": marks.of_records[-1] - marks.mean,
        "inner repetition": mean(
            [len(set(outline.marks[a:b])) / (b - a) for a, b in sample_of(reading.spans)]
        ),
        "template texts": log1p(len(constant)),
        "template share": sum(len(text) * seen[text] for text in constant)
        / sum(len(t) * n for t, n in seen.items()),
        "least template": min(shared) / median_low(shared) if median_low(shared) else 1.0,
        "numbered": mean([b == a + 1 for a, b in pairwise(numbers)]),
        "same opening": max(Counter(outline.marks[start] for start, _ in spans).values()) / len(ranges),
        "a record holds two": _holds_two(reading),
        "unlike parents": len({outline.marks[p.index] for a, _ in spans if (p := outline.nodes[a].parent)})
        > 1,
    }


def _holds_two(reading: Reading) -> bool:
    """Whether some record repeats the siblings of a usual one, as two merged records do."""
    if max(reading.sizes) <= 1.4 * min(reading.sizes):
        return False
    nodes, marks = reading.outline.nodes, reading.outline.marks
    openings = []
    for start, end in reading.spans[:MOST_COMPARED]:
        count, index = 0, start
        while index < end:
            is_as_full = len(nodes[index].children) >= 0.8 * len(nodes[start].children)
            alike = marks[index] == marks[start] and is_as_full
            count += alike and reading.outline.has_text(nodes[index])
            index = nodes[index].end
        openings.append(count)
    return max(openings) >= 2 * min(openings)


def edge_features(reading: Reading, context: Context) -> Features:
    """Whether something just like a record was left out: before the list, within it or after it."""
    outline, spans = context.outline, reading.spans
    length = median_low([end - start for start, end in spans])
    usual = reading.usual_size

    def as_record(span: Span) -> float:
        first, last = outline.text_range(span)
        if span[1] <= span[0] or context.evidence.adverts[last] > context.evidence.adverts[first]:
            return 0.0
        return reading.by_path.of(span) * min(1.0, 2 * outline.size_of(span) / usual)

    start, end = reading.extent
    gaps = [
        (spans[n][1], spans[n + 1][0])
        for n, (above, below) in enumerate(pairwise(reading.ranges))
        if above[1] < below[0]
    ]
    inside = Counter(chain.from_iterable([outline.text_paths[a:b] for a, b in reading.ranges]))
    core = reading.by_path.core
    own = sum(count for path, count in inside.items() if path in core)
    everywhere = sum(len(outline.on_paths[path]) for path in inside if path in core)
    return {
        "like a record before": as_record((max(0, start - length), start)),
        "like a record after": as_record((end, min(len(outline.nodes), end + length))),
        "like a record between": max(map(as_record, gaps[:20]), default=0.0),
        "own share of its paths": own / (everywhere or 1),
        "first is a header": _is_header(outline.nodes[spans[0][0] : spans[0][1]]),
    }


def _is_header(nodes: list[Node]) -> bool:
    tags = [node.tag for node in nodes[:60]]
    return tags.count("th") > tags.count("td")
