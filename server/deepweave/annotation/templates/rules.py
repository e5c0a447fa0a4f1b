"""What the search made of one part of one slot on a template's sample pages."""

# ruff: noqa: RUF071 - these texts are no paths
from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from os.path import commonprefix
from statistics import fmean
from typing import NamedTuple

from deepweave.annotation.cutting import cut
from deepweave.annotation.pieces import Piece, plain_piece
from deepweave.annotation.results import Value
from deepweave.annotation.templates.readers import has_digit, zeroed
from deepweave.ontology import Lexicon, words_of
from deepweave.values import Kind, split_people

_NOISE = 0.05  # the share of the samples in which the search may have chosen otherwise
_MOST_UNSAID = 0.2  # and in which it may have left a value out
_UNSURE_MOST_UNSAID = 0.5  # or, where it was never sure of it, fallen on the other side of its threshold
_SURE = 0.8
_USUAL = 0.5
_FEWEST_FOR_AFFIXES = 10
_FEW_WORDINGS = 0.05  # for each sample
_LONGEST_WATCHED = 80  # a longer text that was never named is prose
_AS_WRITTEN = (Kind.NAME, Kind.TEXT, Kind.PERSON, Kind.ORGANIZATION)
_has_other_signs = re.compile(r"[\d|•·()\[\]:]| [-–—/] ").search
_first_joint = re.compile(r"[,;&]| [a-z]").search

Names = tuple[tuple[str, float], ...]  # attributes, each with its confidence


class Way(NamedTuple):
    """To find a piece in its text."""

    series: tuple[str, ...]  # its form and what bounds it
    ordinal: str
    before: tuple[str, ...]
    after: tuple[str, ...]
    spelled: str  # the attribute that it is an instance of


class Sighting(NamedTuple):
    text: str
    named: Mapping[Piece, set[str]]
    values: Mapping[str, tuple[Value, ...]]  # of its record

    def has(self, name: str, piece: Piece) -> bool:
        """Whether the record has a piece as an attribute, though the search may have taken it elsewhere."""
        if name in self.named.get(piece, ()):
            return True
        instances = {known.instance.value for known in piece.known if known.attribute == name}
        return any(
            each.shown == piece.text or {each.typed} == instances for each in self.values.get(name, ())
        )


class Affixes(NamedTuple):
    """The template's words before and after a text's one value."""

    prefix: str
    suffix: str
    names: Names
    is_name: bool

    def inside(self, text: str, lexicon: Lexicon) -> Piece | None:
        if not (text.startswith(self.prefix) and text.endswith(self.suffix)):
            return None
        piece = plain_piece(text, len(self.prefix), len(text) - len(self.suffix))
        return piece if piece.text and (self.is_name or not _may_hold_more(piece.text, lexicon)) else None


def _may_hold_more(text: str, lexicon: Lexicon) -> bool:
    """Than one value, or a list of people: "Ann Lee, translated by Bo Ray" and "Ann Lee, Hardcover" do."""
    if _has_other_signs(text):
        return True
    words = words_of(text[joint.start() :]) if (joint := _first_joint(text)) else ()
    return bool(lexicon.aliases.among(words) or lexicon.instances.among(words))


@dataclass
class Rule:
    signs: set[str]  # all that its texts showed
    always: set[str]  # the attributes that every text had
    ways: dict[Way, Names] = field(default_factory=dict)
    met: set[Way] = field(default_factory=set)  # also those that gave no value
    disputed: set[Way] = field(default_factory=set)
    affixes: Affixes | None = None
    is_name: bool = False
    is_closed: bool = False  # its few texts gave no value, which says nothing of another
    cuts: dict[bytes, list[tuple[Piece, Names]]] = field(default_factory=dict)  # by a text's digits as zeros

    @property
    def attributes(self) -> set[str]:
        named = [*self.ways.values(), self.affixes.names if self.affixes else ()]
        return {name for names in named for name, _ in names}

    def named_pieces(self, text: str, lexicon: Lexicon) -> list[tuple[Piece, Names]] | None:
        """None for a text that is unlike the samples. Cutting is slow, so the usual texts are spared it."""
        if self.affixes and (piece := self.affixes.inside(text, lexicon)):
            return [(piece, self.affixes.names)]
        if not (self.ways or self.disputed) and len(text) > _LONGEST_WATCHED:
            return []
        if (alike := self.cuts.get(zeroed(text))) is not None:
            return [(piece.with_text_of(text), names) for piece, names in alike]
        return None if self.is_closed else self.by_cutting(text, lexicon)

    def by_cutting(self, text: str, lexicon: Lexicon) -> list[tuple[Piece, Names]] | None:
        pieces = cut(text, lexicon)
        ways = list(map(way_to, pieces))
        if not self.disputed.isdisjoint(ways) or not (self.is_name or signs_in(text, lexicon) <= self.signs):
            return None
        # An amount with other words around it, or a second one, may be a value like the samples' or none.
        unmet = {way.series for way in ways if way not in self.met}
        if unmet and any(way.series in unmet for way in self.ways):
            return None
        named = [(piece, self.ways[way]) for piece, way in zip(pieces, ways, strict=True) if way in self.ways]
        return named if self.always <= {name for _, names in named for name, _ in names} else None


