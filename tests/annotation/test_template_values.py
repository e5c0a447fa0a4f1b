"""A template gives what the search gives, whatever the values depend on."""

import json
from random import Random

import pytest

from deepweave.annotation import Method, analyse
from deepweave.annotation.templates import Templates
from deepweave.annotation.templates.template import learn_template
from deepweave.errors import PageError
from deepweave.ontology import load_ontology
from deepweave.pages import make_document, origin_of, parse_page, skim_page
from deepweave.records import Glance

WORDS = "Salt Harbour Winter Glass River Orchard Lantern Paper Night Garden Copper Atlas".split()  # noqa: SIM905
PEOPLE = ["Anna Lindqvist", "Peter Okafor", "Maria Santos", "David Chen", "Laura Novak", "James Whitfield"]
ITEM = (
    "<li><h3><a href=/book/{id}>{title}</a></h3><p class=by>by {author}</p>"
    "<p class=price>${units}.{cents}</p></li>"
)
LIST = "<h1>Search results</h1><ul>{}</ul>"


def books(seed):
    random = Random(seed)
    return [
        {
            "id": random.randrange(10**6),
            "title": " ".join(words := random.sample(WORDS, 3)),
            "opening": " ".join(words[:2]),
            "author": random.choice(PEOPLE),
            "units": random.randint(5, 40),
            "more": random.randint(41, 90),
            "cents": random.randint(10, 99),
            "pages": random.randint(100, 900),
        }
        for _ in range(10)
    ]


def site(item=ITEM, outer=LIST):
    return lambda seed: outer.format("".join(item.format(**book) for book in books(seed)))


def glance(html, domain="books"):
    page = skim_page(make_document(f"<html lang=en>{html}"), checks_depth=False)
    return Glance.of(page, load_ontology(domain) if domain else None)


def learned(pages, domain="books"):
    samples = [glance(pages(seed), domain) for seed in range(4)]
    return learn_template([(each, analyse(each.context, 0.5, Method())) for each in samples])


def gist(analysis):
    return [
        (
            each.place,
            each.text,
            {n: [(v.typed, v.shown, v.node) for v in vs] for n, vs in each.values.items()},
        )
        for each in analysis.annotation.records
    ]


def searched(html, domain="books"):
    return gist(analyse(glance(html, domain).context, 0.5, Method()))


def column(analysis, name):
    return [
        record.values[name][0].typed if name in record.values else None
        for record in analysis.annotation.records
    ]


def with_json(seed):
    items = [{"@type": "Book", "name": b["title"], "numberOfPages": b["pages"]} for b in books(seed)]
    return f"<script type=application/ld+json>{json.dumps(items)}</script>{site()(seed)}"


SITES = {
    "raised cents": (
        site(ITEM.replace("${units}.{cents}", "<i>$</i><b>{units}</b><sup>{cents}</sup>")),
        "price",
    ),
    "highlights": (site(ITEM.replace("{title}", "The <b>Sea</b> of {title}")), "title"),
    "a list price": (site(ITEM.replace("<p class=price>", "<p class=price><s>${more}.00</s> ")), "listPrice"),
    "labels": (site(ITEM.replace("by {author}", "Author: {author} Pages: {pages}")), "pages"),
    "a tooltip": (site(ITEM.replace(">{title}<", " title='{title}'>{opening}...<")), "title"),
    "lazy pictures": (site(ITEM.replace("<h3>", "<img src=/wait.gif data-src=/{id}.jpg><h3>")), "image"),
    "pictures beside": (site("<li><img src=/{id}.jpg></li>" + ITEM), "image"),
    "two siblings": (
        site("<dt><a href=/{id}>{title}</a></dt><dd>by {author}<br>${units}.{cents}</dd>", "<dl>{}</dl>"),
        "author",
    ),
    "JSON-LD": (with_json, "pages"),
}


@pytest.mark.parametrize(("pages", "attribute"), SITES.values(), ids=SITES)
def test_a_further_page_needs_neither_search_nor_nodes(pages, attribute):
    further = glance(pages(9))
    replayed = learned(pages).analyse(further, 0.5)
    assert not further.page.nodes
    assert gist(replayed) == searched(pages(9))
    assert all(column(replayed, attribute))


