import select
import socket

import pytest

from deepweave.errors import BlockedError, DeepweaveError, FetchError
from deepweave.forms import Request, search_forms
from deepweave.harvest.fetching import is_shell
from deepweave.pages import find_inputs, read_document, text_of
from deepweave.pages.browser import find_browser

LIST = """<div id=app></div><script>
let page = 0;
const load = async () => {
  const answer = await fetch("/rows?page=" + ++page);
  if (answer.ok) app.insertAdjacentHTML("beforeend", await answer.text());
};
setTimeout(load, 600);
</script>"""


@pytest.fixture
def browse(visit):
    try:
        find_browser("")
    except DeepweaveError:
        pytest.skip("no browser is installed")
    return visit


def text(fetched):
    return text_of([node for node in fetched.page.nodes if not node.hidden])


def rows(*last):
    return [f"<p style='height:1000px'>Row {number}</p>" for number in (1, 2)] + list(last)


def test_missing_browser_is_explained(visit, monkeypatch):
    server, session = visit({})
    monkeypatch.setattr("shutil.which", lambda name: None)
    with (
        pytest.raises(DeepweaveError, match="needs Chromium, Chrome or Edge"),
        session.browse(server.address),
    ):
        pass


def test_shell_grows_by_its_button_and_is_archived_once(browse, tmp_path):
    routes = {"/": f"{LIST}<button onclick=load()>Load more</button>", "/rows": rows((404, {}, ""))}
    server, session = browse(routes, warc=tmp_path / "run.warc")
    assert is_shell(session.fetch(server.address).page)
    with session.browse(server.address) as tab:
        assert [text(tab.read()), text(tab.more()), tab.more()] == [
            "Row 1 Load more",
            "Row 1 Row 2 Load more",
            None,
        ]
    assert server.paths.count("/") == 1
    _, grown = map(read_document, find_inputs([tmp_path / "run.warc"]))
    assert "Row 2" in grown.html


def test_block_while_scrolling_is_not_the_end_of_the_list(browse):
    watch = """<p id=end>End<script>
    new IntersectionObserver(([e]) => e.isIntersecting && page && load()).observe(end)</script>"""
    server, session = browse({"/": LIST + watch, "/rows": rows((403, {}, ""))})
    with session.browse(server.address) as tab:
        assert text(tab.more()) == "Row 1 Row 2 End"
        with pytest.raises(BlockedError, match="status 403"):
            tab.more()


def test_form_that_only_a_script_sends(browse):
    form = """<form onsubmit="send(this); return false"><input id=words placeholder=Search>
    <select name=kind><option>any<option value=p>paper</select><input type=radio name=in value=a checked>
    <input type=radio name=in value=t><input type=checkbox name=new><button>Search</button></form>
    <div id=out></div><script>document.cookie = "set=by-script";
    const send = async form => {
      const body = new URLSearchParams(new FormData(form)) + "&q=" + words.value;
      const answer = await fetch("/api", {method: "POST", body, headers: {"X-Seen": document.cookie}});
      out.innerHTML = await answer.text();
    }</script>"""
    routes = {"/old": (302, {"Location": "/", "Set-Cookie": "hidden=1; HttpOnly"}, ""), "/api": "<p>Dune"}
    server, session = browse(routes | {"/": (200, {"Set-Cookie": "shown=1"}, form)}, {"X-Key": "mine"})
    with session.browse(Request(f"{server.address}/old", "POST", b"a=1")) as tab:
        values = {"words": "dune", "kind": "p", "in": ("t",), "new": "on"}
        assert text(tab.submit(search_forms(tab.read().page)[0], values)).endswith("Dune")
    _, _, sent, body = server.seen[-1]
    assert (body, sent["x-key"], sent["x-seen"]) == (
        b"kind=p&in=t&new=on&q=dune",
        "mine",
        "shown=1; set=by-script",
    )
    assert set(sent["cookie"].split("; ")) == {"hidden=1", "shown=1", "set=by-script"}
    assert sent["user-agent"].startswith("deepweave/")


