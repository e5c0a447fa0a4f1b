# ruff: noqa: E501, SIM905
from decimal import Decimal
from urllib.parse import parse_qsl, urlsplit

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deepweave.forms import Search, parse_query


def select(name, *options, more=""):
    """Options are "value:text", or a text that is its own value."""
    parts = (option.split(":", 1) if ":" in option[:4] else (option, option) for option in options)
    return f"<select name={name} {more}>{''.join(f'<option value={v!r}>{t}' for v, t in parts)}</select>"


def ticks(kind, name, *options):
    pairs = (option.split(":") for option in options)
    return "".join(f"<label><input type={kind} name={name} value='{v}'> {t}</label>" for v, t in pairs)


def searching(fields):
    return f"<form action=/search>{fields}<button>Search</button></form>"


@pytest.fixture(scope="session")
def ask(page, domain):
    def asked(name, fields, *conditions, language="en", known=None):
        query = parse_query(conditions, domain(name))
        search = Search.on(page(searching(fields), language=language), domain(name), query, known)
        translation = search.translate(query)
        sent = "&".join(map("=".join, parse_qsl(urlsplit(translation.request.address).query)))
        return sent, " ".join(translation.taken.values())

    return asked


BOX = "<input name=q value='Search here'>"
SCOPE = select("in", "k:Keyword", "t:Title", "a:Author", "i:ISBN")
ROW = select("f", "k:All fields", "t:Title", "a:Author") + "<input name=w>"
BUCKETS = "Price " + select("p", ":Any price", "a:Under $10", "b:$10 - $25", "c:$25 to $1,000", "d:$1,000+")
YEARS = [":Any", "2005", "2010", "2015", "2020"]


@pytest.mark.parametrize(
    ("fields", "conditions", "sent", "taken"),
    [
        (BOX, ["sand worm"], "q=sand worm", "exactly"),
        (BOX, ["price<20"], "", "not"),
        (BOX, ["title=dune", "author=herbert"], "q=dune", "loosely not"),
        (BOX, ["author=herbert", "format=paperback"], "q=herbert", "loosely not"),
        (BOX, ["title=dune", "isbn=0-441-01359-7"], "q=0441013597", "not loosely"),
        (BOX, ["title!=dune"], "", "not"),
        ("<input name=q placeholder='Title or author'>", ["title=dune", "author=herbert"], "q=dune herbert", "loosely loosely"),
        ("<input name=q placeholder='Title or author'>", ["publisher=ace"], "", "not"),
        ("<input name=q placeholder='Search books by title'>", ["sand"], "q=sand", "exactly"),
        ("Title <input name=a> Author <input name=b>", ["author=herbert", "title=dune"], "a=dune&b=herbert", "exactly exactly"),
        ("Search the shop <input name=Description>", ["title=sea"], "Description=sea", "loosely"),
        ("<input name=q placeholder='Search by author'>", ["title=sea", "author=lee"], "q=lee", "not exactly"),
        ("Title <input name=a>" + select("op", "s:Starts with", "c:Contains"), ["title=sea"], "a=sea&op=c", "exactly"),
        ("Title <input name=a> Author <input name=b>", ["sand"], "a=sand", "loosely"),
        ("Titel <input name=a> Verlag <input name=b>", ["publisher=heyne"], "b=heyne", "exactly"),
        ("<input name=txtTitle><input name=ctl00$main$txtAuthor>", ["author=lee"], "ctl00$main$txtAuthor=lee", "exactly"),
        ("Keywords <input name=q> Author <input name=b>", ["author=lee", "title=sea"], "q=sea&b=lee", "exactly loosely"),
        (BOX + SCOPE, ["author=herbert"], "q=herbert&in=a", "exactly"),
        (SCOPE + BOX, ["author=herbert", "title=dune"], "in=t&q=dune", "not exactly"),
        (BOX + select("in", "t:Title", "a:Author", "k:Anywhere"), ["sand"], "q=sand&in=k", "exactly"),
        (BOX + ticks("radio", "by", "t:Title", "a:Author"), ["author=lee"], "q=lee&by=a", "exactly"),
        (ROW + ROW, ["author=lee", "title=sea"], "f=t&w=sea&f=a&w=lee", "exactly exactly"),
        (BOX + "Sort by " + select("o", "t:Title", "a:Author"), ["author=lee"], "q=lee&o=t", "loosely"),
        (BOX + select("x", ":All", "h:Hardback (12)", "p:Paperback (7)"), ["format=hardcover"], "x=h", "exactly"),
        (BOX + select("x", "h:Hardback", "p:Paperback", "0:Any"), ["sea"], "q=sea&x=0", "exactly"),
        (BOX + "Binding " + ticks("checkbox", "b", "h:Hardcover", "p:Paperback"), ["format=paperback"], "b=p", "exactly"),
        (BOX + ticks("checkbox", "s", "1:In stock only"), ["availability=in stock"], "s=1", "exactly"),
        ("Publisher " + select("p", ":Any", "1:Fulmar", "2:Fulmar Kids"), ["publisher=fulmar"], "", "not"),
        ("Price <input name=a> to <input name=b>", ["price=9.50..20"], "a=9&b=20", "loosely"),
        ("Price <input name=a> - <input name=b>", ["price>=10", "price<=20"], "a=10&b=20", "exactly exactly"),
        ("Price from <input name=a> to <input name=b>", ["price<20"], "b=20", "loosely"),
        ("<input name=maxprice><input name=minprice>", ["price=5..20"], "maxprice=20&minprice=5", "exactly"),
        ("<fieldset><legend>Price</legend><label>Min <input name=a></label><label>Max <input name=b></label></fieldset>", ["price<=20"], "b=20", "exactly"),
        ("Max. price <input name=a type=number step=5>", ["price=3..18"], "a=20", "loosely"),
        ("Max. price <input name=a type=range max=50 value=25>", ["price<=80"], "a=50", "not"),
        ("Price under <input name=a>", ["price<=20"], "a=21", "loosely"),
        ("Price <input name=a>", ["price<=20"], "", "not"),
        (BUCKETS, ["price<10"], "p=a", "exactly"),
        (BUCKETS, ["price<=10"], "", "not"),
        (BUCKETS, ["price=12..20"], "p=b", "loosely"),
        (BUCKETS, ["price=12..25"], "", "not"),
        (BUCKETS, ["price>2000"], "p=d", "loosely"),
        ("Price " + ticks("checkbox", "p", "a:Under $10", "b:$10 - $25", "c:Over $25"), ["price<=20"], "p=a&p=b", "loosely"),
        ("Année de publication <input name=y>", ["year>=2010"], "", "not"),
        ("Year <input name=y>", ["year=2010"], "y=2010", "exactly"),
        ("Published from <input name=a> to <input name=b>", ["year=2010..2015"], "a=2010&b=2015", "exactly"),
        ("Published after <input name=a type=date>", ["year>=2010"], "a=2009-12-31", "exactly"),
        ("Year " + select("a", *YEARS) + " to " + select("b", *YEARS), ["year=2011..2015"], "a=2010&b=2015", "loosely"),
    ],
)  # fmt: skip
def test_a_query_about_books_is_put_to_unlike_forms(ask, fields, conditions, sent, taken):
    assert ask("books", fields, *conditions) == (sent, taken)


