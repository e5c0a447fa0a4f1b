import itertools

import pytest

from deepweave import DeepweaveError
from deepweave.errors import NotFoundError

DUNE = {"title": "Dune", "author": "Frank Herbert"}
ISBN, OTHER_ISBN = "9780441013593", "9780340960196"
JOBS = """
@prefix : <urn:test:jobs:> . @prefix dw: <urn:deepweave:vocab:> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
<urn:test:jobs> a owl:Ontology ; dw:prefix "jobs" . :Job a owl:Class .
:title a owl:DatatypeProperty ; dw:kind "name" %s .
:employer a owl:DatatypeProperty ; dw:kind "organization" .
:reference a owl:DatatypeProperty ; dw:kind "code" %s .
"""


def groups(workspace):
    """The sources of each entity's current records."""
    rows = workspace.query("SELECT ?e ?s { ?r dw:entity ?e ; dw:source/rdfs:label ?s } ORDER BY ?e ?s")
    return sorted(
        "".join(row["s"] for row in own) for _, own in itertools.groupby(rows, lambda row: row["e"])
    )


def record_of(workspace, source):
    return workspace.query(f'SELECT ?r {{ ?r dw:entity [] ; dw:source/rdfs:label "{source}" }}')[0]["r"]


def flight(number, date="2025-05-01", **values):
    return {"flightNumber": number, "date": date, "price": 90, **values}


def car(mileage=81234, unit="km", **values):
    return {
        "make": "Honda",
        "model": "Civic",
        "year": 2012,
        "mileage": mileage,
        "mileageUnit": unit,
        **values,
    }


@pytest.mark.parametrize(
    ("domain", "one", "other", "reason"),
    [
        (
            "books",
            {"title": "Dune", "isbn": ISBN},
            {"title": "Wüstenplanet", "isbn": ISBN},
            f"same isbn {ISBN}",
        ),
        (
            "products",
            {"name": "A", "gtin": "036000291452"},
            {"name": "B", "gtin": "00036000291452"},
            "same gtin 0036000291452",
        ),
        (
            "automobiles",
            car(vin="1HGCM82633A004352"),
            car(9, vin="1HGCM82633A004352"),
            "same vin 1HGCM82633A004352",
        ),
        ("airfares", flight("BA 0117"), flight("ba117"), "same flightNumber and date BA117 2025-05-01"),
        ("books", DUNE, {"title": "DUNE", "author": "Herbert, F."}, "alike in title, author"),
        (
            "books",
            DUNE | {"title": "Dune (Second Edition)"},
            DUNE | {"edition": "2nd"},
            "alike in title, author, edition",
        ),
        (
            "books",
            DUNE | {"title": "Dune: A Novel", "published": "2005"},
            DUNE | {"published": "2005-08"},
            "alike in title, author, published",
        ),
        (
            "products",
            {"name": "Acme X-200 Wireless Mouse"},
            {"name": "ACME Wireless Mouse X200"},
            "alike in name",
        ),
        (
            "automobiles",
            car(location="Leeds"),
            car(location="Leeds, West Yorkshire"),
            "alike in make, model, year, mileage, location",
        ),
    ],
)
def test_joins_and_keeps_the_reason(workspace, list_in, domain, one, other, reason):
    list_in("a", one, domain=domain)
    list_in("b", other, domain=domain)
    members = workspace.entities.get(record_of(workspace, "a")).members
    assert [(each.source, each.reason) for each in members] == [("a", reason), ("b", reason)]
    assert [row["why"] for row in workspace.query("SELECT ?why { [] dw:linkReason ?why }")] == [reason] * 2


@pytest.mark.parametrize(
    ("domain", "one", "other"),
    [
        ("books", DUNE | {"isbn": ISBN}, DUNE | {"isbn": OTHER_ISBN}),
        ("books", DUNE | {"format": "Hardcover"}, DUNE | {"title": "Dune (Paperback)"}),
        ("books", DUNE | {"title": "Dune, 2nd Edition"}, DUNE | {"title": "Dune, 3rd Edition"}),
        ("books", DUNE | {"title": "Dune, 2nd Edition"}, DUNE),
        ("books", DUNE | {"published": "1965"}, DUNE | {"published": "2005"}),
        ("books", DUNE | {"title": "Dune: Book 1"}, DUNE | {"title": "Dune: Book 2"}),
        ("books", DUNE | {"title": "Learning C++"}, DUNE | {"title": "Learning C#"}),
        ("books", DUNE, DUNE | {"author": "Frank Miller"}),
        ("books", {"title": "Dune"}, {"title": "Dune"}),
        ("products", {"name": "Mouse", "sku": "A-100"}, {"name": "Mouse", "sku": "A-100"}),
        ("airfares", flight("BA117"), flight("BA117", "2025-05-02")),
        ("airfares", flight("117"), flight("117")),
        ("automobiles", car(location="Leeds"), car(unit="mi", location="Leeds")),
    ],
)
def test_keeps_apart(workspace, list_in, domain, one, other):
    list_in("a", one, domain=domain)
    list_in("b", other, domain=domain)
    assert groups(workspace) == ["a", "b"]


@pytest.mark.parametrize("order", ["abcd", "dcba", "cadb"])
def test_what_fits_two_editions_joins_neither_in_any_order(workspace, list_in, order):
    records = {
        "a": DUNE | {"format": "Paperback", "isbn": ISBN},
        "b": DUNE | {"format": "Hardcover"},
        "c": DUNE,
        "d": DUNE | {"format": "Paperback"},
    }
    for source in order:
        list_in(source, records[source])
    assert groups(workspace) == ["ad", "b", "c"]


