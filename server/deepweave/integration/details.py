"""An annotated record as the JSON that the store keeps of it."""

from __future__ import annotations

import json
from typing import Any

from pyoxigraph import Literal

from deepweave.annotation import AnnotatedRecord, Value
from deepweave.integration.literals import spelled
from deepweave.store import term

compact_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def details_of(record: AnnotatedRecord) -> dict[str, Any]:
    values = {
        name: [
            {
                "value": spelled(value.typed),
                "shown": value.shown,
                "confidence": round(value.confidence, 3),
                "node": value.node,
            }
            for value in values
        ]
        for name, values in record.values.items()
    }
    return {"place": record.place, "text": record.text, "values": values, "leftover": record.leftover}


def record_from(details: dict[str, Any]) -> AnnotatedRecord:
    """Numbers come back as text, which gives the same RDF terms."""
    values = {
        name: tuple(Value(each["value"], each["shown"], each["confidence"], each["node"]) for each in values)
        for name, values in details["values"].items()
    }
    return AnnotatedRecord(tuple(details["place"]), details["text"], values, tuple(details["leftover"]))


def json_literal(data: object) -> Literal:
    return Literal(compact_json(data), datatype=term("rdf", "JSON"))
