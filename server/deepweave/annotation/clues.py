"""What ties a column to one attribute of the ontology: labels, class names, instances, embedded markup."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import chain, repeat

from deepweave.annotation.columns import Column
from deepweave.annotation.fragments import Fragment
from deepweave.annotation.pieces import SEQUEL
from deepweave.annotation.traits import Features, shares
from deepweave.ontology import Lexicon, split_humps, without_brackets, words_of
from deepweave.ontology.terms import split_iri
from deepweave.records import Carrier, Cell, Context, Outline
from deepweave.values import Kind

Clue = tuple[str, str]  # its name, and the attribute that it points to
Found = tuple[frozenset[Clue], ...]  # for each sampled fragment of a column
_NAMING_ATTRIBUTES = (
    "class",
    "id",
    "itemprop",
    "property",
    "data-testid",
    "data-test",
    "data-label",
    "headers",
)
_MOST_LEVELS = 4
_LINK_STEP = re.compile(r"(?<![\w.-])[A-Za-z_-]{4,30}(?=[=/])|(?<=#)[A-Za-z_-]{4,30}")
_TRAILING_ZEROS = re.compile(r"[.,]00?$")


@lru_cache(maxsize=20_000)
def _named(label: str, lexicon: Lexicon) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The attributes that a label is an alias of, and those whose alias it only holds."""
    label = label.replace("#", " number").replace("№", " number")
    exact = lexicon.aliases.exact(label) or lexicon.aliases.exact(without_brackets(label))
    held = [name for hit in lexicon.aliases.among(words_of(label)) for name in hit.meanings]
    return exact, tuple(dict.fromkeys(name for name in held if name not in exact))


@lru_cache(maxsize=20_000)
def _named_in_markup(names: str, lexicon: Lexicon) -> tuple[str, ...]:
    """The attributes that class names point to. In `price--old`, the rarer attribute is the one meant."""
    attributes = lexicon.ontology.by_name
    words = words_of(split_humps(names))
    hits = [
        hit for hit in lexicon.aliases.among(words) if hit.end - hit.start > 1 or len(words[hit.start]) > 2
    ]
    found = list(dict.fromkeys(name for hit in hits for name in hit.meanings))
    outranked = {attributes[name].exceeds for name in found}
    return tuple(name for name in found if name not in outranked)


@lru_cache(maxsize=20_000)
def _of_words(text: str, is_instance: bool, lexicon: Lexicon) -> list[Clue]:
    words = words_of(text)
    clues = [("marker", name) for hit in lexicon.markers.among(words) for name in hit.meanings]
    for hit in lexicon.aliases.among(words)[:1]:
        if hit.start == 0 and not is_instance:
            clues.append(("is an alias" if hit.end == len(words) else "opens with an alias", ""))
    return clues


@lru_cache(maxsize=16)
def _by_property(lexicon: Lexicon) -> dict[str, list[str]]:
    mapped = defaultdict(list)
    for attribute in lexicon.ontology.attributes:
        for name in {attribute.name, *(split_iri(iri)[1] for iri in attribute.maps_to)}:
            mapped[name].append(attribute.name)
    return dict(mapped)


def _shares_its_table_cell(cell: Cell, outline: Outline) -> bool:
    holder = next((node for node in cell.node.ancestors() if node.tag in ("td", "th")), cell.node)
    first, last = outline.text_range((holder.index, holder.end))
    return last - first > 3


def _gist(text: str, typed: bool) -> str:
    """A value without its spelling, to compare what a page shows with what it embeds."""
    if typed:
        return "".join(filter(str.isdigit, _TRAILING_ZEROS.sub("", text.rstrip(" €$£")))).rstrip("0")
    return "".join(words_of(text))


def by_attribute(found: Found) -> dict[str, Features]:
    """By attribute, the share of a column that each clue holds for. Under "", for any attribute."""
    clues = [clue for own in found for clue in own | {(name, "") for name, _ in own}]
    shared: dict[str, Features] = defaultdict(dict)
    for (name, attribute), share in sorted(shares(clues, len(found)).items()):
        shared[attribute][name] = share
    return shared


def _each(name: str, attributes: Iterable[str]) -> Iterator[Clue]:
    return zip(repeat(name), attributes)


