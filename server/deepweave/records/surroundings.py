"""What a page shows around its records, as far as it could mean that they are no results."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, compress, islice

from deepweave.ontology import words_of
from deepweave.pages.flat import Flat, Stretch
from deepweave.records.cues import find_cues
from deepweave.records.glance import Glance
from deepweave.records.outline import first_class
from deepweave.records.reading import Reading
from deepweave.records.skeletons import Mark, look_of

_WARNINGS = frozenset(("noResults", "recommendation", "advert", "blocked"))
_NUMBER = re.compile(r"\d+")
_LONGEST_READ = 200
DEEPEST = 100  # levels that a template follows; real pages have under half as many


@dataclass(frozen=True)
class Warnings:
    """Those on the sample pages, such as "Customers also bought", which did no harm there."""

    said: frozenset[Hashable] = frozenset()  # as the search reads them
    hinted: frozenset[Hashable] = frozenset()  # any text with such a phrase, and how it is shown

    @classmethod
    def on(cls, samples: Sequence[tuple[Glance, list[Stretch], Reading]]) -> Warnings:
        return cls(
            frozenset().union(*(_said(reading, glance) for glance, _, reading in samples)),
            frozenset().union(*(_hinted(glance.flat, records) for glance, records, _ in samples)),
        )

    def allow(self, glance: Glance, records: list[Stretch], reading: Callable[[], Reading]) -> bool:
        return _hinted(glance.flat, records) <= self.hinted or _said(reading(), glance) <= self.said


def gaps_between(stretches: Sequence[Stretch]) -> list[slice]:
    """The first is above them all, and the last below."""
    return list(map(slice, [0, *(end for _, end in stretches)], [*(start for start, _ in stretches), None]))


def marks_between(records: Sequence[Stretch], flat: Flat, sought: frozenset[Mark]) -> frozenset[Mark]:
    """Those of some elements' marks that stand outside the records."""
    tags = {tag for _, tag, _ in sought}
    found = {
        (parent.tag, source.tag, source.attrs.get("class"))
        for gap in gaps_between(records)
        for source in compress(flat.sources[gap], map(tags.__contains__, flat.tags[gap]))
        if (parent := source.parent) is not None
    }
    return sought.intersection((parent, tag, first_class(classes or "")) for parent, tag, classes in found)


def wording(stretch: Stretch, flat: Flat) -> str:
    return _NUMBER.sub("0", " ".join(filter(None, flat.texts[slice(*stretch)]))[:_LONGEST_READ])


def _hinted(flat: Flat, records: list[Stretch]) -> set[Hashable]:
    gaps = gaps_between(records)
    if not (hints := set(filter(_may_warn, set(chain.from_iterable(map(flat.texts.__getitem__, gaps)))))):
        return set()
    return {
        (gap is gaps[0], _NUMBER.sub("0", text), *islice(_looks_around(position, flat), DEEPEST))
        for gap in gaps
        for position, text in enumerate(flat.texts[gap], gap.start)
        if text and text in hints
    }


def _looks_around(position: int, flat: Flat) -> Iterator[Hashable]:
    element = flat.sources[position].parent
    while element is not None and element.is_element_node:
        yield element.tag, look_of(element.attributes)
        element = element.parent


@lru_cache(maxsize=8192)
def _may_warn(text: str | None) -> bool:
    opening = (text or "")[:_LONGEST_READ]
    return not _WARNINGS.isdisjoint(find_cues(opening, words_of(opening)))


def _said(reading: Reading, glance: Glance) -> set[Hashable]:
    """Each with the side of the list that it is on. The records' own texts are new, and so slow to read."""
    context, first = glance.context, reading.ranges[0][0]
    texts = context.outline.texts
    places = chain.from_iterable(range(len(texts))[gap] for gap in gaps_between(reading.ranges))
    cues = context.cues_among((place, context.signs_of(texts[place])) for place in places)
    return {(at < first, _NUMBER.sub("0", texts[at].text)) for cue in _WARNINGS for at in cues.get(cue, ())}
