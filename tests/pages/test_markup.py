import json

import pytest

from deepweave.pages import Item, embedded_items


def plain(value):
    if not isinstance(value, Item):
        return value
    return {"@": " ".join(value.types)} | {
        name: [plain(v) for v in values] for name, values in value.properties.items()
    }


@pytest.fixture
def items(parse):
    return lambda html: [plain(item) for item in embedded_items(parse(html, "https://shop.example/find"))]


def script(text):
    return f'<script type="application/ld+json">{text}</script>'


def test_page_without_markup(items):
    assert items("<meta name=description content=x><p property=name>Moss") == []


def test_jsonld_references_reach_across_blocks_and_circles(items):
    offer = '{"@graph": [{"@id": "#o", "@type": "Offer", "price": 19.90, "itemOffered": {"@id": "#b"}}]}'
    book = """[{"@context": "https://schema.org", "@id": "#b", "@type": ["schema:Book", "product"],
        "name": {"@value": "Moss &amp;\n\tFern"}, "author": {"@list": ["A", "B"]}, "isbn": 9780306406157,
        "url": "/b?a=1&region=2", "image": null, "abridged": false, "offers": {"@id": "#o"}}]"""
    assert items(script(offer) + script(book))[1] == {
        "@": "Book Product",
        "name": ["Moss & Fern"],
        "author": ["A", "B"],
        "isbn": ["9780306406157"],
        "url": ["/b?a=1&region=2"],
        "abridged": ["false"],
        "offers": [{"@": "Offer", "price": ["19.90"], "itemOffered": ["#b"]}],
    }


@pytest.mark.parametrize(
    "text",
    [
        '//<![CDATA[\n{"name": "a,]"}\n//]]>',
        '<!-- {"name": "a,]"}; -->',
        '{"name": ["a,]",],}',
        "{&quot;name&quot;: &quot;a,]&quot;}",
    ],
)
def test_jsonld_as_templates_write_it(items, text):
    assert items(script(text)) == [{"@": "", "name": ["a,]"]}]


@pytest.mark.parametrize(
    "broken", ['{"name": "a" "b"}', "", "[" * 5000, '{"@graph": 1, "@id": [], "@type": {}}'], ids=range(4)
)
def test_broken_block_spoils_nothing(items, broken):
    assert items(script(broken) + script('{"name": "Moss"}')) == [{"@": "", "name": ["Moss"]}]


def test_products_that_share_an_id_stay_apart(items):
    products = [{"@id": "/find", "name": name, "sku": name[0]} for name in ("Moss", "Fern")]
    assert [item["sku"] for item in items(script(json.dumps(products)))] == [["M"], ["F"]]


def test_references_cannot_unfold_without_bound(items):
    graph = [{"@id": str(n), "knows": [{"@id": str(other)} for other in range(30)]} for n in range(30)]
    assert len(str(items(script(json.dumps(graph))))) < 2_000_000


def test_microdata(parse):
    page = parse(
        """<div itemscope itemtype="https://schema.org/Book" itemref="by">
        <a itemprop="name" href="/1">Moss<br>and <b>F</b>ern</a><img itemprop="image" data-src="/1.jpg">
        <meta itemprop="isbn sku" content="0306406152">
        <time itemprop="datePublished" datetime="2020">then</time>
        <p itemprop="offers" itemscope itemtype="https://schema.org/Offer">
        <b itemprop="price" content="9">$9</b>
        <link itemprop="availability" href="https://schema.org/InStock"></p></div>
        <p id="by"><i itemprop="author">A. Lichen</i></p><p itemprop="stray">x""",
        "https://shop.example/",
    )
    [book] = embedded_items(page)
    assert (book.syntax, book.node) == ("microdata", page.nodes[1])
    assert plain(book) == {
        "@": "Book",
        "name": ["Moss and Fern"],
        "image": ["https://shop.example/1.jpg"],
        "isbn": ["0306406152"],
        "sku": ["0306406152"],
        "datePublished": ["2020"],
        "offers": [{"@": "Offer", "price": ["9"], "availability": ["https://schema.org/InStock"]}],
        "author": ["A. Lichen"],
    }


def test_rdfa(items):
    assert items(
        """<div vocab="https://schema.org/" typeof="Product"><h2 property="schema:name">Trowel</h2>
        <a property="url" href="/t">more</a><p property="offers" typeof="Offer"><b property="price">4</b>"""
    ) == [
        {
            "@": "Product",
            "name": ["Trowel"],
            "url": ["https://shop.example/t"],
            "offers": [{"@": "Offer", "price": ["4"]}],
        }
    ]


def test_opengraph(items):
    tags = {
        "og:type": "product.item",
        "og:title": "Trowel",
        "og:image": "https://shop.example/t.jpg",
        "og:image:secure_url": "https://shop.example/t.jpg",
        "product:price:amount": "6",
        "product:sale_price:amount": "4",
        "og:price:currency": "EUR",
        "product:retailer_item_id": "T-1",
    }
    assert items("".join(f'<meta property="{name}" content="{value}">' for name, value in tags.items())) == [
        {
            "@": "Product",
            "name": ["Trowel"],
            "image": ["https://shop.example/t.jpg"],
            "price": ["4"],
            "listPrice": ["6"],
            "priceCurrency": ["EUR"],
            "sku": ["T-1"],
        }
    ]
