"""The templates that name sources, kept in the order in which they were first seen."""

from __future__ import annotations

import json
from collections.abc import Mapping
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


def template_numbers(reader: Reader) -> set[int]:
    """From their IRIs, which are quicker to read than they are."""
    rows = reader.select("SELECT ?template { GRAPH dwg:details { ?template dw:template [] } }")[1]
    return {int(lexical(template).rpartition("/")[2]) for (template,) in rows}


def add_templates(writer: Writer, templates: Mapping[int, dict[str, Any]]) -> None:
    graph, quads = writer.names.details, []
    for number, template in templates.items():
        iri = writer.names.iri("template", number)
        text = json.dumps(template, sort_keys=True, separators=(",", ":"))
        quads += [
            Quad(iri, dw("template"), Literal(text), graph),
            Quad(iri, dw("number"), Literal(number), graph),
        ]
    writer.replace((), quads)
