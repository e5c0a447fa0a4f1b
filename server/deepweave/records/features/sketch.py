"""The features that are quick to work out: enough to tell hopeless readings, and to judge a rival."""

from __future__ import annotations

from itertools import pairwise
from math import log1p

from deepweave.records.context import Context
from deepweave.records.features.measures import Features, mean, nearness, sample_of, share_with, spread
from deepweave.records.features.place import REACH, after_cue
from deepweave.records.reading import Form, Reading

MOST_ADVERTS = 9  # a mark on every record of a longer list means something else
_AFTER = {cue: f"after {cue}" for cue in REACH}
_PARTS = {part: f"in {part}" for part in ("chrome", "aside", "promotion", "result", "main", "hidden")}


def sketch_features(reading: Reading, context: Context) -> Features:
    features = _size(reading, context)
    features |= _content(reading, context)
    features |= _place(reading, context)
    if context.lexicon:
        features |= _relevancy(reading, context)
    if reading.form is Form.LIST:
        features |= _regularity(reading)
    return features


def _size(reading: Reading, context: Context) -> Features:
    outline, count, size = reading.outline, len(reading.spans), reading.size or 1
    linked, marked = reading.total(outline.linked), context.evidence.adverts
    adverts = sum([marked[last] > marked[first] for first, last in reading.ranges]) if marked[-1] else 0
    return {
        "records": log1p(min(count, 40)),
        "size": log1p(min(size, 5000)),
        "few records": 1 / count,
        "share of page": size / (outline.size[-1] or 1),
        "share of plain text": (size - linked) / (outline.size[-1] - outline.linked[-1] or 1),
        "share of links": linked / (outline.linked[-1] or 1),
        "record size": log1p(min(reading.usual_size, 200)),
        "long records": log1p(max(0, reading.usual_size - 400) / 400),
        "record texts": log1p(min(reading.usual_count, 12)),
        "many texts": log1p(max(0, reading.usual_count - 25) / 25),
        "one text": reading.counts.count(1) / count,
        "link density": linked / size,
        "all links": linked / size > 0.9,
        "hidden": reading.total(outline.hidden) / size,
        "with advert": 0 < adverts < max(MOST_ADVERTS, count),
        "adverts": adverts / count * (adverts < MOST_ADVERTS),
    }


def _content(reading: Reading, context: Context) -> Features:
    evidence, ranges = context.evidence, sample_of(reading.ranges)
    menu = evidence.navigation
    return {
        "with image": share_with(reading.outline.images, sample_of(reading.spans)),
        "with money or date": max(share_with(evidence.money, ranges), share_with(evidence.dated, ranges)),
        "with query": share_with(context.query_hits, ranges) if context.query_words else 0.5,
        "navigation": 4 * mean([(menu[b] - menu[a]) / (b - a + 4) for a, b in ranges]),
    }


def _place(reading: Reading, context: Context) -> Features:
    outline, first, last = reading.outline, reading.ranges[0][0], reading.ranges[-1][1]
    features = {
        "first holds results": context.holds("results", *reading.ranges[0]),
        "before pager": nearness(context.texts_until("pager", last), 8),
        "holds pager": context.holds("pager", first, last),
        "text before": outline.size[first] / outline.size[-1],
        "text after": 1 - outline.size[last] / outline.size[-1],
    }
    features |= {name: after_cue(cue, first, context) for cue, name in _AFTER.items()}
    features |= dict.fromkeys(_PARTS.values(), 0.0)
    for start, _ in (reading.spans[0], reading.spans[-1]):
        region = context.region(outline.nodes[start])
        for part in region.levels:
            features[_PARTS[part]] += region.nearness(part) / 2
    return features


def _relevancy(reading: Reading, context: Context) -> Features:
    evidence = context.evidence
    contents = list(map(evidence.content_of, sample_of(reading.ranges)))
    return {
        "Corr share": reading.total(evidence.weight) / (evidence.weight[-1] or 1),
        "Corr coverage": mean([content.coverage for content in contents]),
        "Corr values": mean([content.recognised for content in contents]),
        "records chain": _chaining(reading, context) if context.lexicon and context.lexicon.ends else 0.0,
    }


def _chaining(reading: Reading, context: Context) -> float:
    """The share of records that start where the one before ended: they are the legs of a journey."""
    signs = context.evidence.signs
    routes = [[sign.stop for sign in signs[first:last] if sign.stop] for first, last in reading.ranges[:20]]
    chained = [bool(a and b) and a[0] != a[-1] == b[0] and b[-1] != a[0] for a, b in pairwise(routes)]
    return min(1.0, 3 * mean(chained))


def _regularity(reading: Reading) -> Features:
    marks = reading.by_mark
    return {
        "size spread": spread(reading.sizes),
        "smallest": min(reading.sizes) / reading.usual_size,
        "mark likeness": marks.mean,
        "least mark likeness": min(marks.of_records),
        "shared structure": log1p(len(marks.core)),
        "one element": reading.whole_elements / len(reading.spans),
        "records with gaps": mean([above[1] < below[0] for above, below in pairwise(reading.ranges)]),
        "text between": 1 - reading.size / reading.outline.size_of(reading.extent),
    }
