import json
from pathlib import Path
from random import Random

import pytest

import deepweave

WORDS = ["Salt", "Harbour", "Winter", "Glass", "River", "Orchard", "Lantern", "Paper", "Night", "Garden"]
PEOPLE = ["Anna Lindqvist", "Peter Okafor", "Maria Santos", "David Chen", "Laura Novak"]
_SITES = {
    "tide": "<li class=book><h3><a href=/b/{0}>{1}</a></h3><p class=by>by {2}</p><p>Shelf: A{0}</p>"
    "<span class=price>${3}</span></li>",
    "moss": "<li class=card><b>{3} EUR</b><h2><a href=/item?id={0}>{1}</a></h2><i>Author: {2}</i></li>",
}


def _page(site, seed):
    random = Random(seed)
    books = [
        (
            random.randrange(10**6),
            " ".join(random.sample(WORDS, 3)),
            random.choice(PEOPLE),
            f"{9 + seed}.{n}5",
        )
        for n in range(5)
    ]
    records = "".join(_SITES[site].format(*book) for book in books)
    return books, (
        f"<title>Search</title><nav class={site}><a href=/{site}>{site} home</a></nav>"
        f"<main id={site}><ul class={site}>{records}</ul></main><footer>All about {site}</footer>"
    )


@pytest.fixture(scope="session")
def batch(tmp_path_factory):
    """Enough pages of one site for a template, a second site without a host, and a bad page."""
    folder = tmp_path_factory.mktemp("batch") / "shop"
    folder.mkdir()
    for seed in range(62):
        (folder / f"{seed}.html").write_text(_page("moss" if seed in (7, 30) else "tide", seed)[1])
    (folder / "9.html").write_text("")
    return folder


@pytest.fixture(scope="session")
def wrapper(batch):
    examples = batch.parent / "examples.jsonl"
    lines = [
        {"page": "shop/0.html", "fields": {"title": title, "author": author, "price": f"${price}"}}
        for _, title, author, price in _page("tide", 0)[0][:3]
    ]
    examples.write_text("".join(json.dumps(line) + "\n" for line in lines))
    deepweave.learn(examples, styles=False).save(batch.parent / "tide.wrapper")
    return batch.parent / "tide.wrapper"


@pytest.fixture(scope="session")
def plain():
    """Outcomes in a form that compares, with each page by its last name."""

    def plain(outcomes):
        return [
            (Path(each.name).name, each.cause)
            if isinstance(each, deepweave.PageError)
            else (Path(each.page).name, each.source, each.annotation, [r.source for r in each.records])
            for each in outcomes
        ]

    return plain


@pytest.fixture(scope="session")
def expected(batch, plain):
    return plain(deepweave.extract_pages(batch, "books", jobs=1))


@pytest.fixture
def stored(tmp_path_factory):
    """Ingests batches into a new store, and gives its reports and all its quads but those of the clock."""

    def stored(*batches, **options):
        settings = deepweave.load_settings(store=tmp_path_factory.mktemp("store"), base_iri="urn:x:")
        reports = []
        with deepweave.Workspace(settings=settings) as workspace:
            for pages, wrapper in batches:
                report = workspace.ingest(pages, "books", wrapper=wrapper, on_page=lambda _: None, **options)
                reports.append((report.pages, list(map(str, report.failures))))
            rows = workspace.query("SELECT * { { ?s ?p ?o } UNION { GRAPH ?g { ?s ?p ?o } } }")
        return reports, {str(row) for row in rows if ":ontology/" not in row["s"] or "observed" in row["p"]}

    return stored
