from pathlib import Path

import pytest

import deepweave
from deepweave.annotation import DomainPoll, domains

NAMES = ["Harbour Lights", "The Quiet Orchard", "Winter Crossing", "A Field Apart"]
PEOPLE = ["Maria Okafor", "Peter Lindqvist", "Helen Marsh", "Tomas Weber"]
ISBNS = ["9781999841010", "9781999841126", "9781999842307", "9781999841072"]
CARS = ["2019 Ford Fiesta", "2018 Volkswagen Golf", "2021 Toyota Yaris", "2017 Honda Civic"]
AIRLINES = ["Lufthansa", "British Airways", "Air France", "Iberia"]
ROWS = {
    "books": lambda n: f"{heading(NAMES[n])}<p>by {PEOPLE[n]}<p>Paperback<p>ISBN: {ISBNS[n]}{price(n)}",
    "automobiles": lambda n: f"{heading(CARS[n])}<p>{31 + n},200 miles<p>Petrol<p>Manual<p>£{8 + n},495",
    "airfares": lambda n: (
        f"{heading(AIRLINES[n])}<p>Depart: 0{6 + n}:25<p>From: LHR<p>Arrive: 1{n}:40<p>To: ATH"
        f"<p>Duration: 3h {n}5m<p>Nonstop{price(n)}"
    ),
    "products": lambda n: (
        f"<img src={n}.jpg>{heading(f'Steel kettle, {n + 1} litres')}<p>SKU: KT-40{n}{price(n)}"
    ),
    "library": lambda n: (
        f"{heading(NAMES[n])}<p>Author: {PEOPLE[n]}<p>Publisher: Heron Press<p>Format: Paperback"
    ),
    "archive": lambda n: (
        f"{heading(NAMES[n])}<p>How {PEOPLE[n]} planned the garden in 199{n}, and what grew."
    ),
    "news": lambda n: (
        f"<img src={n}.jpg>{heading(NAMES[n])}<p>By {PEOPLE[n]}<p>Published: March {n + 1}, 2024"
    ),
    "jobs": lambda n: f"<img src={n}.jpg>{heading(f'Welder, grade {n}')}<p>Leeds<p>Salary: £3{n},000 a year",
    "web": lambda n: f"{heading(NAMES[n])}<p>How {PEOPLE[n]} spent ${n + 2}00 on the garden, and what grew.",
}


def heading(text):
    return f'<h2><a href="/item/{len(text)}{ord(text[-1])}">{text}</a></h2>'


def price(number):
    return f"<p>Price: ${12 + 7 * number}.50</p><button>Add to cart</button>"


def page(kind):
    rows = "".join(f"<li class=result>{ROWS[kind](number)}</li>" for number in range(4))
    return deepweave.make_document(f"<h1>Search results</h1><ul class=results>{rows}</ul>", kind)


@pytest.mark.parametrize("domain", ["books", "automobiles", "airfares", "products"])
def test_each_built_in_domain_is_told_from_the_others(domain):
    assert deepweave.suggest_domain(page(domain)) == domain


@pytest.mark.parametrize("kind", ["news", "jobs", "web"])
def test_other_lists_get_no_suggestion(kind):
    assert len(deepweave.extract(page(kind))) == 4
    assert deepweave.suggest_domain(page(kind)) is None


def test_labels_do_without_prices_and_a_list_with_neither_loads_no_domain(monkeypatch):
    assert deepweave.suggest_domain(page("library")) == "books"
    asked = []
    monkeypatch.setattr(domains, "builtin_domains", lambda: asked.append(True) or ())
    assert len(deepweave.extract(page("archive"))) == 4
    assert (deepweave.suggest_domain(page("archive")), asked) == (None, [])


def suggestions(pages, domain=None):
    heard = []
    list(deepweave.extract_pages(pages, domain, on_suggestion=heard.append))
    return heard


def test_a_batch_is_judged_from_three_pages_spread_over_it(monkeypatch):
    ask, asked = DomainPoll.ask, []
    monkeypatch.setattr(DomainPoll, "ask", lambda *given: asked.append(ask(*given)))
    assert (suggestions([page("books")] * 12), len(asked)) == (["books"], 3)
    mixed = [page("books")] * 6 + [page("automobiles")] * 6
    assert (suggestions(mixed), deepweave.suggest_domain(mixed)) == ([], None)


def test_empty_and_unreadable_pages_have_no_say(tmp_path):
    pages = [tmp_path / "gone.html", deepweave.make_document("<p>No results found.</p>"), page("books")]
    assert (suggestions(pages), deepweave.suggest_domain(pages)) == (["books"], "books")


def test_a_given_domain_is_not_questioned():
    assert suggestions(page("books"), "products") == []


def test_a_failed_trial_costs_no_record(monkeypatch):
    monkeypatch.setattr(DomainPoll, "ask", lambda *_: 1 / 0)
    (result,) = deepweave.extract_pages(page("books"), on_suggestion=pytest.fail)
    assert len(result.records) == 4


def test_ingest_names_the_domain_that_fits_and_stores_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(deepweave.OntologyError, match="add --domain automobiles"):
        deepweave.Workspace().ingest(page("automobiles"))
    with pytest.raises(deepweave.OntologyError, match="one of airfares, automobiles"):
        deepweave.Workspace().ingest(page("news"))
    assert not list(Path().iterdir())
