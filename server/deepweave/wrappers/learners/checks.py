"""Checks on the JSON of a wrapper and its models, which may come from anyone."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

Check = Callable[[Any], bool]
_LARGEST_NUMBER = 1e30  # sums of these stay finite


def is_text(value: Any) -> bool:
    return isinstance(value, str)


def is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < _LARGEST_NUMBER


def index_in(low: int, high: int) -> Check:
    return lambda value: type(value) is int and low <= value < high


def list_of(check: Check, length: int | None = None) -> Check:
    return lambda value: isinstance(value, list) and length in (None, len(value)) and all(map(check, value))


def row_of(*checks: Check) -> Check:
    return lambda value: (
        isinstance(value, list)
        and len(value) == len(checks)
        and all(check(item) for check, item in zip(checks, value, strict=True))
    )


def map_of(check: Check, key: Check = is_text) -> Check:
    return lambda value: isinstance(value, dict) and all(map(key, value)) and all(map(check, value.values()))


is_ranges = map_of(lambda value: list_of(is_number, 2)(value) and value[0] < value[1])
