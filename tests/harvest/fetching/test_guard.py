import socket

import httpcore
import httpx
import pytest

from deepweave.errors import FetchError
from deepweave.harvest.fetching import Request
from deepweave.harvest.fetching.guard import Guard, Origin, RefusalError, is_public
from deepweave.harvest.fetching.identity import Identity
from deepweave.settings import default_settings

PUBLIC = "93.184.216.34"  # only ever given to mocks
PRIVATE = """127.0.0.1 127.9.9.9 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 192.0.0.200
224.0.0.1 255.255.255.255 :: ::1 fe80::1 fec0::1 fd00::1 ff02::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::10.0.0.1
64:ff9b:1::1 2002:a00:1:: 2001::1"""


def origin(address):
    return Origin.of(httpx.URL(address))


@pytest.mark.parametrize(
    "address",
    PRIVATE.split(),
)
def test_private_addresses_in_any_spelling(address):
    assert not is_public(address)


@pytest.mark.parametrize("address", [PUBLIC, f"::ffff:{PUBLIC}", f"64:ff9b::{PUBLIC}", "2606:2800:220:1::1"])
def test_public_addresses(address):
    assert is_public(address)


@pytest.mark.parametrize("other", ["http://shop.test:81", "https://shop.test:80", "http://www.shop.test"])
def test_private_source_is_only_its_own_scheme_host_and_port(other):
    guard = Guard(origin("http://shop.test"), lambda host, port: ["10.0.0.5"])
    assert guard.addresses(origin("http://SHOP.test:80/a")) == ["10.0.0.5"]
    with pytest.raises(RefusalError, match="private or loopback"):
        guard.addresses(origin(other))


def test_public_source_cannot_turn_private():
    answers = iter([[PUBLIC, "10.0.0.5"], ["127.0.0.1"]])
    guard = Guard(origin("http://shop.test"), lambda host, port: next(answers))
    assert guard.addresses(guard.own) == [PUBLIC]
    with pytest.raises(RefusalError):
        guard.addresses(guard.own)


def test_connection_goes_to_the_address_that_was_checked(fetcher, monkeypatch):
    answers, connected = iter([PUBLIC, "127.0.0.1"]), []

    def connect(self, host, port, timeout):
        connected.append(host)
        return httpcore.MockStream([b"HTTP/1.1 404 Not Found\r\nConnection: close\r\n\r\n"])

    monkeypatch.setattr(socket, "getaddrinfo", lambda host, port, **_: [(0, 0, 0, "", (next(answers), port))])
    monkeypatch.setattr(httpcore.SyncBackend, "connect_tcp", connect)
    with pytest.raises(FetchError, match="private or loopback"):
        fetcher().session("http://shop.test/").fetch("http://shop.test/")
    assert connected == [PUBLIC]  # for robots.txt


@pytest.mark.parametrize("path", ["link", "form", "/redirect", "/refresh"])
def test_page_cannot_lead_to_another_server_on_loopback(visit, serve, path):
    other = serve({"/": "<p>Private"})
    server, session = visit(
        {
            "/redirect": (302, {"Location": other.address}, ""),
            "/refresh": f'<meta http-equiv="refresh" content="0; url={other.address}/">',
        }
    )
    requests = {"link": other.address, "form": Request(other.address, "POST", b"q=a")}
    with pytest.raises(FetchError, match=f"^{other.address}/: leads to a private or loopback address"):
        session.fetch(requests.get(path, server.address + path))
    assert other.connections == 0


def test_one_source_cannot_reach_another_that_the_run_knows(serve, fetcher):
    first, second, run = serve({"/": "<p>First"}), serve(), fetcher()
    run.session(first.address).fetch(first.address)
    with pytest.raises(FetchError, match="private or loopback"):
        run.session(second.address).fetch(first.address)
    assert first.paths == ["/"]


def test_file_is_never_read(visit, tmp_path):
    (file := tmp_path / "own.html").write_text("<p>Mine")
    server, session = visit({"/": (302, {"Location": file.as_uri()}, "")})
    for address in (file.as_uri(), server.address):
        with pytest.raises(FetchError, match="is not an http or https address"):
            session.fetch(address)


@pytest.mark.parametrize(
    ("target", "gets_them"),
    [
        ("https://shop.test/a", True),
        ("https://www.shop.test/", True),
        ("http://shop.test/", False),
        ("https://shop.test:8443/", False),
        ("https://shop.test.other.test/", False),
        ("https://other.test/", False),
    ],
)
def test_headers_and_cookies_go_only_to_the_source(target, gets_them):
    source = httpx.URL("https://ann:pw@shop.test/")
    identity = Identity(source, {"X-Key": "k", "Cookie": "a=1"}, Guard(Origin.of(source)), default_settings())
    cookie = {"set-cookie": "b=2; Domain=shop.test"}
    identity.note(httpx.Response(200, headers=cookie, request=httpx.Request("GET", "https://shop.test/")))
    sent = identity.request(Request(target, referrer="https://shop.test/?q=a"), httpx.URL(target), {}).headers
    own = [sent.get(name) for name in ("x-key", "cookie", "authorization")]
    assert own == (["k", "a=1; b=2", "Basic YW5uOnB3"] if gets_them else [None] * 3)
    assert ("q=a" in sent["referer"]) == (target == "https://shop.test/a")


def test_proxy_gets_public_addresses_only(serve, fetcher, monkeypatch):
    proxy = serve({"http://shop.test/": "<p>Through the proxy"})
    names = {"shop.test": PUBLIC, "inner.test": "10.0.0.5"}

    def resolve(host, port, *_, **__):
        if host not in (*names, "127.0.0.1"):
            raise socket.gaierror(socket.EAI_NONAME, "not known")
        return [(socket.AF_INET, socket.SOCK_STREAM, 0, "", (names.get(host, host), port))]

    def connect(self, host, port, timeout, real=httpcore.SyncBackend.connect_tcp):
        assert (host, port) == ("127.0.0.1", proxy.server_port)
        return real(self, host, port, timeout)

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    monkeypatch.setattr(httpcore.SyncBackend, "connect_tcp", connect)
    monkeypatch.setenv("HTTP_PROXY", proxy.address.replace("//", "//ann:pw@"))
    session = fetcher().session("http://shop.test/")
    assert "Through the proxy" in session.fetch("http://shop.test/").document.html
    assert proxy.seen[-1].headers["proxy-authorization"] == "Basic YW5uOnB3"
    for address, cause in (("http://inner.test/", "private"), ("http://unknown.test/", "cannot be found")):
        with pytest.raises(FetchError, match=cause):
            session.fetch(address)
    assert proxy.paths == ["http://shop.test/robots.txt", "http://shop.test/"]


def test_source_on_this_machine_does_without_the_environments_proxy(serve, fetcher, monkeypatch):
    proxy, server = serve(), serve({"/": "<p>Direct"})
    monkeypatch.setenv("HTTP_PROXY", proxy.address)
    fetcher().session(server.address).fetch(server.address)
    assert (server.paths, proxy.connections) == (["/"], 0)


def test_proxy_gets_no_name_with_a_private_address_among_its_public_ones():
    guard = Guard(origin("http://shop.test"), lambda host, port: [PUBLIC, "10.0.0.5"])
    with pytest.raises(RefusalError, match="private"):
        guard.addresses(guard.own, every=True)
