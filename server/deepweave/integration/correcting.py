"""A user corrects a column, by one of its values, or takes that back."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime

from deepweave.annotation import AnnotatedRecord, Method, Value, analyse
from deepweave.errors import OntologyError
from deepweave.integration.copies import restored_page
from deepweave.integration.corrections import Correction, corrections_of, spot_of, with_corrections
from deepweave.integration.ledger import Entry, Ledger
from deepweave.integration.quads import CapturedPage, statements_of
from deepweave.integration.rereading import reread
from deepweave.integration.stored import find_record
from deepweave.integration.validation import Validator
from deepweave.ontology import Attribute, Ontology
from deepweave.records import Context
from deepweave.store import Names, Store, Version, backlog_quad
from deepweave.values import Kind

_MOST_EXAMPLES = 12


def plan_corrections(
    store: Store, record: str, attribute: str, to: str | None, swap: bool
) -> list[Correction]:
    """The column's correction and, for a swap, that of the other column. Nothing is written."""
    with store.reading() as reader:
        entry, _, stored, version = find_record(record, reader)
        standing = corrections_of(reader, entry.domain, entry.source)
    ontology = version.ontology
    wrong, right = ontology.attribute(attribute), ontology.attribute(to) if to else None
    if wrong is right:
        raise OntologyError(f"the column is {wrong.name} already")
    for each in (wrong, right):
        if each and each.kind is Kind.UNIT:
            raise OntologyError(f"{each.name} comes with {each.unit_of}, and has no column of its own")
    if swap and not right:
        raise OntologyError("a swap needs the other column's attribute")
    page = reread(store, entry, ontology)
    index = next((n for n, each in enumerate(page.annotation.records) if each.place == stored.place), None)
    if index is None:
        raise OntologyError("only a confirmation keeps this record; choose another of its column")
    moves = [(wrong, right), *([(right, wrong)] if swap and right else [])]
    wanted, record_read = {(a.name, b and b.name) for a, b in moves}, page.annotation.records[index]
    made = [
        each
        for each in standing
        if (each.attribute, each.to) in wanted
        and not each.is_probed
        and each.taken_from(record_read, page.spots, ontology)
    ]
    if len(made) == len(moves):  # run again, perhaps after an interruption
        return made
    labels, now = _labels(store, entry, ontology), datetime.now(UTC)
    planned = [_planned(page, index, standing, *move, ontology, labels, now) for move in moves]
    ids = {each.id for each in planned}
    mended = with_corrections(page, [*(each for each in standing if each.id not in ids), *planned], ontology)
    _check(mended, index, planned, version, store.names)
    return planned


def write_corrections(store: Store, gone: Sequence[Correction], fresh: Sequence[Correction]) -> None:
    """Of one source, whose pages then wait in the backlog. A column's former correction is replaced,
    but never a user's by Query Reset's.
    """
    first = [*gone, *fresh][0]
    with store.writing() as writer:
        names = writer.names
        standing = corrections_of(writer)
        said = {each.id for each in standing if not each.is_probed}
        fresh = [each for each in fresh if not (each.is_probed and each.id in said)]
        ids = {each.id for each in (*gone, *fresh)}
        old = [quad for each in standing if each.id in ids for quad in each.quads(names)]
        new = [quad for each in fresh for quad in each.quads(names)]
        new += [
            backlog_quad(entry.key, entry.domain, names)
            for entry in Ledger(writer).entries()
            if (entry.domain, entry.source) == (first.domain, first.source)
        ]
        writer.replace(old, new)


def _planned(
    page: CapturedPage,
    index: int,
    standing: list[Correction],
    wrong: Attribute,
    right: Attribute | None,
    ontology: Ontology,
    labels: dict[tuple[int | None, str], str],
    now: datetime,
) -> Correction:
    records, to = page.annotation.records, right.name if right else None
    seen = with_corrections(page, standing, ontology).annotation.records[index].values.get(wrong.name)
    if not seen:
        raise OntologyError(f"no column gives this record its {wrong.name}; choose a record that shows one")
    for former in standing:
        if any(
            _is_same(value, seen[0]) for _, value in former.taken_from(records[index], page.spots, ontology)
        ):
            return replace(former, to=to, time=now, is_probed=False)
    path, lead, _ = spot_of(seen[0], page.spots)
    label = labels.get((seen[0].node, wrong.name), "")
    draft = Correction(ontology.name, page.source, wrong.name, to, path, lead, False, label, [], 0, now)
    taken = [[value for _, value in draft.taken_from(each, page.spots, ontology)] for each in records]
    is_distinct = bool(lead) or "." in path.rpartition(" ")[2] or "td:" in path
    is_whole = is_distinct and all(
        _is_whole(draft, each, own, page) for each, own in zip(records, taken, strict=True)
    )
    examples = list(dict.fromkeys(value.shown for own in taken for value in own))[:_MOST_EXAMPLES]
    return replace(draft, is_whole=is_whole, examples=examples, records=sum(map(bool, taken)))


def _is_same(one: Value, other: Value) -> bool:
    return (one.node, one.shown) == (other.node, other.shown)


def _is_whole(draft: Correction, record: AnnotatedRecord, taken: list[Value], page: CapturedPage) -> bool:
    """Whether the spot holds the column's value and nothing else, wherever the record has it."""
    texts = [page.spots[node].text for node in draft.nodes_in(record, page.spots)]
    return len(texts) <= 1 and texts == [value.shown for value in taken]


def _labels(store: Store, entry: Entry, ontology: Ontology) -> dict[tuple[int | None, str], str]:
    """What the page calls its values, by their node and attribute."""
    context = Context.of(restored_page(store, entry), ontology)
    analysis = analyse(context, store.settings.min_confidence, Method())
    return {
        (fragment.cell.node.index, naming.option.attribute.name): fragment.label
        for number, row in enumerate(analysis.namings)
        for naming in row
        for fragment in [naming.option.column.by_record[number]]
    }


def _check(
    mended: CapturedPage, index: int, planned: list[Correction], version: Version, names: Names
) -> None:
    """The record that the user chose must come out right."""
    record = mended.annotation.records[index]
    for each in planned:
        if each.to and not any(
            spot_of(v, mended.spots).path == each.path for v in record.values.get(each.to, ())
        ):
            kind = version.ontology.by_name[each.to].kind
            raise OntologyError(
                f"{each.to} is of the kind {kind}, and {each.examples[0]!r} is not clearly one"
            )
    verdict = Validator(version.ontology).check([statements_of(mended, version, names)[index]])[0]
    targets = {version.ontology.namespace + each.to for each in planned if each.to}
    for fault in verdict.faults:
        if not fault.statement or fault.statement[0].value in targets:
            raise OntologyError(f"the record would be invalid: {fault.reason}")
