import gzip
import threading
import zlib
from concurrent.futures import ThreadPoolExecutor

import pytest

from deepweave.errors import BlockedError, FetchError, SettingsError
from deepweave.harvest.fetching import Request

PAGE = "<p>A page"


def test_session_keeps_cookies_and_says_what_it_is(visit):
    server, session = visit({"/": (200, {"Set-Cookie": "a=1"}, PAGE)}, {"Accept-Language": "de"})
    session.fetch(server.address)
    session.fetch(Request(server.address, "POST", b"q=a", "text/plain", f"{server.address}/form"))
    sent = server.seen[-1].headers
    assert (sent["cookie"], sent["accept-language"], sent["content-type"]) == ("a=1", "de", "text/plain")
    assert (sent["referer"], sent["origin"]) == (f"{server.address}/form", server.address)
    assert sent["user-agent"].startswith("deepweave/")
    assert session.requests == 2


@pytest.mark.parametrize(("status", "method", "body"), [(302, "GET", b""), (307, "POST", b"q=a")])
def test_redirect_of_a_post(visit, status, method, body):
    server, session = visit({"/": (status, {"Location": "/there"}, ""), "/there": PAGE})
    fetched = session.fetch(Request(server.address, "POST", b"q=a"))
    assert fetched.document.address == f"{server.address}/there"
    assert (server.seen[-1].method, server.seen[-1].body) == (method, body)


def test_page_that_only_forwards_is_followed(visit):
    server, session = visit({"/": "<meta http-equiv=Refresh content=\"1;URL='/there'\">Wait", "/there": PAGE})
    assert session.fetch(server.address).document.html == PAGE


@pytest.mark.parametrize(
    ("content_type", "body", "text", "charset"),
    [
        ("text/html; charset=ISO-8859-1", b"<meta charset=utf-8><p>\x80 \xe9", "€ é", "windows-1252"),
        ('text/html;Charset="Shift_JIS"', "<p>①本".encode("cp932"), "①本", "shift_jis"),
        ("text/html; charset=koi8-r", "\ufeff<p>é".encode(), "é", "utf-8"),
        (
            "text/html; charset=none",
            "<meta charset=windows-1251><p>Книга".encode("cp1251"),
            "Книга",
            "windows-1251",
        ),
        ("text/html", b"<p>plain", "plain", None),
    ],
)
def test_charset(visit, content_type, body, text, charset):
    server, session = visit({"/": (200, {"Content-Type": content_type}, body)})
    page = session.fetch(server.address).page
    assert (page.nodes[-1].text, page.document.charset) == (text, charset)


@pytest.mark.parametrize(
    ("route", "cause"),
    [
        ((404, {}, PAGE), "status 404 Not Found"),
        ((302, {"Location": "/"}, ""), "redirects more than 10 times"),
        ((302, {"Location": "http://[bad"}, ""), "not an http or https address"),
        ((200, {"Content-Type": "application/pdf"}, PAGE), "holds application/pdf"),
        ((200, {}, ""), "is empty"),
        ((200, {"Content-Length": 500}, PAGE), "cannot be fetched"),
        ((200, {}, PAGE * 500), "max_page_bytes"),
        ((200, {"Content-Encoding": "gzip"}, gzip.compress(PAGE.encode() * 500)), "max_page_bytes"),
        ((200, {"Content-Encoding": "deflate"}, zlib.compress(PAGE.encode() * 500)), "max_page_bytes"),
    ],
    ids=range(9),
)
def test_failure_names_its_cause_and_is_no_block(visit, route, cause):
    server, session = visit({"/": route}, max_page_bytes=1000, fetch_retries=0)
    with pytest.raises(FetchError, match=cause) as failure:
        session.fetch(server.address)
    assert not isinstance(failure.value, BlockedError)


def trickle(handler):
    handler.wfile.write(b"HTTP/1.1 200 OK\r\nX-Slow: ")
    while not threading.Event().wait(0.02):
        handler.wfile.write(b"a")


def test_trickle_ends_at_the_time_limit(visit):
    server, session = visit({"/robots.txt": trickle}, fetch_timeout_seconds=0.2, fetch_retries=0)
    with pytest.raises(FetchError, match="fetch_timeout_seconds"):
        session.fetch(server.address)


def test_stop_ends_a_request_under_way(serve, fetcher):
    run = fetcher(fetch_timeout_seconds=3600)
    server = serve({"/": lambda handler: run.stop() or trickle(handler)})
    with pytest.raises(FetchError, match="stopped"):
        run.session(server.address).fetch(server.address)