def way_to(piece: Piece) -> Way:
    spelled = piece.known[0].attribute if piece.spells else ""
    return Way(piece.position[:-1], piece.position[-1], piece.before[:1], piece.after[:1], spelled)


def signs_in(text: str, lexicon: Lexicon) -> set[str]:
    """The kinds of value and the attributes that a text shows or is the label of."""
    pieces = cut(text, lexicon)
    signs = {*lexicon.aliases.exact(text), *(piece.form for piece in pieces if isinstance(piece.form, Kind))}
    for piece in pieces:
        signs.update(piece.matches, piece.before, (known.attribute for known in piece.known if piece.spells))
    return signs


def learn_rule(sightings: Sequence[Sighting], lexicon: Lexicon) -> Rule:
    found = Counter(name for each in sightings for name in set().union(*each.named.values()))
    rule = Rule(
        signs=set().union(*(signs_in(each.text, lexicon) for each in sightings)),
        always={name for name, count in found.items() if count == len(sightings)},
        is_name=any(lexicon.ontology.by_name[name].kind is Kind.NAME for name in found),
    )
    _learn_ways(sightings, rule, lexicon)
    rule.affixes = _affixes(sightings, next(iter(found)), lexicon) if len(found) == 1 else None
    for text in sorted({each.text for each in sightings}):
        pieces = rule.by_cutting(text, lexicon)
        # Other digits may spell another instance.
        if pieces is not None and not any(p.known and has_digit(p.text) for p, _ in pieces):
            rule.cuts[zeroed(text)] = pieces
    rule.is_closed = not found and 0 < len(rule.cuts) <= max(1, _FEW_WORDINGS * len(sightings))
    return rule


def is_borderline(name: str, value: Value, lexicon: Lexicon) -> bool:
    """Whether the search was unsure of a value of a rare attribute. Those come and go by page."""
    return value.confidence < _SURE and lexicon.ontology.by_name[name].probability < _USUAL


def _nearly_all(count: int, total: int) -> bool:
    return total - count <= _NOISE * total


def _learn_ways(sightings: Sequence[Sighting], rule: Rule, lexicon: Lexicon) -> None:
    """A way gets the attributes that it is right for. It is disputed where no such way gave a value."""
    met: dict[Way, list[tuple[Piece, Sighting]]] = defaultdict(list)
    for each in sightings:
        for piece in cut(each.text, lexicon):
            met[way_to(piece)].append((piece, each))
    rule.met.update(met)
    given: set[tuple[int, str]] = set()
    for way, seen in met.items():
        for name in sorted({name for piece, each in seen for name in each.named.get(piece, ())}):
            right = [each for piece, each in seen if each.has(name, piece)]
            if lexicon.ontology.by_name[name].kind is Kind.NAME and 2 * len(right) > len(seen):
                # The search takes a name now whole and now without its opening. The usual cut stands.
                right = [each for _, each in seen if any(name in names for names in each.named.values())]
            unsaid = sum(name not in each.values for _, each in seen)
            confidence = fmean(each.values[name][0].confidence for each in right)
            most_unsaid = _MOST_UNSAID if confidence >= _SURE else _UNSURE_MOST_UNSAID
            if _nearly_all(len(right), len(seen) - unsaid) and unsaid <= most_unsaid * len(seen):
                rule.ways[way] = (*rule.ways.get(way, ()), (name, confidence))
                given.update((id(each), name) for each in right)
    for way, seen in met.items():
        lost = [
            piece.text != each.text and is_borderline(name, each.values[name][0], lexicon)
            for piece, each in seen
            for name in each.named.get(piece, ())
            if (id(each), name) not in given
        ]
        if not ((all(lost) and 2 * len(lost) <= len(seen)) or _nearly_all(len(seen) - len(lost), len(seen))):
            rule.disputed.add(way)


def _affixes(sightings: Sequence[Sighting], name: str, lexicon: Lexicon) -> Affixes | None:
    named = [(each.text, each.values[name]) for each in sightings if each.named]
    kind = lexicon.ontology.by_name[name].kind
    if not named or kind not in _AS_WRITTEN:
        return None
    prefix = commonprefix([text.partition(values[0].shown)[0] for text, values in named])
    suffix = commonprefix([text.rpartition(values[-1].shown)[2][::-1] for text, values in named])[::-1]
    confidence = fmean(values[0].confidence for _, values in named)
    affixes = Affixes(prefix, suffix, ((name, confidence),), kind is Kind.NAME)
    fits = [
        bool(each.named) and _spells(piece.text, each.values[name], kind)
        for each in sightings
        if (piece := affixes.inside(each.text, lexicon))
    ]
    return affixes if len(fits) >= _FEWEST_FOR_AFFIXES and _nearly_all(sum(fits), len(fits)) else None


def _spells(text: str, values: Sequence[Value], kind: Kind) -> bool:
    if kind is Kind.PERSON and split_people(text) == [value.shown for value in values]:
        return True
    return text.startswith(values[0].shown) and text.endswith(values[-1].shown)
