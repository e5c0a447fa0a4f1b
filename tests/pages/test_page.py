import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyoxigraph import NamedNode

from deepweave.pages import make_document, parse_page, read_document, text_of

ADDRESS = "https://shop.example/books/find?q=moss"
CLAIMS = [
    "<!-- saved from url=(0021)https://note.example/ -->",
    '<link rel="Canonical" href="https://canonical.example/">',
    '<meta property="og:url" content="https://og.example/">',
    '<base href="https://WWW.Base.example/">',
]


def test_numbering_is_that_of_the_tree_a_browser_builds(parse):
    page = parse("<title>T</title><table><td>a<!-- c --> <script>s</script><b>b<p>c</b>d</table>")
    tags = [node.text or node.tag for node in page.nodes]
    assert " ".join(tags) == "body table tbody tr td a b b p b c d"
    assert [node.index for node in page.nodes] == list(range(12))
    assert text_of(page.nodes) == "a b cd"


@pytest.mark.parametrize(("first", "host"), list(enumerate(["note", "canonical", "og", "base"])))
def test_most_trusted_claim_gives_the_host(parse, first, host):
    html = "".join(reversed(CLAIMS[first:])) + "<p>"
    assert parse(html).host == f"{host}.example"
    assert parse(html, ADDRESS).host == "shop.example"


@pytest.mark.parametrize(
    ("head", "address"),
    [
        (f"<!--\n Page saved with SingleFile \n url: {ADDRESS} \n saved date: today\n-->", ADDRESS),
        ("<!-- Mirrored from shop.example/a by HTTrack Website Copier/3.x -->", "http://shop.example/a"),
        ('<base href="https://shop.example/"><link rel=canonical href="/a">', "https://shop.example/a"),
        ("<!-- saved from url=(0014)about:internet -->", None),
        ('<link rel=canonical href="/a"><base href="file:///home/me/">', None),
    ],
)
def test_address(parse, head, address):
    assert parse(head + "<p>").address == address


@pytest.mark.parametrize(
    ("reference", "with_address", "without"),
    [
        (" ../a b\n.html ", "https://shop.example/a%20b.html", "../a b.html"),
        ("?q=fern", "https://shop.example/books/find?q=fern", "?q=fern"),
        ("//cdn.example/é|1%", "https://cdn.example/é%7C1%25", "https://cdn.example/é%7C1%25"),
        ("HTTP://me:secret@Other.example", "http://other.example/", "http://other.example/"),
        ("./My%20shop_files/a.jpg", "./My%20shop_files/a.jpg", "./My%20shop_files/a.jpg"),
        (" Java\tScript:buy()", None, None),
        ("data:image/gif;base64,AAAA", None, None),
        ("file:///home/me/a.html", None, None),
        ("C:\\Users\\me\\a.html", None, None),
        ("http://[broken/", None, None),
        ("", None, None),
    ],
)
def test_resolve(parse, reference, with_address, without):
    assert parse("<p>", ADDRESS).resolve(reference) == with_address
    assert parse("<p>").resolve(reference) == without


def test_base_is_relative_to_the_address(parse):
    assert parse('<base href="/shelf/"><p>', ADDRESS).resolve("1") == "https://shop.example/shelf/1"


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.sampled_from(["", "//", "http://", "http://a/"]), st.text() | st.text("/:@[]#?%.\\ af1²"))
def test_what_resolves_is_an_iri(start, rest):
    if address := parse_page(make_document("<p>", address=ADDRESS)).resolve(start + rest):
        assert NamedNode(address).value.startswith(("http://", "https://"))


