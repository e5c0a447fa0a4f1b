"""Cuts a value out of a longer text. A cut is literal text and counts, never a pattern."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from deepweave.annotation.finding import squashed
from deepweave.values import Kind, find_mentions

NUMBER = "number"
TAKES = frozenset(("", NUMBER, *map(str, Kind)))
_NUMBER = re.compile(r"(?:(?<![\w)])[-−])?\d+(?:[.,'\u202f]\d+| \d{3}\b(?![.,]?\d{3}))*")
_TOKEN = re.compile(r" ?(?:[^\W\d]+|\d+|\S) ?")
_EDGES = " ,;:|"
_LONGEST_SCANNED = 1000
_LONGEST_DELIMITER = 60
_MOST_STUDIED = 6


class Span(NamedTuple):
    """The values of one field in one text, which run from `start` to `end`."""

    text: str
    start: int
    end: int
    values: tuple[str, ...]


class Cut(NamedTuple):
    after: str = ""  # the value starts after this text,
    nth: int = 1  # at its first, second... or, for -1, its last place,
    optional: bool = False  # or else at the start
    until: str = ""  # and ends before this text, or else at the end
    until_last: bool = False
    take: str = ""  # of what is left, only a number or a mention of this kind,
    pick: int = 0  # the first, second... or, for -1, the last
    separators: tuple[str, ...] = ()  # between several values
    holds: str = ""  # a value counts only with a number or a mention of this kind in it

    @property
    def is_whole(self) -> bool:
        return self._replace(holds="") == _WHOLE

    def __call__(self, text: str) -> list[str]:
        values = self._values(text)
        return (
            [each for each in values if _taken(each[:_LONGEST_SCANNED], self.holds)] if self.holds else values
        )

    def guarded(self, texts: Sequence[str]) -> Cut:
        """For a typed field: refusing what is plainly no such value, as far as the examples' texts allow."""
        cuts = (self._replace(holds=holds) for holds in (str(Kind.MONEY), NUMBER))
        return next((cut for cut in cuts if all(cut(text) for text in texts)), self)

    def _values(self, text: str) -> list[str]:
        if self.after:
            parts = f" {text}".split(self.after)
            if len(parts) > abs(self.nth):
                text = self.after.join(parts[self.nth :])
            elif not self.optional:
                return []
        if self.until and (end := (text.rfind if self.until_last else text.find)(self.until, 1)) > 0:
            text = text[:end]
        if self.take:
            found = [text[start:end] for start, end in _taken(text[:_LONGEST_SCANNED], self.take)]
            return found[self.pick :][:1]
        values = [text]
        for separator in self.separators:
            values = [part for value in values for part in value.split(separator)]
        edges = _EDGES if self.after or self.until or self.separators else " "
        return [plain for value in values if (plain := value.strip(edges))]

    def __str__(self) -> str:
        said = [f"the {_ordinal(self.pick + (self.pick >= 0))} {self.take}" if self.take else "the text"]
        if self.after:
            said.append(f'after the {_ordinal(self.nth)} "{self.after}"' + ", if any" * self.optional)
        if self.until:
            said.append(f'up to the {"last" if self.until_last else "next"} "{self.until}"')
        if self.separators:
            said.append("split at " + " or ".join(f'"{separator}"' for separator in self.separators))
        return "the whole text" if self.is_whole else " ".join(said)


_WHOLE = Cut()


def _ordinal(number: int) -> str:
    return {-1: "last", 1: "first", 2: "second", 3: "third"}.get(number, f"{number}th")


def _taken(text: str, take: str) -> list[tuple[int, int]]:
    if take == NUMBER:
        return [found.span() for found in _NUMBER.finditer(text)]
    return [(start, end) for kind, start, end in find_mentions(text) if kind == take]


def learn_cut(spans: Sequence[Span]) -> Cut:
    """The plainest of the cuts that give most examples their values."""
    studied = spans[:_MOST_STUDIED]
    best, most = _WHOLE, -1.0
    for cut in dict.fromkeys(_proposals(studied)):
        if (right := sum(_likeness(cut(span.text), span.values) for span in studied)) > most:
            best, most = cut, right
            if right == len(studied):
                break
    return best


