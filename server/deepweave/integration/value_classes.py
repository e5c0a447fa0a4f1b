"""Sorts values and counts into classes that the shapes cannot tell apart, so that pyshacl judges one of each.

It mirrors what `shapes.py` constrains. An unusual value is a class of its own.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Sequence
from decimal import Decimal
from functools import lru_cache

from pyoxigraph import Literal, NamedNode

from deepweave.integration.literals import LINKS
from deepweave.integration.probes import Statement
from deepweave.ontology import Ontology
from deepweave.store import TYPE, term

_STRING = term("xsd", "string")
_NUMBERS = frozenset(term("xsd", name) for name in ("decimal", "integer"))
_DATES = frozenset(term("xsd", name) for name in ("date", "gYearMonth", "gYear"))
_NUMBER = re.compile(r"-?[0-9]{1,30}(\.[0-9]{1,30})?")
_IN_EVERY_YEAR = re.compile(r"[12][0-9]{3}(-(0[1-9]|1[0-2])(-(0[1-9]|1[0-9]|2[0-8]))?)?")
_SCHEME = re.compile(r"[^:/?#]*:.{0,2}")


class ValueClasses:
    def __init__(self, ontology: Ontology) -> None:
        attributes = {NamedNode(ontology.namespace + each.name): each for each in ontology.attributes}
        self._links = {name for name, each in attributes.items() if each.kind in LINKS}
        self._bounds = {
            name: [bound for bound in (each.minimum, each.maximum) if bound is not None]
            for name, each in attributes.items()
        }
        self._optional = {name: each.many for name, each in attributes.items() if not each.required}
        self._of_names = lru_cache(maxsize=4096)(self._counted)

    def of_counts(self, record: Sequence[Statement]) -> Hashable:
        return self._of_names(tuple([each if each[0] == TYPE else each[0] for each in record]))

    def _counted(self, names: tuple[Hashable, ...]) -> Hashable:
        """Of the optional attributes without too many values, it only matters whether there is one."""
        counts = Counter(names)
        free = {name for name, many in self._optional.items() if counts[name] and (many or counts[name] == 1)}
        return bool(free), frozenset(each for each in counts.items() if each[0] not in free)

    def of_value(self, statement: Statement) -> Hashable:
        name, value = statement
        if (bounds := self._bounds.get(name)) is None:  # provenance, which is only counted
            return name
        text = value.value
        if name in self._links:
            scheme = _SCHEME.match(text)
            return name, isinstance(value, NamedNode), scheme and scheme[0]
        if isinstance(value, Literal):
            datatype = value.datatype
            if datatype == _STRING:
                return name, datatype, bool(text)
            if datatype in _DATES and _IN_EVERY_YEAR.fullmatch(text):
                return name, datatype, len(text)
            if (number := _number(value)) is not None:
                return name, datatype, "." in text, *map(number.compare, bounds)
        return statement


def order_class(statements: Sequence[Statement]) -> Hashable:
    """Of a value that has passed the shapes for values, followed by those that it should exceed."""
    first, *others = numbers = [_number(value) for _, value in statements]
    if first is None or None in numbers:
        return tuple(statements)
    return statements[0][0], *(first.compare(other) for other in others if other is not None)


def _number(value: NamedNode | Literal) -> Decimal | None:
    is_plain = isinstance(value, Literal) and value.datatype in _NUMBERS and _NUMBER.fullmatch(value.value)
    return Decimal(value.value) if is_plain else None
