"""A wrapper's file: JSON that holds names, literal texts and numbers, and is checked in full when read."""

from __future__ import annotations

import json
from pathlib import Path as FilePath
from typing import Any

from deepweave.errors import WrapperError
from deepweave.texts import decoded, naming, read_text
from deepweave.wrappers.cuts import Cut
from deepweave.wrappers.model import Field, Wrapper
from deepweave.wrappers.parsing import parse_wrapper
from deepweave.wrappers.selectors import Path, Step

FORMAT, VERSION = "deepweave wrapper", 1
MAX_WRAPPER_BYTES = 10_000_000


def save_wrapper(wrapper: Wrapper, path: str | FilePath) -> None:
    from deepweave.store.disk import write_whole  # slow to import

    try:
        write_whole(FilePath(path), wrapper_to_json(wrapper).encode())
    except (OSError, ValueError) as error:
        raise WrapperError(f"{path}: cannot be written: {getattr(error, 'strerror', error)}") from None


def load_wrapper(path: str | FilePath) -> Wrapper:
    with naming(path, WrapperError):
        text = read_text(FilePath(path), MAX_WRAPPER_BYTES)
    return wrapper_from_json(text, str(path))


def wrapper_to_json(wrapper: Wrapper) -> str:
    rule = wrapper.records
    data = {
        "format": FORMAT,
        "version": VERSION,
        "site": wrapper.site,
        "domain": wrapper.domain,
        "f1": wrapper.f1,
        "records": rule and vars(rule) | {"paths": _paths_data(rule.paths), "wide": _paths_data(rule.wide)},
        "fields": [_field_data(field) for field in wrapper.fields],
        "xpaths": dict(wrapper.xpaths),
        "styles": wrapper.styles,
        "inside": sorted(wrapper.inside),
        "around": sorted(wrapper.around),
    }
    return _laid_out(data, 0) + "\n"


def _laid_out(data: Any, level: int) -> str:
    """A line for each part of a field, and not for each number, so that a person can read and compare it."""
    indent = "\n" + " " * (level + 1)
    if isinstance(data, dict) and data and level < 3:
        lines = [f"{json.dumps(key)}: {_laid_out(value, level + 1)}" for key, value in data.items()]
        return "{" + indent + f",{indent}".join(lines) + indent[:-1] + "}"
    if isinstance(data, list) and level == 1 and data and isinstance(data[0], dict):
        return "[" + ", ".join(_laid_out(each, level + 1) for each in data) + "]"
    return json.dumps(data)


def _field_data(field: Field) -> dict[str, Any]:
    plain = ("name", "kind", "many", "unit", "exceeds", "required", "names", "source", "traits")
    return {name: getattr(field, name) for name in plain} | {
        "paths": _paths_data(field.paths),
        "wide": _paths_data(field.wide),
        "cut": _unusual(field.cut),
        "model": field.model.to_json(),
    }


def _paths_data(paths: tuple[Path, ...]) -> list[list[dict[str, Any]]]:
    return [[_unusual(step) for step in path] for path in paths]


def _unusual(parts: Cut | Step) -> dict[str, Any]:
    return {
        name: value for name, value in parts._asdict().items() if value != parts._field_defaults.get(name)
    }


def wrapper_from_json(text: str | bytes, name: str = "wrapper") -> Wrapper:
    if isinstance(text, bytes):
        with naming(name, WrapperError):
            text = decoded(text, MAX_WRAPPER_BYTES)
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise WrapperError(f"{name}: not a wrapper, since it is not JSON: {error}") from None
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise WrapperError(f"{name}: not a wrapper; `deepweave learn` makes one")
    if data.get("version") != VERSION:
        raise WrapperError(
            f"{name}: a wrapper of version {str(data.get('version'))[:20]!r}, and this deepweave reads "
            f"version {VERSION}; upgrade deepweave, or learn the wrapper again"
        )
    try:
        return parse_wrapper(data)
    except ValueError as error:
        raise WrapperError(f"{name}: a damaged wrapper: {error}") from None