def _likeness(given: list[str], wanted: tuple[str, ...]) -> float:
    if tuple(given) == wanted:
        return 1
    return 0.9 * (list(map(squashed, given)) == list(map(squashed, wanted)))


def _proposals(spans: Sequence[Span]) -> Iterator[Cut]:
    between = dict.fromkeys(separator for span in spans for separator in _separators(span))
    values = [value for span in spans for value in span.values]
    separators = tuple(each for each in between if each != " " or not any(" " in value for value in values))
    yield Cut(separators=separators)
    starts = list(dict.fromkeys(start for span in spans for start in _starts(span)))
    starts.sort(key=lambda cut: _doubt(cut, len(spans)))
    takes = list(dict.fromkeys(take for span in spans for take in _takes(span))) if not separators else []
    labels = [start for start in starts if _is_label(start.after)]
    is_crowded = any(len(_taken(span.text, take)) > 1 for take, _ in takes[:1] for span in spans)
    for start, (take, _) in product(labels if is_crowded else [], takes):
        yield start._replace(take=take)
    for take, pick in takes:
        yield Cut(take=take, pick=pick)
    for start, (take, _) in product(starts, takes):
        yield start._replace(take=take)
    ends = list(dict.fromkeys(end for span in spans for end in _ends(span)))
    ends.sort(key=lambda end: (_may_be_content(end), end == " ", len(end.strip()) > 1))
    for optional, start, until, last in product((False, True), [_WHOLE, *starts], ["", *ends], (False, True)):
        if not any(_may_be_content(text) and _is_rare(text, spans) for text in (start.after, until)):
            yield start._replace(optional=optional, until=until, until_last=last, separators=separators)


def _is_rare(text: str, spans: Sequence[Span]) -> bool:
    return len(spans) > 1 and sum(text in f" {span.text}" for span in spans) < 2


def _is_label(text: str) -> bool:
    return text.rstrip().endswith(":") and any(map(str.isalpha, text))


def _may_be_content(text: str) -> bool:
    return any(map(str.isupper, text)) and not _is_label(text)


def _doubt(start: Cut, examples: int) -> tuple[bool, bool, bool, int]:
    """A word before the value is the template's if it is a label, or if several examples have it."""
    is_worded = any(map(str.isalpha, start.after))
    is_sure = _is_label(start.after) or (is_worded and examples > 1 and start.after.islower())
    return not is_sure, is_worded, start.after == " ", abs(start.nth)


def _starts(span: Span) -> Iterator[Cut]:
    before, padded = f" {span.text[: span.start]}", f" {span.text}"
    if not span.start:
        return
    tokens = [found.start() for found in _TOKEN.finditer(before)]
    texts = [before[max(at - (before[at - 1] == " "), 0) :] for at in tokens[:-3:-1]]
    for after in [*texts, *[" "] * before.endswith(" ")]:
        if 0 < len(after) <= _LONGEST_DELIMITER and not any(map(str.isdigit, after)):
            yield Cut(after, before.count(after))
            if padded.count(after) == before.count(after):
                yield Cut(after, -1)


def _ends(span: Span) -> Iterator[str]:
    rest = span.text[span.end :]
    tokens = [found.end() for found in _TOKEN.finditer(rest[:_LONGEST_DELIMITER])]
    yield from (rest[:at] for at in tokens[:2] if not any(map(str.isdigit, rest[:at])))
    if rest.startswith(" "):
        yield " "


def _takes(span: Span) -> Iterator[tuple[str, int]]:
    kinds = [
        str(kind) for kind, *_ in find_mentions(span.text[:_LONGEST_SCANNED]) if kind is not Kind.DECIMAL
    ]
    for take in dict.fromkeys([*kinds, NUMBER]):
        found = _taken(span.text[:_LONGEST_SCANNED], take)
        for pick, (start, end) in enumerate(found):
            if squashed(span.text[start:end]) == squashed(span.values[0]) and start < span.end:
                yield take, pick
                if pick == len(found) - 1:
                    yield take, -1


def _separators(span: Span) -> Iterator[str]:
    at = span.start + len(span.values[0])
    for value in span.values[1:]:
        start = span.text.find(value, at)
        if 0 < len(between := span.text[at : max(start, at)]) < 8:
            yield between if squashed(between) else between.strip() or between
        at = start + len(value)