@pytest.mark.parametrize("name", ["raised cents", "highlights", "labels", "lazy pictures"])
def test_so_does_one_without_a_domain(name):
    pages = SITES[name][0]
    further = glance(pages(9), None)
    replayed = learned(pages, None).analyse(further, 0.5)
    assert not further.page.nodes
    assert gist(replayed) == searched(pages(9), None)


def test_microdata_is_read_from_its_record():
    item = ITEM.replace("<li>", "<li itemscope itemtype=Book><meta itemprop=numberOfPages content={pages}>")
    replayed = learned(site(item)).analyse(glance(site(item)(9)), 0.5)
    assert replayed.readings == []
    assert column(replayed, "pages") == [book["pages"] for book in books(9)]


def table(*headers):
    row = "<tr><td><a href=/{id}>{title}</a><td>{author}<td>{units}.{cents}<td>{pages}"
    return site(row, "<table><tr><th>" + "<th>".join(headers) + "</tr>{}</table>")


def test_other_headers_name_the_columns_anew():
    template = learned(table("Title", "Author", "Price", "Pages"))
    same, other = (
        table("Title", "Author", "Price", "Pages")(9),
        table("Title", "Author", "Price", "Reviews")(9),
    )
    assert all(column(template.analyse(glance(same), 0.5), "pages"))
    analysis = Templates({"input": [template]}).analyse(glance(other), 0.5)
    assert gist(analysis) == searched(other)
    assert not any(column(analysis, "pages"))


def test_a_currency_that_is_stated_above_is_each_page_s_own():
    def priced_in(code):
        return site(ITEM.replace("$", ""), f"<h1>Search results</h1><p>Prices in {code}</p><ul>{{}}</ul>")

    template = learned(priced_in("EUR"))
    for code in ("EUR", "CHF"):
        assert set(column(template.analyse(glance(priced_in(code)(9)), 0.5), "currency")) == {code}


def test_a_hidden_denial_counts_once_it_shows():
    denial = "<div style='display:none'><h2>No results found</h2></div>"
    pages = site(outer=denial + LIST)
    template = learned(pages)
    assert template.analyse(glance(pages(9)), 0.5)
    assert template.analyse(glance(pages(9).replace("display:none", "")), 0.5) is None


def test_a_record_without_a_usual_value_is_searched_for_it():
    pages = site(ITEM.replace("</li>", "<p class=used>Used from $3.{cents}</p></li>"))
    html = pages(9).replace("<p class=price>${units}.{cents}</p>".format(**books(9)[-1]), "")
    further = glance(html)
    assert len(learned(pages).analyse(further, 0.5).annotation.records) == 10
    assert further.page.nodes


def test_a_paid_record_is_noticed_among_known_badges():
    def pages(seed):
        return site(ITEM.replace("</li>", "<i class=badge>Only {units} left</i></li>"))(seed)

    html = pages(9).replace("Only {units} left".format(**books(9)[0]), "Sponsored", 1)
    assert learned(pages).analyse(glance(html), 0.5) is None


def test_what_earlier_pages_showed_changes_no_result():
    def pages(seed):
        return site(ITEM.replace("</li>", f"<p>Published: {seed % 12 + 1}/{{units}}/2020</p></li>"))(seed)

    seeds = range(20, 30)
    forwards, backwards = (
        {seed: template.analyse(glance(pages(seed)), 0.5).annotation for seed in order}
        for template, order in ((learned(pages), seeds), (learned(pages), seeds[::-1]))
    )
    assert forwards == backwards


def test_a_record_past_the_limit_on_depth_is_refused():
    html = site()(9).replace("</li>", "<div>" * 600 + "</div>" * 600 + "</li>", 1)
    with pytest.raises(PageError, match="max_page_depth"):
        Templates({"input": [learned(site())]}).analyse(glance(html), 0.5)


