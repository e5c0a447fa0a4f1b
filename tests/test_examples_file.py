from unicodedata import normalize

import pytest

from deepweave import ExamplesError
from deepweave.examples import read_examples

FIELDS = {"name": ("Süße Spätlese, Faß",), "price": ("19.90",)}
CSV = 'page,name,price\na.html,"Süße Spätlese, Faß",19.90\n'


@pytest.fixture
def saved(tmp_path):
    def save(content, encoding="utf-8"):
        (path := tmp_path / "examples").write_bytes(content.encode(encoding))
        return path

    return save


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        (
            '{"page": "a.html", "text": "x", "fields": {"name": "Süße Spätlese, Faß", "price": 19.90}}\n',
            "utf-8",
        ),
        (
            '[{"Page": "a.html",\n"fields": {"name": ["Süße Spätlese, Faß"], "price": "19.90", "x": null}}]',
            "utf-16",
        ),
        (CSV, "utf-8-sig"),
        (normalize("NFD", CSV), "utf-8"),
        ("My wines;;\r\n;;\r\nname;price; Page \r\nSüße Spätlese, Faß;19.90;a.html\r\n;;\r\n", "cp1252"),
        ("page\tsource\tname\tprice\t\na.html\tshop\tSüße  Spätlese, Faß\t19.90\t\n", "utf-16"),
    ],
)
def test_files_as_people_save_them(saved, content, encoding):
    (example,) = read_examples(saved(content, encoding))
    assert (example.page, example.fields) == ("a.html", FIELDS)


def test_a_page_may_lie_beside_the_file(saved, tmp_path):
    (tmp_path / "a.html").touch()
    assert read_examples(saved(CSV))[0].page == str(tmp_path / "a.html")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"page": "a", "fields": {"x": "1"}}\n{"page": ', "line 2: not JSON"),
        ('{"page": "a", "name": "x"}', 'line 1: no "fields"'),
        ('\n{"fields": {"name": "x"}}', "line 2: no page"),
        ('{"page": "a", "fields": {"name": {"de": "x"}}}', "line 1: name must be"),
        ('{"page": "a", "fields": {" ": "x"}}', "line 1: a field needs a name"),
        pytest.param("[" * 100_000, "nested too deeply", id="nested"),
        ("name,price\nx,1\n", 'no CSV header row has a column "page"'),
        ("page,name,Name\na,x,y\n", "two columns"),
        ("page,name\na,x,y\n", "line 2: more cells"),
        ("page,name\n", "no example has a value"),
        pytest.param("page,name\n" + "a,x\n" * 5001, "limit of 5,000 values", id="long"),
    ],
)
def test_a_fault_is_named_with_its_file(saved, content, cause):
    with pytest.raises(ExamplesError, match=f"examples: .*{cause}"):
        read_examples(saved(content))
