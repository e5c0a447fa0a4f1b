"""K-best-first search for the likeliest naming of a record's columns that the ontology allows."""

from __future__ import annotations

from collections import Counter, defaultdict
from functools import cache, reduce
from math import exp, inf
from operator import itemgetter
from typing import NamedTuple

from deepweave.annotation.columns import Column
from deepweave.annotation.history import MINOR, History, Option, naming_order
from deepweave.annotation.model import Model
from deepweave.annotation.options import is_labelled
from deepweave.annotation.repeats import agree, as_first_stated, may_repeat, with_repeats
from deepweave.ontology import Attribute, Ontology
from deepweave.values import Kind

BEAM = 8
_HOPELESS = -6.0  # log odds that history seldom rescues
_WORTH_TRYING = -1.0
_MOST_FOR_SHARING = 2.5  # the log odds that sharing a cell with other values can add
_MOST_RIVALS = 24
_MOST_TRIED = 5
_MOST_MINOR_ODDS = 3.0
_FAR_BEHIND = 8.0
_SURE = 0.9
_NEGLIGIBLE = 1e-4  # of the chosen option's odds

Options = tuple[Option, ...]
_Best = tuple[tuple[float, Options], ...]  # partial namings with their scores
_NOTHING_NAMED: _Best = ((0.0, ()),)


class Naming(NamedTuple):
    option: Option
    log_odds: float
    confidence: float


