"""Features of where a reading lies: among landmarks and headings and, when rendered, on the screen."""

from __future__ import annotations

from itertools import pairwise

from deepweave.records.context import Context
from deepweave.records.features.measures import Features, mean, nearness, sample_of
from deepweave.records.outline import Span
from deepweave.records.reading import Reading

REACH = {"results": 15, "recommendation": 4, "advert": 4, "noResults": 15}  # in texts


def after_cue(cue: str, text: int, context: Context) -> float:
    return nearness(context.texts_since(cue, text + 1), REACH[cue])


def place_features(reading: Reading, sketch: Features, context: Context) -> Features:
    outline = context.outline
    first, last = outline.text_range(reading.extent)
    regions = [context.region(outline.nodes[span[0]]) for span in (reading.spans[0], reading.spans[-1])]
    area = outline.enclosing(reading.extent)
    # Said in most records, a cue is part of their template and heads nothing.
    most = max(2, len(reading.spans) / 2)
    features: Features = {f"holds {cue}": 0 < context.times(cue, first, last) <= most for cue in REACH}
    before = range(max(0, first - 12), first)
    in_result = max(0.5, regions[0].nearness("result"))
    features |= {
        "close in chrome or aside": max(regions[0].nearness("chrome"), regions[0].nearness("aside"))
        > in_result,
        "close in promotion": min(region.nearness("promotion") for region in regions) > in_result,
        "promoted one by one": mean([_is_promoted(span, context) for span in sample_of(reading.spans)]),
        "narrow": context.region(area).narrow,
        "offered instead": bool(
            context.texts_since("noResults", first) is not None and sketch["after recommendation"] > 0.3
        ),
        "after pager": nearness(context.texts_since("pager", first), 12),
        "beside results": _beside_results(first, context),
        "query just before": context.query_hits[first] > context.query_hits[before.start],
        "as many as stated": len(reading.spans) > 3
        and len(reading.spans) in context.stated_counts
        and sketch["after recommendation"] < sketch["after results"],
        "share of its element": reading.size / outline.size_of((area.index, area.end))
        if len(reading.spans) > 1
        else 1.0,
    }
    return features | layout_features(reading, context)


def _is_promoted(span: Span, context: Context) -> bool:
    """Whether an element around just this record is named as a promotion."""
    outline, node = context.outline, context.outline.nodes[span[0]]
    if "promotion" not in context.region(node).levels:
        return False
    for holder in (node, *node.ancestors()):
        if outline.size_of((holder.index, holder.end)) > 2.5 * outline.size_of(span):
            break
        if context.region(holder).levels.get("promotion") == 0:
            return True
    return False


def _beside_results(first: int, context: Context) -> float:
    """How small the element is that holds both a text and the last heading of results above it."""
    distance = context.texts_since("results", first)
    if distance is None:
        return 0.0
    outline = context.outline
    holder = outline.enclosing((outline.texts[first - distance - 1].index, outline.texts[first].end))
    return nearness(first - outline.texts_before[holder.index], 30)


def layout_features(reading: Reading, context: Context) -> Features:
    """Centrality, extent and gaps, which only a rendered page has."""
    nodes = context.outline.nodes
    if (page := nodes[0].box) is None:
        return {}
    records = [
        [
            node.box
            for node in nodes[start : min(end, start + 80)]
            if node.box and not node.hidden and node.text
        ]
        for start, end in reading.spans
    ]
    if not (boxes := [box for record in records for box in record]):
        return {"not drawn": 1.0}
    left, right = min(box.left for box in boxes), max(box.left + box.width for box in boxes)
    rows = [
        (min(b.top for b in record), max(b.top + b.height for b in record)) for record in records if record
    ]
    gaps = [below[0] - above[1] for above, below in pairwise(rows) if below[0] > above[0] + 10]
    width = page.width or 1
    return {
        "drawn width": min(1.0, (right - left) / width) - 0.6,
        "off centre": min(1.0, abs(left + right - 2 * page.left - width) / width) - 0.2,
        "drawn low": min(3.0, rows[0][0] / 1000) - 0.5,
        "gaps between records": mean([gap > 8 for gap in gaps]) - 0.5 if gaps else 0.0,
    }
