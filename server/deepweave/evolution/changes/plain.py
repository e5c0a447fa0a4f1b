"""Model objects to plain data that JSON can hold, and back by their type hints."""

from __future__ import annotations

from collections.abc import Mapping
from decimal import Decimal
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints

hints_of = cache(get_type_hints)


def to_plain(value: object) -> Any:
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, Decimal):
        return f"{value:f}"
    if names := getattr(value, "__match_args__", None):  # a dataclass or a named tuple
        return {name: to_plain(getattr(value, name)) for name in names}
    return list(map(to_plain, value)) if isinstance(value, tuple) else value


def from_plain(data: Any, hint: Any) -> Any:
    if data is None:
        return None
    if get_origin(hint) is UnionType:
        return from_plain(data, next(each for each in get_args(hint) if each is not NoneType))
    if get_origin(hint) is tuple:
        return tuple(from_plain(item, get_args(hint)[0]) for item in data)
    if isinstance(data, Mapping):
        return hint(**{name: from_plain(item, hints_of(hint)[name]) for name, item in data.items()})
    return hint(data) if isinstance(hint, type) and issubclass(hint, Enum | Decimal) else data