class Search:
    """Names one attribute after the other, keeping the K best partial namings. K = 1 is greedy choice."""

    def __init__(self, options: list[Option], ontology: Ontology, model: Model, beam: int = BEAM) -> None:
        self._order = [attribute.name for attribute in naming_order(ontology)]
        self._leaders = {a.follows for a in ontology.attributes if a.follows and a.pick == "last"}
        self._model = model
        self._beam = beam
        self._history = History()
        # Records that differ in a column or two have most steps of their searches in common.
        self._steps: dict[tuple[_Best, Options], _Best] = {}
        self._agree = cache(agree)
        scored = ((option, model.log_odds(option.role, option.traits, option.clues)) for option in options)
        self.log_odds = dict(
            sorted((pair for pair in scored if pair[1] > _HOPELESS), key=lambda pair: -pair[1])
        )
        self._hopeful = {option for option in self.log_odds if self._at_most(option) > _WORTH_TRYING}

    def name_records(self, count: int) -> list[list[Naming]]:
        """A column keeps its usual attribute, lest it stand in where a record lacks its neighbour."""
        namings = self._name_all(list(self.log_odds), count)
        usual = _usual_attributes(namings)
        chosen = {naming.option: naming.confidence for row in namings for naming in row}
        usurpers = _usurpers(chosen, usual)
        kept = [o for o in self.log_odds if _keeps_to(o, usual.get(o.column)) and o not in usurpers]
        return self._name_all(kept, count) if chosen.keys() - kept else namings

    def _name_all(self, options: list[Option], count: int) -> list[list[Naming]]:
        """Records that have the same columns share one search."""
        present: list[list[Option]] = [[] for _ in range(count)]
        for option in options:
            for record in option.column.by_record:
                present[record].append(option)
        shapes = list(map(tuple, present))
        namings = {shape: self._name(shape) for shape in dict.fromkeys(shapes)}
        return [namings[shape] for shape in shapes]

    def _name(self, options: Options) -> list[Naming]:
        rivals: dict[str, list[Option]] = defaultdict(list)
        for option in options:
            own = rivals[option.attribute.name]
            if len(own) < _MOST_RIVALS:
                own.append(option)
        tried = (
            tuple([option for option in rivals[name][:_MOST_TRIED] if option in self._hopeful])
            for name in self._order
            if name in rivals
        )
        named = reduce(self._k_best, filter(None, tried), _NOTHING_NAMED)[0][1]
        namings = []
        for option in named:
            own = rivals[option.attribute.name]
            judged = self._judge(option, named, own)
            if len(own) > 1 and may_repeat(option.attribute, self._leaders):
                others = [other for other in named if other is not option]
                free = (r for r in own if r is option or self._history.features(r, others) is not None)
                taken = with_repeats(option, {rival: self.log_odds[rival] for rival in free})
                namings += [Naming(repeat, *judged[1:]) for repeat in taken]
            elif len(own) > 1 and option.attribute.kind is Kind.QUANTITY:
                namings.append(Naming(as_first_stated(option, own), *judged[1:]))
            else:
                namings.append(judged)
        return namings

    def _at_most(self, option: Option) -> float:
        """Its log odds with the most that history can add."""
        is_related = option.attribute.follows or option.attribute.exceeds
        return inf if is_related else self.log_odds[option] + _MOST_FOR_SHARING

    def _k_best(self, earlier: _Best, rivals: Options) -> _Best:
        """One step: each naming so far may take one of an attribute's options."""
        if known := self._steps.get((earlier, rivals)):
            return known
        best = list(earlier)
        for option in rivals:
            most = self._at_most(option)
            least = best[self._beam - 1][0] if len(best) >= self._beam else best[0][0] - _FAR_BEHIND
            for score, named in earlier:
                if score + most < least:
                    break
                if (odds := self._odds(option, named)) > _WORTH_TRYING:
                    # A minor attribute never outbids a usual one for its column.
                    gain = min(odds, _MOST_MINOR_ODDS) if option.role == MINOR else odds
                    best.append((score + gain, (*named, option)))
            best.sort(key=itemgetter(0), reverse=True)
        kept = tuple([step for step in best[: self._beam] if step[0] > best[0][0] - _FAR_BEHIND])
        return self._steps.setdefault((earlier, rivals), kept)

    def _odds(self, option: Option, named: Options) -> float:
        said = self._history.features(option, named)
        if said is None:
            return 10 * _HOPELESS
        return self.log_odds[option] + (self._model.log_odds(option.role, said) if said else 0.0)

    def _judge(self, option: Option, named: Options, rivals: list[Option]) -> Naming:
        """An option's share of the odds of all that could fill its attribute, or of leaving that empty."""
        earlier = named[: named.index(option)]
        odds = self._odds(option, earlier)
        if len(rivals) == 1:
            return Naming(option, odds, 1 / (1 + exp(-odds)))
        taken = {other.column for other in named if other.attribute is not option.attribute}
        agreeing, total = 0.0, exp(-odds)
        for rival in rivals:
            if rival is option or rival.column not in taken:
                share = exp(min(self._odds(rival, earlier) - odds, 30.0))
                total += share
                if rival is option or (share > _NEGLIGIBLE and self._agree(option, rival)):
                    agreeing += share
        return Naming(option, odds, agreeing / total)


def _usual_attributes(namings: list[list[Naming]]) -> dict[Column, Attribute]:
    counts = Counter(naming.option for row in namings for naming in row)
    return {
        option.column: option.attribute
        for option, count in counts.items()
        if count > max(1, 0.6 * len(option.column.by_record)) and option.attribute.kind is not Kind.NAME
    }


def _usurpers(chosen: dict[Option, float], usual: dict[Column, Attribute]) -> set[Option]:
    """Stray values, such as a year in one title, that were taken where the usual labelled one is there."""
    labelled = {
        option.attribute.name: option.column.by_record.keys()
        for option, confidence in chosen.items()
        if confidence > _SURE and usual.get(option.column) is option.attribute and is_labelled(option)
    }
    strays = (each for each in chosen if not (each.attribute.many or is_labelled(each)))
    return {
        each for each in strays if each.column.by_record.keys() < labelled.get(each.attribute.name, set())
    }


def _keeps_to(option: Option, usual: Attribute | None) -> bool:
    """A name may hold other values, and a list price that stands alone is the price."""
    attribute = option.attribute
    return (
        usual is None or usual is attribute or attribute.kind is Kind.NAME or usual.exceeds == attribute.name
    )
