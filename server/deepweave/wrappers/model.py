"""A wrapper as plain data, and the records that it is learned from."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from deepweave.pages import Node, Page
from deepweave.values import Kind
from deepweave.wrappers.candidates import Candidate
from deepweave.wrappers.cuts import Cut
from deepweave.wrappers.features import FAMILIES, family_of, flags_of
from deepweave.wrappers.learners import Model
from deepweave.wrappers.selectors import Path, css_of

_MOST_REMEMBERED = 10_000


class Meaning(NamedTuple):
    """What a field's values are, whichever site shows them."""

    kind: Kind
    many: bool = False
    unit: str | None = None  # the name under which its currency or unit comes out
    exceeds: str | None = None  # is only ever a higher amount beside that field


@dataclass(frozen=True)
class Field:
    name: str
    kind: Kind
    many: bool
    unit: str | None
    exceeds: str | None
    required: bool  # whether nearly every record had it
    paths: tuple[Path, ...]  # lead to its candidates
    wide: tuple[Path, ...]  # to more of them, where the model could tell those apart too
    names: tuple[str, ...]  # flags that name it, of which such a further candidate must have one
    source: str  # which text of an element is a candidate
    cut: Cut
    model: Model  # tells the field from NA
    traits: tuple[float, ...] = ()  # of its usual values

    @cached_property
    def css(self) -> str:
        return css_of(*self.paths)

    @cached_property
    def _families(self) -> list[str]:
        return list(FAMILIES.keys() & map(family_of, self.model.reads))

    @property
    def reads_styles(self) -> bool:
        """Whether it cannot be told from its rivals without them."""
        return "css" in self._families or "font" in self._families

    @cached_property
    def _beliefs(self) -> dict[frozenset[str], float]:
        return {}

    def is_named(self, candidate: Candidate) -> bool:
        return not set(flags_of(candidate, FAMILIES.keys() & map(family_of, self.names))).isdisjoint(
            self.names
        )

    def belief(self, candidate: Candidate) -> float:
        """How likely the candidate is this field. A site's candidates fall into a few classes."""
        flags = self.model.reads.intersection(flags_of(candidate, self._families))
        if (belief := self._beliefs.get(flags)) is None:
            belief = self.model.scores(dict.fromkeys(flags, 1.0)).get(self.name, 0.0)
            if len(self._beliefs) < _MOST_REMEMBERED:
                self._beliefs[flags] = belief
        return belief


@dataclass(frozen=True)
class RecordRule:
    """Each element on the paths is a record or, with an anchor, the parent of records of several nodes."""

    paths: tuple[Path, ...]
    wide: tuple[Path, ...] = ()
    anchor: str | None = None  # the field that each record has once
    before: int = 0  # siblings before the one that holds the anchor
    siblings: int = 1  # in a record, at most
    strict: bool = True  # whether the rule also finds other things, such as headings
    adverts: bool = False  # whether records that are marked as paid for count
    suggestions: bool = False  # whether the examples were in a list such as "also bought"


@dataclass(frozen=True)
class Wrapper:
    fields: tuple[Field, ...]
    records: RecordRule | None  # None where a page is one record
    site: str = ""  # the host of its example pages
    domain: str | None = None
    f1: float = 1.0  # cross-validated
    # Hashes of how the example pages are built, inside their records and around them.
    inside: frozenset[int] = frozenset()
    around: frozenset[int] = frozenset()
    xpaths: Mapping[str, str] = field(default_factory=dict)  # by field; "" for the records
    styles: Mapping[str, Any] | None = None  # how its fields look in a browser

    @property
    def needs_styles(self) -> bool:
        return self.styles is not None

    @property
    def reads_styles(self) -> bool:
        return any(each.reads_styles for each in self.fields)


@dataclass(frozen=True, eq=False)
class Labelled:
    """A record whose values have been located on its page."""

    page: Page
    nodes: list[Node]  # its top nodes, which are siblings
    values: Mapping[str, list[Node]] = field(default_factory=dict)  # where each starts
    shown: Mapping[str, list[str]] = field(default_factory=dict)  # the same values as text
    given: bool = False  # as an example; the values of the others are yet to be found, or were inferred

    @property
    def inside(self) -> list[Node]:
        """All its nodes."""
        return self.page.nodes[self.nodes[0].index : self.nodes[-1].end]


def pages_of(records: Iterable[Labelled]) -> list[Page]:
    return list({id(record.page): record.page for record in records}.values())
