"""A small plant domain and its shops. The pages go through the real extractor."""

from dataclasses import replace

import pytest
from pyoxigraph import DefaultGraph

from deepweave import Workspace
from deepweave.settings import default_settings
from deepweave.store import dw, lexical, term

HEADER = """@prefix : <https://example.org/plants#> .
@prefix common: <urn:deepweave:common:> .
@prefix dw: <urn:deepweave:vocab:> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix sh: <http://www.w3.org/ns/shacl#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
"""
DOMAIN = """
<https://example.org/plants> a owl:Ontology ; dw:prefix "plants" .
:Plant a owl:Class .
:name a owl:DatatypeProperty ; dw:kind "name" ; dw:required true .
:price a owl:DatatypeProperty ; dw:kind "money" ; dw:probability 0.9 ; skos:altLabel "now" .
:listPrice a owl:DatatypeProperty ; dw:kind "money" ; dw:exceeds :price ; skos:altLabel "was" .
:currency a owl:DatatypeProperty ; dw:kind "unit" ; dw:unitOf :price .
:grower a owl:DatatypeProperty ; dw:kind "organization" ; skos:altLabel "grown by" .
:light a owl:DatatypeProperty ; dw:kind "choice" ; dw:instance "Full sun", "Shade", "Half shade" .
:petals a owl:DatatypeProperty ; dw:kind "text" .
:url a owl:ObjectProperty ; dw:kind "link" .
"""
PLANTS = [
    ("Alpine Aster", 7.5, 9.9, "Hillside Nursery", "Full sun", "Loam", 34),
    ("Creeping Phlox", 12.25, 20.0, "Brook Farm Ltd", "Shade", "Chalk", 5),
    ("Dwarf Iris", 4.8, 6.1, "Greenacre Growers", "Full sun", "Sandy peat", 6),
    ("Meadow Sage", 15.0, 18.45, "Old Mill Gardens", "Half shade", "Clay", 4),
    ("Wood Anemone", 6.35, 11.0, "Hillside Nursery", "Shade", "Leaf mould", 7),
]
_ITEM = """<li class="hit"><h3><a href="/plant/{number}">{0}</a></h3>
<p>Now: <b>${1:.2f}</b></p><p>Was: <s>${2:.2f}</s></p><p>Grown by: {3}</p><p>Light: {4}</p>
<p>Petals: {6}</p>{extra}</li>"""


class Garden:
    """A store with the plant domain."""

    plants = PLANTS

    def __init__(self, folder):
        self.folder = folder
        self.workspace = Workspace(folder / "store", settings=replace(default_settings(), learn=False))
        self.edits = self.workspace.edits
        self.domain_file = self.file("plants.ttl", DOMAIN)

    def file(self, name, turtle):
        (path := self.folder / name).write_text(HEADER + turtle)
        return path

    def variant(self, extra="", old="", new=""):
        return self.file("variant.ttl", DOMAIN.replace(old, new) + extra)

    def page(self, name, extra="<p>Soil: {5}</p>", plants=PLANTS, head=""):
        items = (
            _ITEM.format(
                *row, number=len(row[0]) * 100 + row[6], extra=extra.format(*row, saving=row[2] - row[1])
            )
            for row in plants
        )
        (path := self.folder / name).parent.mkdir(exist_ok=True)
        path.write_text(
            f'<html lang="en"><head><title>Search results</title>{head}</head><body>'
            '<nav><a href="/">Home</a> <a href="/help">Help</a></nav>'
            f"<main><ul>{''.join(items)}</ul></main></body></html>"
        )
        return path

    def ingest(self, page, **options):
        return self.workspace.ingest(page, "plants" if self.is_started else self.domain_file, **options)

    @property
    def is_started(self):
        return (self.folder / "store").exists()

    @property
    def version(self):
        return self.workspace.versions.get("plants")

    def quads(self):
        """Records, captures, faults and details, whatever version read them. Redirects outlast a rollback."""
        with self.workspace.store.reading() as reader:
            names = reader.names
            graphs = (DefaultGraph(), names.history, names.set_aside, names.details)
            bookkeeping = {dw("annotatedWith"), dw("ledger"), term("dcterms", "isReplacedBy")}
            return {
                q for g in graphs for q in reader.match(None, None, None, g) if q.predicate not in bookkeeping
            }

    def rows(self, query):
        with self.workspace.store.reading() as reader:
            rows = reader.select(f"PREFIX : <https://example.org/plants#> {query}")[1]
        return [tuple(map(lexical, row)) for row in rows]

    def column(self, attribute):
        """By the plant's name."""
        return dict(self.rows(f"SELECT ?name ?value {{ ?record :name ?name ; :{attribute} ?value }}"))

    def record(self, name):
        return self.rows(f'SELECT ?record {{ ?record :name "{name}" }}')[0][0]


@pytest.fixture
def no_java(monkeypatch):
    """HermiT takes a second a change."""
    monkeypatch.setattr("deepweave.evolution.checks.consistency._has_java", lambda: False)


@pytest.fixture
def new_garden():
    return Garden


@pytest.fixture
def bare(tmp_path):
    return Garden(tmp_path)


@pytest.fixture
def garden(bare, no_java):
    bare.ingest(bare.page("a/results.html"))
    return bare


@pytest.fixture
def refusal():
    """The conflicts of an edit that must be refused."""
    from deepweave.evolution.checks import RefusedError

    def conflicts(edit, *arguments, **options):
        with pytest.raises(RefusedError) as refused:
            edit(*arguments, **options)
        return refused.value.report.conflicts

    return conflicts
