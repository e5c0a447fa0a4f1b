"""The candidates of the example pages, with each feature worked out once."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from selectolax.lexbor import LexborNode

from deepweave.pages import Page
from deepweave.wrappers.candidates import WHOLE, Candidate, candidates_of
from deepweave.wrappers.features import FAMILIES, flags_of
from deepweave.wrappers.model import Labelled
from deepweave.wrappers.occurrences import dom_nodes
from deepweave.wrappers.sightings import Sightings

_MOST_IN_A_RECORD = 150
_SLACK = 8  # nodes; an element much larger than the examples' is no rival to them


class Specimens:
    def __init__(self, pages: Sequence[Page]) -> None:
        self.pages = pages
        self.dom: dict[int, LexborNode] = {}
        for page in pages:
            self.dom |= dom_nodes(page)
        self._flags: dict[tuple[int, int, str, tuple[str, ...]], list[str]] = {}
        self._inside: dict[tuple[Labelled, str], list[Candidate]] = {}

    def flags(self, candidate: Candidate, families: Iterable[str] = FAMILIES) -> list[str]:
        key = (candidate.key, candidate.element.mem_id, candidate.text, tuple(families))
        if key not in self._flags:
            self._flags[key] = flags_of(candidate, families)
        return self._flags[key]

    def inside(self, record: Labelled, sightings: Sightings) -> list[Candidate]:
        """A record's candidates from which the field's cut gets a value."""
        source = sightings.source
        if source == WHOLE:
            shown = [record.page.node_of(c.element) for each in sightings.candidates.values() for c in each]
            largest = 2 * max((node.end - node.index for node in shown if node), default=0) + _SLACK
            elements = [node for node in record.inside if not node.text]
            small = [self.dom[node.dom_id] for node in elements if node.end - node.index <= largest]
            found = [candidate for element in small for candidate in candidates_of(element, source)]
        elif not (found := self._inside.get((record, source), [])):
            found = self._inside[record, source] = self._all_inside(record, source)
        return [candidate for candidate in found if sightings.cut(candidate.text)][:_MOST_IN_A_RECORD]

    def _all_inside(self, record: Labelled, source: str) -> list[Candidate]:
        nodes = record.inside
        places = {node.dom_id: node.index for node in nodes}
        holders = [node for node in nodes if not node.text]
        if len(record.nodes) > 1 and (parent := record.nodes[0].parent):
            holders.append(parent)
        found = (each for holder in holders for each in candidates_of(self.dom[holder.dom_id], source))
        return sorted((each for each in found if each.key in places), key=lambda each: places[each.key])
