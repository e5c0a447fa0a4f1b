from decimal import Decimal

import pytest

from deepweave import ConditionError
from deepweave.forms import parse_query


@pytest.mark.parametrize(
    ("name", "condition", "values", "verdict"),
    [
        ("books", "title=dune", {"title": "Children of DUNE"}, True),
        ("books", "title=dune", {"title": "The Dunes"}, False),
        ("books", "title=cafe sea", {"title": "A Sea Café"}, True),
        ("books", "title=messiah", {"title": "Dune Mes…"}, None),
        ("books", "title=東京", {"title": "京都の東"}, False),
        ("books", "title=東京", {"title": "東京の夜"}, True),
        ("books", "title!=dune", {"title": "Dune"}, False),
        ("books", "Author = frank herbert", {"author": ["Ann Lee", "Herbert, Frank"]}, True),
        ("books", "author=frank herbert", {"author": ["Frank Lee", "Ann Herbert"]}, False),
        ("books", "author=herbert", {"title": "Herbert"}, None),
        ("books", "isbn=0-441-01359-7", {"isbn": "9780441013593"}, True),
        ("books", "price<=20", {"price": Decimal("20.00")}, True),
        ("books", "price<20", {"price": Decimal("20.00")}, False),
        ("books", "price<20", {"price": Decimal("19.99")}, True),
        ("books", "price≥9,50", {"price": Decimal("9.50")}, True),
        ("books", "price=under 20", {"price": Decimal(15)}, True),
        ("books", "year=2010+", {"published": "2012"}, True),
        ("books", "price=10-20", {"price": Decimal(15)}, True),
        ("books", "price=$10..$20", {"price": Decimal(21), "currency": "USD"}, False),
        ("books", "price<=20 EUR", {"price": Decimal(5), "currency": "EUR"}, True),
        ("books", "price<=20 EUR", {"price": Decimal(5), "currency": "GBP"}, None),
        ("books", "year=2010..2015", {"published": "2015-12-31"}, True),
        ("books", "year=2010-2015", {"published": "2016"}, False),
        ("books", "published>2004", {"published": "2004-12"}, False),
        ("books", "published>=June 2004", {"published": "2004"}, None),
        ("books", "published=..2004-06", {"published": "2004-06-30"}, True),
        ("books", "format=hardback", {"format": "Hardcover"}, True),
        ("books", "sea road", {"title": "The Salt Road to the Sea"}, True),
        ("books", "sea lane", {"title": "The Salt Road to the Sea"}, False),
        ("automobiles", "price<=15k", {"price": Decimal(15000)}, True),
        ("automobiles", "price<=15,000", {"price": Decimal(14000)}, True),
        ("automobiles", "price<=15.000", {"price": Decimal(14000)}, True),
        ("automobiles", "mileage<50000 km", {"mileage": 40000, "mileageUnit": "mi"}, None),
        ("automobiles", "year>2010", {"year": 2010}, False),
        ("automobiles", "make=vw", {"make": "Volkswagen"}, True),
        ("automobiles", "model=Golf", {"model": "Polo"}, False),
        ("airfares", "origin=Zürich", {"origin": "ZRH"}, True),
        ("airfares", "stops=nonstop", {"stops": 0}, True),
        ("airfares", "departure>=2pm", {"departure": "13:59:00"}, False),
        ("airfares", "departure=06:00-12:00", {"departure": "08:45:00"}, True),
        ("airfares", "duration<=2h30m", {"duration": "PT2H5M"}, True),
    ],
)
def test_a_record_meets_a_condition_or_not(domain, record, name, condition, values, verdict):
    assert parse_query(condition, domain(name)).verdict(record(**values)) is verdict


@pytest.mark.parametrize(
    "day",
    ["2027-05-23", "2027-5-23", "2027/05/23", "23.05.2027", "23/5/2027", "5/23/2027", "23 May 2027",
     "May 23rd, 2027", "23 mai 2027", "23 de mayo de 2027",
     "23-May-27", "2027年5月23日", "20270523", '"23 May 2027"'],
)  # fmt: skip
def test_dates_are_read_as_users_spell_them(domain, record, day):
    query = parse_query(f"date={day}", domain("airfares"))
    assert [query.verdict(record(date=f"2027-05-{n}")) for n in (22, 23, 24)] == [False, True, False]


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        ("titel2=dune", "titel2=dune: books has no attribute 'titel2'; did you mean title?"),
        ("title=", "no value"),
        ("=dune", "no attribute"),
        ("title=dune&author=herbert", "each on its own"),
        ("title<dune", "no order"),
        ("price<=cheap", "'cheap' is not a number"),
        ("price=20..10", "lower end"),
        ("price<10..20", "LOW..HIGH"),
        ("price=10,20,30", "not a number"),
        ("price=10 or 20", "not a number"),
        ("published=03/05/2027", "either way round"),
        ("published=2027-02-30", "is not a date"),
        ("published=31 June 2027", "is not a date"),
        ("published=2027-13", "is not a date"),
        ("isbn=9780441013594", "valid ISBN"),
        ("title=" + "x" * 600, "at most 500"),
        (["price<10", "price>20"], "one query for each"),
        (["format=hardcover", "format=paperback"], "one query for each"),
    ],
)
def test_a_bad_condition_is_explained(domain, texts, message):
    with pytest.raises(ConditionError, match=message):
        parse_query(texts, domain("books"))


def test_a_query_is_spelled_one_way_and_reads_back(domain):
    query = parse_query(["Price =< 20", " sea  road ", "", "year=2010..", "title='a=b'"], domain("books"))
    assert str(query) == "price<=20; published=2010..; sea road; title=a=b"
    assert parse_query(query.texts, domain("books")) == query
