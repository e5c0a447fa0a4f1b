"""What extraction gives back: plain data that can cross a process boundary."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from deepweave.values import Scalar


@dataclass(slots=True, unsafe_hash=True)  # a frozen one takes four times as long to make
class Value:
    typed: Scalar
    shown: str  # as the page spells it
    confidence: float
    node: int | None = None  # its first node's place in `Page.nodes`; None for embedded markup

    def __reduce__(self) -> tuple[type[Value], tuple[object, ...]]:
        """Several times as quick as the default, and workers send many."""
        return Value, (self.typed, self.shown, self.confidence, self.node)


@dataclass(slots=True)
class AnnotatedRecord:
    place: tuple[int, int]  # the stretch of `Page.nodes` that it covers
    text: str
    values: Mapping[str, tuple[Value, ...]]  # by attribute or, without a domain, by column name
    leftover: tuple[str, ...] = ()  # text that no attribute took


@dataclass(frozen=True, slots=True)
class Annotation:
    records: tuple[AnnotatedRecord, ...]  # in page order
    why_empty: str | None = None  # one clause, given exactly when there is no record
    notice: str | None = None  # what the user should know of how the records were found