@pytest.mark.parametrize(
    ("robots", "allowed"),
    [
        ("User-agent: *\nDisallow: /find", False),
        ("\ufeffUser-agent: *\nDisallow: /*?q=", False),
        ("User-agent: *\nDisallow: /\nAllow: /find", True),
        ("User-agent: *\nAllow: /\n\nUser-agent: DeepWeave\nDisallow: /", False),
        ("User-agent: search\nDisallow: /", True),
        ((403, {}, "User-agent: *\nDisallow: /"), True),
        ((301, {"Location": "/rules"}, ""), False),
    ],
)
def test_robots_holds_at_the_end_of_a_redirect_too(visit, robots, allowed):
    routes = {"/robots.txt": robots, "/rules": "User-agent: *\nDisallow: /find", "/find": PAGE}
    server, session = visit(routes | {"/find/old": (302, {"Location": "/find?q=a"}, "")})
    if allowed:
        session.fetch(f"{server.address}/find/old")
    else:
        with pytest.raises(BlockedError, match=r"robots\.txt") as failure:
            session.fetch(f"{server.address}/find/old")
        assert failure.value.kind == "robots"
    assert ("/find?q=a" in server.paths) == allowed


def test_robots_that_fails_allows_nothing(visit, pauses):
    server, session = visit({"/robots.txt": (503, {}, ""), "/": PAGE})
    with pytest.raises(FetchError, match="nothing on the site may be fetched"):
        session.fetch(server.address)
    assert server.paths == []


@pytest.mark.parametrize(("robots", "pause"), [("", 2), ("Crawl-delay: 7", 7), ("Request-rate: 1/5s", 5)])
def test_sources_and_threads_share_a_hosts_pace_and_robots(serve, fetcher, pauses, robots, pause):
    server, run = (
        serve({"/robots.txt": f"User-agent: *\n{robots}", "/": PAGE}),
        fetcher(fetch_delay_seconds=2),
    )
    with ThreadPoolExecutor(3) as threads:
        list(threads.map(lambda _: run.session(server.address).fetch(server.address), range(3)))
    assert (pauses, len(server.seen)) == ([pause] * 3, 4)


@pytest.mark.parametrize("after", ["40", "Wed, 21 Oct 2015 07:28:40 GMT"])
def test_retry_after_is_waited_for(visit, pauses, after):
    def busy(handler):
        handler.date_time_string = lambda: "Wed, 21 Oct 2015 07:28:00 GMT"
        return 429, {"Retry-After": after}, "<p>Too many requests"

    server, session = visit({"/": [busy, PAGE]})
    assert session.fetch(server.address).status == 200
    assert pauses == [40]


def test_long_retry_after_stops_every_source_of_the_host(serve, fetcher, pauses):
    server, run = serve({"/": (429, {"Retry-After": "3600"}, "")}), fetcher()
    for _ in range(2):
        with pytest.raises(BlockedError, match="3600 s; the setting max_wait_seconds") as failure:
            run.session(server.address).fetch(server.address)
        assert failure.value.kind == "rate-limited"
    assert (server.paths, pauses) == (["/"], [])


def test_retries_are_bounded_and_back_off(visit, pauses):
    server, session = visit({"/": (503, {}, "<p>Back soon")}, fetch_delay_seconds=1)
    with pytest.raises(FetchError, match="status 503"):
        session.fetch(server.address)
    assert (len(server.paths), pauses) == (4, [1, 1, 2, 4])


def test_dropped_connection_is_tried_again(visit, pauses):
    server, session = visit({"/": [lambda handler: None, PAGE]})
    assert session.fetch(server.address).document.html == PAGE


@pytest.mark.parametrize(
    ("route", "kind"),
    [
        ((403, {}, ""), "blocked"),
        ((401, {}, ""), "login"),
        ((503, {}, "<h1>Checking your browser</h1>"), "captcha"),
        ("<h1>Access denied</h1>", "blocked"),
    ],
)
def test_wall_is_reported_and_not_tried_again(visit, route, kind):
    server, session = visit({"/": route})
    with pytest.raises(BlockedError) as failure:
        session.fetch(server.address)
    assert (failure.value.kind, server.paths) == (kind, ["/"])


@pytest.mark.parametrize(
    "given", [{"headers": {"X-Key": "hunter22\r\nX: y"}}, {"proxy": "ftp://a:hunter22@p.test"}]
)
def test_bad_header_or_proxy_is_refused_without_being_shown(fetcher, given):
    with pytest.raises(SettingsError) as failure:
        fetcher().session("http://shop.test/", **given)
    assert "hunter22" not in str(failure.value)
