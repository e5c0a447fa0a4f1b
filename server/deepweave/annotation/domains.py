"""Which built-in domain some pages belong to, judged by annotating a few of their records under each.

That an ontology's attributes can be filled proves little: any list has a name, and the model takes a likely
column for a usual attribute. What counts is a telling attribute, which no other domain has, where a label or
the value itself shows what it is. A domain without one is the general domain, which fits any shop.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property

from deepweave.annotation.history import Option
from deepweave.annotation.model import fitted_model
from deepweave.annotation.search import Search
from deepweave.annotation.table import build_table
from deepweave.ontology import Attribute, Ontology, builtin_domains, lexicon_of, load_ontology, words_of
from deepweave.records import Context, Form, Rated, Record, cut_records
from deepweave.records.signs import read_signs
from deepweave.values import CHECKED_CODES, DERIVED_KINDS, Kind

_MOST_PAGES = 3
_MOST_RECORDS = 4
_MOST_CELLS = 64  # of a page's records together, which bounds the time
_LONGEST_CELL = 120
_LONG_NUMBER = re.compile(r"[0-9][0-9-]{5}")
_USUAL, _ESSENTIAL = 0.4, 0.9  # probabilities of appearing
_SURE = 0.5
_LEAST_SHARE, _AMPLE_SHARE = 0.33, 0.7  # of a domain's telling attributes, by their probabilities
_ON_ANY_PAGE = (Kind.NAME, Kind.TEXT, Kind.DATE, *DERIVED_KINDS)
_FACTS, _FEWEST_LABELS = CHECKED_CODES | {Kind.MONEY}, 3
_PLAIN_KINDS = (Kind.TIME, Kind.DURATION, Kind.RATING)
_LABELS = ("label", "header", "alias before", "alias after", "class", "embedded as it", "equals the embedded")
_VALUES = ("instance", "instance with its broader", "holds instance", "unit")


class DomainPoll:
    """Asks a few pages, spread over a batch. They must not disagree, and most must be sure."""

    def __init__(self, pages: int) -> None:
        self._pages = pages
        self._votes: list[str | None] = []
        self._effort = 0

    def wants(self, place: int) -> bool:
        """Whether the page at this place in the batch should be asked, given those asked so far."""
        is_open = self._effort < _MOST_PAGES and 2 * self._votes.count(None) < _MOST_PAGES
        return is_open and _MOST_PAGES * (place + 1) > len(self._votes) * self._pages

    def ask(self, context: Context, readings: list[Rated]) -> None:
        """The first reading is the page's own. A page without records has no say."""
        if records := _first_records(context, readings):
            form = readings[0].reading.form
            self._effort += 2 if form is Form.DETAIL else 1  # each of its texts is a column of its own
            may_fit = form is Form.DETAIL or 2 * sum(map(_states_facts, records)) >= len(records)
            self._votes.append(_fitting_domain(records, form, context) if may_fit else None)

    def add(self, other: DomainPoll) -> None:
        """Count what was asked elsewhere."""
        self._votes += other._votes
        self._effort += other._effort

    @property
    def domain(self) -> str | None:
        named = [vote for vote in self._votes if vote]
        return named[0] if len(set(named)) == 1 and 2 * len(named) > len(self._votes) else None