def test_what_a_shop_lists_twice_is_two_things_unless_the_seller_differs(workspace, list_in):
    list_in("a", DUNE | {"price": 5}, DUNE | {"price": 25})
    list_in("b", DUNE)
    assert groups(workspace) == ["a", "a", "b"]
    workspace.sources.remove("a")
    list_in("a", DUNE | {"seller": "Ann"}, DUNE | {"seller": "Bob"})
    assert groups(workspace) == ["aab"]


def test_a_vaguer_record_on_the_same_page_is_another_thing(workspace, list_in):
    list_in("a", DUNE | {"format": "Paperback"}, DUNE)
    assert groups(workspace) == ["a", "a"]


def test_a_users_domain_has_default_keys_and_can_name_its_own(workspace, list_in, tmp_path):
    jobs = tmp_path / "jobs.ttl"
    jobs.write_text(JOBS % ("", ""))
    for source, employer, reference in [("a", "Acme", "X1"), ("b", "Acme Ltd", "X2"), ("c", "Bolt", "X1")]:
        list_in(source, {"title": "Welder", "employer": employer, "reference": reference}, domain=jobs)
    assert groups(workspace) == ["ab", "c"]
    jobs.write_text(JOBS % ('; dw:key "main"', '; dw:key "supporting"'))
    list_in("d", {"title": "Cook"}, domain=jobs)
    assert groups(workspace) == ["ac", "b", "d"]


def test_an_iri_lasts_and_a_join_leaves_a_redirect(workspace, list_in):
    list_in("a", DUNE)
    entities = workspace.entities
    first = entities.get(record_of(workspace, "a")).iri
    list_in("b", DUNE)
    list_in("c", {"title": "Der Wüstenplanet"})
    list_in("d", {"title": "Diuna"})
    lone = [entities.get(record_of(workspace, source)).iri for source in "cd"]
    assert entities.get(record_of(workspace, "b")).iri == first
    entities.join(lone)
    joined = entities.join([lone[0], first])
    assert len(joined.members) == 4
    assert [entities.get(iri) for iri in (first, *lone)] == [joined] * 3
    redirects = workspace.query("SELECT ?to { [] dcterms:isReplacedBy ?to }")
    assert [row["to"] for row in redirects] == [joined.iri] * 2
    assert workspace.query("SELECT ?e { ?e a dw:Entity }") == [{"e": joined.iri}]


@pytest.mark.parametrize("leaving", "ab")
def test_a_split_outlasts_captures_and_corrections_until_it_is_undone(workspace, list_in, leaving):
    book = DUNE | {"isbn": ISBN, "url": "https://shop.example/dune"}
    list_in("a", book | {"price": 9})
    list_in("b", book | {"price": 9})
    before = workspace.entities.get(record_of(workspace, "a")).iri
    apart = workspace.entities.split(record_of(workspace, leaving))
    assert [(each.source, each.reason) for each in apart.members] == [(leaving, "split off by a user")]
    assert workspace.ask(f"ASK {{ <{apart.iri}> dw:splitFrom <{before}> . <{before}> a dw:Entity }}")
    list_in(leaving, book | {"price": 8}, day=2)
    corrected = record_of(workspace, leaving)
    workspace.edits.correct(corrected, {"title": ["Dune Messiah"]})
    assert groups(workspace) == ["a", "b"]
    assert workspace.entities.get(corrected).iri == apart.iri
    workspace.entities.undo(apart.iri)
    assert groups(workspace) == ["ab"]


def test_a_join_outlasts_annotation_and_a_move_to_another_source(workspace, list_in, save):
    list_in("a", DUNE)
    page = save("c/page.html", [{"title": "Diuna"}])
    workspace.ingest(page, "books")
    records = [row["r"] for row in workspace.query("SELECT ?r { ?r a dw:Record }")]
    joined = workspace.entities.join(records)
    workspace.edits.add("books", "shelf", "text")
    workspace.ingest(page, "books", source="b")
    members = workspace.entities.get(joined.iri).members
    assert [(each.source, each.reason) for each in members] == [(s, "joined by a user") for s in "ab"]
    assert len(workspace.query("SELECT * { ?offer a dw:Offer }")) == 2


def test_a_record_that_turns_out_to_show_a_known_offer_leaves_a_redirect(workspace, list_in):
    link = {"url": "https://shop.example/dune"}
    list_in("a", {"title": "Dune"} | link, query="dune")
    list_in("a", {"title": "Add to cart"} | link, query="herbert")
    right, wrong = workspace.query("SELECT * { ?r books:title ?t ; dw:entity ?e } ORDER BY DESC(?t)")
    workspace.edits.correct(wrong["r"], {"title": "Dune"})
    assert workspace.entities.get(wrong["e"]).iri == right["e"]


def test_refuses_what_makes_no_sense(workspace, list_in):
    list_in("a", DUNE)
    list_in("b", {"name": "Mouse"}, domain="products")
    book, mouse = record_of(workspace, "a"), record_of(workspace, "b")
    for references, cause in [([book, mouse], "one domain"), ([book, book], "two different offers")]:
        with pytest.raises(DeepweaveError, match=cause):
            workspace.entities.join(references)
    with pytest.raises(DeepweaveError, match="is an entity"):
        workspace.entities.split(workspace.entities.get(book).iri)
    for unknown in ("", "abc", "no such> thing"):
        with pytest.raises(NotFoundError):
            workspace.entities.get(unknown)


def test_linking_reads_only_the_offers_that_share_a_block(workspace, list_in, monkeypatch):
    from deepweave.integration.entities import offers

    list_in("a", DUNE, *(DUNE | {"title": f"Atlas {number}"} for number in range(50)))
    read, stored_offer = [], offers.stored_offer
    monkeypatch.setattr(offers, "stored_offer", lambda *given: read.append(given[0]) or stored_offer(*given))
    list_in("b", DUNE)
    assert len(read) == 2
