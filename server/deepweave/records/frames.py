"""Where the records stand on the pages of one template, and whether a further page still fits."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from deepweave.pages import TEXT, Node
from deepweave.pages.flat import Flat, Stretch
from deepweave.records.area import MOST_PICTURE_SIBLINGS, with_pictures
from deepweave.records.glance import Glance
from deepweave.records.outline import Span, first_class, style_of
from deepweave.records.reading import Form, Reading
from deepweave.records.skeletons import Mark, Skeleton, look_of, marks_of, skeleton_of, stand_in
from deepweave.records.surroundings import DEEPEST, Warnings, gaps_between, marks_between, wording

Path = tuple[tuple[str, str], ...]  # tags and first classes, from below the body down
_DOUBTFUL = 0.5  # the likeness from which something that is no known record may be one all the same
_LEEWAY = 0.9
_ODD = 0.6  # a sample less alike than this, as from another design, vouches only for its own build


class Framed(NamedTuple):
    """A record that a frame found."""

    core: Stretch  # its siblings that have text
    stretch: Stretch  # with those that hold its picture
    skeleton: Skeleton


class _Candidate(NamedTuple):
    record: Framed
    likeness: float
    is_hidden: bool


@dataclass(frozen=True)
class Frame:
    paths: frozenset[Path]  # of the records' parents
    cores: tuple[frozenset[Mark], ...]  # for each sibling of a record, the marks that it mostly has
    reach: int = 0  # how many textless siblings go with a record: those after it, or if negative before
    least: float = 0.0  # the likeness to the cores that makes a record
    doubtful: float = 0.0
    odd: frozenset[frozenset[Mark]] = frozenset()  # the marks of records that are less alike than that
    spare: int = 0  # the most runs of siblings that a sample page had beyond its records' own
    has_gaps: bool = True  # whether text stood between a sample page's records
    headers: frozenset[str] = frozenset()  # the texts of what is built like a record and is none
    telling: frozenset[Mark] = frozenset()  # marks that stand in records only
    warnings: Warnings = Warnings()  # noqa: RUF009 - it is frozen

    def find(self, glance: Glance, constants: Mapping[str, str]) -> list[Framed]:
        """None at all on a page that shows anything new around its records."""
        records = self._records(glance.flat, constants)
        cores = [record.core for record in records]
        if not records or marks_between(cores, glance.flat, self.telling):
            return []
        return records if self.warnings.allow(glance, cores, lambda: reading_of(records, glance)) else []

    def _records(self, flat: Flat, constants: Mapping[str, str]) -> list[Framed]:
        records: list[Framed] = []
        candidates = list(self._candidates(flat, constants))
        for record, likeness, is_hidden in candidates:
            if (records and record.core[0] < records[-1].core[1]) or likeness <= self.doubtful:
                continue
            if not (self.headers and wording(record.core, flat) in self.headers):
                is_known = likeness >= self.least or record.skeleton.marks in self.odd
                if not is_known or is_hidden or record.skeleton.depth > DEEPEST:
                    return []
                records.append(record)
        return [] if len(self.cores) > 1 and self._has_more(records, len(candidates), flat) else records

    def _has_more(self, records: list[Framed], runs: int, flat: Flat) -> bool:
        """Where a record is several siblings, one more may be a further field of it."""
        if runs - len(records) * len(self.cores) > self.spare:
            return True
        inner_gaps = gaps_between([record.core for record in records])[1:-1]
        return not self.has_gaps and any(any(flat.texts[gap]) for gap in inner_gaps)

    def _candidates(self, flat: Flat, constants: Mapping[str, str]) -> Iterator[_Candidate]:
        """Each run of as many siblings as a record has, with its likeness to one."""
        parents = [each for path in self.paths for each in _at(path, flat.body)]
        families = [(flat.children(parent), parent.tag or "", is_hidden) for parent, is_hidden in parents]
        for children, tag, is_hidden in sorted(families):
            skeletons = [skeleton_of(flat, child, tag, constants) for child in children]
            texted = [number for number, skeleton in enumerate(skeletons) if skeleton.has_text]
            edges = [-1, *texted, len(children)]
            for start in range(len(texted) - len(self.cores) + 1):
                run = texted[start : start + len(self.cores)]
                pairs = zip([skeletons[number].marks for number in run], self.cores, strict=True)
                likeness = min([2 * len(marks & core) / (len(marks) + len(core)) for marks, core in pairs])
                first = max(run[0] + min(self.reach, 0), edges[start] + 1)
                last = min(run[-1] + max(self.reach, 0), edges[start + len(run) + 1] - 1)
                stretch = children[first][0], children[last][1]
                skeleton = skeletons[first] if first == last else skeleton_of(flat, stretch, tag, constants)
                record = Framed((children[run[0]][0], children[run[-1]][1]), stretch, skeleton)
                yield _Candidate(record, likeness, is_hidden or skeletons[run[0]].nodes[0].hidden)


def spans_of(stretches: Sequence[Stretch], flat: Flat) -> list[Span]:
    """The same stretches, of `Page.nodes`."""
    places = flat.places(chain.from_iterable(stretches))
    return list(zip(places, places, strict=True))


def reading_of(records: Sequence[Framed], glance: Glance) -> Reading:
    spans = tuple(spans_of([record.core for record in records], glance.flat))
    return Reading(Form.LIST if len(spans) > 1 else Form.SINGLE, spans, glance.context.outline)


def learn_frame(samples: Sequence[tuple[Glance, Reading]]) -> Frame | None:
    """None unless one frame finds exactly the records of every sample."""
    records = [(each, _siblings(span, each)) for _, each in samples for span in each.spans]
    if len({len(siblings) for _, siblings in records}) != 1:
        return None
    marks = [[marks_of(each.outline.nodes[n.index : n.end]) for n in tops] for each, tops in records]
    cores = tuple(map(_usual, zip(*marks, strict=True)))
    if not all(cores):
        return None
    reach = Counter(_reach(reading) for _, reading in samples).most_common(1)[0][0]
    has_gaps = any(above[1] < below[0] for _, each in samples for above, below in pairwise(each.ranges))
    frame = Frame(
        frozenset(_path_to(siblings[0]) for _, siblings in records), cores, reach, has_gaps=has_gaps
    )
    frame, headers = _with_limits(frame, samples)
    found = [(glance, [each.core for each in frame._records(glance.flat, {})], r) for glance, r in samples]
    is_exact = all(spans_of(each, glance.flat) == list(reading.spans) for glance, each, reading in found)
    # What only its words tell from a record must recur, or the next page has other words there.
    if not is_exact or any(2 * count < len(samples) for count in headers.values()):
        return None
    elements = frozenset(mark for core in cores for mark in core if mark[1] != TEXT)
    outside = chain.from_iterable(marks_between(each, glance.flat, elements) for glance, each, _ in found)
    return replace(frame, telling=elements.difference(outside), warnings=Warnings.on(found))


def _with_limits(frame: Frame, samples: Sequence[tuple[Glance, Reading]]) -> tuple[Frame, Counter[str]]:
    """As far as the samples' records and what stands beside them go. Also, how often each header was seen."""
    own, others, spare = [], [], []
    for glance, reading in samples:
        spans, inside = set(reading.spans), set(chain.from_iterable(range(*s) for s in reading.spans))
        places = list(glance.flat.places(range(len(glance.flat.texts) + 1)))
        candidates = list(frame._candidates(glance.flat, {}))
        spare.append(len(candidates) - len(spans) * len(frame.cores))
        for record, likeness, _ in candidates:
            if (span := (places[record.core[0]], places[record.core[1]])) in spans:
                own.append((likeness, record.skeleton.marks))
            elif span[0] not in inside:
                others.append((likeness, wording(record.core, glance.flat)))
    odd = frozenset(marks for likeness, marks in own if likeness < _ODD)
    least = _LEEWAY * min((likeness for likeness, _ in own if likeness >= _ODD), default=1.0)
    lowest = _LEEWAY * min((likeness for likeness, _ in own), default=1.0)
    seen = Counter(words for likeness, words in others if likeness >= lowest)
    doubtful = max([_DOUBTFUL * lowest, *(likeness for likeness, _ in others if likeness < lowest)])
    limited = replace(
        frame, least=least, doubtful=doubtful, odd=odd, spare=max(spare), headers=frozenset(seen)
    )
    return limited, seen


