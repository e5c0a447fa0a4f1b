"""Features of the reading that a page is about one thing, the one in its headline."""

from __future__ import annotations

import re
from collections import Counter
from math import log1p

from deepweave.ontology import cue_phrases, words_of
from deepweave.pages import Item
from deepweave.records.context import Context
from deepweave.records.features.measures import Features, mean, nearness, sample_of
from deepweave.records.outline import HEADINGS
from deepweave.records.reading import Reading
from deepweave.records.signs import attribute_bits
from deepweave.values import CHECKED_CODES, Kind

_QUANTITY = re.compile("qty|quantity", re.IGNORECASE)
_USUAL = 0.8


def headline_features(context: Context, blocks: list[Reading]) -> Features:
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
    identified = [s for s in evidence.signs if not s.kinds.isdisjoint(CHECKED_CODES)]
    heads = describes = 0.0
    if rival:
        start = rival.ranges[0][0]
        buttons = evidence.actions[start] > evidence.actions[last]
        heads = nearness(start - last, 40) * (1 - 0.5 * buttons)
        telling = {word for word in words if len(word) > 2}
        said = [{w for sign in evidence.signs[a:b] for w in sign.words} for a, b in sample_of(rival.ranges)]
        describes = mean([len(telling & record) / (len(telling) or 1) for record in said])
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
        "headline names nothing of the domain": _names_nothing(context, evidence.shown_in(first, last)),
        "headline is h1": node.tag == "h1",
        "headline is a heading": node.tag in HEADINGS,
        "page is declared a thing": any(
            item.syntax == "opengraph" and not {"Product", "Book"}.isdisjoint(item.types)
            for item in context.items
        ),
        "a priced list without links": bool(
            rival and outline.anchors[rival.extent[1]] - outline.anchors[rival.extent[0]] < len(rival.spans)
        ),
        "money before any list": evidence.money[reach] > evidence.money[last] and rival is not None,
        "headline words": log1p(min(len(words), 6)),
        "headline is a cue": any(
            not sign.cues.isdisjoint(("results", "noResults", "navigation", "recommendation"))
            for sign in evidence.signs[first:last]
        ),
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


def _names_nothing(context: Context, shown: int) -> bool:
    """Whether the domain's things have no name, or the headline lacks what their names hold, like a make."""
    if context.lexicon is None:
        return False
    attributes, bits = context.lexicon.ontology.attributes, attribute_bits(context.lexicon)[0]
    leaders = {a.follows for a in attributes if a.kind is Kind.CHOICE and a.probability > _USUAL}
    expected = sum(bits[name] for name in leaders if name)
    return all(a.kind is not Kind.NAME for a in attributes) or bool(expected and not expected & shown)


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
