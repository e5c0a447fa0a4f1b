"""A query: conditions on a domain's attributes, all of which a record must meet."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce
from typing import Literal, Protocol

from deepweave.forms.spans import Span, span_of
from deepweave.ontology import Attribute, Ontology, lexicon_of, words_of
from deepweave.values import Kind, Scalar

Taken = Literal["exactly", "loosely", "not"]  # how a form took a condition
Verdict = bool | None  # None where the record does not show enough to tell


class Shown(Protocol):
    @property
    def typed(self) -> Scalar: ...
    @property
    def shown(self) -> str: ...


class Found(Protocol):
    """A record, as annotation gives it."""

    @property
    def text(self) -> str: ...
    @property
    def values(self) -> Mapping[str, Sequence[Shown]]: ...


@dataclass(frozen=True)
class Condition:
    name: str  # of the attribute; empty for keywords
    operator: str
    text: str  # the value, as the user spelled it
    ontology: Ontology = field(compare=False, repr=False)
    span: Span | None = None  # for an attribute whose values have an order
    unit: str | None = None  # a currency or unit, if the user named one
    code: str | None = None  # an ISBN or the like, as records have it

    def __str__(self) -> str:
        return f"{self.name}{self.operator}{self.text}" if self.name else self.text

    @property
    def attribute(self) -> Attribute | None:
        return self.ontology.by_name.get(self.name)

    def verdict(self, record: Found) -> Verdict:
        if not self.attribute:
            shown = (value.shown for values in record.values.values() for value in values)
            return _has_words(" ".join((record.text, *shown)), self.text)
        values = record.values.get(self.name, ())
        if not values or not self._shares_unit(record):
            return None
        verdicts = {self._holds(self.attribute.kind, value) for value in values}
        verdict = True if True in verdicts else None if None in verdicts else False
        return verdict if verdict is None or self.operator != "!=" else not verdict

    def is_named_by(self, *spellings: str) -> bool:
        """Whether a value that is spelled in these ways has its words, or is the same instance."""
        wanted = instances_called(self.text, self.name, self.ontology)
        known = wanted and instances_called(spellings[0], self.name, self.ontology)
        if wanted & known or (known and self.ontology.by_name[self.name].kind is Kind.CHOICE):
            return bool(wanted & known)  # "like new" is not "new"
        return any(_has_words(spelling, self.text) for spelling in spellings)

    def _holds(self, kind: Kind, value: Shown) -> Verdict:
        if self.span:
            own = span_of(kind, value.typed)
            return self.span.holds(own) or (False if self.span.shared(own).is_empty else None)
        if self.code:
            return self.code.lstrip("0") == str(value.typed).lstrip("0")
        is_cut_short = value.shown.endswith(("…", "..."))
        return self.is_named_by(str(value.typed), value.shown) or (None if is_cut_short else False)

    def _shares_unit(self, record: Found) -> bool:
        holder = self.ontology.unit(self.name) if self.unit else None
        return not holder or all(each.typed == self.unit for each in record.values.get(holder.name, ()))


@dataclass(frozen=True)
class Query:
    conditions: tuple[Condition, ...] = ()

    @property
    def texts(self) -> list[str]:
        return [str(condition) for condition in self.conditions]

    def __str__(self) -> str:
        """The same whatever the order of the conditions."""
        return "; ".join(sorted(self.texts))

    def verdict(self, record: Found) -> Verdict:
        return _all_of(condition.verdict(record) for condition in self.conditions)


def verdict_after(taken: Mapping[Condition, Taken], record: Found) -> Verdict:
    """What a record shows decides. For the rest, the site's word counts if it was asked exactly that."""
    return _all_of(_verdict(condition, how, record) for condition, how in taken.items())


def _verdict(condition: Condition, taken: Taken, record: Found) -> Verdict:
    verdict = condition.verdict(record)
    if taken == "exactly" and (verdict is None or not condition.name):
        return True
    is_worded = not condition.span and condition.operator == "="
    if verdict is None and is_worded:  # it may be shown in a column that nothing names
        named = (value.shown for values in record.values.values() for value in values if value.shown)
        unnamed = reduce(lambda text, shown: text.replace(shown, " ", 1), named, record.text)
        return _has_words(unnamed, condition.text) or None
    return verdict


def _all_of(verdicts: Iterable[Verdict]) -> Verdict:
    found = set(verdicts)
    return False if False in found else None if None in found else True


def _has_words(text: str, wanted: str) -> bool:
    """Whole words in any order. What is written without a space, like "O'Brien" or "東京", stays together."""
    words = f" {' '.join(words_of(text))} "
    return all(f" {' '.join(term)} " in words for term in map(words_of, wanted.split()) if term)


def instances_called(text: str, name: str, ontology: Ontology) -> set[str]:
    known = lexicon_of(ontology).instances.exact(text)
    return {each.instance.value for each in known if each.attribute == name}
