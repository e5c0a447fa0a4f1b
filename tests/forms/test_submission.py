# ruff: noqa: E501
import shutil
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from deepweave.forms import forms_of, next_page, submit
from deepweave.pages import make_document, parse_page

WORDS = "café 東京 ~*+&=Ж\"'"
CONTROLS = """
<input type=hidden name=token value="a&#10;b"><input name=q dirname=q.dir><input name=off value=1 disabled>
<input value=nameless><input type=hidden name=new value=0><input type=checkbox name=new checked>
<input type=checkbox name=used><input type=radio name=r value=1 checked><input type=radio name=r value=2 checked>
<select name=s><option disabled>no<option> two  words </select><select name=list size=3><option>a</select>
<select name=m multiple><option selected>a<option>b<option selected>c</select>
<select name=p><option selected disabled value="">Choose<option>a</select>
<fieldset disabled><legend><input name=in value=1></legend><input name=out value=1></fieldset>
<textarea name='t"x'>\nl1\nl2</textarea><input type=number name=n value=many><input type=range name=g max=9>
<input type=date name=d value=today><input type=reset name=clear><input type=button name=b value=1>
"""
GO = "<input type=submit name=lucky value='Save search'><button id=go name=go value=1>Search</button>"
IMAGE = "<input type=image id=go name=go alt=Search>"
CASES = [
    ("action='/search?old=1#top'", GO, "utf-8", ""),
    ("", GO, "iso-8859-1", ""),
    ("action=/search method=POST", "<input type=submit id=go name=go>", "shift_jis", ""),
    ("action=/search", GO, "", "<meta http-equiv=Content-Type content='text/html; charset=gb2312'>"),
    ("action=/search accept-charset='nonsense euc-kr'", IMAGE, "utf-8", "<base href=/elsewhere/>"),
    ("action='search?in=é' method=post enctype=multipart/form-data", GO, "windows-1252", "<base href=/é/>"),
    ("action=/search method=post enctype=text/plain", GO + "<input type=hidden name=_charset_>", "utf-8", ""),
    ("action=/search", "<button id=go formmethod=post formaction=/find>Search</button>", "utf-8", ""),
]


class Site(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.seen.append((self.command, self.path, self.headers.get("Content-Type", ""), body))
        self.send_response(200)
        self.send_header("Content-Type", self.server.content_type)
        self.end_headers()
        self.wfile.write(self.server.html.encode("ascii", "xmlcharrefreplace"))

    do_POST = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def browsing():
    playwright = pytest.importorskip("playwright.sync_api")
    with ThreadingHTTPServer(("127.0.0.1", 0), Site) as server, playwright.sync_playwright() as driver:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server, driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        server.shutdown()


def without_boundary(content_type, body):
    kind, _, boundary = content_type.partition("; boundary=")
    return kind, body.replace(boundary.encode(), b"") if boundary else body


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
@pytest.mark.parametrize(("attributes", "buttons", "charset", "head"), CASES)
def test_the_request_is_the_one_that_chromium_sends(browsing, attributes, buttons, charset, head):
    server, tab = browsing
    origin = f"http://127.0.0.1:{server.server_port}"
    server.seen, server.content_type = [], "text/html" + f"; charset={charset}" * bool(charset)
    server.html = (
        f"<head>{head}<link rel=icon href=data:,></head><form id=f role=search {attributes}>{CONTROLS}{buttons}"
        "</form><input form=f name=late value=1>"
    )
    tab.goto(f"{origin}/start?from=here")
    with tab.expect_navigation():
        tab.evaluate("words => { f.q.value = words; f.requestSubmit(document.getElementById('go')) }", WORDS)
    method, path, content_type, body = server.seen[1]

    document = make_document(server.html, address=f"{origin}/start?from=here")
    request = submit(forms_of(parse_page(replace(document, charset=charset)))[0], {"q": WORDS})
    assert (request.method, request.address) == (method, origin + path)
    assert without_boundary(request.content_type, request.body) == without_boundary(content_type, body)


def test_values_replace_defaults_and_leave_hidden_twins(page):
    (form,) = forms_of(page(f"<form action=/search>{CONTROLS}{GO}</form>"))
    address = submit(form, {"new": [], "used": "on", "r": "1", "m": ["b"], "token": "z"}).address
    assert "?token=z&q=&q.dir=ltr&new=0&used=on&r=1&s=two+words&m=b&in=1&" in address


def test_only_a_search_is_submitted(page):
    (form,) = forms_of(page("<form action=/search><input name=q><input type=password name=p></form>"))
    with pytest.raises(ValueError, match="only a search form"):
        submit(form, {"q": "dune"})


@pytest.mark.parametrize("action", ["javascript:find()", "file:///search", "mailto:a@shop.example"])
def test_an_action_that_is_no_web_address_makes_no_request(page, action):
    (form,) = forms_of(page(f"<form role=search action='{action}'><input name=q></form>"))
    assert submit(form, {"q": "dune"}) is None


def test_a_link_spells_its_query_in_the_charset_of_its_page(page):
    shown = page("<a href='?q=é&page=2#top'>Next</a>", head="<meta charset=latin1>")
    assert next_page(shown).request.address.endswith("?q=%E9&page=2")
