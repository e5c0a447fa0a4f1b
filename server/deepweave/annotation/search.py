"""K-best-first search for the likeliest naming of a record's columns that the ontology allows."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from heapq import nlargest
from math import exp
from operator import itemgetter
from typing import NamedTuple

from deepweave.annotation.fragments import Fragment
from deepweave.annotation.history import MINOR, History, Option, are_alike, naming_order
from deepweave.annotation.model import Model
from deepweave.ontology import Ontology, words_of
from deepweave.values import Kind, Reading

BEAM = 8
_HOPELESS = -6.0  # log odds that history seldom rescues
_WORTH_TRYING = -1.0
_MOST_RIVALS = 24
_MOST_TRIED = 5
_OWN_SIGNS = ("instance", "holds instance", "marker", "pattern")
_MOST_MINOR_ODDS = 3.0
_REPEAT_MARGIN = 6.0
_ANOTHERS_LABEL = (
    "other: alias before",
    "other: alias after",
    "other: label",
    "other: class",
    "other: instance",
)
_FAR_BEHIND = 8.0

Named = tuple[Option, ...]


class Naming(NamedTuple):
    option: Option
    log_odds: float
    confidence: float


class Search:
    """Names the attributes one after the other, keeping the K best partial namings. K = 1 is greedy choice."""

    def __init__(self, options: list[Option], ontology: Ontology, model: Model, beam: int = BEAM) -> None:
        self._order = [attribute.name for attribute in naming_order(ontology)]
        self._leaders = {a.follows for a in ontology.attributes if a.pick == "last"}
        self._model = model
        self._beam = beam
        self._history = History()
        scored = ((option, model.log_odds(option.role, option.traits, option.clues)) for option in options)
        self.log_odds = dict(
            sorted((pair for pair in scored if pair[1] > _HOPELESS), key=lambda pair: -pair[1])
        )

    def name_records(self, count: int) -> list[list[Naming]]:
        """Records that have the same columns share one search."""
        present: list[list[Option]] = [[] for _ in range(count)]
        for option in self.log_odds:
            for record in option.column.by_record:
                present[record].append(option)
        shapes = list(map(tuple, present))
        namings = {shape: self._name(shape) for shape in dict.fromkeys(shapes)}
        return [namings[shape] for shape in shapes]

    def _name(self, options: Named) -> list[Naming]:
        rivals: dict[str, list[Option]] = defaultdict(list)
        for option in options:
            own = rivals[option.attribute.name]
            if len(own) < _MOST_RIVALS:
                own.append(option)
        best: list[tuple[float, Named]] = [(0.0, ())]
        for name in self._order:
            if name in rivals:
                best += [step for score, named in best for step in self._steps(score, named, rivals[name])]
                best = nlargest(self._beam, best, key=itemgetter(0))
                best = [step for step in best if step[0] > best[0][0] - _FAR_BEHIND]
        named = best[0][1]
        namings = []
        for option in named:
            own = rivals[option.attribute.name]
            namings += self._with_repeats(self._judge(option, named, own), named, own)
        return namings

    def _odds(self, option: Option, named: Named) -> float:
        said = self._history.features(option, named)
        if said is None:
            return 10 * _HOPELESS
        return self.log_odds[option] + (self._model.log_odds(option.role, said) if said else 0.0)

    def _steps(self, score: float, named: Named, rivals: list[Option]) -> Iterator[tuple[float, Named]]:
        for option in rivals[:_MOST_TRIED]:
            if (odds := self._odds(option, named)) > _WORTH_TRYING:
                # A minor attribute never outbids a usual one for its column.
                yield (
                    score + (min(odds, _MOST_MINOR_ODDS) if option.role == MINOR else odds),
                    (*named, option),
                )

    def _with_repeats(self, naming: Naming, named: Named, rivals: list[Option]) -> list[Naming]:
        """Where the record repeats the chosen column, take what the attribute's cardinality asks for."""
        option, attribute = naming.option, naming.option.attribute
        if not (attribute.many or attribute.pick != "first" or attribute.name in self._leaders):
            return [naming]
        others = tuple(other for other in named if other.attribute is not attribute)
        least = (
            min(self.log_odds[option] - _REPEAT_MARGIN, 1.0)
            if attribute.many
            else self.log_odds[option] - _REPEAT_MARGIN
        )
        spelled = any(option.clues.get(clue, 0) > 0.5 for clue in ("instance", "pattern"))
        repeats = [
            rival
            for rival in rivals
            if rival is option
            or (
                self.log_odds[rival] > least
                and are_alike(option.column, rival.column)
                and not any(
                    rival.clues.get(clue, 0) > option.clues.get(clue, 0) + 0.5 for clue in _ANOTHERS_LABEL
                )
                and (not spelled or not rival.clues.keys().isdisjoint(_OWN_SIGNS))
                and "on the way" not in rival.traits
                and self._history.features(rival, others) is not None
            )
        ]
        repeats.sort(key=lambda repeat: repeat.column.place)
        if attribute.pick == "only" and len({repeat.column.slot for repeat in repeats}) > 1:
            # Table cells look alike whatever they hold, and a total is told from its parts by being likelier.
            if sum(self.log_odds[repeat] > self.log_odds[option] - 1.5 for repeat in repeats) > 1:
                return []
            return [naming]
        kept = repeats if attribute.many else repeats[-1:] if attribute.pick == "last" else repeats[:1]
        return [naming._replace(option=repeat) for repeat in kept]

    def _judge(self, option: Option, named: Named, rivals: list[Option]) -> Naming:
        """An option's share of the odds of all that could fill its attribute, or of leaving that empty."""
        first = named.index(option)
        odds = self._odds(option, named[:first])
        taken = {other.column for other in named if other.attribute is not option.attribute}
        agreeing, total = 0.0, exp(-odds)
        for rival in rivals:
            if rival is option or rival.column not in taken:
                share = exp(min(self._odds(rival, named[:first]) - odds, 30.0))
                total += share
                agreeing += share * (rival is option or _agree(option, rival))
        return Naming(option, odds, agreeing / total)


def _agree(option: Option, rival: Option) -> bool:
    attribute = option.attribute
    if (attribute.many or attribute.pick == "last") and are_alike(option.column, rival.column):
        return True
    if attribute.many and not rival.clues.keys().isdisjoint(_OWN_SIGNS):
        return True  # it may be a further value, and so is no reason to doubt this one
    theirs = rival.column.by_record
    pairs = [(f, theirs[f.record]) for f in option.column.sample if f.record in theirs]
    if (
        isinstance(option.column.form, Kind)
        and isinstance(rival.column.form, Kind)
        and attribute.kind is not Kind.CODE
    ):
        ours, others = option.column.read(attribute.kind), rival.column.read(attribute.kind)
        same = [_same_reading(ours[own], others[other]) for own, other in pairs]
    else:
        same = [_same_value(own, other) for own, other in pairs]
    return 2 * sum(same) > len(pairs)


def _same_reading(first: Reading | None, second: Reading | None) -> bool:
    if not first or not second:
        return False
    if isinstance(first.value, str) and isinstance(second.value, str):  # dates, to different precisions
        return first.value.startswith(second.value) or second.value.startswith(first.value)
    return first.value == second.value


def _same_value(first: Fragment, second: Fragment) -> bool:
    a, b = first.piece, second.piece
    if (a.spells or b.spells) and a.known and b.known:
        return a.known[0] == b.known[0]
    own, other = ("".join(words_of(piece.text)) for piece in (a, b))
    return own in other or other in own
