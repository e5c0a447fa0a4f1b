"""The templates that name sources, kept in the order in which they were first seen."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import Any

from pyoxigraph import Literal, Quad

from deepweave.store.answers import lexical
from deepweave.store.names import dw
from deepweave.store.sessions import Reader, Writer

_TEMPLATES = """
SELECT ?json ?number { GRAPH dwg:details { [] dw:template ?json ; dw:number ?number } } ORDER BY ?number
"""


def known_templates(reader: Reader) -> list[dict[str, Any]]:
    return [json.loads(lexical(text)) for text, _ in reader.select(_TEMPLATES)[1]]


def add_templates(writer: Writer, templates: Iterable[dict[str, Any]]) -> None:
    """Keep those that the store lacks."""
    graph = writer.names.details
    rows = writer.select(_TEMPLATES)[1]
    stored = {lexical(text) for text, _ in rows}
    texts = (json.dumps(template, sort_keys=True, separators=(",", ":")) for template in templates)
    last = max((int(lexical(number)) for _, number in rows), default=0)  # removed sources leave gaps
    quads = []
    for number, text in enumerate((text for text in texts if text not in stored), last + 1):
        iri = writer.names.iri("template", number)
        quads += [
            Quad(iri, dw("template"), Literal(text), graph),
            Quad(iri, dw("number"), Literal(number), graph),
        ]
    writer.replace((), quads)