@pytest.mark.parametrize(
    "html",
    [
        '<img src="/a.jpg" srcset="/other.jpg 2x" data-lazy="true">',
        '<img src="/blank.gif" data-src="/a.jpg">',
        '<img src="data:image/gif;base64,AA" data-lazy-src="/a.jpg">',
        '<img src="x_files/a.jpg" srcset="/w_1,h_1/s.jpg 100w,/a.jpg 800w, /m.jpg 400w">',
        '<img src="/blank.gif" data-srcset="/s.jpg, /a.jpg 2x">',
        '<img src="/a.jpg" data-fallback-src="/none.jpg" data-hover-src="/back.jpg">',
        '<picture><source srcset="/a.jpg"><img></picture>',
    ],
)
def test_image(parse, html):
    page = parse(html, ADDRESS)
    assert page.image_of(page.nodes[-1]) == "https://shop.example/a.jpg"


@pytest.mark.parametrize(
    ("html", "language"),
    [
        ("<html lang=PT-br>", "pt-BR"),
        ("<html lang=zh-hant-tw>", "zh-Hant-TW"),
        ('<html lang=""><meta http-equiv=Content-Language content="de, en">', "de"),
        ("<meta name=language content=English><meta property=og:locale content=fr_FR>", "fr-FR"),
        ("<p>", None),
    ],
)
def test_language(parse, html, language):
    assert parse(html).language == language


def test_title_is_not_an_icons(parse):
    assert parse("<svg><title>Cart</title></svg><title> Moss\n books </title>").title == "Moss books"


def struck(page):
    return [node.text for node in page.nodes if node.struck and node.text]


PRICES = '<p class=a><span class="p was"><b>12</b></span><span class="p now">9</span></p>'


@pytest.mark.parametrize(
    ("css", "expected"),
    [
        (".x:odd(, .y {color:red} .z, .a > .was {color:red; text-decoration: red line-through}", ["12"]),
        (".p {text-decoration:line-through} .now {text-decoration:none}", ["12"]),
        (".a .was {text-decoration:line-through} span {text-decoration:none}", ["12"]),
        (".was {text-decoration:line-through !important} .a .p {text-decoration:none}", ["12"]),
        (".WAS, .was {TEXT-DECORATION: line-through}", ["12"]),
        ("@media screen {.was {text-decoration-line:line-through}}", ["12"]),
        (
            "@media print {.x {} .p {text-decoration:line-through}} .was {text-decoration:line-through}",
            ["12"],
        ),
        ("/* .now {text-decoration:line-through} */ .now:hover {text-decoration:line-through}", []),
        (".now:unknown-state {text-decoration:line-through} .was {display:none}", []),
    ],
)
def test_style_block_strikes_but_never_hides(parse, css, expected):
    page = parse(f"<style>{css}</style>{PRICES}")
    assert struck(page) == expected
    assert not any(node.hidden for node in page.nodes)


def test_saved_sheets_are_read_only_from_the_pages_own_folder(save, tmp_path):
    save("shop/a b_files/s.css", ".was {text-decoration:line-through}")
    outside = tmp_path / save("outside.css", ".now {text-decoration:line-through}")
    (tmp_path / "shop/link.css").symlink_to(outside)
    references = ["a%20b_files/s.css?v=1", "../outside.css", outside, outside.as_uri(), "link.css", "%00"]
    links = "".join(f'<link rel=stylesheet href="{reference}">' for reference in references)
    assert struck(parse_page(read_document(save("shop/a b.html", links + PRICES)))) == ["12"]


def test_sheet_in_an_archive(mhtml):
    sheets = {"https://www.shop.example/s.css": ".was {text-decoration:line-through}"}
    assert struck(parse_page(make_document(mhtml(f"<link rel=stylesheet href=/s.css>{PRICES}", sheets)))) == [
        "12"
    ]


def test_an_address_is_exact_only_if_the_page_was_fetched_there(parse):
    canonical = '<link rel=canonical href="https://shop.example/find"><p>a'
    assert parse(canonical, "https://shop.example/find?q=moss").address_is_exact
    assert parse(f"<!-- saved from url=(0025)https://shop.example/find -->{canonical}").address_is_exact
    assert not parse(f"<!-- cache of shop.example/find -->{canonical}").address_is_exact
    assert not parse("<p>a", "file:///home/a.html").address_is_exact
