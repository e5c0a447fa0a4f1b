"""The difference between two ontologies, for people and for programs."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from deepweave.evolution.changes import Breakage, Change, Reorder, breakages, diff
from deepweave.ontology import Ontology, OntologyFile, sparql_update
from deepweave.workspace.formats import one_line

_TOPICS = ("attributes", "aliases", "instances", "constraints", "ontology")
_MARKUP = re.compile(r"[\\`*_\[\]<>|~&$#@]|:(?=//)|(?<=www)\.")


class Side(NamedTuple):
    label: str  # "books 2", or a file's name
    file: OntologyFile


@dataclass(frozen=True)
class Diff:
    """What turns `a` into `b`."""

    _a: Side
    _b: Side

    @property
    def a(self) -> Ontology:
        return self._a.file.ontology

    @property
    def b(self) -> Ontology:
        return self._b.file.ontology

    @cached_property
    def changes(self) -> list[Change]:
        """The order of a file's paragraphs is no change; only dw:position is."""
        is_ordered = self._a.file.states_order and self._b.file.states_order
        return [change for change in diff(self.a, self.b) if is_ordered or not isinstance(change, Reorder)]

    @property
    def breaking(self) -> list[Change]:
        """The changes that can break stored data or queries."""
        return [change for change, broken in self._judged if any(broken)]

    def text(self) -> str:
        lines = [f"{self._a.label} -> {self._b.label}: {self._summary()}"]
        for topic, judged in self._by_topic():
            lines += ["", topic]
            for change, broken in judged:
                lines.append(f"  {'!' if any(broken) else ' '} {change.describe()}")
                lines += [f"      breaks {what}: {how}" for what, how in broken._asdict().items() if how]
        return "".join(one_line(line) + "\n" for line in lines)

    def markdown(self) -> str:
        lines = [f"## {_escaped(self._a.label)} → {_escaped(self._b.label)}", "", f"{self._summary()}."]
        for topic, judged in self._by_topic():
            lines += ["", f"### {topic}", ""]
            for change, broken in judged:
                lines.append(f"- {_escaped(change.describe())}")
                lines += [
                    f"  - **Breaks {what}:** {_escaped(how)}" for what, how in broken._asdict().items() if how
                ]
        return "\n".join(lines) + "\n"

    def as_dict(self) -> dict[str, Any]:
        changes = [
            change.as_dict()
            | {"topic": change.topic, "summary": change.describe()}
            | {f"breaks_{what}": how for what, how in broken._asdict().items()}
            for change, broken in self._judged
        ]
        return {
            "from": self._a.label,
            "to": self._b.label,
            "breaking": bool(self.breaking),
            "changes": changes,
        }

    def sparql(self) -> str:
        """An update of the default graph, from the triples of the one to those of the other."""
        return sparql_update(self._a.file.descriptions(), self._b.file.descriptions())

    @cached_property
    def _judged(self) -> list[tuple[Change, Breakage]]:
        return list(zip(self.changes, breakages(self.changes, self.a), strict=True))

    def _by_topic(self) -> Iterator[tuple[str, list[tuple[Change, Breakage]]]]:
        for topic in _TOPICS:
            if judged := [each for each in self._judged if each[0].topic == topic]:
                yield topic.capitalize(), judged

    def _summary(self) -> str:
        count = len(self.changes)
        if not count:
            return "no changes"
        return f"{count:,} change{'s' * (count > 1)}, {len(self.breaking) or 'none'} breaking"


def _escaped(text: str) -> str:
    """Text from pages makes no markup, link or mention."""
    return _MARKUP.sub(r"\\\g<0>", one_line(text))
