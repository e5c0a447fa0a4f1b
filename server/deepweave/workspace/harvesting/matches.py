"""Reads a search's records back from the store, where corrections have been laid over them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from decimal import Decimal

from deepweave.annotation import AnnotatedRecord, Annotation
from deepweave.forms import verdict_after
from deepweave.harvest.listing import sameness
from deepweave.integration import Entry, Ledger, is_numeric, record_iri, stored_details
from deepweave.integration.quads import CURRENT
from deepweave.ontology import Ontology
from deepweave.store import Reader, dw, lexical
from deepweave.workspace.harvesting.reports import Match, SearchReport
from deepweave.workspace.harvesting.state import Searched
from deepweave.workspace.results import page_result


def judged(reader: Reader, searched: Searched, ontology: Ontology) -> SearchReport:
    key, query, progress, resumed, _ = searched
    report = SearchReport(
        key.domain, key.source, key.query, progress.status, progress.message, progress.number
    )
    taken = {each: progress.taken[str(each)] for each in query.conditions if str(each) in progress.taken}
    report.applied = tuple(str(each) for each, how in taken.items() if how != "exactly")
    report.notes, report.resumed, report.new = list(progress.notes), resumed, progress.new
    verdicts = {True: report.matches, None: report.unjudged, False: report.others}
    first_page: dict[str, str] = {}
    for entry in filter(None, map(Ledger(reader).with_key, dict.fromkeys(progress.keys))):
        for record, match in _read(reader, entry, entry.records, ontology):
            if first_page.setdefault(sameness(record, ontology), entry.key) == entry.key:
                verdicts[verdict_after(taken, record)].append(match)
    return report


def name_of(match: Match) -> str:
    return match.iri.rpartition("/")[2]


def matches_named(reader: Reader, names: Iterable[str], ontology: Ontology) -> Iterator[Match]:
    """Those that the store still has."""
    by_page: dict[str, list[str]] = {}
    for key, _, record_id in (name.partition("-") for name in names):
        by_page.setdefault(key, []).append(record_id)
    for entry in filter(None, map(Ledger(reader).with_key, by_page)):
        yield from (match for _, match in _read(reader, entry, by_page[entry.key], ontology))


def _read(
    reader: Reader, entry: Entry, ids: Iterable[str], ontology: Ontology
) -> Iterator[tuple[AnnotatedRecord, Match]]:
    names, places = reader.names, {record_id: place for place, record_id in enumerate(entry.records)}
    iris = {record_iri(entry.key, each, names): places[each] for each in ids if each in places}
    reader.expect(iris)
    for iri, place in iris.items():
        if not (stored := stored_details(iri, reader)):
            continue
        quads = reader.match(iri, None, None, names.history if place in entry.superseded else CURRENT)
        offer, entity, marks = (
            sorted(lexical(quad.object) for quad in quads if quad.predicate == dw(name))
            for name in ("offer", "entity", "mark")
        )
        record = _typed(stored, ontology)
        shown = page_result(entry.latest.file, entry.source, Annotation((record,)), ontology.attributes)
        own_marks = tuple(mark for mark in marks if mark != "outdated")
        triples = [quad.triple for quad in quads]
        yield record, Match(shown.records[0], iri.value, "".join(offer), "".join(entity), own_marks, triples)


def _typed(record: AnnotatedRecord, ontology: Ontology) -> AnnotatedRecord:
    """The store gives numbers back as text."""
    values = {
        name: tuple(replace(each, typed=Decimal(each.typed)) for each in found)
        if is_numeric(ontology.by_name[name].kind)
        else found
        for name, found in record.values.items()
        if name in ontology.by_name
    }
    return replace(record, values=values)
