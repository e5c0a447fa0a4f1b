import gzip
import traceback

import pytest
from warcio.archiveiterator import ArchiveIterator

from deepweave.errors import DeepweaveError, FetchError
from deepweave.forms import search_forms, submit
from deepweave.harvest.fetching import without_secrets
from deepweave.pages import find_inputs, read_document

RANDOM = "9f86d081884c7d659a2feaa0c55ad015"
FORM = """<meta name=csrf-token content="meta+S3CRET/1=">
<form action=/find method={method}><input name=q><input type=hidden name=_token value=field-S3CRET>
<button>Search</button></form><script>var config = {{"accessToken": "script-S3CRET-1"}}</script>"""


@pytest.mark.parametrize(
    ("address", "left"),
    [
        ("https://ann:pw@shop.test/a?q=b@c", "https://shop.test/a?q=b@c"),
        ("/a;jsessionid=AB12?x=1", "/a?x=1"),
        ("/a?PHPSESSID=1&amp;x=1&amp;y=2#top", "/a?x=1&amp;y=2#top"),
        (f"/a?x=1&sid={RANDOM}", "/a?x=1"),
        ("/a?api_key=k", "/a"),
        (f"/a?sid=1234&session=2024-fall&id={RANDOM}&pageToken={RANDOM}&key=dune", None),
        ("/a?q=&&secretary=1&topsecret", None),
    ],
)
def test_address(address, left):
    assert without_secrets(address) == (left or address)


@pytest.mark.parametrize("method", ["get", "post"])
def test_secrets_are_sent_and_stored_nowhere(serve, fetcher, tmp_path, method):
    def echo(handler):
        return f"<p>Dune</p><pre>{handler.headers}{handler.path}{server.seen[-1].body}</pre>"

    cookie = {"Set-Cookie": "session=cookie-S3CRET; HttpOnly", "X-Token": "header-S3CRET"}
    server = serve({"/": (200, cookie, FORM.format(method=method)), "/find": echo})
    address = server.address.replace("//", "//ann:password-S3CRET@") + "/?key=address-S3CRET"
    headers = {"X-Api-Key": "Bearer given-S3CRET", "Cookie": "mine=my-cookie-S3CRET"}
    session = fetcher(warc := tmp_path / "run.warc.gz").session(address, headers)
    home = session.fetch(address)
    found = session.fetch(submit(search_forms(home.page)[0], {"q": "dune"}))
    for secret in ("field-S3CRET", "cookie-S3CRET", "given-S3CRET", basic := "YW5uOnBhc3N3b3JkLVMzQ1JFVA"):
        assert secret in found.page.document.html
    stored = f"{home} {found} {home.document.html} {found.document.html} {gzip.decompress(warc.read_bytes())}"
    assert "q=dune" in stored
    assert "S3CRET" not in stored and basic not in stored


def test_error_shows_no_secret(visit):
    location = {"Location": "/gone?x=cookie-S3CRET", "Set-Cookie": "sid=cookie-S3CRET"}
    server, session = visit({"/": (302, location, "")})
    with pytest.raises(FetchError, match=f"^{server.address}/gone: answers with status 404") as failure:
        session.fetch(server.address)
    assert "S3CRET" not in "".join(traceback.format_exception(failure.value))


def test_unreadable_source_address_is_not_shown_with_its_password(fetcher):
    with pytest.raises(FetchError, match=r"^shop\.test/: is not an http"):
        fetcher().session("https://ann:pass/word@shop.test/")


def test_data_that_looks_like_a_secret_stays(visit):
    links = "".join(f'<a href="/item?token={RANDOM}{number}">Foundation</a>' for number in range(2))
    html = f'{links}<input type=hidden name=id value="{RANDOM}"><p>Password 9780441013593'
    html += '<script>words = {password: "Password"}</script>'
    server, session = visit({"/": (200, {"Set-Cookie": "last=Foundation"}, html)}, {"Cookie": "a=Password"})
    assert session.fetch(server.address).document.html == html


def test_stored_link_gets_its_session_back(visit):
    server, session = visit({"/": '<a href="/item;jsessionid=A1B2C3D4?id=7">Dune</a>', "/item": "<p>Dune"})
    assert 'href="/item?id=7"' in session.fetch(server.address).document.html
    session.fetch(f"{server.address}/item?id=7")
    assert server.paths[-1] == "/item;jsessionid=A1B2C3D4?id=7"


@pytest.mark.parametrize("name", ["run.warc", "run.warc.gz"])
def test_warc_reads_back_as_the_harvest_and_grows(serve, fetcher, tmp_path, name):
    latin = {"Content-Type": "text/html; charset=iso-8859-1"}
    pages = {"/a": "<p>Brontë", "/b": "<p>Zoë<input type=hidden name=csrf value=abc12345>"}
    server = serve({path: (200, latin, html.encode("latin-1")) for path, html in pages.items()})
    warc = tmp_path / name
    fetched = [fetcher(warc).session(server.address).fetch(server.address + path).document for path in pages]
    read = [read_document(page) for page in find_inputs([warc])]
    assert [(d.html, d.address, d.captured) for d in read] == [
        (d.html, d.address, d.captured) for d in fetched
    ]
    with warc.open("rb") as file:
        records = [
            (r.rec_type, r.content_stream().read()) for r in ArchiveIterator(file, check_digests="raise")
        ]
    assert [kind for kind, _ in records] == ["warcinfo", "request", "response"] * 2
    assert records[2][1] == b"<p>Bront\xeb"


def test_warc_is_not_added_to_another_kind_of_file(fetcher, tmp_path):
    (file := tmp_path / "notes.txt").write_text("Mine")
    with pytest.raises(DeepweaveError, match="is not a WARC file"):
        fetcher(file)
    assert file.read_text() == "Mine"


def test_token_under_a_name_that_says_nothing_is_sent_and_not_stored(visit):
    form = (
        f"<form action=/find><input name=q><input type=hidden name=t value={RANDOM}><button>Search</button>"
    )
    links = "".join(f'<a href="/{path}?n=1&amp;z={RANDOM[::-1]}">Dune</a>' for path in "abc")
    server, session = visit({"/": form, "/find": links})
    home = session.fetch(server.address)
    found = session.fetch(submit(search_forms(home.page)[0], {"q": "dune"}))
    assert server.paths[-1] == f"/find?q=dune&t={RANDOM}"
    assert RANDOM not in home.document.html
    assert found.document.address == f"{server.address}/find?q=dune"
    assert found.document.html == links.replace(f"&amp;z={RANDOM[::-1]}", "")


def test_random_value_that_names_a_thing_stays(visit):
    html = f'<a href="/item?p={RANDOM}">Dune</a><input type=hidden name=p value={RANDOM}>'
    html += "".join(f'<a href="/item?shop={RANDOM[::-1]}&n={number}">Emma</a>' for number in range(4))
    server, session = visit({"/": html})
    assert session.fetch(server.address).document.html == html
