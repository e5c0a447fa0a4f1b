"""Decides whether a page is new, and which records its capture supersedes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from deepweave.integration.ledger import Capture, Entry, Ledger
from deepweave.integration.likeness import short_hash, superseded
from deepweave.integration.quads import CapturedPage, record_ids
from deepweave.integration.validation import Verdict
from deepweave.ontology import Ontology
from deepweave.store import Version


def known_entry(page: CapturedPage, same_text: list[Entry]) -> Entry | None:
    """A source named after a folder changes when the page is copied, so the text alone identifies a page.

    Only the user's word, or another host, makes the same text a page of a second source.
    """
    for entry in same_text:
        if entry.source == page.source:
            return entry
    for entry in same_text:
        if page.source_is_given:
            if not entry.source_is_given:
                return entry
        elif entry.source_is_given or not (entry.latest.address and page.capture.address):
            return entry
    return None


def new_entry(page: CapturedPage, verdicts: Sequence[Verdict], version: Version) -> Entry:
    accepted = [index for index, verdict in enumerate(verdicts) if verdict.accepted]
    ids = record_ids(page.annotation.records)
    return Entry(
        source=page.source,
        source_is_given=page.source_is_given,
        digest=page.digest,
        domain=version.ontology.name,
        version=version.number,
        appearance=page.appearance,
        annotation=_reading_hash(page, verdicts, version.ontology),
        records=tuple(ids[index] for index in accepted),
        likeness=page.likeness._replace(
            frames=list(page.likeness.frames), things=[page.likeness.things[index] for index in accepted]
        ),
        captures=(page.capture,),
        locations=(),
        paths=(),
        wrapper=page.wrapped.wrapper if page.wrapped else "",
    ).seen_at(page.capture)


def _reading_hash(page: CapturedPage, verdicts: Sequence[Verdict], ontology: Ontology) -> str:
    """Of all that decides the records' quads, apart from their provenance."""
    records = page.annotation.records
    kinds = [
        ontology.by_name[name].kind for name in sorted({name for each in records for name in each.values})
    ]
    faults = [verdict.faults for verdict in verdicts]
    return short_hash(ontology.class_name, *page.details, kinds, faults, page.confirmed, page.wrapped)


def merged(known: Entry, fresh: Entry, ledger: Ledger) -> tuple[Entry, bool]:
    """The known entry, with what seeing its text again has taught, and whether it takes the fresh records."""
    entry = replace(known.seen_at(fresh.latest), captures=_captures(known, fresh.latest, ledger))
    if known.records and not fresh.records:
        return entry, False
    if fresh.source_is_given:
        entry = replace(entry, source=fresh.source, source_is_given=True)
    if known.latest.address and not fresh.latest.address and entry.source == known.source:
        return entry, False  # its links would turn relative
    return read_as(entry, fresh), True


def read_as(entry: Entry, fresh: Entry) -> Entry:
    reading = ("version", "appearance", "annotation", "records", "likeness", "wrapper")
    return replace(entry, **{name: getattr(fresh, name) for name in reading})


def _captures(known: Entry, seen: Capture, ledger: Ledger) -> tuple[Capture, ...]:
    """A later file date alone is no new capture: a touched old page must not displace a newer one."""
    captures = known.captures
    if any(capture.time == seen.time for capture in captures):
        return captures
    if captures[0].time_is_guess and seen.time < captures[0].time:
        return (seen, *captures[1:])
    if seen.time_is_guess:
        # Unless the file has held a newer capture in between: then the site went back to its earlier text.
        between = (
            other for other in ledger.neighbours(known) if known.latest.time < other.latest.time < seen.time
        )
        if not any(seen.path in other.paths for other in between):
            return captures
    return tuple(sorted((*captures, seen), key=lambda capture: capture.time))


def settle(entry: Entry, known: Entry | None, ledger: Ledger) -> tuple[Entry, list[tuple[Entry, Entry]]]:
    """Say which records are superseded. Each pair of pages is judged alone, so order plays no part."""
    neighbours = ledger.neighbours(entry)
    former = ledger.neighbours(known) if known else []
    own_keys = {entry.key, known.key if known else None}
    keys, former_keys = ({other.key for other in others} for others in (neighbours, former))
    changed = []
    for other in {other.key: other for other in (*neighbours, *former) if other.key not in own_keys}.values():
        hidden = _superseded_by(other, [entry] if other.key in keys else [])
        if known and other.key in former_keys and _superseded_by(other, [known]) - hidden:
            # What the page used to supersede is current again, unless a third page supersedes it too.
            third = [each for each in ledger.neighbours(other) if each.key not in own_keys]
            hidden |= _superseded_by(other, third)
        else:
            hidden |= other.recaptured
        if hidden != other.recaptured:
            changed.append((other, replace(other, recaptured=hidden)))
    return replace(entry, recaptured=_superseded_by(entry, neighbours)), changed


def _superseded_by(entry: Entry, neighbours: list[Entry]) -> frozenset[int]:
    if entry.outlived > entry.latest.time.timestamp():
        return frozenset(range(len(entry.records)))
    found: set[int] = set()
    for other in neighbours:
        if other.latest.time > entry.latest.time and len(found) < len(entry.records):
            is_exact = entry.latest.address_is_exact and other.latest.address_is_exact
            found |= superseded(entry.likeness, other.likeness, is_exact)
    return frozenset(found)
