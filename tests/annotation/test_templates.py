import pickle
from dataclasses import replace
from random import Random

import pytest

import deepweave
from deepweave.annotation import Method, analyse
from deepweave.annotation.templates.template import learn_template
from deepweave.ontology import lexicon_of, load_ontology
from deepweave.pages import make_document, skim_page
from deepweave.records import Glance
from deepweave.workspace.templates import learn_templates

BOOKS = lexicon_of(load_ontology("books"))
WORDS = "Salt Harbour Winter Glass River Orchard Lantern Paper Night Garden Copper Atlas".split()  # noqa: SIM905
PEOPLE = ["Anna Lindqvist", "Peter Okafor", "Maria Santos", "David Chen", "Laura Novak", "James Whitfield"]


def card(random, extra="", price=None, classes="book"):
    title, cost = " ".join(random.sample(WORDS, 3)), random.randint(500, 4000) / 100
    if price is None:
        price = f"<span class=amount>${cost:.2f}</span>"
        if random.random() < 0.3:
            price += f" <span class=deal>${cost * 0.8:.2f}</span>"
    return (
        f"<li class='{classes}'><h3><a href='/book/{random.randrange(10**6)}'>{title}</a></h3>"
        f"<p class=by>by {random.choice(PEOPLE)}</p><p>{random.choice(['Paperback', 'Hardcover'])}</p>"
        f"<p class=cost>{price}</p>{extra}<button>Add to cart</button></li>"
    )


def html(seed, count=10, above="", more=""):
    random = Random(seed)
    cards = "".join(card(random) for _ in range(count))
    return (
        "<title>Search</title><nav><a href=/>Home</a> <a href=/help>Help</a></nav>"
        f"<main>{above}<ul class=results>{cards}{more}</ul></main><footer>Tidewater Books</footer>"
    )


def glance(text):
    return Glance(skim_page(make_document(text, address="https://shop.example/search")), BOOKS)


def searched(text):
    return analyse(glance(text).context, 0.5, Method())


def values(analysis):
    return [
        (
            record.place,
            record.text,
            {n: [(v.typed, v.shown, v.node) for v in vs] for n, vs in record.values.items()},
        )
        for record in analysis.annotation.records
    ]


@pytest.fixture(scope="module")
def template():
    samples = [glance(html(seed)) for seed in range(6)]
    learned = learn_template([(each, analyse(each.context, 0.5, Method())) for each in samples])
    return pickle.loads(pickle.dumps(learned))  # as it reaches a worker


@pytest.mark.parametrize("seed", range(100, 105))
def test_a_further_page_gives_what_the_search_gives_without_a_search(template, seed):
    replayed = template.analyse(glance(html(seed)), 0.5)
    assert replayed.readings == []
    assert values(replayed) == values(searched(html(seed)))
    assert {"title", "author", "format", "price", "url"} <= replayed.annotation.records[0].values.keys()


def test_one_result_is_found(template):
    assert len(template.analyse(glance(html(7, count=1)), 0.5).annotation.records) == 1


def test_a_field_that_no_sample_had_is_not_lost(template):
    page = html(8, more=card(Random(1), extra="<p>ISBN: 9780441013593</p>"))
    assert (
        template.analyse(glance(page), 0.5).annotation.records[-1].values["isbn"][0].typed == "9780441013593"
    )


def test_only_the_record_with_something_new_is_searched(template):
    page = html(8, count=20, more=card(Random(1), extra="<p>ISBN: 9780441013593</p>"))
    analysis = template.analyse(glance(page), 0.5)
    assert analysis.readings == []
    assert "isbn" in analysis.annotation.records[-1].values
    assert values(analysis) == values(searched(page))


def test_a_unit_in_an_element_of_its_own_is_read_from_each_record():
    def cars(seed):
        random = Random(seed)
        rows = (
            f"<li class=car><h3><a href=/{n}>Ford Focus {random.choice(WORDS)}</a></h3><p class=mileage>"
            f"<b>{random.randint(10, 99)},500</b> <i>{random.choice(['km', 'miles'])}</i></p>"
            f"<p class=price>£{random.randint(3, 9)},995</p></li>"
            for n in range(10)
        )
        page = skim_page(make_document(f"<h1>Search results</h1><ul>{''.join(rows)}</ul>"))
        each = Glance(page, lexicon_of(ontology))
        return each, analyse(each.context, 0.5, Method())

    ontology = load_ontology("automobiles")
    further, expected = cars(9)
    replayed = learn_template([cars(seed) for seed in range(4)]).analyse(further, 0.5)
    assert replayed.readings == []
    assert values(replayed) == values(expected)
    assert len({record.values["mileageUnit"][0].typed for record in replayed.annotation.records}) == 2


def test_words_in_place_of_a_price_are_no_price(template):
    page = html(8, more=card(Random(1), price="<span class=amount>Out of print since 1999</span>"))
    assert "price" not in template.analyse(glance(page), 0.5).annotation.records[-1].values


@pytest.mark.parametrize(
    "page",
    [
        html(9, count=0),
        html(9, count=3, above="<h2>No results found</h2><h3>You may also like</h3>"),
        html(9, more=f"</ul><ul class=further>{card(Random(1))}"),
        html(9, more=card(Random(1), extra="<i>Sponsored</i>")),
        html(9, more=card(Random(1)).replace("<li ", "<li hidden ")),
        html(9).replace("class=results", "class=grid"),
    ],
    ids=["empty", "others instead", "a record elsewhere", "an advert", "a hidden record", "redesigned"],
)
def test_a_page_that_does_not_fit_is_left_to_the_search(template, page):
    assert template.analyse(glance(page), 0.5) is None


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    for seed in range(50):
        (folder / f"{seed}.html").write_text(html(seed, count=6))
    return folder


def test_templates_do_not_depend_on_the_order_of_pages(folder):
    pages, settings = sorted(map(str, folder.iterdir())), deepweave.load_settings()
    [[first]], [[second]] = (
        learn_templates(each, BOOKS.ontology, settings).known.values() for each in (pages, pages[::-1])
    )
    assert replace(first, namer=None) == replace(second, namer=None)
    assert first.analyse(glance(html(99)), 0.5).annotation == second.analyse(glance(html(99)), 0.5).annotation


def test_nor_on_how_their_folder_is_typed(folder, monkeypatch):
    def learned(pages):
        [[template]] = learn_templates(pages, BOOKS.ontology, deepweave.load_settings()).known.values()
        return template.analyse(glance(html(99)), 0.5).annotation, template.signature

    monkeypatch.chdir(folder)
    assert learned([page.name for page in folder.iterdir()]) == learned(list(map(str, folder.iterdir())))


@pytest.mark.parametrize("domain", ["books", None])
def test_a_batch_gives_the_same_fields_with_and_without_templates(folder, domain):
    quick, slow = (
        deepweave.extract(folder, domain, settings=deepweave.load_settings(templates=on))
        for on in (True, False)
    )
    assert len(quick) == 300
    assert [(r.source, r.fields) for r in quick] == [(r.source, r.fields) for r in slow]


def test_a_lone_page_joins_the_source_that_a_template_read(folder, tmp_path):
    lone = tmp_path / folder.name / "later.html"
    lone.parent.mkdir()
    lone.write_text(html(50, count=6))
    workspace = deepweave.Workspace(settings=deepweave.load_settings(store=tmp_path / "store", learn=False))
    workspace.ingest(folder, "books", jobs=1)
    workspace.ingest(lone, "books")
    assert [row["records"] for row in workspace.counts()] == [306]
