"""The stored pages that wait to be annotated with their domain's newest version, or to be linked."""

from __future__ import annotations

from pyoxigraph import Quad

from deepweave.store.answers import lexical
from deepweave.store.names import Names, dw
from deepweave.store.sessions import Reader


def backlog_quad(page_key: str, domain: str, names: Names) -> Quad:
    return Quad(names.iri("page", page_key), dw("awaits"), names.domain(domain), names.details)


def unlinked(reader: Reader) -> list[Quad]:
    """The marks of the pages whose records wait to be linked to offers and entities."""
    return reader.match(None, dw("unlinked"), None, reader.names.details)


def backlog(reader: Reader) -> list[str]:
    """The keys of the pages that wait."""
    quads = reader.match(None, dw("awaits"), None, reader.names.details)
    return [lexical(quad.subject).removeprefix(reader.names.iri("page", "").value) for quad in quads]