@pytest.mark.parametrize(
    ("fields", "conditions", "sent", "taken"),
    [
        (select("m", "0:Alle", "7:VW", "9:Opel"), ["make=Volkswagen"], "m=7", "exactly"),
        (select("m", "0:Alle", "7:VW", "9:Opel"), ["make=Fiat"], "m=0", "not"),
        ("Kraftstoff " + ticks("radio", "k", "b:Benzin", "d:Diesel"), ["fuel=petrol"], "k=b", "exactly"),
        ("Preis bis " + select("p", ":egal", "5:5.000 €", "10:10.000 €"), ["price<=7000"], "p=10", "loosely"),
        ("Kilometerstand " + select("k", ":egal", "1:bis 50.000 km", "2:bis 100.000 km"), ["mileage<=50000"], "k=1", "exactly"),
        ("Baujahr von <input name=a> bis <input name=b> Preis von <input name=c> bis <input name=d>", ["year>2010", "price<=9000"], "a=2011&d=9000", "exactly exactly"),
        ("Year " + select("y", *YEARS), ["year=2010..2015"], "", "not"),
        ("Year " + select("y", ":Any", "1:2010 or newer", "2:2015 or newer"), ["year>=2016"], "y=2", "loosely"),
    ],
)  # fmt: skip
def test_a_query_about_cars(ask, fields, conditions, sent, taken):
    assert ask("automobiles", fields, *conditions, language="de") == (sent, taken)


