import socket
import sys
from dataclasses import replace

import pytest

from deepweave.errors import DeepweaveError, PageError
from deepweave.pages import Renderer, make_document, parse_page, read_document
from deepweave.settings import default_settings


def start(**settings):
    renderer = Renderer(replace(default_settings(), **settings))
    try:
        return renderer.__enter__()
    except DeepweaveError as error:
        if "rendering needs" not in str(error):
            raise
        pytest.skip(str(error))


def texts(page, flag):
    return [node.text for node in page.nodes if node.text and getattr(node, flag)]


class TestWithBrowser:
    @pytest.fixture(scope="class")
    @staticmethod
    def renderer():
        renderer = start()
        yield renderer
        renderer.__exit__()

    def test_nodes_are_those_of_parsing_with_boxes(self, renderer):
        document = make_document(
            "<body style='margin:0'><div style='margin:30px 20px;width:100px;height:50px'>a</div>"
            "<table>stray<td><b>b<p>c</b>&nbsp;<!-- -->\u200b</table><noscript><i>n</i></noscript>"
            "<form><input name=childNodes><input name=localName><select><option>o</select>f</form>"
            f"<p>{'long ' * 20_000}<b>after</b>"
        )
        page = renderer.render(document)
        assert [(n.tag, n.text, n.end) for n in page.nodes] == [
            (n.tag, n.text, n.end) for n in parse_page(document).nodes
        ]
        assert page.nodes[1].box == (20, 30, 100, 50)
        assert page.nodes[2].box.left == 20
        assert all(node.box for node in page.nodes if node.text)

    def test_hidden_and_struck_follow_computed_styles(self, renderer):
        page = renderer.render(
            make_document(
                """<style>body {display:none} .a {display:none} .b {visibility:hidden}
                .c {visibility:visible}
                .d {position:absolute;width:1px;height:1px;overflow:hidden}
                .e {position:absolute;left:-9999px}
                .f {display:contents} .was {--line:line-through; text-decoration:var(--line)}</style>
                <p class=a>a<p class=b>b<i class=c>c</i><p class=d>d<p class=e>e<p class=f>f
                <p class=was><b>12</b><i style="display:inline-block">9</i>
                <script>document.body.lastElementChild.hidden = true</script>"""
            )
        )
        assert (texts(page, "hidden"), texts(page, "struck")) == (["a", "b", "d", "e"], ["12"])

    def test_only_the_pages_own_folder_is_read(self, renderer, save, tmp_path):
        save("shop/a b_files/main.css", "@import 'more.css'; .a {display:none}")
        save("shop/a b_files/more.css", ".b {display:none}")
        outside = tmp_path / save("outside.css", ".c {display:none}")
        (tmp_path / "shop/link.css").symlink_to(outside)
        references = [
            "a b_files/main.css",
            "../outside.css",
            "..%2Foutside.css",
            outside,
            outside.as_uri(),
            "link.css",
        ]
        links = "".join(f'<link rel=stylesheet href="{reference}">' for reference in references)
        page = renderer.render(
            read_document(save("shop/a b.html", f"{links}<p class=a>a<p class=b>b<p class=c>c"))
        )
        assert texts(page, "hidden") == ["a", "b"]

    def test_archive_is_rendered_with_its_parts(self, renderer, mhtml):
        html = '<link rel=stylesheet href="/s.css"><link rel=stylesheet href="cid:css-1@mhtml.blink">'
        sheets = {
            "https://www.shop.example/s.css": ".a {display:none}",
            "cid:css-1@mhtml.blink": ".b {display:none}",
        }
        page = renderer.render(make_document(mhtml(f"{html}<p class=a>a<p class=b>b<p>c", sheets)))
        assert texts(page, "hidden") == ["a", "b"]

    def test_a_page_leaves_nothing_to_the_next(self, renderer, save):
        head = "<meta http-equiv=refresh content=0><link rel=stylesheet href=p_files/s.css>"
        for number, name in enumerate("abab"):
            save(f"{number}/p_files/s.css", f".{name} {{display:none}}")
            page = renderer.render(read_document(save(f"{number}/p.html", f"{head}<p class=a>a<p class=b>b")))
            assert texts(page, "hidden") == [name]

    def test_no_connection_leaves(self, renderer):
        with socket.create_server(("127.0.0.1", 0)) as server:
            port = server.getsockname()[1]
            html = "".join(
                f'<meta http-equiv=refresh content="0;url={url}"><link rel=stylesheet href="{url}">'
                f'<link rel=preconnect href="{url}"><link rel=prefetch href="{url}"><img src="{url}">'
                f'<iframe src="{url}"></iframe><object data="{url}"></object><video src="{url}"></video>'
                f"<style>@import '{url}'; p {{background:url({url})}}</style><script>fetch('{url}')</script>"
                for url in (f"http://127.0.0.1:{port}/", f"http://localhost:{port}/")
            )
            assert renderer.render(make_document(f"{html}<p>still here")).nodes[-1].box
            # The second line of defence, for requests that routing never sees.
            visit = renderer._thread.submit(
                lambda: renderer._browser.new_page().goto(f"http://127.0.0.1:{port}/", timeout=5000)
            )
            assert "ERR_NAME_NOT_RESOLVED" in str(visit.exception())
            server.setblocking(False)
            with pytest.raises(BlockingIOError):
                server.accept()

    def test_closed_browser_is_started_again(self, renderer):
        renderer._thread.submit(renderer._browser.close).result()
        assert renderer.render(make_document("<p>a")).nodes[-1].box


def test_timeout_names_its_setting():
    with (
        start(render_timeout_seconds=0.001) as renderer,
        pytest.raises(PageError, match="render_timeout_seconds"),
    ):
        renderer.render(make_document("<p>a" * 5000))


@pytest.mark.parametrize(
    ("browser", "advice"), [("", "apt install chromium"), ("gone", "browser names gone")]
)
def test_missing_browser_is_explained(monkeypatch, browser, advice):
    pytest.importorskip("playwright")
    monkeypatch.setattr("shutil.which", lambda name: None)
    with pytest.raises(DeepweaveError, match=advice):
        Renderer(replace(default_settings(), browser=browser)).__enter__()


def test_missing_playwright_is_explained(monkeypatch):
    monkeypatch.setitem(sys.modules, "playwright.sync_api", None)
    with pytest.raises(DeepweaveError, match=r"playwright.*deepweave\[render]"):
        Renderer().__enter__()
