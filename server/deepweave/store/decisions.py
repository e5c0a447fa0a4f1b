"""What users have decided about a domain, beside its versions: a pin, undone changes, and its file."""

from __future__ import annotations

from collections.abc import Iterable

from pyoxigraph import Literal, Quad

from deepweave.store.answers import lexical
from deepweave.store.names import Names, dw
from deepweave.store.sessions import Reader, Writer


def is_pinned(reader: Reader, domain: str) -> bool:
    return bool(reader.match(reader.names.domain(domain), dw("pinned"), None, reader.names.catalog))


def set_pinned(writer: Writer, domain: str, pinned: bool) -> None:
    pin = [Quad(writer.names.domain(domain), dw("pinned"), Literal(True), writer.names.catalog)]
    writer.replace(pin, pin if pinned else [])


def undone_keys(reader: Reader, domain: str) -> set[str]:
    """The keys of the changes that are not to be learned again."""
    quads = reader.match(reader.names.domain(domain), dw("undone"), None, reader.names.catalog)
    return {lexical(quad.object) for quad in quads}


def undone_quads(keys: Iterable[str], domain: str, names: Names) -> list[Quad]:
    return [Quad(names.domain(domain), dw("undone"), Literal(key), names.catalog) for key in keys]


def file_hash_quads(reader: Reader, domain: str, digest: str) -> tuple[list[Quad], list[Quad]]:
    """The quads to remove and to add, so that this is the file that the domain was last read from."""
    subject, graph = reader.names.domain(domain), reader.names.details
    old = reader.match(subject, dw("fileHash"), None, graph)
    return old, [Quad(subject, dw("fileHash"), Literal(digest), graph)]
