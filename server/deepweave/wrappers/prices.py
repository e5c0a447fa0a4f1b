"""What holds for prices on any site, and so for forms of them that the example pages lack."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal

from deepweave.annotation import Value
from deepweave.values import Kind, find_mentions
from deepweave.wrappers.candidates import TEXT, candidates_of
from deepweave.wrappers.features import flags_of, is_struck
from deepweave.wrappers.grouping import LEAST_BELIEF, Found, Row, owner_of
from deepweave.wrappers.model import Field, Wrapper

_LONGEST_AMOUNT = 30


def settle_prices(wrapper: Wrapper, rows: Sequence[Row]) -> None:
    amounts = [field for field in wrapper.fields if field.kind is Kind.MONEY]
    prices = [field for field in amounts if not field.exceeds]
    for row in rows:
        for field in amounts:
            alone = row.found.get(field.name) if field.exceeds not in row.found else None
            if alone and field.exceeds and not is_struck(alone[0].candidate):
                row.found[field.exceeds] = row.found.pop(field.name)  # a list price alone is the price
    price = prices[0] if wrapper.records and len(prices) == 1 else None
    # Where all records lack it, the site has changed.
    if price and price.required and not price.many and any(price.name in row.found for row in rows):
        _mend(price, rows)


def _mend(price: Field, rows: Sequence[Row]) -> None:
    """Take a record's only other amount where its price is missing, or is struck out unlike others."""
    found = [(row, row.found.get(price.name)) for row in rows if row.found]
    struck = [row for row, own in found if own and is_struck(own[0].candidate)]
    for row in [row for row, own in found if not own] + (struck if len(struck) < len(found) else []):
        if amount := _only_amount(row):
            row.found[price.name] = [amount]


def _only_amount(row: Row) -> Found | None:
    taken = {n.mem_id: n for found in row.found.values() for each in found for n in each.candidate.nodes}
    elements = (each for top in row.nodes if top.is_element_node for each in top.traverse())
    amounts = [
        candidate
        for element in elements
        for candidate in candidates_of(element, TEXT)
        if find_mentions(candidate.text[:_LONGEST_AMOUNT]) == ((Kind.MONEY, 0, len(candidate.text)),)
        and not flags_of(candidate, ["state", "label"])
        and owner_of(candidate.first, taken) is None
    ]
    is_alone = len({each.text for each in amounts}) == 1
    return Found(amounts[0], [amounts[0].text], LEAST_BELIEF) if is_alone else None


def drop_unless_higher(values: dict[str, tuple[Value, ...]], higher: Field) -> None:
    match [values[name][0].typed for name in (higher.name, higher.exceeds or "") if name in values]:
        case [Decimal() as former, Decimal() as current] if former <= current:
            del values[higher.name]
