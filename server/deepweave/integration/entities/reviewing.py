"""Shows an entity, and takes a user's word on which offers belong together."""

from __future__ import annotations

import re
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from pyoxigraph import NamedNode

from deepweave.errors import DeepweaveError, NotFoundError, StoreError
from deepweave.integration.entities.clustering import JOIN, SPLIT
from deepweave.integration.entities.linking import Linking
from deepweave.integration.entities.naming import REPLACED_BY
from deepweave.integration.entities.offers import Offer, entity_iri, id_of, stored_offer
from deepweave.integration.ledger import Ledger
from deepweave.integration.quads import CURRENT, record_iri
from deepweave.integration.stored import last_part, stored_details
from deepweave.ontology.terms import split_iri
from deepweave.store import Reader, Writer, dw, lexical


@dataclass(frozen=True)
class Member:
    """An offer, as its newest record shows it."""

    record: str
    source: str
    name: str  # its headline, or else its text
    reason: str


@dataclass(frozen=True)
class Entity:
    iri: str
    domain: str
    members: tuple[Member, ...]


def entity_of(reader: Reader, reference: str) -> Entity:
    """A reference is the IRI of a record or an entity, or that IRI's last part."""
    first = _offers(reader, reference)[0]
    members = (_member(offer, reader) for offer in _offers(reader, first.entity))
    ordered = tuple(sorted(members, key=lambda member: (member.source, member.record)))
    return Entity(entity_iri(first.entity, reader.names).value, first.domain, ordered)


def decide(writer: Writer, action: Literal["join", "split", "undo"], references: Sequence[str]) -> Entity:
    """The result is the entity that the first reference then has."""
    found = [_offers(writer, reference) for reference in references]
    offers = {offer.id: offer for own in found for offer in (own[:1] if action == JOIN else own)}
    if len(offers) < 1 + (action == JOIN):
        raise DeepweaveError(f"{action} needs {'two different offers' if action == JOIN else 'a record'}")
    if len(domains := sorted({offer.domain for offer in offers.values()})) > 1:
        raise DeepweaveError(f"an entity lies within one domain, and these are of {' and '.join(domains)}")
    if action == SPLIT and (whole := [each for each in references if "-" not in last_part(each)]):
        raise DeepweaveError(f"{whole[0]}: is an entity; name the records that are to leave it")
    linking, decision = Linking(writer), f"{action} {secrets.token_hex(8)}"
    for offer in map(linking.offers.now, offers):
        decisions = {JOIN: offer.decisions | {decision}, SPLIT: frozenset([decision])}
        linking.offers.change(offer._replace(decisions=decisions.get(action, frozenset())))
    linking.write()
    return entity_of(writer, stored_offer(found[0][0].id, writer).entity)


def _offers(reader: Reader, reference: str) -> list[Offer]:
    names, name = reader.names, last_part(reference)
    records: list[object] = []
    graphs = (CURRENT, names.history)
    if re.fullmatch("[0-9a-f]+", name):
        iri = entity_iri(name, names)
        for redirect in reader.match(iri, REPLACED_BY, None, CURRENT):
            iri = entity_iri(id_of(redirect.object), names)
        records += [quad.subject for graph in graphs for quad in reader.match(None, dw("entity"), iri, graph)]
    else:
        records.append(names.iri("record", name))
    offers = {
        id_of(quad.object)
        for record in records
        if isinstance(record, NamedNode)
        for graph in graphs
        for quad in reader.match(record, dw("offer"), None, graph)
    }
    if not offers:
        raise NotFoundError(
            f"{reference}: the store has no such record or entity; give its IRI, as a query shows it"
        )
    return [stored_offer(offer, reader) for offer in sorted(offers)]


def _member(offer: Offer, reader: Reader) -> Member:
    names, newest = reader.names, offer.sightings[-1]
    iri, entry = record_iri(newest.page, newest.record, names), Ledger(reader).with_key(newest.page)
    record = stored_details(iri, reader)
    if not (entry and record):
        raise StoreError("a command was interrupted while it wrote this entity's records; run it again")
    roles = reader.match(names.version(entry.domain, entry.version), dw("nameAttribute"), None, names.catalog)
    headlines = (record.values.get(split_iri(lexical(quad.object))[1], ()) for quad in roles)
    name = next((str(values[0].typed) for values in headlines if values), record.text)
    return Member(iri.value, entry.source, name, offer.reason)
