"""Learns the rule that finds a list's records."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from deepweave.pages import Node, Page
from deepweave.wrappers.dom import text_in
from deepweave.wrappers.grouping import find_records, is_advert
from deepweave.wrappers.model import Field, Labelled, RecordRule, pages_of
from deepweave.wrappers.selectors import LONGEST_PATH, PathFinder, css_of, select
from deepweave.wrappers.sightings import Sightings
from deepweave.wrappers.specimens import Specimens
from deepweave.wrappers.suggestions import is_suggested

_NEARLY_ALL = 0.85


def tightened(
    records: Sequence[Labelled], sightings: dict[str, Sightings]
) -> tuple[list[Labelled], dict[str, Sightings]]:
    """Where a record is one element but for rules and spacers beside it, that element alone."""

    def core(record: Labelled) -> list[Node]:
        nodes = record.page.nodes
        held = [node for found in record.values.values() for node in found]
        return [
            top
            for top in record.nodes
            if any(each.text or each in held for each in nodes[top.index : top.end])
        ]

    cores = {record: core(record) for record in records}
    single = {record: found for record, found in cores.items() if len(found) == 1 and not found[0].text}
    if len(single) < _NEARLY_ALL * len(records) or any(r.given and r not in single for r in records):
        return list(records), sightings
    tight = {record: replace(record, nodes=nodes) for record, nodes in single.items()}
    return list(tight.values()), {
        name: found._replace(candidates={tight[record]: each for record, each in found.candidates.items()})
        for name, found in sightings.items()
    }


def learn_rule(records: Sequence[Labelled], specimens: Specimens, finder: PathFinder) -> RecordRule:
    siblings = max(len(record.nodes) for record in records)
    is_single = siblings == 1 and not any(record.nodes[0].text for record in records)
    nodes = [record.nodes[0] if is_single else record.nodes[0].parent for record in records]
    elements = [specimens.dom[node.dom_id] for node in dict.fromkeys(nodes) if node]
    paths = finder.exclusive(elements, 1 + is_single, LONGEST_PATH)
    wide = tuple(dict.fromkeys(path[-1:] for path in paths))
    if not all(step.classes or step.id for (step,) in wide) or any(
        len(select(page.dom, css_of(*wide))) > len(select(page.dom, css_of(*paths)))
        for page in specimens.pages
    ):
        wide = ()  # the page uses the same markup for other things
    given = ([specimens.dom[node.dom_id] for node in record.nodes] for record in records if record.given)
    adverts = any(is_advert(nodes, text_in(nodes)) for nodes in given)
    firsts = {id(record.page): record.nodes[0] for record in reversed(records)}.values()
    suggestions = any(is_suggested(specimens.dom[node.dom_id]) for node in firsts)
    return RecordRule(
        paths, wide, siblings=1 if is_single else 2 * siblings, adverts=adverts, suggestions=suggestions
    )


def extra_records(rule: RecordRule, records: Sequence[Labelled], pages: Sequence[Page]) -> list[Labelled]:
    """What else the rule finds: records that the reading missed, or headings among them."""
    if rule.siblings > 1:
        return []
    known = {record.nodes[0] for record in records}
    holders = {ancestor for node in known for ancestor in node.ancestors()}
    found = ((page, page.node_of(each)) for page in pages for each in select(page.dom, css_of(*rule.paths)))
    return [
        Labelled(page, [node])
        for page, node in found
        if node and node not in known and node not in holders and known.isdisjoint(node.ancestors())
    ]


def anchored(rule: RecordRule, records: Sequence[Labelled], fields: Sequence[Field]) -> RecordRule:
    """Records of several siblings are found around the field that marks each of them most surely."""
    if rule.siblings == 1:
        return rule
    pages = pages_of(records)
    places = {node.dom_id: (record, place) for record in records for place, node in enumerate(record.nodes)}
    sizes = sorted(len(record.nodes) for record in records)

    def tried(field: Field) -> tuple[float, RecordRule]:
        bare = replace(rule, anchor=field.name, siblings=1)
        heads = [nodes[0].mem_id for page in pages for nodes in find_records(page.dom, bare, fields)]
        inside = [places[head] for head in heads if head in places]
        before, steady = Counter(place for _, place in inside).most_common(1)[0] if inside else (0, 0)
        marked = len({record for record, _ in inside})
        merit = (2 * marked + 0.2 * steady) / (len(heads) + len(records)) - 0.001 * before
        return merit, replace(bare, before=before, siblings=sizes[-1] + (sizes[0] < sizes[-1]) * 2)

    return max(map(tried, fields), key=lambda pair: pair[0])[1]