def test_click_follows_redirects_and_stops_at_a_challenge_before_its_script(browse):
    routes = {
        "/": "<p>One <a href=/old target=_blank>Next</a>",
        "/old": (302, {"Location": "/two"}, ""),
        "/two": "<p>Two <span onclick='location = \"/three\"'>Next</span>",
        "/three": "<p>Checking your browser<script>fetch('/passed')</script>",
    }
    server, session = browse(routes)
    with session.browse(server.address) as tab:
        two = tab.click(tab.read().page.nodes[-1])
        assert (text(two), two.address) == ("Two Next", f"{server.address}/two")
        with pytest.raises(BlockedError, match="CAPTCHA"):
            tab.click(two.page.nodes[-1])
    assert server.paths == ["/", "/old", "/two", "/three"]


def test_robots_holds_for_scripts_and_matters_only_if_content_is_lost(browse):
    whole = "<p>A result, $5" * 20 + "<script>fetch('/rows')</script>"
    server, session = browse({"/robots.txt": "User-agent: *\nDisallow: /rows", "/": LIST, "/whole": whole})
    with session.browse(f"{server.address}/whole") as tab:
        assert "A result" in text(tab.read())
    with pytest.raises(BlockedError, match=r"robots\.txt"), session.browse(server.address):
        pass
    assert server.paths == ["/whole", "/"]


def test_no_request_of_a_page_reaches_another_server_on_loopback_or_a_file(browse, serve, tmp_path):
    other = serve({"/": "<p>Private"})
    (file := tmp_path / "own.js").write_text("document.title = 'Private'")
    url, host = other.address, other.address.removeprefix("http://")
    links = "".join(
        f'<link rel={rel} href="{url}" as=script>'
        for rel in ("stylesheet", "prefetch", "preconnect", "preload")
    )
    page = f"""{links}<script type=speculationrules>{{"prefetch": [{{"urls": ["{url}"]}}]}}</script>
    {"<p>A result, $5" * 20}<img src={url}><iframe src={url}></iframe><object data={url}></object>
    <script src={url}></script><script src=/away></script><script src={file.as_uri()}></script>
    <form id=f action={url} target=_blank></form><a href={url}>Away</a><script>
    const code = `fetch("{url}"); new WebSocket("ws://{host}"); new EventSource("{url}")`;
    const blob = URL.createObjectURL(new Blob([code]));
    for (const attempt of [
      () => eval(code), () => new Worker(blob), () => new SharedWorker(blob), () => open("{url}"),
      () => f.submit(), () => navigator.sendBeacon("{url}"),
      () => navigator.serviceWorker.register("/worker.js"),
      () => new WebTransport("https://{host}"), () => fetch("/away"),
      () => {{
        const peer = new RTCPeerConnection({{iceServers: [
          {{urls: ["stun:{host}", "turn:{host}?transport=tcp"], username: "a", credential: "b"}}]}});
        peer.createDataChannel("a");
        peer.setLocalDescription();
      }},
    ]) try {{ attempt() }} catch {{}}
    document.body.append("All tried");
    </script>"""
    worker = (200, {"Content-Type": "text/javascript"}, f"fetch('{url}')")
    server, session = browse({"/": page, "/away": (302, {"Location": url}, ""), "/worker.js": worker})
    datagrams = socket.socket(type=socket.SOCK_DGRAM)
    datagrams.bind(other.server_address)
    with datagrams, session.browse(server.address) as tab:
        assert "All tried" in text(tab.read()) and "Private" not in tab.read().page.title
        with pytest.raises(FetchError, match="private or loopback"):
            tab.click(next(node for node in tab.read().page.nodes if node.tag == "a"))
        assert (other.connections, select.select([datagrams], [], [], 0)[0]) == (0, [])


def test_page_that_never_yields_ends_at_the_time_limit(browse):
    server, session = browse({"/": "<p>A<script>for (;;);</script>"}, render_timeout_seconds=1)
    with pytest.raises(FetchError, match="render_timeout_seconds"), session.browse(server.address):
        pass