DAYS = select("d", *map(str, range(1, 32)))
MONTHS = select(
    "m", *(f"{n}:{m}" for n, m in enumerate("Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()))
)


@pytest.mark.parametrize(
    ("field", "language", "sent"),
    [
        ("<input name=d type=date>", "en", "d=2027-05-03"),
        ("<input name=d placeholder=MM/DD/YYYY>", "en", "d=05/03/2027"),
        ("(dd-mmm-yy) <input name=d>", "en", "d=03-May-27"),
        ("<input name=d placeholder=TT.MM.JJJJ>", "de", "d=03.05.2027"),
        ("<input name=d placeholder=jj/mm/aaaa>", "fr", "d=03/05/2027"),
        ("<input name=d value=24/12/2026>", "en", "d=03/05/2027"),
        ("<input name=d>", "en-GB", "d=03/05/2027"),
        ("<input name=d>", "en-US", "d=05/03/2027"),
        ("<input name=d>", "en", "d=2027-05-03"),
        (DAYS + MONTHS + select("y", "26:2026", "27:2027"), "en", "d=3&m=4&y=27"),
        (DAYS + select("my", "a:April 2027", "b:May 2027"), "en", "d=3&my=b"),
        ("<input name=dd><input name=mm><input name=yyyy>", "en", "dd=03&mm=05&yyyy=2027"),
    ],
)
def test_a_date_is_spelled_as_the_form_wants(ask, field, language, sent):
    fields = f"From <input name=a> To <input name=b> Depart {field} Return date <input name=r type=date>"
    conditions = ("origin=GVA", "destination=Lisbon", "date=3 May 2027")
    assert ask("airfares", fields, *conditions, language=language) == (
        f"a=GVA&b=Lisbon&{sent}",
        "exactly exactly exactly",
    )


def test_flights_by_airport_stops_and_time(ask):
    fields = (
        f"From {select('a', '1:Geneva (GVA)', '2:Zurich (ZRH)')} {ticks('checkbox', 'n', '1:Nonstop only')}"
        f"Departure time {select('t', ':Any', 'am:Morning (06.00-11.59)'.replace('.', ':'), 'pm:12:00 - 18:00')}"
    )
    assert ask("airfares", fields, "origin=ZRH", "stops=0", "departure=7:00..9:00")[0] == "a=2&n=1&t=am"


def test_known_fields_outweigh_the_form(ask):
    fields = "<input name=f1><input name=f2><input name=f3>"
    assert ask("books", fields, "author=lee", known={"f2": "author"}) == ("f2=lee", "exactly")


def test_the_form_that_takes_most_is_chosen_and_no_other_kind(page, domain):
    others = (
        "<form method=post action=/login>Name <input name=title><input type=password name=p></form>"
        "<form action=/news>Find out first <input name=email><button>Subscribe</button></form>"
        "<form method=post action=/sell>Title <input name=t> Author <input name=a><button>Go</button></form>"
        "<form method=post>Order number <input name=n><button>Find my order</button></form>"
        "<form action=/basket>Quantity <input name=q><button>Add to basket</button></form>"
    )
    books = domain("books")
    assert Search.on(page(others), books) is None
    both = page(others + searching(BOX) + searching("Title <input name=t> Author <input name=a required>"))
    assert Search.on(both, books, parse_query("author=lee", books)).slots[1].attribute == "author"
    assert Search.on(both, books, parse_query("title=sea", books)).slots[0].role == "keywords"
    assert Search.on(both, books).translate(parse_query("title=sea", books)).missing == ("Author",)


def test_a_form_that_asks_about_the_domain_need_not_say_search(page, domain):
    form = "<form method=get>Make <input name=a> Model <input name=b><button>Go</button></form>"
    assert Search.on(page(form), domain("automobiles")).form.purpose == "search"
    assert Search.on(page(form), domain("books")) is None


def test_the_site_is_trusted_only_for_what_it_was_asked_and_does_not_show(page, domain, record):
    books = domain("books")
    search = Search.on(page(searching("Keywords <input name=q> Author <input name=a>")), books)
    translation = search.translate(parse_query(["sand", "author=lee", "price<=20"], books))
    assert translation.verdict(record(price=Decimal(9))) is True
    assert translation.verdict(record(price=Decimal(9), author="Ann Leeds")) is False
    assert translation.verdict(record(price=Decimal(21), author="Ann Lee")) is False
    assert translation.verdict(record(author="Ann Lee")) is None


def test_words_count_in_an_unnamed_column_and_not_in_another_attribute(page, domain, record):
    search = Search.on(page(searching(BOX)), domain("books"))
    translation = search.translate(parse_query("author=lee", domain("books")))
    assert translation.verdict(record("The Sea | Ann Lee", title="The Sea")) is True
    assert translation.verdict(record("The Lee Shore | Tom Marsh", title="The Lee Shore")) is None


def test_a_form_that_only_a_script_sends_has_values_and_no_request(page, domain):
    search = Search.on(page(searching("<input type=search id=box>")), domain("books"))
    translation = search.translate(parse_query("dune", domain("books")))
    assert (translation.request, translation.values) == (None, {"box": ("dune",)})


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(["<", "<=", "=", ">=", ">"]), st.integers(1, 80))
def test_limits_never_lose_a_match_and_are_exact_when_they_say_so(ask, domain, record, operator, halves):
    condition = f"price{operator}{halves / 2}"
    highs = select("b", ":Any", "10", "20", "30")
    sent, taken = ask("books", f"Price from <input name=a> to {highs}", condition)
    limits, query = dict(parse_qsl(sent)), parse_query(condition, domain("books"))
    prices = [Decimal(quarters) / 4 for quarters in range(1, 200)]
    returned = {price for price in prices if int(limits.get("a", 0)) <= price <= int(limits.get("b", 99))}
    matching = {price for price in prices if query.verdict(record(price=price))}
    assert matching <= returned
    assert (taken == "exactly") == (matching == returned)
