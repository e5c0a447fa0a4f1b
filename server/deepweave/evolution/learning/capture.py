"""The first stage of evolution: notes a page's new values, unknown labels and unnamed columns."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from zlib import crc32

from deepweave.annotation import Analysis, AnnotatedRecord
from deepweave.annotation.fragments import Fragment
from deepweave.annotation.pieces import WHOLE, trim
from deepweave.annotation.search import Naming
from deepweave.annotation.table import Table
from deepweave.evolution.learning.observations import MOST_SIGHTINGS, Observation, Sign, pooled
from deepweave.ontology import Attribute, Lexicon, Ontology, cue_phrases, words_of
from deepweave.records import Carrier
from deepweave.values import NAMED_KINDS, Kind

COMMON = 0.3  # the probability under which an attribute takes a column on any clue, and only then

_LISTED_KINDS = (Kind.CHOICE, Kind.ORGANIZATION, Kind.PLACE)
_WORDED_KINDS = (Kind.PERSON, Kind.TEXT)

_LABELS = ("label", "header", "alias before", "class", "embedded as it")

_MOST_RECORDS = 100
_LEAST_CONFIDENCE = 0.25
_UNSURE = 0.4
_MOST_WORDS = 5
_LONGEST_TEXT = 60
_FEWEST_REPEATS = 3
_NEARLY_ALL = 0.9


def observe(analysis: Analysis, source: str) -> list[Observation]:
    """What a page shows beyond the ontology that it was analysed with."""
    if analysis.table is None:
        return []
    page = _Page(analysis, analysis.table, source)
    return [each for each in pooled((*page.values(), *page.labels(), *page.columns())) if is_a_term(each)]


def is_listed(attribute: Attribute) -> bool:
    """Whether its values recur from site to site, so that knowing them helps."""
    return attribute.kind in _LISTED_KINDS or (attribute.kind in _WORDED_KINDS and bool(attribute.instances))


class _Page:
    def __init__(self, analysis: Analysis, table: Table, source: str) -> None:
        self._table, self._lexicon, self._source = table, table.lexicon, source
        self._alike = _told_only_by_label(table.lexicon)
        self._records = analysis.annotation.records[:_MOST_RECORDS]
        self._fingerprints = [_fingerprint(record, table.lexicon.ontology) for record in self._records]
        self._named = [
            {naming: naming.option.column.by_record[number] for naming in row if _is_possible(naming)}
            for number, row in enumerate(analysis.namings[:_MOST_RECORDS])
        ]

    def values(self) -> Iterator[Observation]:
        """Known ones too: they show that the source means by the attribute what others do."""
        query_words = self._table.context.query_words  # they turn up in any column
        for number, (record, row) in enumerate(zip(self._records, self._named, strict=True)):
            for naming, fragment in row.items():
                attribute = naming.option.attribute
                if not is_listed(attribute):
                    continue
                labelled = sum(naming.option.clues.get(clue, 0) for clue in _LABELS) > 0.5
                most = 1.0 if labelled or attribute.name not in self._alike else _UNSURE
                found = [(value.shown, value.confidence) for value in record.values.get(attribute.name, ())]
                # An unsure column gave the record no value.
                for text, confidence in found or [(fragment.piece.text, min(naming.confidence, _UNSURE))]:
                    if query_words.isdisjoint(words_of(text)):
                        yield Observation(
                            self._source,
                            Sign.VALUE,
                            attribute.name,
                            text,
                            {self._fingerprints[number]: ""},
                            min(confidence, most),
                            _broader(attribute, record),
                            labelled,
                        )

    def labels(self) -> Iterator[Observation]:
        stated: dict[tuple[str, str], list[tuple[Naming, Fragment]]] = defaultdict(list)
        bare: dict[tuple[str, str], list[tuple[Naming, Fragment]]] = defaultdict(list)
        having: dict[str, set[int]] = defaultdict(set)
        for row in self._named[:MOST_SIGHTINGS]:
            for naming, fragment in row.items():
                name = naming.option.attribute.name
                having[name].add(fragment.record)
                stated[name, _label_of(fragment)].append((naming, fragment))
                for text in self._words_beside(fragment, naming.option.attribute):
                    bare[name, text].append((naming, fragment))
        # Without a colon or a header, only being there in record after record makes words a label.
        for (name, text), named in bare.items():
            if len({f.record for _, f in named}) >= max(_FEWEST_REPEATS, _NEARLY_ALL * len(having[name])):
                stated[name, text] += named
        for (name, text), named in stated.items():
            if self._is_unknown(text):
                confidence = round(sum(naming.confidence for naming, _ in named) / len(named), 3)
                sightings = dict(self._sighting(fragment) for _, fragment in named)
                yield Observation(self._source, Sign.LABEL, name, text, sightings, confidence)

    def _words_beside(self, fragment: Fragment, attribute: Attribute) -> list[str]:
        """The text just before a value, in its cell or as the cell before, and that after a count."""
        cell, (start, end) = fragment.cell, fragment.span
        # A member of a list is found anywhere in a sentence, and a name has no label.
        is_set_apart = isinstance(fragment.piece.form, Kind) or attribute.kind in NAMED_KINDS
        if cell.carrier is not Carrier.TEXT or fragment.label or not is_set_apart:
            return []
        before = _trimmed(cell.text[:start])
        if not before and fragment.place:
            earlier = self._table.records[fragment.record].cells[fragment.place - 1]
            is_taken = any(other.cell is earlier for other in self._named[fragment.record].values())
            is_link = self._table.context.outline.links[earlier.node.index]
            if earlier.carrier is Carrier.TEXT and not (is_taken or is_link):
                before = _trimmed(earlier.text)
        if isinstance(fragment.piece.form, Kind) and before.islower() and len(before.rstrip(".")) < 4:
            before = ""  # "ca." and "on" go before any number
        return [before, _trimmed(cell.text[end:])] if attribute.kind is Kind.INTEGER else [before]

    def columns(self) -> Iterator[Observation]:
        for number, row in enumerate(self._named[:MOST_SIGHTINGS]):
            taken = {(fragment.cell, fragment.offset) for fragment in row.values()}
            for fragment in self._table.fragments[number]:
                is_left = fragment.piece.form == WHOLE and (fragment.cell, fragment.offset) not in taken
                if is_left and self._is_unknown(label := _label_of(fragment)):
                    yield Observation(self._source, Sign.COLUMN, "", label, dict([self._sighting(fragment)]))

    def _sighting(self, fragment: Fragment) -> tuple[str, str]:
        return self._fingerprints[fragment.record], fragment.piece.text[:_LONGEST_TEXT]

    def _is_unknown(self, label: str) -> bool:
        lexicon = self._lexicon
        return bool(label) and not (lexicon.aliases.exact(label) or lexicon.instances.exact(label))


def _told_only_by_label(lexicon: Lexicon) -> set[str]:
    """Sites guess wrong alike where values look alike: one person and another, or a title."""
    attributes = [each for each in lexicon.ontology.attributes if each.name not in lexicon.ends]
    common = Counter(each.kind for each in attributes if each.probability >= COMMON)
    return {
        each.name
        for each in attributes
        if each.kind in _WORDED_KINDS
        or (each.kind in NAMED_KINDS and common[each.kind] > (each.probability >= COMMON))
    }


def _is_possible(naming: Naming) -> bool:
    return naming.confidence >= _LEAST_CONFIDENCE


def _fingerprint(record: AnnotatedRecord, ontology: Ontology) -> str:
    """Without its amounts, so that a record is the same one after its price has changed."""
    text = record.text[:500]
    for name, values in record.values.items():
        if ontology.by_name[name].kind in (Kind.MONEY, Kind.PERCENT):
            text = text.replace(values[0].shown, "")
    return f"{crc32(text.encode(errors='replace')):08x}"


def _broader(attribute: Attribute, record: AnnotatedRecord) -> str | None:
    leading = record.values.get(attribute.follows or "")
    return str(leading[0].typed) if leading and any(each.broader for each in attribute.instances) else None


def _label_of(fragment: Fragment) -> str:
    if fragment.cell.carrier is not Carrier.TEXT or not fragment.opens:
        return ""
    return _trimmed(fragment.label or fragment.cell.header)


def _trimmed(text: str) -> str:
    return text[slice(*trim(text, 0, len(text)))]


def is_a_term(observation: Observation) -> bool:
    """Short, printable, whole, and no stock phrase such as "Add to cart" or "n/a"."""
    text = observation.text
    if len(text) > _LONGEST_TEXT or len(text.split()) > _MOST_WORDS or cue_phrases().exact(text):
        return False
    if not text.isprintable() or "\ufffd" in text or text.endswith(("...", "…")):
        return False
    if observation.sign is Sign.VALUE:
        return sum(map(str.isalpha, text)) > 1 or bool(observation.broader)
    return any(map(str.isalpha, text)) and not any(map(str.isdigit, observation.words))
