"""Linking step by step, with its shortcuts, must give what grouping all offers at once gives."""

import random
from collections import defaultdict
from dataclasses import replace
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
from deepweave.integration.entities import clusters_of, offers
from deepweave.integration.entities.offers import id_of, stored_offer
from deepweave.store import add_version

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
    return page_of(chance.randrange(24), chance.choices(BOOKS, k=2))


def page_of(number, books):
    books = [
        book | {"url": f"https://x.example/{book['title']}{book.get('published', '')}"} for book in books
    ]
    records = tuple(
        AnnotatedRecord((place, place + 1), "", {name: (Value(v, v, 1),) for name, v in book.items()})
        for place, book in enumerate(books)
    )
    capture = Capture(datetime(2025, 1, 1, tzinfo=UTC) + timedelta(number), False, "page.html")
    likeness = Likeness("", ("", ""), [""] * len(books), False)
    return CapturedPage(str(number), f"shop{number % 8}", True, capture, likeness, Annotation(records))


def store(page, version, writer):
    store_page(writer, page, list(map(Verdict, statements_of(page, version, writer.names))), version)


def add(pages, version, writer):
    for page in pages:
        store(page, version, writer)
    link_pages(writer, version)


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


def stored_version(workspace, domain):
    workspace.edits.unpin(domain)  # which stores the built-in domain
    return workspace.versions.get(domain)


@pytest.mark.parametrize(("seed", "largest"), [(0, 100), (1, 100), (2, 2), (3, 3)])
def test_linking_in_steps_equals_linking_at_once(workspace, monkeypatch, seed, largest):
    for module in ("profiles", "reach"):
        monkeypatch.setattr(f"deepweave.integration.entities.{module}.LARGEST_BLOCK", largest)
    version, chance = stored_version(workspace, "books"), random.Random(seed)
    with workspace.store.writing() as writer:
        for _ in range(40):
            add([random_page(chance) for _ in range(chance.randint(1, 3))], version, writer)
            records = sorted(check(writer))
            if chance.random() < 0.1:
                decide(writer, chance.choice(("split", "undo")), [chance.choice(records)])
                check(writer)


def test_a_name_that_many_things_share_does_not_have_them_all_read(workspace, monkeypatch):
    def poems(number):
        return page_of(number, [{"title": "Poems", "published": str(1500 + number)}])

    version, read = stored_version(workspace, "books"), []
    with workspace.store.writing() as writer:
        add(map(poems, range(200)), version, writer)
        monkeypatch.setattr(offers, "stored_offer", lambda *given: read.append(given) or stored_offer(*given))
        add([poems(200)], version, writer)
        assert 100 < len(read) < 110


def test_offers_of_two_domains_that_are_linked_together_stay_apart(workspace):
    books = stored_version(workspace, "books")
    with workspace.store.writing() as writer:
        novels = add_version(writer, replace(books.ontology, name="novels", namespace="urn:novels:"))
        for version in (books, novels):
            store(page_of(1, BOOKS[3:4]), version, writer)
        link_pages(writer)
        assert len(writer.select("SELECT DISTINCT ?entity { ?record dw:entity ?entity }")[1]) == 2
