"""Whether an attribute's values repeat another's, or follow from others by arithmetic."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import combinations, permutations
from statistics import median
from typing import NamedTuple

from deepweave.ontology import words_of
from deepweave.values import Scalar

Row = Mapping[str, Sequence[Scalar]]

_FEWEST_VALUES = 3  # that differ: fewer agree by chance
_AGREEMENT = 0.9
_SPREAD = Decimal("1.2")


class _Formula(NamedTuple):
    text: str
    terms: tuple[str, ...]
    compute: Callable[..., Decimal]


def synonym_of(name: str, rows: Sequence[Row]) -> str | None:
    """The attribute that has the same values in the records that have both."""
    for other in _others(name, rows):
        pairs = [(_gist(row[name]), _gist(row[other])) for row in rows if row.get(name) and row.get(other)]
        if _holds([(own, own == theirs) for own, theirs in pairs]):
            return other
    return None


def dependence_of(name: str, rows: Sequence[Row]) -> str | None:
    """The formula that gives the attribute's values, to the precision at which they are shown."""
    numbers = [
        {
            key: Decimal(values[0])
            for key, values in row.items()
            if len(values) == 1 and not isinstance(values[0], str)
        }
        for row in rows
    ]
    numbers = [row for row in numbers if row.get(name)]
    for formula in _formulas(name, numbers):
        usable = [row for row in numbers if all(row.get(term) for term in formula.terms)]
        results = [(row[name], formula.compute(*(row[term] for term in formula.terms))) for row in usable]
        if _holds([(shown, abs(abs(shown) - result) < _slack(shown)) for shown, result in results]):
            return formula.text
    return None


def _formulas(name: str, rows: Sequence[Mapping[str, Decimal]]) -> Iterator[_Formula]:
    others = _others(name, rows)
    for a, b in permutations(others, 2):
        yield _Formula(f"{a} - {b}", (a, b), lambda x, y: x - y)
    for a, b in combinations(others, 2):
        yield _Formula(f"{a} + {b}", (a, b), lambda x, y: x + y)
        yield _Formula(f"{a} × {b}", (a, b), lambda x, y: x * y)
    for a, b in permutations(others, 2):
        yield _Formula(f"{a} / {b}", (a, b), lambda x, y: x / y)
        yield _Formula(f"100 × ({a} - {b}) / {a}", (a, b), lambda x, y: 100 * (x - y) / x)
    for a in others:  # a tax, or another unit
        pairs = [(abs(row[name]), row[a]) for row in rows if row.get(a)]
        # The factor is fitted to these very values, so it takes more of them, and far apart.
        amounts = {own for own, _ in pairs}
        if len(amounts) > _FEWEST_VALUES and max(amounts) > _SPREAD * min(amounts):
            factor = median(own / theirs for own, theirs in pairs)
            yield _Formula(f"{float(factor):.3g} × {a}", (a,), factor.__mul__)


def _slack(shown: Decimal) -> Decimal:
    """One in the last digit, but so little of a small number that chance does not pass."""
    last_digit = Decimal(1).scaleb(min(0, int(shown.as_tuple().exponent)))
    return min(last_digit * Decimal("1.01"), abs(shown) / 12)


def _holds(verdicts: Sequence[tuple[object, bool]]) -> bool:
    agreeing = [value for value, agrees in verdicts if agrees]
    return len(set(agreeing)) >= _FEWEST_VALUES and len(agreeing) >= _AGREEMENT * len(verdicts)


def _others(name: str, rows: Sequence[Mapping[str, object]]) -> list[str]:
    return sorted({key for row in rows for key in row} - {name})


def _gist(values: Sequence[Scalar]) -> frozenset[object]:
    return frozenset(words_of(value) if isinstance(value, str) else value for value in values)
