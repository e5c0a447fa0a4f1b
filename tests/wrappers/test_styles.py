import json
from contextlib import nullcontext
from dataclasses import replace

import pytest

from deepweave.errors import PageError, RedesignError, WrapperError
from deepweave.examples import Example
from deepweave.pages import Renderer, make_document, parse_page
from deepweave.settings import default_settings
from deepweave.wrappers import apply_wrapper, wrapper_from_json, wrapper_to_json
from deepweave.wrappers.css_choice import learn_with_styles

NO_BROWSER = replace(default_settings(), browser="no-such-browser")
SHEET = """.menu a {color: gray; font-size: 11px} .item {margin: 9px; border: 1px solid}
.name {font-size: 19px} .cost {color: green; font-weight: bold} .post {font-size: 10px}
.tip {font-size: 12px; color: teal}"""
FIRST = [
    "Brass lamp",
    "Oak stool",
    "Wool rug",
    "Clay vase",
    "Iron hook",
    "Pine shelf",
    "Jute mat",
    "Tin tray",
]
SECOND = ["Linen cloth", "Glass bowl", "Cork board", "Steel whisk", "Cane chair"]
ITEM = (
    "<div class=item><a class=name href=/p/{n}>{name}</a><p class=cost>{price}<p class=post>Post $3.00</div>"
)
WRAPPED = (
    "<section><div class=item><h5 style='all:inherit'><a class=name href=/p/{n}>{name}</a></h5>"
    "<div><p class=cost><span>{price}</span></div><p class=post>Post $3.00</div></section>"
)


def price(name):
    return f"${len(name) + ord(name[0])}.50"


def shop(names, item=ITEM, sheet=SHEET, renamed=False):
    items = "".join(item.format(n=n, name=name, price=price(name)) for n, name in enumerate(names))
    html = f"""<style>{sheet}</style><div class=menu><a href=/>Home</a> <a href=/help>Help</a></div>
    <div class=hits>{items}</div><div class=tip><a href=/gifts>Gift card</a> <b>$25.00</b></div>"""
    for name in ("menu", "item", "name", "cost", "post", "tip", "hits") if renamed else ():
        html = html.replace(f".{name}", f".x{name[::-1]}").replace(f"class={name}", f"class=x{name[::-1]}")
    return make_document(html, "shop.html")


def taught(document, names=FIRST[:3]):
    examples = [Example("shop.html", {"name": (name,), "price": (price(name),)}) for name in names]
    return [(parse_page(document), examples)]


def shown(annotation):
    return [
        [value.shown for name in ("name", "price") for value in r.values[name]] for r in annotation.records
    ]


def expected(names):
    return [[name, price(name)] for name in names]


@pytest.fixture(scope="module", autouse=True)
def one_browser(renderer):
    def started(settings):
        return Renderer(settings) if settings else nullcontext(renderer)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("deepweave.wrappers.css_choice.Renderer", started)
        yield


@pytest.fixture(scope="module")
def wrapper():
    lesson, note = learn_with_styles(taught(shop(FIRST)), styles=True)
    assert "browser" in note
    return wrapper_from_json(wrapper_to_json(lesson.wrapper))


@pytest.fixture
def read(renderer, wrapper):
    return lambda document, wrapper=wrapper: apply_wrapper(wrapper, renderer.render(document, styles=True))


def test_a_perfect_figure_asks_for_no_browser():
    lesson, note = learn_with_styles(taught(shop(FIRST)), settings=NO_BROWSER)
    assert (lesson.f1, lesson.wrapper.needs_styles, note) == (1, False, "")


def test_with_no_browser_it_learns_without_styles_and_says_so():
    lesson, note = learn_with_styles(taught(shop(FIRST)), styles=True, settings=NO_BROWSER)
    assert "without styles" in note and "no-such-browser" in note
    assert shown(apply_wrapper(lesson.wrapper, parse_page(shop(SECOND)))) == expected(SECOND)


def test_an_unchanged_site_is_read_by_its_structure_with_or_without_a_browser(read, wrapper):
    for annotation in (read(shop(SECOND)), apply_wrapper(wrapper, parse_page(shop(SECOND)))):
        assert (shown(annotation), annotation.notice) == (expected(SECOND), None)


