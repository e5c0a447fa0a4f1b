"""A short notation for JSON. One declaration both describes a body and checks it.

`str`, `int`, `float`, `bool`, `datetime` and `object` stand for themselves, `bytes` for a file, and None for
null. `[x]` is a list, `(x, y)` either, and a set one of its strings. `{"name": x, "other?": y}` is an object,
whose keys with "?" may be missing, and `{str: x}` one with any keys.
"""

from __future__ import annotations

from datetime import datetime
from typing import Any, NamedTuple

from flask import abort

Shape = Any
Json = dict[str, Any]

MAYBE_TEXT = (str, None)

_PLAIN: dict[object, Json] = {
    str: {"type": "string"},
    int: {"type": "integer"},
    float: {"type": "number"},
    bool: {"type": "boolean"},
    None: {"type": "null"},
    datetime: {"type": "string", "format": "date-time"},
    bytes: {"type": "string", "format": "binary"},
    object: {},
}


class Named(NamedTuple):
    """A shape that the description holds once, among its components."""

    name: str
    shape: Shape


class Explained(NamedTuple):
    shape: Shape
    text: str


def schema_of(shape: Shape, components: Json) -> Json:
    match shape:
        case Named(name, own):
            components[name] = schema_of(own, components)
            return {"$ref": f"#/components/schemas/{name}"}
        case Explained(own, text):
            return schema_of(own, components) | {"description": text}
        case tuple():
            return {"anyOf": [schema_of(each, components) for each in shape]}
        case list():
            return {"type": "array", "items": schema_of(shape[0], components)}
        case set():
            return {"type": "string", "enum": sorted(shape)}
        case dict() if str in shape:
            return {"type": "object", "additionalProperties": schema_of(shape[str], components)}
        case dict():
            return {
                "type": "object",
                "properties": {key.rstrip("?"): schema_of(own, components) for key, own in shape.items()},
                "required": [key for key in shape if not key.endswith("?")],
                "additionalProperties": False,
            }
    return _PLAIN[shape]


def checked(body: object, shape: dict[str, Shape]) -> Json:
    """A request's body, or a 400 that says what is wrong with it."""
    shapes = {key.rstrip("?"): own for key, own in shape.items()}
    if not isinstance(body, dict):
        abort(400, f"the body must be a JSON object with {', '.join(shapes)}")
    if unknown := [key for key in body if key not in shapes]:
        abort(400, f"the body has no field {unknown[0]!r}; it takes {', '.join(shapes)}")
    if missing := [key for key in shapes if key in shape and key not in body]:
        abort(400, f"the body needs the field {missing[0]!r}")
    for key, value in body.items():
        if not _fits(value, shapes[key]) and not (value is None and key not in shape):
            abort(400, f"the field {key!r} must be {_in_words(shapes[key])}")
    return body


def _fits(value: object, shape: Shape) -> bool:
    match shape:
        case Explained(own, _):
            return _fits(value, own)
        case tuple():
            return any(_fits(value, each) for each in shape)
        case list():
            return isinstance(value, list) and all(_fits(each, shape[0]) for each in value)
        case set():
            return isinstance(value, str) and value in shape
    if isinstance(value, str) and not value.isprintable():  # JSON can spell half a character
        return False
    return value is None if shape is None else type(value) is shape


def _in_words(shape: Shape) -> str:
    match shape:
        case Explained(own, _):
            return _in_words(own)
        case tuple():
            return " or ".join(map(_in_words, shape))
        case list():
            return f"a list, each {_in_words(shape[0])}"
        case set():
            return f"one of {', '.join(sorted(shape))}"
    return {str: "a line of text", int: "a whole number", bool: "true or false", None: "null"}[shape]
