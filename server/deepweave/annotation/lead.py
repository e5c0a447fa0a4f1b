"""The cell that heads a record, and the link and picture that go with it."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection
from functools import cached_property, lru_cache
from itertools import accumulate, chain, starmap

from deepweave.annotation.references import Pictures, destination
from deepweave.ontology import Lexicon, cue_phrases, words_of
from deepweave.pages import Node
from deepweave.records import Carrier, Cell, Context, Form, Record
from deepweave.values import Kind, person_likeness

_LONGEST_NAME = 60
_MOST_RATED, _MOST_SAMPLED = 30, 5  # a record's texts, and records
_CLEAR_LEAD = 1.0  # of one column's prominence, which spares rating the other records
_EMPHASIS = frozenset(("b", "strong", "i", "cite"))

_Rated = list[tuple[Cell, float]]  # with their prominence


def nearest_elements(node: Node) -> list[Node]:
    elements = [] if node.text else [node]
    while node.parent and len(elements) < 3:
        elements.append(node := node.parent)
    return elements


class Leads:
    def __init__(self, records: list[Record], form: Form, context: Context) -> None:
        self._context = context
        self._records = records
        self._images = [[node for node in record.nodes if node.tag == "img"] for record in records]
        self._headline = context.headline[0] if form is Form.DETAIL and context.headline else None
        self._pictures = Pictures(self._images, context.page)
        kinds = {a.kind for a in context.lexicon.ontology.attributes} if context.lexicon else set()
        self._names_people, self._has_a_name = Kind.PERSON in kinds, Kind.NAME in kinds
        self._cells = self._find_all()

    @cached_property
    def repeats(self) -> Counter[str]:
        return Counter(chain.from_iterable({cell.text for cell in record.cells} for record in self._records))

    def is_template(self, cell: Cell) -> bool:
        return len(self._records) > 2 and 2 * self.repeats[cell.text] > len(self._records)

    def cell(self, number: int) -> Cell:
        return self._cells[number]

    def _find_all(self) -> list[Cell]:
        """A cell's prominence counts together with that of its column, which a few records may show."""
        records = self._records
        texts = [[cell for cell in record.cells if cell.carrier is Carrier.TEXT] for record in records]
        if headline := self._headline:
            return [
                next((cell for cell in own if cell.node.index >= headline.index), own[0]) for own in texts
            ]
        texts = [own[:_MOST_RATED] for own in texts]
        by_slot = defaultdict(list)
        for cell in chain.from_iterable(texts):
            by_slot[cell.slot].append(cell.text)
        dullness = {slot: self._dullness(column) for slot, column in by_slot.items() if len(records) > 2}
        step = 1 + (len(records) - 1) // _MOST_SAMPLED
        rated = {number: self._rate(number, texts[number]) for number in range(0, len(records), step)}
        columns = _of_columns(rated.values(), dullness)
        best, *others = sorted(columns, key=columns.__getitem__, reverse=True)
        is_clear = not others or columns[best] - columns[others[0]] > _CLEAR_LEAD
        if not is_clear:
            rated |= {n: self._rate(n, own) for n, own in enumerate(texts) if n not in rated}
            columns = _of_columns(rated.values(), dullness)

        def lead(number: int, own: list[Cell]) -> Cell:
            if number not in rated and (usual := [cell for cell in own if cell.slot == best]):
                return usual[0]
            cells = rated.get(number) or self._rate(number, own)
            return max(cells, key=lambda pair: pair[1] + columns[pair[0].slot])[0]

        return list(starmap(lead, enumerate(texts)))

    def _dullness(self, column: list[str]) -> float:
        """How much a column's texts speak against its heading the records."""
        count, distinct = len(self._records), list(dict.fromkeys(column))
        # "3 colours" and "7 colours" are one stock phrase.
        wordings = {text.lstrip("0123456789") for text in distinct}
        people = distinct[:8] if self._names_people and len(distinct) > 2 else []
        return (
            3.0 * (len(column) > 3 and len(wordings) <= 1 + (len(column) > 11))
            + 2.0 * (count > 4 and all(self.repeats[text] > 3 + count / 10 for text in distinct))
            + 2.0 * _are_people(people)
        )

    def _rate(self, number: int, texts: list[Cell]) -> _Rated:
        record, outline = self._records[number], self._context.outline
        pictured = {link.get("href") for n in self._images[number] if (link := outline.links[n.index])}
        captions = {cell.text for cell in record.cells if cell.carrier is Carrier.ATTRIBUTE}

        def prominence(place: int, cell: Cell) -> float:
            text, node = cell.text, cell.node
            link = outline.links[node.index]
            return (
                _of_wording(text, self._context.lexicon if self._has_a_name else None, node.hidden)
                + (2.0 + (link.get("href") in pictured) if link else 0.0)
                + 1.5 * bool(outline.headings[node.index])
                + 1.0 * (text in captions)
                + 0.5 * (not _EMPHASIS.isdisjoint([element.tag for element in nearest_elements(node)]))
                - 1.5 * self.is_template(cell)
                - 1.0 * bool(not link and "," in text and self._context.signs_of(node).values)
                - 0.3 * min(place, 8)
            )

        return [(cell, prominence(place, cell)) for place, cell in enumerate(texts)]

    def link(self, number: int, name: Cell) -> tuple[str, int] | None:
        """The link on the record's name, else its first that leads somewhere. With its node."""
        page, links = self._context.page, self._context.outline.links
        if self._headline:
            return (page.address, self._headline.index) if page.address else None
        nodes = self._records[number].nodes
        for link in chain(
            [links[name.node.index]], (links[n.index] for n in nodes if n.tag == "a" or n is nodes[0])
        ):
            if link and (address := destination(link.get("href"), page)):
                return address, link.index
        return None

    def picture(self, number: int) -> tuple[str, int] | None:
        links, lead = self._context.outline.links, self.cell(number)
        lead_link = links[lead.node.index]
        found: list[tuple[bool, bool, int, str, int]] = []
        for node in self._images[number]:
            if address := self._pictures.address(node):
                link = links[node.index]
                leads_there = bool(link and lead_link and link.get("href") == lead_link.get("href"))
                found.append((node.get("alt") == lead.text, leads_there, -len(found), address, node.index))
        return max(found)[3:] if found else None


