"""From the data of a wrapper's file to the wrapper, with every part checked."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from deepweave.examples import MAX_FIELDS
from deepweave.values import Kind
from deepweave.wrappers.candidates import PHRASE, TEXT, WHOLE
from deepweave.wrappers.css_reading import check_styles, renamed_styles
from deepweave.wrappers.cuts import TAKES, Cut
from deepweave.wrappers.learners import NA, load_model
from deepweave.wrappers.learners.checks import Check, index_in, is_number, is_text, list_of, map_of
from deepweave.wrappers.model import Field, RecordRule, Wrapper
from deepweave.wrappers.selectors import LONGEST_PATH, MOST_PATHS, Step

_ATTRIBUTE = re.compile(r"@[^\s\"'<>/=]{1,80}")
_DOMAIN = re.compile(r"[\w-]{1,100}")  # a name, never a path to open


def _checked(
    data: Any, what: str, checks: Mapping[str, Check], defaults: Mapping[str, Any] = {}
) -> dict[str, Any]:
    if not isinstance(data, dict):
        raise ValueError(f"{what} is not an object")
    for part, check in checks.items():
        if not (check(data[part]) if part in data else part in defaults):
            raise ValueError(f"{part!r} of {what} is missing or malformed")
    return {part: tuple(v) if isinstance(v := data[part], list) else v for part in checks if part in data}


def _is_short(value: Any) -> bool:
    return (
        is_text(value) and len(value) <= 300 and not any("\ud800" <= c <= "\udfff" or c < " " for c in value)
    )


def _is_name(value: Any) -> bool:
    return _is_short(value) and bool(value)


def _is_flag(value: Any) -> bool:
    return isinstance(value, bool)


def _anything(value: Any) -> bool:
    return True


def _maybe(check: Check) -> Check:
    return lambda value: value is None or check(value)


def _some(check: Check, least: int, most: int) -> Check:
    return lambda value: list_of(check)(value) and least <= len(value) <= most


_PATH = _some(_anything, 1, LONGEST_PATH)
_PATHS = {"paths": _some(_PATH, 1, MOST_PATHS), "wide": _some(_PATH, 0, MOST_PATHS)}
_STEP = {"tag": _is_name, "classes": _some(_is_name, 0, 8), "id": _is_short}
_CUT = {
    "after": _is_short,
    "nth": lambda value: index_in(-1, 10_000)(value) and value != 0,
    "optional": _is_flag,
    "until": _is_short,
    "until_last": _is_flag,
    "take": lambda value: is_text(value) and value in TAKES,
    "holds": lambda value: is_text(value) and value in TAKES,
    "pick": index_in(-1, 10_000),
    "separators": _some(_is_name, 0, 100),
}
_FIELD = _PATHS | {
    "name": _is_name,
    "kind": lambda value: value in list(Kind),
    "many": _is_flag,
    "unit": _maybe(_is_name),
    "exceeds": _maybe(_is_name),
    "required": _is_flag,
    "names": list_of(is_text),
    "source": lambda value: (
        value in (TEXT, PHRASE, WHOLE) or (_is_name(value) and bool(_ATTRIBUTE.fullmatch(value)))
    ),
    "cut": _anything,
    "model": _anything,
    "traits": lambda value: (
        list_of(is_number)(value) and len(value) in (0, 3) and all(0 <= n < 99 for n in value)
    ),
}
_RULE = _PATHS | {
    "anchor": _maybe(_is_name),
    "before": index_in(0, 10**6),
    "siblings": index_in(1, 10**6),
    "strict": _is_flag,
    "adverts": _is_flag,
    "suggestions": _is_flag,
}
_WRAPPER: dict[str, Check] = {
    "fields": _some(_anything, 1, MAX_FIELDS),
    "records": _anything,
    "site": _is_short,
    "domain": _maybe(lambda value: is_text(value) and bool(_DOMAIN.fullmatch(value))),
    "f1": lambda value: is_number(value) and 0 <= value <= 1,
    "inside": list_of(index_in(0, 2**32)),
    "around": list_of(index_in(0, 2**32)),
    "xpaths": map_of(is_text),
    "styles": _maybe(map_of(_anything)),
}


def _with_paths(parts: dict[str, Any]) -> dict[str, Any]:
    def step(data: Any) -> Step:
        return Step(**_checked(data, "a path's step", _STEP, Step._field_defaults))

    return parts | {name: tuple(tuple(map(step, path)) for path in parts[name]) for name in _PATHS}


def _field(data: Any) -> Field:
    parts = _with_paths(_checked(data, "a field", _FIELD))
    cut = Cut(**_checked(parts["cut"], "a field's cut", _CUT, Cut._field_defaults))
    parts.update(kind=Kind(parts["kind"]), cut=cut, model=load_model(parts["model"]))
    if len(set(parts["model"].labels) - {NA}) != 1:
        raise ValueError(f"the model of the field {parts['name']!r} must have one label beside {NA!r}")
    return Field(**parts)


def _renamed(field: Field, renamed: Mapping[str, str]) -> Field:
    field.model.labels = [label if label == NA else field.name for label in field.model.labels]
    return replace(field, exceeds=field.exceeds and renamed.get(field.exceeds, field.exceeds))


def parse_wrapper(data: Any) -> Wrapper:
    """Raises ValueError for a part that is missing or malformed."""
    parts = _checked(data, "the file", _WRAPPER)
    fields = tuple(map(_field, parts["fields"]))
    # A field that was renamed by hand still has its former name in its model, and wherever it is referred to.
    renamed = {label: field.name for field in fields for label in field.model.labels if label != NA}
    fields = tuple(_renamed(field, renamed) for field in fields)
    rule = (
        None
        if parts["records"] is None
        else RecordRule(**_with_paths(_checked(parts["records"], "records", _RULE)))
    )
    if rule and rule.anchor:
        rule = replace(rule, anchor=renamed.get(rule.anchor, rule.anchor))
    names = {field.name for field in fields}
    if len(names) < len(fields):
        raise ValueError("two fields have the same name")
    for named in (rule and rule.anchor, *(field.exceeds for field in fields)):
        if named and named not in names:
            raise ValueError(f"it refers to a field {named!r} that it does not have")
    if parts["styles"] is not None:
        check_styles(parts["styles"])
        parts["styles"] = renamed_styles(parts["styles"], renamed)
    parts["xpaths"] = {renamed.get(name, name): path for name, path in parts["xpaths"].items()}
    parts.update(
        fields=fields, records=rule, inside=frozenset(parts["inside"]), around=frozenset(parts["around"])
    )
    return Wrapper(**parts)
