"""K-best-first search for the likeliest naming of all columns that the ontology's cardinalities allow."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from heapq import nlargest
from math import exp, log

from deepweave.annotation.columns import Column
from deepweave.annotation.model import Model
from deepweave.annotation.options import Option
from deepweave.annotation.traits import Features
from deepweave.ontology import Attribute
from deepweave.values import Kind

BEAM = 16
_HOPELESS = -6.0  # log odds that no history can rescue
_HOLDS_OTHERS = (Kind.NAME, Kind.TEXT)


@dataclass(frozen=True, eq=False)
class Candidate:
    column: Column
    traits: Features
    options: list[Option]


@dataclass(frozen=True, slots=True)
class Naming:
    column: Column
    option: Option
    log_odds: float

    @property
    def attribute(self) -> Attribute:
        return self.option.attribute


History = tuple[Naming, ...]


class Relations:
    """How a column stands to those named before it."""

    def __init__(self) -> None:
        self.overlap = cache(Column.overlaps)

    def features(self, column: Column, attribute: Attribute, history: Sequence[Naming]) -> Features | None:
        """What the history says for an attribute, or None where it rules it out."""
        features: Features = {}
        for earlier in history:
            same = earlier.attribute is attribute
            if self.overlap(column, earlier.column):
                inside = column.width <= earlier.column.width
                outer, inner = (earlier.attribute, attribute) if inside else (attribute, earlier.attribute)
                if outer.kind not in _HOLDS_OTHERS or inner.kind is Kind.NAME or same:
                    return None
                if inside:
                    features[f"inside a {outer.kind}"] = 1.0
            elif same and column.competes_with(earlier.column):
                if not attribute.many:
                    return None
                features["named already"] = 1.0
                if _are_alike(column, earlier.column):
                    features["named already, alike"] = 1.0
            elif earlier.attribute.name == attribute.follows:
                features["follows its leader"] = 1.0
        return features


def _are_alike(column: Column, other: Column) -> bool:
    """Whether two columns are neighbours in the same kind of element, as the people of one list are."""
    first, second = column.fragments[0], other.fragments[0]
    a, b = first.cell.node.parent, second.cell.node.parent
    if a is None or b is None or abs(first.place - second.place) > 4:
        return False
    return (a.tag, a.get("class"), a.depth, first.label) == (b.tag, b.get("class"), b.depth, second.label)


def search(candidates: list[Candidate], model: Model, beam: int = BEAM) -> list[tuple[Naming, float]]:
    """The best naming, with the confidence of each column's attribute. A beam of 1 is greedy choice."""
    relations = Relations()
    best: list[tuple[float, History]] = [(0.0, ())]
    plausible: list[list[Naming]] = []
    for candidate in candidates:
        column = candidate.column
        by_role = {
            role: model.log_odds(role, candidate.traits) for role in {o.role for o in candidate.options}
        }
        namings = [
            Naming(column, o, by_role[o.role] + model.log_odds(o.role, o.clues)) for o in candidate.options
        ]
        if not (namings := [naming for naming in namings if naming.log_odds > _HOPELESS]):
            continue
        plausible.append(namings)
        # A column counts by the records that it serves, so that a stray cell cannot displace a full column.
        weight = column.records.bit_count() ** 0.5
        extended = []
        for score, history in best:
            options = []
            for naming in namings:
                if (said := relations.features(column, naming.attribute, history)) is not None:
                    odds = naming.log_odds + model.log_odds(naming.option.role, said)
                    options.append(Naming(column, naming.option, odds))
            extended.append((score, history))
            extended += [(score + weight * n.log_odds, (*history, n)) for n in options if n.log_odds > -1.5]
        best = nlargest(beam, extended, key=lambda scored: scored[0])
    chosen = best[0][1]
    return [(naming, _confidence(naming, chosen, plausible)) for naming in chosen]


def _confidence(naming: Naming, chosen: History, plausible: list[list[Naming]]) -> float:
    """Its odds against no name, another name, and the same name for an unnamed rival with other values."""
    column, attribute = naming.column, naming.attribute
    named = {other.column for other in chosen}
    taken = {o.attribute.name for o in chosen if o is not naming and o.column.competes_with(column)}
    texts = {fragment.piece.text for fragment in column.fragments}
    rivals = [0.0]
    for namings in plausible:
        other = namings[0].column
        if other is column:
            rivals += [
                n.log_odds for n in namings if n.attribute is not attribute and n.attribute.name not in taken
            ]
        elif other not in named and not attribute.many and other.competes_with(column):
            if other.fragments[0].piece.text not in texts and not other.overlaps(column):
                rivals += [n.log_odds - 1 for n in namings if n.attribute is attribute]
    against = log(sum(exp(min(odds, 50.0)) for odds in rivals))
    return 1 / (1 + exp(against - naming.log_odds))
