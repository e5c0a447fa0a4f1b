"""An annotated record as the JSON that the store keeps of it."""

from __future__ import annotations

import json
from functools import lru_cache
from json.encoder import encode_basestring_ascii as _quoted
from typing import Any

from pyoxigraph import Literal

from deepweave.annotation import AnnotatedRecord, Value
from deepweave.integration.literals import spelled
from deepweave.store import term

compact_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def details_json(record: AnnotatedRecord) -> str:
    """As `compact_json` would write it, in half the time that making objects for it takes."""
    values = ",".join(
        [f"{_quoted(name)}:[{','.join(map(_value_json, own))}]" for name, own in record.values.items()]
    )
    start, end = record.place
    text, leftover = _quoted(record.text), ",".join(map(_quoted, record.leftover))
    return f'{{"place":[{start},{end}],"text":{text},"values":{{{values}}},"leftover":[{leftover}]}}'


def _value_json(value: Value) -> str:
    texts = f'"value":{_quoted(spelled(value.typed))},"shown":{_quoted(value.shown)}'
    node = "null" if value.node is None else value.node
    return f'{{{texts},"confidence":{_rounded(value.confidence)},"node":{node}}}'


@lru_cache(maxsize=1024, typed=True)  # a column's values share theirs
def _rounded(confidence: float) -> str:
    return compact_json(round(confidence, 3))


def details_of(record: AnnotatedRecord) -> dict[str, Any]:
    details: dict[str, Any] = json.loads(details_json(record))
    return details


def record_from(details: dict[str, Any]) -> AnnotatedRecord:
    """Numbers come back as text, which gives the same RDF terms."""
    values = {
        name: tuple(Value(each["value"], each["shown"], each["confidence"], each["node"]) for each in values)
        for name, values in details["values"].items()
    }
    return AnnotatedRecord(tuple(details["place"]), details["text"], values, tuple(details["leftover"]))


def json_literal(data: object) -> Literal:
    return Literal(compact_json(data), datatype=term("rdf", "JSON"))
