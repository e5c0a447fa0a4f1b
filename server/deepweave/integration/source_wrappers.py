"""The wrappers that a store keeps, and which source each one reads."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode, Quad

from deepweave.errors import StoreError
from deepweave.integration.ledger import Entry
from deepweave.integration.likeness import short_hash
from deepweave.integration.quads import CURRENT
from deepweave.store import TYPE, Reader, Writer, dw, lexical


class WrapperUse(NamedTuple):
    source: str
    domain: str
    wrapper: str  # its id, which is a hash of its file


def wrapper_uses(reader: Reader) -> list[WrapperUse]:
    quads = reader.match(None, dw("wrapperUse"), None, reader.names.details)
    return sorted(WrapperUse(**json.loads(lexical(quad.object))) for quad in quads)


def wrapper_text(reader: Reader, wrapper_id: str) -> str:
    names = reader.names
    for quad in reader.match(names.iri("wrapper", wrapper_id), dw("wrapperFile"), None, names.details):
        return lexical(quad.object)
    raise StoreError(f"the store has lost the wrapper {wrapper_id}; give its file with --wrapper")


def use_wrapper(writer: Writer, sources: Iterable[str], domain: str, text: str) -> None:
    """Keep a wrapper's file, and have it read these sources' later pages."""
    names, wrapper_id = writer.names, short_hash(text)
    uses = {WrapperUse(source, domain, wrapper_id) for source in sources} - set(wrapper_uses(writer))
    if not uses:
        return
    iri = names.iri("wrapper", wrapper_id)
    old: list[Quad] = []
    new = [
        Quad(iri, TYPE, dw("Wrapper"), CURRENT),
        Quad(iri, dw("wrapperFile"), Literal(text), names.details),
    ]
    for use in uses:
        old += use_quads(use, writer)
        new.append(
            Quad(_subject(use, writer), dw("wrapperUse"), Literal(json.dumps(use._asdict())), names.details)
        )
    writer.replace(old, new)


def use_quads(use: WrapperUse, reader: Reader) -> list[Quad]:
    return reader.match(_subject(use, reader), dw("wrapperUse"), None, reader.names.details)


def wrapper_quads_of(source: str, others: Iterable[Entry], reader: Reader) -> Iterator[Quad]:
    """What goes with a source: its uses of wrappers, and the wrappers that no other source or page has."""
    names, uses = reader.names, wrapper_uses(reader)
    yield from (quad for use in uses if use.source == source for quad in use_quads(use, reader))
    needed = {entry.wrapper for entry in others} | {use.wrapper for use in uses if use.source != source}
    for file in reader.match(None, dw("wrapperFile"), None, names.details):
        if file.subject not in {names.iri("wrapper", each) for each in needed}:
            yield from (file, Quad(file.subject, TYPE, dw("Wrapper"), CURRENT))


def _subject(use: WrapperUse, reader: Reader) -> NamedNode:
    return reader.names.iri("wrapper-use", short_hash(use.source, use.domain))
