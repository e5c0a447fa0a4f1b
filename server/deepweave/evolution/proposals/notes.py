"""Texts that a store keeps about a domain, in its private graph."""

from __future__ import annotations

from pyoxigraph import Literal, Quad

from deepweave.store import Reader, dw, lexical

Replacement = tuple[list[Quad], list[Quad]]  # the quads to remove, and those to add


def notes_on(reader: Reader, domain: str, term: str) -> dict[Quad, str]:
    quads = reader.match(reader.names.domain(domain), dw(term), None, reader.names.details)
    return {quad: lexical(quad.object) for quad in quads}


def note_quad(reader: Reader, domain: str, term: str, text: str) -> Quad:
    return Quad(reader.names.domain(domain), dw(term), Literal(text), reader.names.details)
