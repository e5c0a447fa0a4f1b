"""Names a page's cells as the search named those in the same slots of the sample pages."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from deepweave.annotation.embedded import embedded_values
from deepweave.annotation.headings import with_stated_values
from deepweave.annotation.plain import plain_values
from deepweave.annotation.references import Pictures, destination
from deepweave.annotation.results import AnnotatedRecord
from deepweave.annotation.settling import Chosen, Found, Reference, Settler, settler_of
from deepweave.annotation.templates.layouts import Layout, Slots, embedded_slots
from deepweave.annotation.templates.readers import Findings, Reader
from deepweave.annotation.templates.setting import Setting
from deepweave.annotation.typed import ELLIPSES, in_full
from deepweave.pages import Node, embedded_items
from deepweave.pages.markup.items import Syntax
from deepweave.records import Glance
from deepweave.records.frames import Framed, spans_of
from deepweave.records.outline import Span
from deepweave.records.skeletons import Skeleton

_MOST_LAYOUTS = 512


class _Row(NamedTuple):
    """A record of a known layout."""

    layout: Layout
    start: int  # among the page's flat entries
    place: Span
    cells: list[str]
    reads: list[tuple[int, Reader, int | None]]
    images: list[Node]


@dataclass(frozen=True)
class Namer:
    constants: Mapping[str, str]  # the template's own texts within records, each under itself
    slots: Slots
    setting: Setting
    usual: frozenset[str]  # what every sample had in a cell; the search may find it in another
    decorations: frozenset[str]  # the sources of images that many records have
    syntaxes: frozenset[Syntax]  # of the samples' embedded markup
    _layouts: dict[Skeleton, Layout | None] = field(default_factory=dict, repr=False, compare=False)

    def replay(self, records: Sequence[Framed], glance: Glance) -> list[AnnotatedRecord | None]:
        """None for a record that holds something that no sample did."""
        if not self.setting.holds(glance, records):
            return [None] * len(records)
        places = spans_of([record.stretch for record in records], glance.flat)
        rows = [self._row(record, place, glance) for record, place in zip(records, places, strict=True)]
        if self.syntaxes:
            rows = self._with_embedded(rows, places, glance)
        texts: dict[Reader, dict[str, None]] = defaultdict(dict)
        for row in filter(None, rows):
            for place, reader, _ in row.reads:
                texts[reader][row.cells[place]] = None
        read = {reader: reader.read(own, glance.lexicon) for reader, own in texts.items()}
        assembler = _Assembler(
            glance, read, Pictures([row.images if row else [] for row in rows], glance.page, self.decorations)
        )
        named = [row and assembler.record(row) for row in rows]
        return [record if record and record.values.keys() >= self.usual else None for record in named]

    def _row(self, record: Framed, place: Span, glance: Glance) -> _Row | None:
        try:
            layout = self._layouts[record.skeleton]
        except KeyError:
            if len(self._layouts) > _MOST_LAYOUTS:
                self._layouts.clear()
            layout = self._layouts[record.skeleton] = self.slots.layout(record.skeleton, glance.lexicon)
        if layout is None:
            return None
        flat, start = glance.flat, record.stretch[0]
        images = [
            Node("img", flat.sources[start + each.dom_id].attributes, None, place[0] + each.index)
            for each in layout.images
        ]
        return _Row(layout, start, place, layout.cells(flat, start), layout.reads, images)

    def _with_embedded(
        self, rows: list[_Row | None], places: list[Span], glance: Glance
    ) -> list[_Row | None]:
        # JSON-LD is tied to its record by name, and other markup by its place.
        page = glance.page if self.syntaxes == {"json-ld"} else glance.whole_page()
        items = embedded_items(page, self.syntaxes)
        said = embedded_values(items, places, (row.cells if row else [] for row in rows))
        return [row and self._extended(row, own) for row, own in zip(rows, said, strict=True)]

    def _extended(self, row: _Row, said: list[tuple[str, str]]) -> _Row | None:
        try:
            readers = list(map(self.slots.reader, embedded_slots(tuple([name for name, _ in said]))))
        except KeyError:
            return None
        reads = [(place, reader, None) for place, reader in enumerate(readers, len(row.cells)) if reader]
        return row._replace(cells=row.cells + [text for _, text in said], reads=[*row.reads, *reads])


def completed(records: list[AnnotatedRecord], glance: Glance) -> list[AnnotatedRecord]:
    return with_stated_values(records, lambda: glance.context, glance.lexicon) if glance.lexicon else records


class _Assembler:
    def __init__(
        self, glance: Glance, read: Mapping[Reader, Mapping[str, Findings]], pictures: Pictures
    ) -> None:
        self._flat, self._page, self._read, self._pictures = glance.flat, glance.page, read, pictures
        self._settler = settler_of(glance.lexicon) if glance.lexicon else None

    def record(self, row: _Row) -> AnnotatedRecord | None:
        found: list[Found] = []
        first, cells, read = row.place[0], row.cells, self._read
        for place, reader, node in row.reads:
            if (findings := read[reader][cells[place]]) is None:
                return None
            for finding in findings:
                found.append((finding, place, None if node is None else first + node))
        if settler := self._settler:
            chosen = settler.choose(found)
            if any(finding.name not in chosen for finding, _, _ in found):
                return None  # a list price that is no higher: the two may have changed places
            link = self._link(row, self._name_link(row, chosen, settler))
            values = settler.values(chosen, link, self._picture(row))
            used = {place for own in chosen.values() for _, place, _ in own}
        elif len({finding.name for finding, _, _ in found}) < len(found):
            return None
        else:
            values = plain_values(found, self._link(row, None), self._picture(row))
            used = {place for _, place, _ in found}
        leftover = tuple([cells[place] for place in row.layout.shown if place not in used])
        return AnnotatedRecord(row.place, row.layout.text(self._flat, row.start), values, leftover)

    def _name_link(self, row: _Row, chosen: Chosen, settler: Settler) -> Node | None:
        """The link on the record's name, whose tooltip may complete that."""
        name = settler.name_in(chosen)
        if name is None or (place := chosen[name][0][1]) >= len(row.layout.positions):
            return None
        link, (finding, _, node) = row.layout.links_around[place], chosen[name][0]
        if link and str(finding.value).endswith(ELLIPSES):
            whole = in_full(str(finding.value), self._attribute(row, link, "title"))
            chosen[name][0] = finding._replace(value=whole), place, node
        return link

    def _link(self, row: _Row, on_name: Node | None) -> Reference | None:
        for link in (on_name, *row.layout.links):
            if link and (address := destination(self._attribute(row, link, "href"), self._page)):
                return address, row.place[0] + link.index
        return None

    def _picture(self, row: _Row) -> Reference | None:
        for image in row.images:
            if address := self._pictures.address(image):
                return address, image.index
        return None

    def _attribute(self, row: _Row, element: Node, name: str) -> str:
        return self._flat.sources[row.start + element.dom_id].attrs.get(name) or ""
