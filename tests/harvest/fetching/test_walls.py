import pytest

from deepweave.harvest.fetching import is_shell
from deepweave.harvest.fetching.walls import wall_in
from deepweave.pages import make_document, parse_page

LOG_IN = "<form method=post>User <input name=u><input type=password name=p><button>Log in</button></form>"
NEWSLETTER = (
    "<form><input name=email><div class=g-recaptcha></div>I am not a robot<button>Subscribe</button></form>"
)
SCRIPT = '<script src="/app.js"></script>'


def page(content, title="Shop", path="/search?q=dune"):
    html = f"""<title>{title}</title><header><a href=/>Home</a><form><input name=q></form></header>
    {content}<footer>This site is protected by reCAPTCHA. <a href=/help>Help</a></footer>"""
    return parse_page(make_document(html, address=f"https://shop.example{path}"))


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        ("<h1>Access denied</h1><p>Reference 18.2f", "blocked"),
        ("<p>Zugriff verweigert", "blocked"),
        ("<p>Too many requests. Try again later.", "rate-limited"),
        ("<h2>One more step</h2><p>Please verify that you are human", "captcha"),
        ("<p>请输入验证码", "captcha"),
        (
            '<form method=post><div class="h-captcha" data-sitekey=a></div><button>Go on</button></form>',
            "captcha",
        ),
        ('<form><img src="/captcha.png"><input name=answer></form>', "captcha"),
        (f"<h1>Sign in</h1>{LOG_IN}<a href=/reset>Forgotten?</a>", "login"),
        (f"<p>You must be logged in to search.</p>{LOG_IN}", "login"),
        ("<p>Please <a href=/login>sign in</a> to continue.", "login"),
    ],
)
def test_wall_with_the_status_of_success(content, kind):
    assert wall_in(page(content)).kind == kind


@pytest.mark.parametrize(
    "content",
    [
        f"<h1>Welcome</h1><p>Books since 1950.</p><h2>Log in</h2>{LOG_IN}{NEWSLETTER}",
        f"<p>No results found.</p>{LOG_IN}{NEWSLETTER}",
        "<h1>Write to us</h1><form>Captcha <input name=a><textarea name=b></textarea></form>",
        f"<aside>{LOG_IN}</aside>",
        "<ul><li><a href=/1>Access Denied</a> by Ann Lee</ul>",
        "<h1>Are You a Robot?</h1><p>Ann Lee<p>$9.99",
        "<h1>Access Denied</h1><dl><dt>Author<dd>Ann Lee</dl>",
        "<ul><li><a href=/1>Dune</a> <span>Sign in to see prices</span></ul>",
        "<h1>Access denied</h1>" + "<p>A long article on what that message means." * 30,
        '<form><input name=q value="access denied"></form><h1>You searched for access denied</h1>',
        f"<noscript>Please enable JavaScript</noscript><div id=app>Just a moment</div>{SCRIPT}",
        '<div hidden>Verify you are human</div><div class="g-recaptcha" data-size=invisible></div><p>Welcome',
    ],
)
def test_ordinary_page_is_no_wall(content):
    assert wall_in(page(content)) is None


def test_log_in_form_with_nothing_beside_it():
    assert wall_in(parse_page(make_document(f"<h1>Shop</h1>{LOG_IN}"))).kind == "login"
    assert wall_in(page(f"<h1>Shop</h1>{LOG_IN}")) is None  # this one has a search box too


def test_content_in_markup_that_is_named_like_a_menu_counts():
    books, menu = "<p>A book about nothing much" * 60, "<nav><a href=/>Menu of sorts</a></nav>" * 40
    assert not is_shell(page(f"<div class=has-filters>{books}</div>{menu}<div id=results></div>{SCRIPT}"))


def test_redirect_to_a_long_log_in_page():
    long = page(LOG_IN + "<p>Why it pays to be one of us." * 40, path="/account/login?next=/search")
    assert (wall_in(long), wall_in(long, redirected=True).kind) == (None, "login")


@pytest.mark.parametrize(
    ("content", "status", "kind"),
    [
        ("<p>Sorry", 403, "blocked"),
        ("<p>Access denied", 429, "rate-limited"),
        ("<p>Access denied", 401, "login"),
        (f"<h1>Log in</h1>{LOG_IN}", 403, "login"),
        ('<script src="/challenge/1.js"></script>', 202, "captcha"),
        ("<p>Down for repairs", 503, None),
        (f"<h1>Log in</h1>{LOG_IN}", 404, None),
    ],
)
def test_status_and_page_together(content, status, kind):
    wall = wall_in(page(content), status)
    assert (wall and wall.kind) == kind


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (f"<div id=root></div>{SCRIPT}", True),
        (f"<h1>Search results</h1><ul id=hits></ul>{SCRIPT}", True),
        (f"<h1>Search</h1><div class=results></div>{SCRIPT}", True),
        (f"<h1>Search</h1><p>Loading…</p>{SCRIPT}", True),
        (f"<h1>Shop</h1><noscript>This site requires JavaScript</noscript>{SCRIPT}", True),
        ("<div id=root></div>", False),
        (f"<p>No results found</p><div id=results></div>{SCRIPT}", False),
        (f"<h1>Welcome</h1><p>Books since 1950.</p><div id=suggestions></div>{SCRIPT}", False),
        (f"<p><a href=/1>Dune</a> $9.99</p><div id=related-products></div>{SCRIPT}", False),
    ],
)
def test_shell(content, expected):
    assert is_shell(page(content)) == expected
