# ruff: noqa: E501
import pytest

from deepweave import inspect
from deepweave.forms import Request, load_more, next_page
from deepweave.pages import make_document


def numbers(*pages, here=None, mark="<b>{}</b>"):
    return " | ".join(mark.format(n) if n == here else f"<a href='?n={n}'>{n}</a>" for n in pages)


@pytest.mark.parametrize(
    "pager",
    [
        "<a href='?n=1'>Previous</a> <a href='?n=3'>Next</a>",
        "<a href='?n=3' rel='nofollow next'><svg></svg></a>",
        "<a href='?n=3'>Nächste Seite »</a>",
        "<a href='?n=3'>次の20件</a>",
        "<a href='?n=3'>下一页</a>",
        "<a href='?n=3'>Следующая →</a>",
        "<a href='?n=3'>Next 10 documents</a>",
        "<div class=nav-previous><a href='?n=3'>« Older posts</a></div><a href='?n=1'>Newer posts »</a>",
        "<a href='?n=3'><img src=a.gif alt='Page suivante'></a>",
        "<div class=pager><a href='?n=3'><img src=/i/btn_next.gif></a></div>",
        "<nav class=pagination><a href='?n=3'>›</a> <a href='?n=40'>»</a></nav>",
        "<nav aria-label=Pagination><a href='?n=3' aria-label=Next><i></i></a></nav>",
        "<a href='?n=3'>Load more</a>",
        "Page <select><option value='?n=1'>1<option value='?n=2' selected>2<option value='?n=3'>3</select>",
        "<button onclick=\"location.href='?n=3'\">Next page</button>",
        numbers(1, 2, 3, 4, here=2),
        "Page: " + numbers(1, 2, 3, 40, here=2, mark="[{}]") + "<a href='?n=40'>&gt;&gt;</a>",
        numbers(1, 2, 3, here=2, mark="<a class=is-active href='?n=2'>{}</a>"),
        numbers(1, 2, 3, here=2, mark="<a aria-current=page href='?n=2'>{}</a>"),
        numbers(1, 2, 3, 4, here=2) + " <a href='?n=5'>Next 4 pages</a>",
        numbers(1, 2, here=2) + " <a href='?n=3'>»</a>",
        "<a href='?n=1'>1-10</a> 11-20 <a href='?n=3'>21-30</a>",
        "<div class=carousel><a href='?n=9'>Next</a></div><a href='?n=3'>Next</a>",
    ],
)
def test_the_next_page_is_found(page, pager):
    assert next_page(page(pager)).request.address == "https://shop.example/shelf/index.html?n=3"


@pytest.mark.parametrize(
    "body",
    [
        numbers(1, 2, 3, here=3),
        numbers(1, 2, 3, here=3) + " <a href='?n=3'>Next</a>",
        numbers(1, 2, 3, here=3) + " <a class=disabled href='?n=4'>Next</a>",
        "<div class=pager><a href='?n=1'>« Previous</a> <a>Next</a></div>",
        "<div class=pager><a href='index.html'>Next page</a></div>",
        "<p>A long thread " + numbers(1, 2, 3),
        "<a href='/phone/1'>Phone 1</a> <a class=current href='/phone/2'>Phone 2</a> <a href='/3'>Phone 3</a>",
        "<a href='/story?id=8' rel=next>Next article</a>",
        "<a href='/a-long-walk' rel=next>A long walk home</a>",
        "<div class=pager><a href='?m=6' title='Go to next month'>»</a></div>",
        "".join(f"<p>A book <a href='?page={n}'>More details</a>" for n in range(5)),
        "<a href='/2'>SunPlus 2</a>",
        "<a href='?month=6'>Next month</a>",
        "<a href='/delivery?id=2'>Next day delivery</a>",
        "<a href='/brands/next'>Next</a>",
        "<div class=calendar><a href='?m=6'>Next</a></div>",
        "<div class=slick-slider><button class=slick-next>Next</button></div>",
        "<button class=next>›</button>",
        "<p>A tale of sand. <a href='/book/7'>Read more</a> <button>Show more</button>",
        "<a href='file:///pages/2'>Next page</a>",
        "<form method=post action=/checkout><input type=hidden name=page value=2><input type=submit value=Next></form>",
        "<form method=post>Street <input name=street><input type=submit value=Next></form>",
    ],
)  # fmt: skip
def test_other_things_are_no_next_page(page, body):
    assert next_page(page(body)) is None