class Clues:
    def __init__(self, records: list[list[Fragment]], context: Context, lexicon: Lexicon) -> None:
        self._records = records
        self._outline = context.outline
        self._lexicon = lexicon
        self._properties = _by_property(lexicon)
        self._cells: dict[Cell, list[Clue]] = {}
        self._embedded: list[dict[str, list[str]]] = [defaultdict(list) for _ in records]
        for embedded, record in zip(self._embedded, records, strict=True):
            for fragment in record if record and record[-1].cell.carrier is Carrier.EMBEDDED else ():
                if fragment.cell.carrier is Carrier.EMBEDDED and (gist := self._gist(fragment)):
                    embedded[gist] += self._properties.get(fragment.cell.header, ())
        # For each record, the attributes that its markup has a value for.
        self.in_markup = [frozenset(chain.from_iterable(embedded.values())) for embedded in self._embedded]

    @cached_property
    def _values(self) -> list[set[str]]:
        return [{known.instance.value for f in record for known in f.piece.known} for record in self._records]

    @staticmethod
    def _gist(fragment: Fragment) -> str:
        return _gist(fragment.piece.text, isinstance(fragment.piece.form, Kind))

    def of(self, column: Column) -> Found:
        found = [frozenset(self._of_fragment(fragment)) for fragment in column.sample]
        return tuple(found[:1] if found.count(found[0]) == len(found) else found)

    def _of_fragment(self, fragment: Fragment) -> Iterator[Clue]:
        piece, cell, lexicon = fragment.piece, fragment.cell, self._lexicon
        if cell not in self._cells:
            self._cells[cell] = list(self._of_cell(cell))
        yield from self._cells[cell]
        if (embedded := self._embedded[fragment.record]) and cell.carrier is not Carrier.EMBEDDED:
            yield from _each("equals the embedded", embedded.get(self._gist(fragment), ()))
        if fragment.label:
            exact, held = _named(fragment.label, lexicon)
            yield from _each("label" if fragment.opens else "earlier label", exact)
            yield from _each("label holds alias" if fragment.opens else "earlier label holds alias", held)
            if not exact and not held:
                yield "unknown label", ""
        if cell.node.struck and cell.carrier is Carrier.TEXT and piece.form in (Kind.MONEY, Kind.DECIMAL):
            yield from _each("struck out", (a.name for a in lexicon.ontology.attributes if a.exceeds))
        if fragment.before or fragment.after or fragment.units or piece.matches:
            yield from _each("alias before", fragment.before)
            yield from _each("alias after", fragment.after)
            yield from _each("unit", (known.attribute for known in fragment.units))
            yield from _each("pattern", piece.matches)
        for attribute, instance in piece.known:
            if instance.broader and instance.broader not in self._values[fragment.record]:
                yield "instance without its broader", attribute
            elif piece.spells:
                yield "instance with its broader" if instance.broader else "instance", attribute
            else:
                yield "holds instance" if piece.text.count(" ") < 7 else "mentions instance", attribute
        if piece.form == SEQUEL:
            yield from _each(
                "after a broader instance",
                (
                    a.name
                    for a in lexicon.ontology.attributes
                    if a.follows and a.kind is Kind.CHOICE and any(i.broader for i in a.instances[:20])
                ),
            )
        if not isinstance(piece.form, Kind) and len(piece.text) < 100:
            yield from _of_words(piece.text, piece.spells, lexicon)

    def _of_cell(self, cell: Cell) -> Iterator[Clue]:
        lexicon, outline = self._lexicon, self._outline
        if cell.carrier is Carrier.EMBEDDED:
            yield from _each("embedded as it", self._properties.get(cell.header, ()))
            return
        if cell.header and _shares_its_table_cell(cell, outline):
            yield from (("shared header", name) for names in _named(cell.header, lexicon) for name in names)
        elif cell.header:
            exact, held = _named(cell.header, lexicon)
            yield from (("header", attribute) for attribute in exact)
            yield from (("header holds alias", attribute) for attribute in held)
            if not exact and not held:
                yield "unknown header", ""
        node = cell.node.parent if cell.node.text else cell.node
        nearest, before = True, outline.texts_before
        for _ in range(_MOST_LEVELS):
            if node is None or (texts := before[node.end] - before[node.index]) > 8:
                break
            if not node.attrs.keys().isdisjoint(_NAMING_ATTRIBUTES):
                names = " ".join(filter(None, map(node.attrs.get, _NAMING_ATTRIBUTES)))
                if named := _named_in_markup(names[:300], lexicon):
                    yield from _each("class" if nearest and texts <= 3 else "outer class", named)
                    nearest = False
            node = node.parent
        if link := outline.links[cell.node.index]:
            # What stands before the link's last value names it: /author/herbert, ?publisher=12.
            steps = _LINK_STEP.findall(link.get("href")[:400])
            yield from _each("link target", _named_in_markup(" ".join(steps), lexicon))
