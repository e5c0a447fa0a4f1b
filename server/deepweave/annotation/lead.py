"""The cell that heads a record, and the link and picture that go with it."""

from __future__ import annotations

from collections import Counter, defaultdict
from functools import cached_property
from itertools import chain

from deepweave.ontology import cue_phrases, words_of
from deepweave.pages import Node
from deepweave.records import Carrier, Cell, Context, Form, Record
from deepweave.values import Kind, person_likeness

_SMALLEST_PICTURE = 30
_LONGEST_NAME = 60


def nearest_elements(node: Node) -> list[Node]:
    elements = [] if node.text else [node]
    while node.parent and len(elements) < 3:
        elements.append(node := node.parent)
    return elements


class Leads:
    def __init__(
        self, records: list[Record], form: Form, context: Context, known: list[Cell] | None = None
    ) -> None:
        self._context = context
        self._records = records
        self._headline = context.headline[0] if form is Form.DETAIL and context.headline else None
        self._sources = Counter(
            source for record in records for source in {n.get("src") for n in record.nodes if n.tag == "img"}
        )
        kinds = {a.kind for a in context.lexicon.ontology.attributes} if context.lexicon else set()
        self._names_people, self._has_a_name = Kind.PERSON in kinds, Kind.NAME in kinds
        self._cells = known or self._find_all()

    @cached_property
    def repeats(self) -> Counter[str]:
        return Counter(text for record in self._records for text in {cell.text for cell in record.cells})

    def is_template(self, cell: Cell) -> bool:
        return len(self._records) > 2 and 2 * self.repeats[cell.text] > len(self._records)

    def cell(self, number: int) -> Cell:
        return self._cells[number]

    def _find_all(self) -> list[Cell]:
        """A cell's prominence counts together with that of its whole column."""
        rated = [self._rate(record) for record in self._records]
        columns: dict[int | str, float] = defaultdict(float)
        for cells in rated:
            for cell, prominence in cells:
                columns[cell.slot] += max(0.0, prominence) / len(rated)
        texts: dict[int | str, list[str]] = defaultdict(list)
        for cell, _ in chain.from_iterable(rated):
            texts[cell.slot].append(cell.text)
        for slot, column in texts.items():
            # "3 colours" and "7 colours" are one stock phrase.
            wordings = {text.lstrip("0123456789") for text in column}
            columns[slot] -= 3.0 * (len(column) > 3 and len(wordings) <= 1 + (len(column) > 11))
            columns[slot] -= 2.0 * (
                len(rated) > 4 and all(self.repeats[text] > 3 + len(rated) / 10 for text in column)
            )
            if self._names_people and len(set(column)) > 2:
                people = list(dict.fromkeys(column))[:8]
                columns[slot] -= 2.0 * (sum(map(person_likeness, people)) > 0.65 * len(people))
        return [max(cells, key=lambda pair: pair[1] + columns[pair[0].slot])[0] for cells in rated]

    def _rate(self, record: Record) -> list[tuple[Cell, float]]:
        outline = self._context.outline
        texts = [cell for cell in record.cells if cell.carrier is Carrier.TEXT]
        if self._headline:
            return [
                (next((cell for cell in texts if cell.node.index >= self._headline.index), texts[0]), 0.0)
            ]
        pictured = {
            link.get("href") for n in record.nodes if n.tag == "img" and (link := outline.links[n.index])
        }
        captions = {cell.text for cell in record.cells if cell.carrier is Carrier.ATTRIBUTE}

        signs = self._context.evidence.signs

        def prominence(place: int) -> float:
            cell = texts[place]
            link = outline.links[cell.node.index]
            letters = sum(map(str.isalpha, cell.text[:40]))
            stock = len(cell.text) < 30 and bool(cue_phrases().among(words_of(cell.text)))
            return (
                2.0 * bool(link)
                + 1.5 * bool(outline.headings[cell.node.index])
                + 1.0 * bool(link and link.get("href") in pictured)
                + 1.0 * (cell.text in captions)
                + 0.5
                * any(element.tag in ("b", "strong", "i", "cite") for element in nearest_elements(cell.node))
                + min(letters, 16) / 10
                - 4.0 * (letters < 2 or cell.node.hidden or cell.text[-1] == ":")
                - 2.0 * (stock or cell.text[0] in "([")
                - 1.5 * self.is_template(cell)
                - 3.0 * self._is_a_known_name(cell)
                - 1.0
                * (
                    not link
                    and bool(signs[outline.texts_before[cell.node.index]].values)
                    and "," in cell.text
                )
                - 0.3 * min(place, 8)
            )

        return [(texts[place], prominence(place)) for place in range(min(len(texts), 30))]

    def _is_a_known_name(self, cell: Cell) -> bool:
        """A maker's or performer's own link may stand before the record's."""
        lexicon = self._context.lexicon
        if lexicon is None or not self._has_a_name or len(cell.text) > _LONGEST_NAME:
            return False
        kinds = {lexicon.ontology.by_name[k.attribute].kind for k in lexicon.instances.exact(cell.text)}
        return not kinds.isdisjoint((Kind.PERSON, Kind.ORGANIZATION))

    def link(self, number: int, name: Cell) -> tuple[str, Node] | None:
        """The link on the record's name, else its first that leads somewhere."""
        page, links = self._context.page, self._context.outline.links
        if self._headline:
            return (page.address, self._headline) if page.address else None
        nodes = self._records[number].nodes
        for link in chain(
            [links[name.node.index]], (links[n.index] for n in nodes if n.tag == "a" or n is nodes[0])
        ):
            if link and link.get("href")[:1] not in ("", "#") and (address := page.resolve(link.get("href"))):
                return address, link
        return None

    def picture(self, number: int) -> tuple[str, Node] | None:
        """The record's own picture: no icon, and no button or placeholder that its neighbours show too."""
        page, links = self._context.page, self._context.outline.links
        lead = self.cell(number)
        lead_link = links[lead.node.index]
        found: list[tuple[bool, bool, int, str, Node]] = []
        for node in self._records[number].nodes:
            if node.tag == "img" and not _is_icon(node) and (address := page.image_of(node)):
                shared = self._sources[node.get("src")] > max(1, len(self._records) // 4)
                if not (shared and address.endswith(node.get("src").lstrip("./"))):
                    link = links[node.index]
                    leads_there = bool(link and lead_link and link.get("href") == lead_link.get("href"))
                    found.append((node.get("alt") == lead.text, leads_there, -len(found), address, node))
        return max(found)[3:] if found else None


def _is_icon(image: Node) -> bool:
    if "navigation" in cue_phrases().exact(image.get("alt")[:40]):  # a pager's arrow, after the last record
        return True
    sizes = (image.get(side).removesuffix("px") for side in ("width", "height"))
    return any(size.isdecimal() and len(size) < 3 and int(size) < _SMALLEST_PICTURE for size in sizes)