@pytest.mark.parametrize("names", [SECOND, SECOND[:1]])
def test_renamed_classes_and_new_wrapping_are_read_by_appearance_and_reported(read, names):
    annotation = read(shop(names, WRAPPED, renamed=True))
    assert shown(annotation) == expected(names)
    assert [record.text for record in annotation.records] == [f"{n} {price(n)} Post $3.00" for n in names]
    assert "redesigned" in annotation.notice


def test_a_new_look_as_well_is_refused(read):
    sheet = "* {font: italic 15px monospace; color: navy; padding: 2px}"
    item = "<li><i>{price}</i> <u>In stock</u> <h2><a href=/p/{n}>{name}</a></h2></li>"
    with pytest.raises(RedesignError):
        read(shop(SECOND, item, sheet, renamed=True))


def test_records_of_several_siblings(read):
    item = "<dt class=cost>{price}<dt><a class=name href=/p/{n}>{name}</a><dd class=post>Post $3.00</dd>"
    wrapper = learn_with_styles(taught(shop(FIRST, item)), styles=True)[0].wrapper
    assert shown(read(shop(SECOND, item, renamed=True), wrapper)) == expected(SECOND)


def test_a_wrapped_neighbour_does_not_join_the_value(read):
    item = ITEM.replace("{name}", "{name} <span class=post>new</span>")
    wrapper = learn_with_styles(taught(shop(FIRST, item)), styles=True)[0].wrapper
    item = ITEM.replace("{name}", "{name} <span><span class=post>new</span></span>")
    assert shown(read(shop(SECOND, item, renamed=True), wrapper)) == expected(SECOND)


def test_pages_about_one_thing(read):
    pages = [pair for name in FIRST[:3] for pair in taught(shop([name]), [name])]
    wrapper = learn_with_styles(pages, styles=True)[0].wrapper
    assert shown(read(shop(SECOND[:1], WRAPPED, renamed=True), wrapper)) == expected(SECOND[:1])


def told_apart_by_style_alone(names):
    """The price and the postage stand in either order, under class names that no two records share."""
    items, rules = [], ["body {font-size: 20px}"]
    for n, name in enumerate(names):
        key = name.replace(" ", "").lower()
        amounts = [f"<p class=a{key}>{price(name)}</p>", f"<p class=b{key}>${n + 2}.25</p>"]
        rules.append(f".b{key} {{color: gray}}")
        ordered = "".join(amounts[:: 1 if n % 2 else -1])
        items.append(f"<div class=item><a class=name href=/p/{n}>{name}</a>{ordered}</div>")
    return make_document(f"<style>{''.join(rules)}</style><div>{''.join(items)}</div>", "shop.html")


def test_styles_are_used_unasked_where_they_raise_the_figure(read):
    pages = taught(told_apart_by_style_alone(FIRST))
    lesson, note = learn_with_styles(pages)
    assert "Styles raise" in note
    assert shown(read(told_apart_by_style_alone(SECOND), lesson.wrapper)) == expected(SECOND)
    with pytest.raises(PageError, match="need a browser"):
        apply_wrapper(lesson.wrapper, pages[0][0])
    bare = told_apart_by_style_alone(SECOND).html.partition("</style>")[2]
    with pytest.raises(PageError, match="style sheets"):
        read(make_document(bare, "shop.html"), lesson.wrapper)
    assert not learn_with_styles(pages, styles=False)[0].wrapper.needs_styles


@pytest.mark.parametrize("damage", [{"tags": 3}, {"records": ["name", -1, 0]}, {"model": {}}])
def test_damaged_styles_are_refused(wrapper, damage):
    data = json.loads(wrapper_to_json(wrapper))
    data["styles"] |= damage
    with pytest.raises(WrapperError, match="damaged"):
        wrapper_from_json(json.dumps(data))


def test_the_styles_hold_no_text_of_the_page(wrapper):
    assert not any(word in json.dumps(wrapper.styles).lower() for word in ("brass", "gift", "post $"))
