"""Reads the texts of one slot. Most texts recur, or differ from a sample's in their digits alone."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from deepweave.annotation.typed import Finding
from deepweave.ontology import Lexicon, words_of
from deepweave.records.cues import find_cues
from deepweave.values import Kind, find_mentions, is_year

Findings = tuple[Finding, ...] | None  # None for a text that is unlike the samples

_ZEROED = bytes.maketrans(b"123456789", b"0" * 9)
_NOT_DIGITS = bytes(set(range(256)) - set(b"0123456789"))
_FOUR_DIGITS = re.compile(r"\b[0-9]{4}\b")
_has_telling_zero = re.compile(r"0(?<![0-9.,]0)(?![.,]0*[1-9])").search  # a code's first digit, or no amount
_MOST_REMEMBERED = 5000
_LONGEST_REMEMBERED = 200
_LONGEST_BADGE = 30


def has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def has_amount(text: str) -> bool:
    return any(mention.kind is Kind.MONEY for mention in find_mentions(text))


def zeroed(text: str) -> bytes:
    """With zeros for its digits, and a mark for each number that could be a year."""
    form = text.encode().translate(_ZEROED)
    return form + bytes(map(is_year, _FOUR_DIGITS.findall(text))) if b"0000" in form else form


class _Recipe(NamedTuple):
    """Makes a sample's finding for a text with other digits."""

    finding: Finding
    shown: slice | None = None  # None where it has no digits
    exponent: str | None = None  # None for an integer

    def make(self, text: str) -> Finding:
        if self.shown is None:
            return self.finding
        shown = text[self.shown]
        digits = shown.encode().translate(None, _NOT_DIGITS).decode()
        value = Decimal(digits + self.exponent) if self.exponent else int(digits)
        return Finding(self.finding.name, value, shown, *self.finding[3:])


def _recipe(finding: Finding, text: str) -> _Recipe:
    if isinstance(finding.value, str) or not finding.shown.encode().translate(None, _NOT_DIGITS):
        return _Recipe(finding)
    start = text.find(finding.shown, finding.span[0])
    exponent = f"E{finding.value.as_tuple().exponent}" if isinstance(finding.value, Decimal) else None
    return _Recipe(finding, slice(start, start + len(finding.shown)), exponent)


class Reader(ABC):
    """What it remembers depends on a text alone, and so not on the order of pages."""

    def __init__(self, needs_column: bool) -> None:
        self._needs_column = needs_column  # whether other texts show how one is meant
        self._recipes: dict[bytes, list[_Recipe]] = {}
        self._samples: dict[str, Findings] = {}
        self._remembered: dict[str, Findings] = {}

    @abstractmethod
    def read_anew(self, texts: Sequence[str], lexicon: Lexicon | None) -> list[Findings]: ...

    def read(self, texts: Collection[str], lexicon: Lexicon | None) -> Mapping[str, Findings]:
        """The texts are one page's."""
        if not 0 < len(self._remembered) <= _MOST_REMEMBERED:
            self._remembered = dict(self._samples)
        known, new = self._remembered, []
        for text in texts:
            if text not in known:
                if (recipes := self._recipes.get(zeroed(text))) is None or _has_telling_zero(text):
                    new.append(text)
                else:
                    known[text] = tuple([recipe.make(text) for recipe in recipes])
        if not new:
            return known
        column = list(texts) if self._needs_column else new
        read = dict(zip(column, self.read_anew(column, lexicon), strict=True))
        read.update((text, None) for text in new if len(text) <= _LONGEST_BADGE and _is_advert_mark(text))
        if not self._needs_column:
            known.update(each for each in read.items() if len(each[0]) <= _LONGEST_REMEMBERED)
        return read | {text: known[text] for text in texts if text in known}

    def learn(self, samples: Iterable[str], lexicon: Lexicon | None) -> None:
        texts, alike = sorted(set(samples)), defaultdict(list)
        known = dict(zip(texts, self.read_anew(texts, lexicon), strict=True))
        self._samples = {} if self._needs_column else known
        for text, findings in known.items():
            alike[zeroed(text)].append((text, findings))
        for form, read in alike.items():
            text, findings = read[0]
            if findings is not None and not any(map(_depends_on_digits, findings)):
                recipes = [_recipe(finding, text) for finding in findings]
                if all(_gist(r.make(text) for r in recipes) == _gist(own or ()) for text, own in read):
                    self._recipes[form] = recipes


def _is_advert_mark(text: str) -> bool:
    return "advert" in find_cues(text, words_of(text))


def _depends_on_digits(finding: Finding) -> bool:
    """Other digits may spell another instance, date or code."""
    is_copied = not isinstance(finding.value, str) and not finding.piece.known
    return not is_copied and has_digit(finding.piece.text)


def _gist(findings: Iterable[Finding]) -> list[tuple[object, ...]]:
    return [(each.name, repr(each.value), each.shown, each.unit) for each in findings]