def test_only_a_page_with_the_samples_header_borrows_their_signature():
    def shop(name):
        return site(outer=f"<header>{name}</header>{LIST}<footer>© {name}</footer>")

    template = learned(shop("Tidewater"))
    templates, other = Templates({"input": [template]}), shop("Hillside")(9)
    assert templates.origin_of(glance(shop("Tidewater")(9))).template is template.signature
    assert templates.origin_of(glance(other)) == origin_of(parse_page(make_document(other)))


def test_a_new_label_among_known_ones_is_noticed():
    pages = site(ITEM.replace("</li>", "<div><i>Shelf</i> <span>{opening}</span></div></li>"))
    html = pages(9).replace("Shelf", "Publisher", 1)
    assert column(learned(pages).analyse(glance(html), 0.5), "publisher")[0] == books(9)[0]["opening"]


def test_a_label_in_two_texts_still_names_the_unit():
    item = "<li><h3><a href=/{id}>Ford Focus {title}</a></h3><p>£{units},995</p>"
    item += "<b>MPG<!-- -->:</b> <i>{more}</i></li>"
    replayed = learned(site(item), "automobiles").analyse(glance(site(item)(9), "automobiles"), 0.5)
    assert replayed.readings == []
    assert set(column(replayed, "fuelEconomyUnit")) == {"mpg"}


LINKED = ITEM.replace("{author}", "<a href=/people/{id}>{author}</a>")


def with_an_odd_one(item, on_pages=range(10)):
    """The first record of some pages is built otherwise."""

    def pages(seed):
        items = [LINKED.format(**book) for book in books(seed)]
        if seed in on_pages:
            items[0] = item.format(**books(seed)[0], other=PEOPLE[seed % 6].replace(" ", " Lee "))
        return LIST.format("".join(items))

    return pages


def test_a_sample_without_a_price_does_not_cost_a_price_with_a_word_after_it():
    template = learned(with_an_odd_one(LINKED.replace("${units}.{cents}", "Gone"), on_pages=[0]))
    html = with_an_odd_one(LINKED.replace("{cents}", "{cents} cost"))(9)
    assert all(column(template.analyse(glance(html), 0.5), "price"))


@pytest.mark.parametrize("on_pages", [[0], range(4)], ids=["one", "several"])
def test_translators_among_the_samples_do_not_cost_a_second_author(on_pages):
    two = LINKED.replace("</a></p>", "</a>, <a href=/people/1>{other}</a></p>")
    template = learned(with_an_odd_one(two.replace("</a></p>", "</a> (Translator)</p>"), on_pages))
    record = template.analyse(glance(with_an_odd_one(two)(9)), 0.5).annotation.records[0]
    assert [value.typed for value in record.values["author"]] == [books(9)[0]["author"], "David Lee Chen"]


def test_two_designs_among_the_samples_do_not_make_a_banner_a_record():
    cards = site(
        "<article><h2><a href=/{id}>{title}</a></h2><div>by {author}</div><b>${units}.{cents}</b></article>",
        "<h1>Search results</h1><section>{}</section>",
    )
    template = learned(lambda seed: site()(seed) if seed else cards(seed))
    html = site()(9).replace(
        "</li>", "</li><li class=promo><a href=/club>Join our club for $4.99</a></li>", 1
    )
    assert len(Templates({"input": [template]}).analyse(glance(html), 0.5).annotation.records) == 10
    assert template.analyse(glance(cards(9)), 0.5)


def test_a_row_across_a_table_sends_the_page_to_the_search():
    pages = table("Title", "Author", "Price", "Pages")
    html = pages(9).replace("</table>", "<tr><td colspan=4><a href=/club>Join our club</a> for 4.99</table>")
    assert learned(pages).analyse(glance(html), 0.5) is None


def test_a_picture_is_found_where_the_samples_had_only_placeholders():
    template = learned(site(ITEM.replace("<h3>", "<img src=/none.gif><h3>")))
    html = site(ITEM.replace("<h3>", "<img src=/{id}.jpg><h3>"))(9)
    assert column(template.analyse(glance(html), 0.5), "image") == [f"/{b['id']}.jpg" for b in books(9)]


