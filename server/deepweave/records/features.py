"""Describes each reading of a page by numbers that mean the same on any site and in any domain."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from math import log1p, sqrt
from statistics import median_low

from deepweave.ontology import words_of
from deepweave.pages import Item, Node
from deepweave.records.context import Context
from deepweave.records.evidence import cue_phrases
from deepweave.records.outline import Span
from deepweave.records.readings import Form, Reading
from deepweave.values import Kind

Features = dict[str, float]
_MOST_SAMPLED = 12
_DIFFER_FOR_ONE = frozenset(
    (
        "share of page",
        "share of plain text",
        "share of links",
        "size",
        "Corr values",
        "Corr likeliest lacking",
        "Corr share",
    )
    + (
        "Corr coverage",
        "Corr of records",
        "with query",
        "after results",
        "holds results",
        "many texts",
        "long records",
    )
)
_QUANTITY = re.compile("qty|quantity", re.IGNORECASE)
_OPTION = re.compile(r"\(\d[\d.,]*\)$")  # a filter and its count


def describe_readings(readings: list[Reading], context: Context) -> list[Features]:
    page = _page(context)
    area = context.outline.text_range(context.evidence.data_area()) if context.lexicon else (0, 0)
    blocks = [reading for reading in readings if reading.form in (Form.LIST, Form.SINGLE)]
    described = []
    for reading in readings:
        features = {f"is {form}": float(reading.form is form) for form in Form}
        if reading.form is Form.DETAIL:
            features |= _headline(context, blocks)
        elif reading.spans:
            features |= _size(reading) | _content(reading, context) | _place(reading, context)
            features |= _relevancy(reading, context, area)
            if reading.form is Form.LIST:
                features |= _regularity(reading, context) | _edges(reading, context)
        if reading.form is Form.SINGLE:
            features |= {
                f"{name}, single": value for name, value in features.items() if name in _DIFFER_FOR_ONE
            }
        described.append(
            features | page | {f"{name}, {reading.form}": 2.0 * value - 1 for name, value in page.items()}
        )
    by_block = [features for reading, features in zip(readings, described, strict=True) if reading in blocks]
    for features, rivalry in zip(by_block, _rivalry(blocks, by_block), strict=True):
        features |= rivalry
    return described


def _mean(values: Sequence[float]) -> float:
    return sum(values) / len(values) if values else 0.0


def _spread(values: Sequence[float]) -> float:
    mean = _mean(values)
    return min(2.0, sqrt(_mean([(value - mean) ** 2 for value in values])) / (mean or 1))


def _sample(spans: Sequence[Span]) -> Sequence[Span]:
    return spans[:: 1 + (len(spans) - 1) // _MOST_SAMPLED]


def _near(distance: int | None, reach: int) -> float:
    return 0.0 if distance is None else reach / (reach + distance)


def _page(context: Context) -> Features:
    return {
        "page has domain": context.lexicon is not None,
        "page says no results": "noResults" in context.cues,
        "page says results": "results" in context.cues,
        "page has query": bool(context.query_words),
    }


def _headline(context: Context, blocks: list[Reading]) -> Features:
    assert context.headline
    node, echo = context.headline
    outline, evidence = context.outline, context.evidence
    first, last = outline.text_range((node.index, node.end))
    reach = min(len(outline.texts), last + 40)
    words = {word for sign in evidence.signs[first:last] for word in sign.words}
    offered = [item for item in context.items if {"offers", "price", "isbn", "sku"} & item.properties.keys()]
    lists = [r for r in blocks if len(r.spans) > 2 and r.extent[0] >= node.end and _is_priced(r, context)]
    rival = max(lists, key=lambda reading: reading.size * reading.by_mark.mean**3, default=None)
    title = words_of(context.page.title[:300])
    identified = [s for s in evidence.signs if not s.kinds.isdisjoint((Kind.ISBN, Kind.GTIN, Kind.VIN))]
    heads = describes = 0.0
    if rival:
        start = rival.ranges[0][0]
        buttons = evidence.actions[start] > evidence.actions[last]
        heads = _near(start - last, 40) * (1 - 0.5 * buttons)
        telling = {word for word in words if len(word) > 2}
        said = [{w for sign in evidence.signs[a:b] for w in sign.words} for a, b in _sample(rival.ranges)]
        describes = _mean([len(telling & record) / (len(telling) or 1) for record in said])
        reach = max(last, min(reach, start))
    near = context.outline.nodes[node.end : outline.texts[min(last + 60, len(outline.texts) - 1)].index]
    return {
        "headline heads a list": heads,
        "headline describes a list": describes,
        "share of a priced list": rival.size / outline.size[-1] if rival else 0.0,
        "mostly a priced list": bool(rival and rival.size > 0.45 * outline.size[-1]),
        "length of a priced list": log1p(min(len(rival.spans), 30)) if rival else 0.0,
        "headline then quantity box": any(
            n.tag in ("input", "select") and _QUANTITY.search(n.get("name")) for n in near
        ),
        "headline then labels": min(1.0, sum(t.text[-1] == ":" for t in outline.texts[last : last + 40]) / 4),
        "headline starts with a count": any(
            s.words and s.words[0].isdigit() for s in evidence.signs[first : first + 1]
        ),
        "results near headline": context.holds("results", first - 3, last + 25),
        "headline echoes title": echo,
        "headline is h1": node.tag == "h1",
        "headline words": log1p(min(len(words), 6)),
        "headline is a cue": any(sign.cues for sign in evidence.signs[first:last]),
        "headline is the query": bool(words) and len(words & context.query_words) / len(words),
        "headline then money": evidence.money[reach] > evidence.money[last],
        "headline then action": evidence.actions[reach] > evidence.actions[last],
        "headline then attributes": evidence.coverage(evidence.shown_in(last, reach)),
        "one embedded offer": 0 < len(offered) <= 2,
        "embedded offer is the headline": any(
            2 * len(words & _name_words(item)) > len(words) for item in offered[:4]
        ),
        "title says results": any("results" in hit.meanings for hit in cue_phrases().among(title)),
        "title is the headline and more": echo > 0.7 and len(words) > 1 and not words <= context.query_words,
        "labelled facts": min(1.0, _labelled_facts(context, rival) / 5),
        "one identifier": 0 < len(identified) <= 3,
        "many embedded offers": len(offered) > 2,
    }


def _name_words(item: Item) -> set[str]:
    return {
        word for name in item.properties.get("name", ()) if isinstance(name, str) for word in words_of(name)
    }


def _labelled_facts(context: Context, rival: Reading | None) -> int:
    """How many labels the page shows just once, as a table of facts about one thing does."""
    first, last = context.outline.text_range(rival.extent) if rival else (0, 0)
    texts, signs = context.outline.texts, context.evidence.signs
    labels = Counter(
        node.text.partition(":")[0]
        for place, node in enumerate(texts)
        if ":" in node.text[2:30]
        and not first <= place < last
        and (signs[place].attributes or not context.lexicon)
    )
    return sum(count == 1 for count in labels.values())


def _is_priced(reading: Reading, context: Context) -> bool:
    money = context.evidence.money
    return 3 * sum(money[last] > money[first] for first, last in reading.ranges) > 2 * len(reading.ranges)


def _size(reading: Reading) -> Features:
    outline, count = reading.outline, len(reading.spans)
    texts = [last - first for first, last in reading.ranges]
    size = reading.size or 1
    linked = sum(outline.linked[last] - outline.linked[first] for first, last in reading.ranges)
    return {
        "records": log1p(min(count, 40)),
        "size": log1p(min(size, 5000)),
        "few records": 1 / count,
        "share of page": size / (outline.size[-1] or 1),
        "share of plain text": (size - linked) / (outline.size[-1] - outline.linked[-1] or 1),
        "share of links": linked / (outline.linked[-1] or 1),
        "record size": log1p(min(median_low(reading.sizes), 200)),
        "long records": log1p(max(0, median_low(reading.sizes) - 400) / 400),
        "record texts": log1p(min(median_low(texts), 12)),
        "many texts": log1p(max(0, median_low(texts) - 25) / 25),
        "one text": _mean([count == 1 for count in texts]),
        "link density": linked / size,
        "all links": linked / size > 0.9,
        "hidden": sum(outline.hidden[last] - outline.hidden[first] for first, last in reading.ranges) / size,
    }


def _content(reading: Reading, context: Context) -> Features:
    outline, evidence = context.outline, context.evidence
    spans, ranges = _sample(reading.spans), _sample(reading.ranges)

    def share_with(totals: list[float], stretches: Sequence[Span] = ranges) -> float:
        return _mean([totals[last] > totals[first] for first, last in stretches])

    def amount(totals: list[float], stretches: Sequence[Span] = ranges) -> float:
        return log1p(_mean([totals[last] - totals[first] for first, last in stretches]))

    priced = share_with(evidence.money) if context.sells else 0.7
    main_links, places, repeats = [], [], []
    for first, last in ranges:
        links = [node for node in outline.texts[first : min(last, first + 60)] if outline.links[node.index]]
        if links:
            main = max(links[:6], key=lambda node: min(len(node.text), 30))
            main_links.append(main)
            before = outline.size[outline.texts_before[main.index]] - outline.size[first]
            places.append(before / (outline.size[last] - outline.size[first]))
            path = outline.paths[main.index]
            repeats.append(
                len(
                    {
                        link.get("href")
                        for n in links
                        if outline.paths[n.index] == path and (link := outline.links[n.index])
                    }
                )
            )
    return {
        "with link": share_with(outline.anchors, spans),
        "priced and named": priced * _mean([len(node.text) > 12 for node in main_links]),
        "targets differ": len({link.get("href") for n in main_links if (link := outline.links[n.index])})
        / len(ranges),
        "options": _mean([bool(_OPTION.search(outline.texts[last - 1].text[-12:])) for _, last in ranges]),
        "with image": share_with(outline.images, spans),
        "images": min(1.5, amount(outline.images, spans)),
        "with heading": share_with(outline.headed),
        "controls": amount(outline.controls, spans),
        "with money": priced,
        "with money or date": max(share_with(evidence.money), share_with(evidence.dated)),
        "amounts": min(1.7, amount(evidence.money)),
        "with action": share_with(evidence.actions),
        "navigation": _mean(
            [(evidence.navigation[b] - evidence.navigation[a]) / (b - a + 4) for a, b in ranges]
        )
        * 4,
        "with query": share_with(context.query_hits) if context.query_words else 0.5,
        "main link length": log1p(_mean([min(len(node.text), 40) for node in main_links])),
        "main link place": _mean(places),
        "main link repeats": log1p(_mean(repeats) - 1) if repeats else 0.0,
        "main links differ": len({node.text for node in main_links}) / len(ranges),
        "main links align": max(Counter(outline.paths[n.index] for n in main_links).values(), default=0)
        / len(ranges),
        "starts with link": _mean(
            [outline.links[outline.texts[first].index] is not None for first, _ in ranges]
        ),
        "starts with heading": _mean(
            [outline.headed[first + 1] > outline.headed[first] for first, _ in ranges]
        ),
    }


def _place(reading: Reading, context: Context) -> Features:
    outline = context.outline
    first, last = outline.text_range(reading.extent)
    regions = [context.region(outline.nodes[span[0]]) for span in (reading.spans[0], reading.spans[-1])]
    area = outline.enclosing(reading.extent)
    features = {
        f"in {part}": _mean([region.nearness(part) for region in regions])
        for part in ("chrome", "aside", "promotion", "result", "main", "hidden")
    }
    for cue in ("results", "recommendation", "advert", "noResults"):
        features[f"after {cue}"] = _near(context.texts_since(cue, first + 1), 15 if "esults" in cue else 4)
        features[f"holds {cue}"] = context.holds(cue, first, last)
    before = range(max(0, first - 12), first)
    features |= {
        "narrow": regions[0].narrow,
        "before pager": _near(context.texts_until("pager", last), 8),
        "after pager": _near(context.texts_since("pager", first), 12),
        "holds pager": context.holds("pager", first, last),
        "beside results": _beside_results(first, context),
        "first holds results": context.holds("results", *reading.ranges[0]),
        "text before": outline.size[first] / outline.size[-1],
        "text after": 1 - outline.size[last] / outline.size[-1],
        "query just before": context.query_hits[first] > context.query_hits[before.start],
        "count just before": len(reading.spans) > 4
        and any(
            "count" in sign.cues and str(len(reading.spans)) in sign.words
            for sign in context.evidence.signs[before.start : first]
        ),
        "share of its element": reading.size / outline.size_of((area.index, area.end))
        if len(reading.spans) > 1
        else 1.0,
    }
    return features | _layout(reading, context)


def _beside_results(first: int, context: Context) -> float:
    """How small the element is that holds both a text and the last heading of results above it."""
    distance = context.texts_since("results", first)
    if distance is None:
        return 0.0
    outline = context.outline
    holder = outline.enclosing((outline.texts[first - distance - 1].index, outline.texts[first].end))
    return _near(first - outline.texts_before[holder.index], 30)


def _layout(reading: Reading, context: Context) -> Features:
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
        "gaps between records": _mean([gap > 8 for gap in gaps]) - 0.5 if gaps else 0.0,
    }


def _relevancy(reading: Reading, context: Context, area: Span) -> Features:
    if context.lexicon is None:
        return {}
    evidence = context.evidence
    shown = [evidence.shown_in(first, last) for first, last in _sample(reading.ranges)]
    coverage = list(map(evidence.coverage, shown))
    recognised = [evidence.recognised(first, last) for first, last in _sample(reading.ranges)]
    start, end = reading.ranges[0]
    headed = (
        evidence.shown_in(max(0, 2 * start - end - 4), start)
        if context.outline.nodes[reading.extent[0]].tag == "tr"
        else 0
    )
    weight = sum(evidence.weight[last] - evidence.weight[first] for first, last in reading.ranges)
    first, last = context.outline.text_range(reading.extent)
    return {
        "Corr of records": _mean([min(1.0, evidence.relevancy(span)) for span in _sample(reading.spans)]),
        "Corr share": weight / (evidence.weight[-1] or 1),
        "Corr area": max(0, min(last, area[1]) - max(first, area[0])) / (last - first),
        "Corr coverage": _mean(coverage),
        "Corr least coverage": min(coverage),
        "Corr values": _mean([share for share, _ in recognised]),
        "Corr likeliest lacking": _mean([lacking for _, lacking in recognised]),
        "Corr unevenness": _spread(coverage),
        "records chain": _chaining(reading, context),
        "Corr attributes": log1p(min(6.0, _mean([bits.bit_count() for bits in shown]))),
        "Corr with headers": _mean([evidence.coverage(bits | headed) for bits in shown]),
        "Corr over a list": _mean(coverage) * log1p(min(len(reading.spans), 12) - 1),
        "Corr missing": 1 - min(1.0, 4 * _mean(coverage)),
    }


def _chaining(reading: Reading, context: Context) -> float:
    """The share of records that start where the one before ended: they are the legs of a journey."""
    signs = context.evidence.signs
    routes = [[sign.stop for sign in signs[first:last] if sign.stop] for first, last in reading.ranges[:20]]
    return _mean([bool(a and b) and a[0] != a[-1] == b[0] and b[-1] != a[0] for a, b in pairwise(routes)])


def _regularity(reading: Reading, context: Context) -> Features:
    outline, signs = context.outline, context.evidence.signs
    ranges, usual = reading.ranges, median_low(reading.sizes)
    sample = _sample(ranges)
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
        "size spread": _spread(reading.sizes),
        "texts spread": _spread([last - first for first, last in ranges]),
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
        "inner repetition": _mean(
            [len(set(outline.marks[a:b])) / (b - a) for a, b in _sample(reading.spans)]
        ),
        "template texts": log1p(len(constant)),
        "template share": sum(len(text) * seen[text] for text in constant)
        / sum(len(t) * n for t, n in seen.items()),
        "least template": min(shared) / median_low(shared) if median_low(shared) else 1.0,
        "numbered": _mean([b == a + 1 for a, b in pairwise(numbers)]),
        "same opening": max(Counter(outline.marks[start] for start, _ in reading.spans).values())
        / len(ranges),
        "a record holds two": _holds_two(reading),
        "one element": _mean([outline.nodes[start].end == end for start, end in reading.spans]),
        "text between": 1 - reading.size / extent,
        "records with gaps": _mean([above[1] < below[0] for above, below in pairwise(ranges)]),
        "parents": len({outline.nodes[start].parent for start, _ in reading.spans}) > 1,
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


def _edges(reading: Reading, context: Context) -> Features:
    """Whether something just like a record was left out: before the list, within it or after it."""
    outline, spans = context.outline, reading.spans
    length = median_low([end - start for start, end in spans])
    usual = median_low(reading.sizes)

    def as_record(span: Span) -> float:
        if span[1] <= span[0]:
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
        "first is a header": _is_header(outline.nodes[spans[0][0] : spans[0][1]], context),
    }


def _is_header(nodes: list[Node], context: Context) -> bool:
    tags = Counter(node.tag for node in nodes[:60])
    return tags["th"] > tags["td"]


def _rivalry(readings: list[Reading], described: list[Features]) -> list[Features]:
    """Each reading against those that share its text: one that cuts it finer, or that holds it."""
    masks = [sum((1 << last) - (1 << first) for first, last in reading.ranges) for reading in readings]
    texts = [mask.bit_count() for mask in masks]
    qualities = [
        f.get("least mark likeness", 0.0) * 0.3 + f.get("mark likeness", 0.0) * 0.7 for f in described
    ]
    largest = max((r.size * q for r, q in zip(readings, qualities, strict=True)), default=0.0) or 1
    best_coverage = max((f.get("Corr coverage", 0.0) for f in described), default=0.0)
    rivalry = []
    for reading, mask, own, quality, features in zip(
        readings, masks, texts, qualities, described, strict=True
    ):
        count = len(reading.spans)
        finer = fuller = longer = member = elsewhere = 0.0
        for other, other_mask, others, other_quality in zip(readings, masks, texts, qualities, strict=True):
            if other is reading:
                continue
            if not (shared := (mask & other_mask).bit_count()):
                elsewhere = max(elsewhere, other.size * other_quality)
                continue
            other_count = len(other.spans)
            if other_count >= 1.7 * count and shared > 0.8 * others and others >= 2 * other_count:
                finer = max(finer, other_quality * shared / own)
            if shared > 0.9 * own and others > own:
                if other_count <= count:
                    fuller = max(fuller, other_quality * (1 - own / others) * other_count / count)
                elif 0.6 < (others / other_count) / (own / count) < 1.6:
                    member = max(member, other_quality)
                    longer = max(longer, 1 + 3 * min(0.0, other_quality - quality))
        rivalry.append(
            {
                "a finer cut exists": finer,
                "a fuller cut exists": fuller,
                "a longer list is as regular": longer,
                "part of a list": member,
                "share beside the largest other": reading.size / (reading.size + elsewhere),
                "share of the largest list": min(1.0, reading.size / largest),
                "Corr behind the best": best_coverage - features.get("Corr coverage", 0.0),
            }
        )
    return rivalry