@dataclass(frozen=True)
class _Trial:
    """The attributes of one domain that at least half of the records have."""

    ontology: Ontology
    form: Form
    found: set[str]
    labelled: set[str]
    recognised: set[str]  # by the value itself: a known instance, a unit, a check digit

    @cached_property
    def telling(self) -> list[Attribute]:
        others = [load_ontology(name) for name in builtin_domains() if name != self.ontology.name]
        own = [a for a in self._attributes if not any(a.name in other.by_name for other in others)]
        if all(attribute.probability < _USUAL for attribute in own):
            return []
        return [a for a in own if a.probability >= _USUAL or a.identifies]

    @property
    def is_identified(self) -> bool:
        """One in eleven bare numbers passes a check digit, so an identifier needs a label or some company."""
        codes = {a.name for a in self.telling if a.identifies} & self.recognised
        return bool(codes & self.labelled or (codes and len(self._shown) > 1))

    @property
    def fits(self) -> bool:
        """A few telling attributes do only beside the essential ones: the news has authors too."""
        if len(self._shown) < self._fewest_signs:
            return False
        return self._share >= (_LEAST_SHARE if self._essential <= self.found else _AMPLE_SHARE)

    def may_fit(self, title: str) -> bool:
        """Whether there is enough of this domain to keep the general one from being the answer."""
        names = set(words_of(f"{self.ontology.name} {self.ontology.class_name}"))
        return bool(self.telling) and (
            (self._essential <= self.found and self._share >= _LEAST_SHARE / 2)
            or not names.isdisjoint(words_of(title))
        )

    def is_offer(self, records: list[Record]) -> bool:
        """An amount needs more signs, since it may be a salary or a figure in the news."""
        pictured = 2 * sum(any(node.tag == "img" for node in each.nodes) for each in records) > len(records)
        further = {a.name for a in self._attributes} & (self.labelled | self.recognised)
        return self._essential <= self.found and pictured + len(further) >= self._fewest_signs

    @property
    def _fewest_signs(self) -> int:
        return 3 if self.form is Form.DETAIL else 2

    @property
    def _attributes(self) -> list[Attribute]:
        return [attribute for attribute in self.ontology.attributes if attribute.kind not in _ON_ANY_PAGE]

    @property
    def _essential(self) -> set[str]:
        return {
            attribute.name
            for attribute in self._attributes
            if attribute.probability > (_USUAL if attribute.kind is Kind.MONEY else _ESSENTIAL)
        }

    @property
    def _shown(self) -> list[Attribute]:
        return [attribute for attribute in self.telling if attribute.name in self.labelled | self.recognised]

    @property
    def _share(self) -> float:
        return sum(a.probability for a in self._shown) / sum(a.probability for a in self.telling)


def _first_records(context: Context, readings: list[Rated]) -> list[Record]:
    reading = readings[0].reading
    records: list[Record] = []
    room = _MOST_CELLS
    for record in cut_records(reading.first(_MOST_RECORDS), context, readings):
        if records and len(record.cells) > room:
            break
        # An identifier settles the matter, and may stand far down a page about one thing.
        numbered = [cell for cell in record.cells[room:] if _LONG_NUMBER.search(cell.text)]
        cells = [replace(cell, text=cell.text[:_LONGEST_CELL]) for cell in record.cells[:room] + numbered[:8]]
        records.append(replace(record, cells=cells))
        room -= len(cells)
    return records


def _states_facts(record: Record) -> bool:
    """Whether it has an amount, a checked code, two times or some labels. Loading the domains is slow."""
    kinds = [kind for cell in record.cells for kind in read_signs(cell.text, None).kinds]
    labels = sum(bool(cell.header) + f"{cell.text} ".count(": ") for cell in record.cells)
    return not _FACTS.isdisjoint(kinds) or kinds.count(Kind.TIME) > 1 or labels >= _FEWEST_LABELS


def _fitting_domain(records: list[Record], form: Form, context: Context) -> str | None:
    trials = [_trial(records, form, context, load_ontology(name)) for name in builtin_domains()]
    fitting = [trial for trial in trials if trial.is_identified] or [trial for trial in trials if trial.fits]
    if not fitting and not any(trial.may_fit(context.page.title) for trial in trials):
        fitting = [trial for trial in trials if not trial.telling and trial.is_offer(records)]
    return fitting[0].ontology.name if len(fitting) == 1 else None


def _trial(records: list[Record], form: Form, context: Context, ontology: Ontology) -> _Trial:
    context = copy(context)  # a new one would read the whole page again
    context.lexicon = lexicon = lexicon_of(ontology)
    table = build_table([replace(each, cells=list(each.cells)) for each in records], form, context, lexicon)
    rows = Search(table.options, ontology, fitted_model()).name_records(len(records))
    sure = [[naming.option for naming in row if naming.confidence >= _SURE] for row in rows]

    def usually(holds: Callable[[Option], bool]) -> set[str]:
        counts = Counter(
            name for row in sure for name in {each.attribute.name for each in row if holds(each)}
        )
        return {name for name, count in counts.items() if 2 * count >= len(records)}

    def is_recognised(option: Option) -> bool:
        if option.attribute.identifies and option.column.form == option.attribute.kind:
            return True
        # Among all the texts of a page about one thing, some value turns up by chance.
        if (
            form is Form.DETAIL
            and not _has(option, _LABELS)
            and option.column.slot != table.leads.cell(0).slot
        ):
            return False
        return _has(option, _VALUES) or (option.column.form == option.attribute.kind in _PLAIN_KINDS)

    labelled = usually(lambda option: _has(option, _LABELS))
    return _Trial(ontology, form, usually(lambda _: True), labelled, usually(is_recognised))


def _has(option: Option, clues: tuple[str, ...]) -> bool:
    return sum(option.clues.get(clue, 0.0) for clue in clues) >= 0.5
