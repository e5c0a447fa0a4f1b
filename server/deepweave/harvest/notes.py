"""What the store remembers of a live source from one harvest to the next. It goes with the source."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

from pyoxigraph import Literal, Quad

from deepweave.integration import short_hash
from deepweave.store import Reader, Writer, dw, lexical


def read_note(reader: Reader, domain: str, source: str, topic: str) -> dict[str, Any] | None:
    subject = reader.names.iri("note", short_hash(domain, source, topic))
    quads = reader.match(subject, dw("note"), None, reader.names.details)
    return next((json.loads(lexical(quad.object))["data"] for quad in quads), None)


def write_note(writer: Writer, domain: str, source: str, topic: str, data: Mapping[str, Any] | None) -> None:
    """None deletes the note."""
    subject, graph = writer.names.iri("note", short_hash(domain, source, topic)), writer.names.details
    note = json.dumps(
        {"domain": domain, "source": source, "topic": topic, "data": data}, separators=(",", ":")
    )
    new = [] if data is None else [Quad(subject, dw("note"), Literal(note), graph)]
    writer.replace(writer.match(subject, dw("note"), None, graph), new)