@pytest.mark.parametrize("more", [", Hardcover", ", Penguin Books", ", translated by Ida Crane"])
def test_what_follows_an_author_is_no_further_author(more):
    html = site(ITEM.replace("{author}", "{author}" + more))(9)
    assert gist(learned(site()).analyse(glance(html), 0.5)) == searched(html)


def test_other_numbers_of_four_digits_are_no_years():
    item = "<li><h3><a href=/{id}>Ford Focus {opening}</a></h3><p>£{units},995</p><p>19{more}</p></li>"
    further = glance(site(item.replace("19{more}", "12{more}"))(9), "automobiles")
    assert not any(column(learned(site(item), "automobiles").analyse(further, 0.5), "year"))


def test_markup_that_no_sample_had_is_read():
    assert all(column(learned(site()).analyse(glance(with_json(9)), 0.5), "pages"))


def test_a_further_sibling_sends_the_page_to_the_search():
    pages = SITES["two siblings"][0]
    html = pages(9).replace("</dd>", "</dd><dd class=code>ISBN: 9780441013593</dd>", 1)
    assert learned(pages).analyse(glance(html), 0.5) is None


def with_more(more, item=ITEM):
    return item.replace("</li>", f"{more}</li>")


PRICE = "${units}.{cents}"
BLURB = "<p>A tale of {title}, and of the {pages} years that followed it.</p>"
COVER = "<img src=/{id}.jpg alt='{title}'>"
CHANGES = {
    "amounts that change places": (
        ITEM.replace(PRICE, f"<i>{PRICE}</i> <i>${{more}}.00</i>"),
        ITEM.replace(PRICE, f"<i>${{more}}.00</i> <i>{PRICE}</i>"),
    ),
    "a price of zero": (ITEM, ITEM.replace(PRICE, "$0.00")),
    "a line beside a blurb": (with_more(BLURB), with_more(BLURB + "<p>ISBN: 9780441013593</p>")),
    "a badge before the cover": (with_more(COVER), with_more("<img src=/new{id}.png alt=New>" + COVER)),
    "another text in a fixed place": (
        with_more("<p class=x>Quillon</p>"),
        with_more("<p class=x>{opening} Press</p>"),
    ),
}


@pytest.mark.parametrize(("sample", "later"), CHANGES.values(), ids=CHANGES)
def test_what_the_samples_left_open_is_for_the_search(sample, later):
    html = site(later)(9)
    assert gist(learned(site(sample)).analyse(glance(html), 0.5)) == searched(html)


def test_a_code_keeps_its_leading_zero():
    template = learned(site(with_more("<p>Shelf: 9{pages}</p>")), None)
    replayed = template.analyse(glance(site(with_more("<p>Shelf: 0{pages}</p>"))(9), None), 0.5)
    assert column(replayed, "Shelf") == [f"0{book['pages']}" for book in books(9)]


def test_a_page_s_own_dates_settle_their_order():
    pages = site(with_more("<p>Published: 01/03/2024</p>"))
    html = pages(9).replace("01/03", "25/03", 1)
    assert set(column(learned(pages).analyse(glance(html), 0.5), "published")) == {"2024-03-01", "2024-03-25"}


def test_markup_that_gave_the_samples_nothing_is_still_read():
    template = learned(lambda seed: with_json(seed).replace("numberOfPages", "position"))
    assert all(column(template.analyse(glance(with_json(9)), 0.5), "pages"))


def test_another_shop_in_the_folder_is_searched():
    ours, theirs = (site(outer=f"<header>{name}</header>{LIST}") for name in ("Tidewater", "Hillside"))
    templates = Templates({"input": [learned(ours)]})
    assert not templates.analyse(glance(ours(9)), 0.5).readings
    assert templates.analyse(glance(theirs(9)), 0.5).readings


def test_a_further_sibling_is_noticed_where_the_samples_had_a_pager():
    pages = SITES["two siblings"][0]
    template = learned(
        lambda seed: pages(seed).replace("</dl>", "<dd class=more><a href=/2>Next</a></dd></dl>")
    )
    html = pages(9).replace("</dd>", "</dd><dd class=code>ISBN: 9780441013593</dd>", 1)
    assert template.analyse(glance(html), 0.5) is None
