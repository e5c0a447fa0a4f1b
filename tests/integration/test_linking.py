"""Linking step by step, with its shortcuts, must give what grouping all offers at once gives."""

import random
from collections import defaultdict
from datetime import UTC, datetime, timedelta

import pytest

from deepweave.annotation import AnnotatedRecord, Annotation, Value
from deepweave.integration import (
    Capture,
    CapturedPage,
    Likeness,
    Verdict,
    decide,
    link_pages,
    statements_of,
    store_page,
)
from deepweave.integration.entities import clusters_of
from deepweave.integration.entities.offers import id_of, stored_offer

BOOKS = [
    {"title": "Dune", "author": "Frank Herbert"},
    {"title": "Dune", "author": "Frank Herbert", "format": "Paperback"},
    {"title": "Dune", "author": "F. Herbert", "format": "Hardcover"},
    {"title": "Dune", "isbn": "9780441013593"},
    {"title": "Emma", "author": "Jane Austen"},
    {"title": "Emma", "author": "Jane Austen", "isbn": "9780441013593"},
    {"title": "Atlas"},
]
LINKS = """SELECT ?record ?offer ?entity ?reason ?mark {
    ?record a dw:Record OPTIONAL { ?record dw:offer ?offer ; dw:entity ?entity . ?entity a dw:Entity }
    OPTIONAL { ?record dw:linkReason ?reason } OPTIONAL { ?record dw:mark ?mark }
}"""


def random_page(chance):
    """Few numbers, so that some pages come again, read differently."""
    number = chance.randrange(24)
    books = [book | {"url": f"https://x.example/{book['title']}"} for book in chance.choices(BOOKS, k=2)]
    records = tuple(
        AnnotatedRecord((place, place + 1), "", {name: (Value(v, v, 1),) for name, v in book.items()})
        for place, book in enumerate(books)
    )
    capture = Capture(datetime(2025, 1, 1, tzinfo=UTC) + timedelta(number), False, "page.html")
    likeness = Likeness("", ("", ""), ["", ""], False)
    return CapturedPage(str(number), f"shop{number % 8}", True, capture, likeness, Annotation(records))


def check(reader):
    rows = reader.select(LINKS)[1]
    offers = {id_of(row[1]): stored_offer(id_of(row[1]), reader) for row in rows}
    assert len(rows) == len({row[0] for row in rows})
    entities = defaultdict(dict)
    for record, offer, entity, reason, mark in rows:
        entities[entity][id_of(offer)] = reason.value if reason else ""
        last = offers[id_of(offer)].sightings[-1]
        assert bool(mark) == (not id_of(record).startswith(last.page))
    profiles = {name: offer.profile for name, offer in offers.items()}
    expected = clusters_of(profiles, {name: offer.decisions for name, offer in offers.items()})
    assert sorted(entities.values(), key=min) == sorted(expected, key=min)
    assert {row[0] for row in reader.select("SELECT ?e { ?e a dw:Entity }")[1]} == set(entities)
    heirs = dict(reader.select("SELECT ?old ?heir { ?old dcterms:isReplacedBy ?heir }")[1])
    assert set(heirs.values()) <= set(entities)
    assert set(heirs).isdisjoint(entities)
    return [row[0].value for row in rows]


@pytest.mark.parametrize("seed", range(3))
def test_linking_in_steps_equals_linking_at_once(workspace, seed):
    workspace.edits.unpin("books")  # which stores the built-in domain
    version, chance = workspace.versions.get("books"), random.Random(seed)
    with workspace.store.writing() as writer:
        for _ in range(40):
            for page in (random_page(chance) for _ in range(chance.randint(1, 3))):
                verdicts = list(map(Verdict, statements_of(page, version, writer.names)))
                store_page(writer, page, verdicts, version)
            link_pages(writer, version)
            records = sorted(check(writer))
            if chance.random() < 0.1:
                decide(writer, chance.choice(("split", "undo")), [chance.choice(records)])
                check(writer)