def _of_columns(rated: Collection[_Rated], dullness: dict[int | str, float]) -> dict[int | str, float]:
    columns = defaultdict(float, {slot: -amount for slot, amount in dullness.items()})
    for cell, prominence in chain.from_iterable(rated):
        columns[cell.slot] += max(0.0, prominence) / len(rated)
    return columns


@lru_cache(maxsize=4096)
def _of_wording(text: str, lexicon: Lexicon | None, is_hidden: bool) -> float:
    letters = sum(map(str.isalpha, text[:40]))
    stock = len(text) < 30 and bool(cue_phrases().among(words_of(text)))
    return (
        min(letters, 16) / 10
        - 4.0 * (letters < 2 or is_hidden or text[-1] == ":")
        - 2.0 * (stock or text[0] in "([")
        - 3.0 * bool(lexicon and len(text) <= _LONGEST_NAME and _is_a_known_name(text, lexicon))
    )


def _is_a_known_name(text: str, lexicon: Lexicon) -> bool:
    """A maker's or performer's own link may stand before the record's."""
    kinds = {lexicon.ontology.by_name[known.attribute].kind for known in lexicon.instances.exact(text)}
    return Kind.PERSON in kinds or Kind.ORGANIZATION in kinds


def _are_people(texts: list[str]) -> bool:
    """Most columns show that they are not by their first three texts."""
    doubts = accumulate(1 - person_likeness(text) for text in texts)
    return bool(texts) and all(doubt < 0.35 * len(texts) for doubt in doubts)
