"""Features of what a reading's records hold, the ontology relevancy among them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from math import log1p

from deepweave.records.context import Context
from deepweave.records.features.measures import Features, mean, sample_of, share_with, spread
from deepweave.records.features.sketch import MOST_ADVERTS
from deepweave.records.outline import Span
from deepweave.records.reading import Reading

_COUNTED = re.compile(r"\(\d[\d.,]*\)$")
_COUNT_FIRST = re.compile(r"\d[\d.,]{0,6} (?:[a-zà-ÿ]+ ){2,5}\W{0,3}\d")
_MOST_HEADER_ROWS = 2


def content_features(reading: Reading, context: Context) -> Features:
    outline, evidence = context.outline, context.evidence
    spans, ranges = sample_of(reading.spans), sample_of(reading.ranges)

    def amount(totals: list[float], stretches: Sequence[Span] = ranges) -> float:
        return log1p(mean([totals[last] - totals[first] for first, last in stretches])) if totals[-1] else 0.0

    with_money = share_with(evidence.money, ranges)
    priced = with_money if context.sells else 0.7
    adverts = sum([evidence.adverts[last] > evidence.adverts[first] for first, last in reading.ranges])
    main_links, places, repeats = [], [], []
    for first, last in ranges:
        links = [node for node in outline.texts[first : min(last, first + 60)] if outline.links[node.index]]
        if links:
            main = max(links[:6], key=lambda node: min(len(node.text), 30)) if links[1:] else links[0]
            main_links.append(main)
            before = outline.size[outline.texts_before[main.index]] - outline.size[first]
            places.append(before / (outline.size[last] - outline.size[first]))
            path = outline.paths[main.index]
            alike = [outline.links[node.index] for node in links if outline.paths[node.index] == path]
            repeats.append(len({link.get("href") for link in alike if link}))
    return {
        "with link": share_with(outline.anchors, spans),
        "priced and named": priced * mean([len(node.text) > 12 for node in main_links]),
        "targets differ": len({link.get("href") for n in main_links if (link := outline.links[n.index])})
        / len(ranges),
        "options": mean([_is_option(outline.texts[last - 1].text, last - first) for first, last in ranges]),
        "images": min(1.5, amount(outline.images, spans)),
        "with heading": share_with(outline.headed, ranges),
        "controls": amount(outline.controls, spans),
        "with money": priced,
        "amounts only in sentences": with_money - share_with(evidence.tagged, ranges),
        "amounts": min(1.7, amount(evidence.money)),
        "in an advert": share_with(evidence.advertised, ranges) * (adverts < MOST_ADVERTS),
        "with action": share_with(evidence.actions, ranges),
        "main link length": log1p(mean([min(len(node.text), 40) for node in main_links])),
        "main link place": mean(places),
        "main link repeats": log1p(mean(repeats) - 1) if repeats else 0.0,
        "main links differ": len({node.text for node in main_links}) / len(ranges),
        "main links align": max(Counter(outline.paths[n.index] for n in main_links).values(), default=0)
        / len(ranges),
        "starts with link": mean(
            [outline.links[outline.texts[first].index] is not None for first, _ in ranges]
        ),
        "starts with heading": mean(
            [outline.headed[first + 1] > outline.headed[first] for first, _ in ranges]
        ),
    }


def _is_option(last_text: str, texts: int) -> bool:
    """Whether a record is a way to further results, and counts them: "Saloon (12)", "12 offers from $900"."""
    return bool(_COUNTED.search(last_text[-12:]) or (1 < texts <= 3 and _COUNT_FIRST.match(last_text[:60])))


def relevancy_features(reading: Reading, context: Context, area: Span) -> Features:
    if context.lexicon is None:
        return {}
    evidence = context.evidence
    contents = list(map(evidence.content_of, sample_of(reading.ranges)))
    shown, coverage = [content.shown for content in contents], [content.coverage for content in contents]
    start, end = reading.ranges[0]
    headed = (
        evidence.shown_in(max(0, 2 * start - end - 4), start)
        if context.outline.nodes[reading.extent[0]].tag == "tr"
        else 0
    )
    first, last = context.outline.text_range(reading.extent)
    return {
        "Corr of records": mean([min(1.0, evidence.relevancy(span)) for span in sample_of(reading.spans)]),
        "Corr area": max(0, min(last, area[1]) - max(first, area[0])) / (last - first),
        "Corr least coverage": min(coverage),
        "Corr likeliest lacking": mean([content.lacking for content in contents]),
        "under a header row": _under_header_row(reading, context),
        "Corr unevenness": spread(coverage),
        "Corr attributes": log1p(min(6.0, mean([bits.bit_count() for bits in shown]))),
        "Corr with headers": mean([evidence.coverage(bits | headed) for bits in shown]),
        "Corr over a list": mean(coverage) * log1p(min(len(reading.spans), 12) - 1),
        "Corr missing": 1 - min(1.0, 4 * mean(coverage)),
    }


def _under_header_row(reading: Reading, context: Context) -> bool:
    """Whether the records are table rows just below a header: no value, and several attributes' names."""
    outline, place = context.outline, reading.ranges[0][0]
    if outline.nodes[reading.extent[0]].tag != "tr":
        return False
    for _ in range(_MOST_HEADER_ROWS):
        above = next((n for n in outline.texts[place - 1].ancestors() if n.tag == "tr"), None)
        if above is None or above.end > reading.extent[0]:
            break
        place, last = outline.text_range((above.index, above.end))
        signs = context.evidence.signs[place:last]
        if any(sign.kinds for sign in signs):
            break
        if sum(bool(sign.attributes) for sign in signs) > 2:
            return True
    return False
