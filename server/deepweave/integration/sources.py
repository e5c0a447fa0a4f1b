"""Lists a store's sources, and removes one with all that came from it."""

from __future__ import annotations

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from pyoxigraph import NamedNode, Quad

from deepweave.errors import NotFoundError
from deepweave.integration.confirmations import confirmations_of
from deepweave.integration.copies import keep_only
from deepweave.integration.current import page_quads
from deepweave.integration.entities import link_pages
from deepweave.integration.ledger import Entry, Ledger
from deepweave.integration.quads import source_quads, unlinked_quad
from deepweave.integration.source_wrappers import wrapper_quads_of
from deepweave.store import Reader, Store, backlog_quad, dw, lexical
from deepweave.texts import did_you_mean


@dataclass(frozen=True)
class Removed:
    source: str
    pages: int
    records: int  # current and history


def source_summaries(reader: Reader) -> Iterator[tuple[str, int, int, datetime]]:
    """Each source's name, current records, stored pages and latest capture."""
    by_source = defaultdict[str, list[Entry]](list)
    for entry in Ledger(reader).entries():
        by_source[entry.source].append(entry)
    for source, entries in sorted(by_source.items()):
        records = sum(entry.current_records for entry in entries)
        yield source, records, len(entries), max(entry.latest.time for entry in entries)


def record_counts(reader: Reader) -> list[tuple[str, str, int]]:
    """The current records by domain and source, counted from the pages, which are far fewer."""
    counts = Counter[tuple[str, str]]()
    for entry in Ledger(reader).entries():
        counts[entry.domain, entry.source] += entry.current_records
    return [(*key, count) for key, count in sorted(counts.items()) if count]


def remove_source(store: Store, name: str) -> Removed:
    """The source itself goes last, so that a removal that was killed can be run again."""
    names = store.names
    with store.writing() as writer:
        source = source_named(name, writer)
        entries = list(Ledger(writer).entries())
        own = [entry for entry in entries if entry.source == source]
        others = [entry for entry in entries if entry.source != source]
        shared = {(entry.domain, entry.digest) for entry in others}
        for entry in own:
            old = [*page_quads(entry, writer), *_decisions(entry, writer)]
            if (entry.domain, entry.digest) not in shared:
                confirmations = confirmations_of(writer, entry.domain, entry.digest)
                old += (quad for each in confirmations for quad in each.quads(names))
            old.append(backlog_quad(entry.key, entry.domain, names))
            writer.replace(old, [unlinked_quad(entry.key, entry.key, names)])
        link_pages(writer)
        wrappers = wrapper_quads_of(source, others, writer)
        writer.replace([*_notes(source, writer), *wrappers], ())
    with store.writing() as writer:  # saved pages go only once no quad names them
        entries = list(Ledger(writer).entries())
        keep_only(store, entries)
        if all(entry.source != source for entry in entries):  # or else it has been ingested meanwhile
            writer.replace([*source_quads(source, names)], ())
    return Removed(source, len(own), sum(len(entry.records) for entry in own))


def source_named(name: str, reader: Reader) -> str:
    """By its name or its IRI, or else by its name in another letter case."""
    sources = reader.select("SELECT ?source ?name { ?source a dw:Source ; rdfs:label ?name }")[1]
    known = {lexical(each): lexical(label) for source, label in sources for each in (source, label)}
    name = name.strip()
    fitting = (
        [known[name]] if name in known else [known[each] for each in known if each.lower() == name.lower()]
    )
    if len(fitting) != 1:
        hint = did_you_mean(name, fitting, 0) or did_you_mean(name, known.values())
        fix = hint or "`deepweave sources` lists them"
        raise NotFoundError(f"the store has no source {name!r}; {fix}")
    return fitting[0]


def _decisions(entry: Entry, reader: Reader) -> Iterator[Quad]:
    names = reader.names
    for offers in reader.match(names.iri("page", entry.key), dw("offers"), None, names.details):
        for offer in lexical(offers.object).split():
            yield from reader.match(names.iri("offer", offer), None, None, names.confirmed)


def _notes(source: str, reader: Reader) -> Iterator[Quad]:
    """What users said of the source as a whole, what learning and harvests saw on it, and its templates."""
    names = reader.names
    for link in reader.match(None, dw("source"), names.source(source), names.confirmed):
        assert isinstance(link.subject, NamedNode)
        yield from reader.match(link.subject, None, None, names.confirmed)
    for predicate in (dw("observed"), dw("template"), dw("note")):
        for note in reader.match(None, predicate, None, names.details):
            if json.loads(lexical(note.object))["source"] == source:
                assert isinstance(note.subject, NamedNode)
                yield from (note, *reader.match(note.subject, dw("number"), None, names.details))