def test_a_link_in_the_head_counts_unless_it_names_an_article(page):
    assert next_page(page("<p>a", head="<link rel=next href='?page=2'>")).link == "?page=2"
    assert next_page(page("<p>a", head="<link rel=next title='A walk' href='?p=2'>")) is None


def test_a_pager_that_is_a_form_is_submitted_with_its_button(page):
    form = (
        "<form method=post action=/list><input type=hidden name=q value='a b'>"
        "<button name=page value=1>Previous</button><button name=page value=3>Next</button></form>"
    )
    assert next_page(page(form)).request == Request(
        "https://shop.example/list",
        "POST",
        b"q=a+b&page=3",
        "application/x-www-form-urlencoded",
        "https://shop.example/shelf/index.html",
    )


def test_a_postback_needs_no_browser(page):
    form = (
        "<form method=post><input type=hidden name=__EVENTTARGET><input type=hidden name=__EVENTARGUMENT>"
        "<span>1</span> <a href=\"javascript:__doPostBack('grid','Page$2')\">2</a></form>"
    )
    assert next_page(page(form)).request.body == b"__EVENTTARGET=grid&__EVENTARGUMENT=Page%242"


@pytest.mark.parametrize("words", ["Load more", "Show 20 more", "Weitere Ergebnisse", "加载更多结果"])
def test_load_more_is_left_to_a_browser(page, words):
    shown = page(f"<button id=b>{words}</button>")
    found = next_page(shown)
    assert (found.request, found.appends, found.node.get("id")) == (None, True, "b")
    assert load_more(shown) is found.node


def test_show_more_loads_results_only_after_a_list_of_them(page):
    records = "<div><h3>A title</h3><p>An author<p>$5</div>" * 4
    options = "<li><a href=/f>Fiction</a> (12)" * 6
    assert load_more(page(f"<div>{records}</div><div><button>Voir plus</button></div>"))
    assert not load_more(page(f"<ul>{options}</ul><button>Show more</button>"))
    assert next_page(page(f"<div>{records}</div>2 / 9 <a href='?n=3'>›</a>")).link == "?n=3"


def test_a_scripted_next_is_clicked_and_does_not_append(page):
    shown = page("<a href='javascript:go(2)'>Next</a>")
    assert (next_page(shown).request, next_page(shown).node.tag, load_more(shown)) == (None, "a", None)


def test_inspect_names_the_next_link_and_the_keyword_boxes():
    html = "<form action=/search><input name=q></form><a href='?page=2'>Next</a>"
    saved = inspect(make_document(html)).as_dict()
    assert (saved["next"], saved["keyword_fields"]) == ("?page=2", ["q"])
    assert inspect(make_document(html, address="https://a.example/s")).next == "https://a.example/s?page=2"


@pytest.mark.parametrize("label, chosen, sent", [("Pagina", 1, 2), ("Pagina", 3, None), ("Aantal", 1, None)])
def test_a_menu_of_pages_sends_its_form(page, label, chosen, sent):
    options = "".join(f"<option{' selected' * (n == chosen)}>{n}" for n in (1, 2, 3))
    way = next_page(
        page(f"<form action=/s><input type=hidden name=q value=a>{label} <select name=n>{options}")
    )
    assert (way and way.request.address.partition("?")[2]) == (sent and f"q=a&n={sent}")
