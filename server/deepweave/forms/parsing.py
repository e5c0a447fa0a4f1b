"""Conditions from text: `title=dune`, `price<=20`, `year=2010..2015`, or free keywords."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import combinations

from deepweave.errors import ConditionError, OntologyError
from deepweave.forms.conditions import Condition, Query, instances_called
from deepweave.forms.spans import NUMBERS, ORDERED, Span, direction_of, span_of
from deepweave.ontology import Attribute, Ontology, attributes_called, lexicon_of, words_of
from deepweave.values import CHECKED_CODES, Hints, Kind, Reading, read_column

_LONGEST = 500
_CONDITION = re.compile(r"([^=<>!≤≥]*+)(<=|>=|=<|=>|!=|==|[=<>≤≥])\s*+(.*)")
_FURTHER = re.compile(r"[\s&;,](\w+)\s*(?:[=<>≤≥]|!=)")
_OPERATORS = {"==": "=", "=<": "<=", "=>": ">=", "≤": "<=", "≥": ">="}
_DIRECTIONS = {">=": "low", "<=": "high", ">": "above", "<": "below"}
_DASHED = re.compile(r"(?<=\d)\s*(?:-|–|\bto\b)\s*(?=\W?\d)")
_ISO_DAY = re.compile(r"\d{4}-\d\d?(-\d\d?)?")
_NUMERIC_DAY = re.compile(r"\d+([./-])\d+\1\d+")
_EXAMPLES = {
    Kind.DATE: "a date such as 2027-05-03, 3 May 2027, 2027-05 or 2027",
    Kind.YEAR: "a year such as 2015",
    Kind.TIME: "a time such as 14:30",
    Kind.DURATION: "a duration such as 2h30m",
    Kind.INTEGER: "a whole number",
    **{kind: f"a valid {kind.upper()}" for kind in CHECKED_CODES},
}


def parse_query(texts: str | Iterable[str], ontology: Ontology) -> Query:
    """Each text is one condition."""
    lines = (" ".join(text.split()) for text in ([texts] if isinstance(texts, str) else texts))
    conditions = tuple(dict.fromkeys(_condition(line, ontology) for line in lines if line))
    for first, second in combinations(conditions, 2):
        if _exclude_each_other(first, second):
            raise ConditionError(f"no record can meet both {first} and {second}; run one query for each")
    return Query(conditions)


def _condition(line: str, ontology: Ontology) -> Condition:
    if len(line) > _LONGEST:
        raise ConditionError(f"{line[:40]}…: a condition has at most {_LONGEST} characters")
    try:
        found = _CONDITION.fullmatch(line)
        text = _unquoted(found[3] if found else line)
        if not words_of(text):
            raise ConditionError("has no value to look for")
        if not found:
            return Condition("", "=", text, ontology)
        if any(is_attribute(name, ontology) for name in _FURTHER.findall(text)):
            raise ConditionError("holds several conditions; give each on its own")
        attribute, operator = _attribute(found[1].rstrip(), ontology), _OPERATORS.get(found[2], found[2])
        return _typed(Condition(attribute.name, operator, text, ontology), attribute)
    except (ConditionError, OntologyError) as error:
        raise ConditionError(f"{line}: {error}") from None


def _unquoted(text: str) -> str:
    return text[1:-1].strip() if re.fullmatch(r"\"[^\"]*\"|'[^']*'|“[^”]*”", text) else text


def is_attribute(name: str, ontology: Ontology) -> bool:
    return bool(attributes_called(name, ontology))


def _attribute(name: str, ontology: Ontology) -> Attribute:
    names = attributes_called(name, ontology)
    if len(names) > 1:
        raise ConditionError(f"{name} may mean {' or '.join(names)}; use one of these names")
    return ontology.attribute(names[0] if names else name)


def _typed(condition: Condition, attribute: Attribute) -> Condition:
    kind, text, direction = attribute.kind, condition.text, _DIRECTIONS.get(condition.operator)
    if kind not in ORDERED:
        if direction:
            raise ConditionError(f"{attribute.name} has no order, so it takes only = and !=")
        code = str(_read(text, attribute, condition.ontology).value) if kind in CHECKED_CODES else None
        return replace(condition, code=code)
    is_dashed = ".." not in text and (kind is not Kind.DATE or re.fullmatch(r"\d{4}\D+\d{4}", text))
    ends = [end.strip() for end in (_DASHED.split(text) if is_dashed else text.split(".."))]
    if len(ends) == 1 and not direction:  # "under 20", "2010+"
        direction = direction_of(text)
    if len(ends) > (1 if direction else 2):
        raise ConditionError(f"a range is written as {attribute.name}=LOW..HIGH")
    readings = [_read(end, attribute, condition.ontology) if end else None for end in ends]
    spans = [span_of(kind, reading.value) if reading else Span() for reading in readings]
    span = Span(spans[0].low, spans[-1].high).toward(direction, kind)
    units = {reading.unit for reading in readings if reading and reading.unit}
    if span.is_empty or len(units) > 1:
        raise ConditionError("a range runs from its lower end to its higher, in one unit")
    return replace(condition, span=span, unit=next(iter(units), None))


def _read(text: str, attribute: Attribute, ontology: Ontology) -> Reading:
    kind = attribute.kind
    if kind is Kind.INTEGER and (known := instances_called(text, attribute.name, ontology)):
        text = min(known)  # "nonstop"
    if kind is Kind.MONEY and re.fullmatch(r"[\d.]+k", text, re.IGNORECASE):
        kind = Kind.DECIMAL
    reading = read_column(kind, [text], Hints("en"))[0]
    if kind is Kind.DATE and (_NUMERIC_DAY.fullmatch(text) or _ISO_DAY.fullmatch(text)):
        if reading and str(reading.value).count("-") < len(re.findall(r"\d+", text)) - 1:
            reading = None
        if not reading and read_column(kind, [text], Hints("en-GB"))[0] and not _ISO_DAY.fullmatch(text):
            raise ConditionError("the day and the month could be either way round; write it as YYYY-MM-DD")
    if not reading:
        raise ConditionError(f"{text!r} is not {_EXAMPLES.get(kind, 'a number')}")
    if attribute.kind in NUMBERS - {Kind.MONEY}:
        units = (unit for hit in lexicon_of(ontology).units.find(text) for unit in hit.meanings)
        return reading._replace(
            unit=next((u.instance.value for u in units if u.attribute == attribute.name), None)
        )
    return reading


def _exclude_each_other(first: Condition, second: Condition) -> bool:
    attribute = first.attribute
    if (
        not attribute
        or attribute.many
        or first.name != second.name
        or "!=" in (first.operator, second.operator)
    ):
        return False
    if first.span and second.span:
        return first.unit == second.unit and first.span.shared(second.span).is_empty
    one, other = (instances_called(each.text, each.name, each.ontology) for each in (first, second))
    return attribute.kind is Kind.CHOICE and bool(one and other) and one.isdisjoint(other)
