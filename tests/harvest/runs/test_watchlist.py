import pytest

from deepweave import DeepweaveError
from deepweave.workspace.harvesting.planning import plan

WANTED = ["price<=20; title=Café, Noir", "author=herbert"]


@pytest.fixture
def planned(workspace, tmp_path):
    workspace.sources.add("shop", "https://shop.example/", "books")
    workspace.sources.add("cars", "https://cars.example/", "automobiles")

    def read(text, domain="books", encoding="utf-8"):
        (file := tmp_path / "list.csv").write_text(text, encoding)
        work = plan(domain, file, None, workspace.settings)
        return {source.name: list(map(str, queries)) for source, queries in work}

    return read


@pytest.mark.parametrize(
    "text",
    [
        'title,author,price\n"Café, Noir",,<=20\n,herbert,\n,herbert,\n',
        "My books\n\nTitle;AUTHOR;Max price;Note\nCafé, Noir;;20;a gift\n;;;\n;herbert\n",
        "title\tauthor\tprice<=\nCafé, Noir\t\t20\n\therbert\t\n",
        "query\ntitle=Café, Noir price<=20\nauthor=herbert\n",
        'query,note\n"title=Café, Noir; price<=20",\nauthor=herbert,later\n',
        "title=Café, Noir; price<=20\nauthor=herbert\n",
    ],
)
def test_layouts(planned, text):
    assert planned(text) == {"shop": WANTED}
    assert planned(text, encoding="utf-16") == {"shop": WANTED}


def test_without_a_domain_each_row_goes_where_it_fits(planned):
    text = "domain,author,make,price\n,herbert,,\n,,ford,\nbooks,,,<5\n"
    assert planned(text, None) == {"shop": ["author=herbert", "price<5"], "cars": ["make=ford"]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("title,auhtor\ndune,herbert\n", "line 1: the column 'auhtor' is no attribute"),
        ("title,price\ndune,cheap\n", "line 2: price=cheap"),
        ("title,author\ndune,Herbert, Frank\n", "line 2: 'Frank' is under no header"),
        ("dune\nemma\n", "no header row"),
        ("title\n", "no query"),
        ("title\n" + "dune\n" * 5001, "limit of 5,000"),
    ],
    ids=range(6),
)
def test_faults_name_the_line(planned, text, message):
    with pytest.raises(DeepweaveError, match=f"list.csv.*{message}"):
        planned(text)