def _usual(marks: Sequence[frozenset[Mark]]) -> frozenset[Mark]:
    counts = Counter(chain.from_iterable(marks))
    return frozenset(mark for mark, count in counts.items() if 2 * count > len(marks))


def _siblings(span: Span, reading: Reading) -> list[Node]:
    outline = reading.outline
    parent = outline.nodes[span[0]].parent
    return [node for node in outline.nodes[slice(*span)] if node.parent is parent and outline.has_text(node)]


def _reach(reading: Reading) -> int:
    pairs = list(zip(reading.spans, with_pictures(reading.spans, reading.outline), strict=True))
    is_after, is_before = (any(core[side] != whole[side] for core, whole in pairs) for side in (1, 0))
    return MOST_PICTURE_SIBLINGS * (is_after - is_before)


def _path_to(record: Node) -> Path:
    return tuple((node.tag, style_of(node)) for node in record.ancestors() if node.parent)[::-1]


def _at(path: Path, body: LexborNode) -> list[tuple[LexborNode, bool]]:
    """Each with whether it is hidden."""
    found = [(body, False)]
    for tag, style in path:
        found = [
            (child, is_hidden or stand_in(tag, look_of(attrs), None).hidden)
            for parent, is_hidden in found
            for child in parent.iter()
            if child.tag == tag and first_class((attrs := child.attributes).get("class") or "") == style
        ]
    return found
