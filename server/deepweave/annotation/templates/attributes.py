"""A slot's texts as values of a domain's attributes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from deepweave.annotation.columns import Column
from deepweave.annotation.fragments import Fragment
from deepweave.annotation.labels import LabelCutter, Part, has_colon
from deepweave.annotation.templates.readers import Findings, Reader
from deepweave.annotation.templates.rules import Names, Rule
from deepweave.annotation.templates.slots import Slot
from deepweave.annotation.typed import Finding, findings_of
from deepweave.ontology import Lexicon
from deepweave.pages import TEXT, Node
from deepweave.records import Carrier, Cell
from deepweave.values import Hints, Kind

# A text of these kinds says the same whatever its neighbours do.
_PLAIN_KINDS = frozenset(
    (Kind.TEXT, Kind.PERSON, Kind.ORGANIZATION, Kind.CODE, Kind.CHOICE, Kind.PLACE, Kind.YEAR)
) | {Kind.ISBN, Kind.GTIN, Kind.VIN, Kind.TIME}
_Named = tuple[Hashable, Fragment, Names]  # with what tells its column


class Placing(NamedTuple):
    """What a slot's cells have in common on the page."""

    slot: Slot
    header: str
    is_prominent: bool
    is_struck: bool
    labels: frozenset[str]  # that the records repeat before a colon
    hints: Hints

    def parts(self, text: str, lexicon: Lexicon | None) -> list[Part]:
        if self.slot.carrier is Carrier.EMBEDDED or not has_colon(text):
            return [Part("", 0, len(text))]
        return LabelCutter(lexicon, self.labels).parts(text, self.is_prominent)


class AttributeReader(Reader):
    def __init__(self, placing: Placing, rules: dict[str, Rule], lexicon: Lexicon) -> None:
        kinds = {lexicon.ontology.by_name[name].kind for rule in rules.values() for name in rule.attributes}
        super().__init__(needs_column=not kinds <= _PLAIN_KINDS)
        self._placing, self._rules = placing, rules  # by the label of a part
        self.is_disputed = any(rule.disputed for rule in rules.values())
        self._node = Node(TEXT, {}, None, 0)
        self._node.struck = placing.is_struck

    def read_anew(self, texts: Sequence[str], lexicon: Lexicon | None) -> list[Findings]:
        assert lexicon
        rows, groups = [self._name(text, lexicon) for text in texts], defaultdict(list)
        for row in rows:
            for key, fragment, _ in row or ():
                groups[key].append(fragment)
        columns = {key: Column(fragments, self._placing.hints) for key, fragments in groups.items()}
        attributes = lexicon.ontology.by_name
        read = [
            None
            if row is None
            else tuple(
                [
                    finding
                    for key, fragment, names in row
                    for name, confidence in names
                    for finding in findings_of(fragment, columns[key], attributes[name], confidence, lexicon)
                ]
            )
            for row in rows
        ]
        return [None if findings and any(map(_is_no_amount, findings)) else findings for findings in read]

    def _name(self, text: str, lexicon: Lexicon) -> list[_Named] | None:
        slot, found = self._placing.slot, list[_Named]()
        cell = Cell(text, self._node, slot.carrier, header=self._placing.header)
        for label, start, end in self._placing.parts(text, lexicon):
            rule = self._rules.get(label)
            if (named := rule.named_pieces(text[start:end], lexicon) if rule else None) is None:
                return None
            for piece, names in named:
                # The text before it may name its unit, as "MPG" does.
                fragment = Fragment(piece, cell, 0, 0, start, label or slot.label, units=piece.units)
                if slot.suffix and piece.form is Kind.DECIMAL and start + piece.end == len(text):
                    fragment.units = piece.units or lexicon.units.exact(slot.suffix)
                found.append(((label, piece.position, names), fragment, names))
        return found


def _is_no_amount(finding: Finding) -> bool:
    """Whether "$0.00" means free or "on request" is for the search to say."""
    return finding.piece.form is Kind.MONEY and not finding.value
