import re
import socket

import pytest
from selectolax.lexbor import LexborHTMLParser

from deepweave.errors import DeepweaveError
from deepweave.pages import Renderer, make_document, parse_page, read_document, text_of
from deepweave.pages.highlighting import Mark, highlight

PICTURE = b"GIF89a\x01\x00\x01\x00\x00\x00\x00;"


def at(page, start):
    return next(node.index for node in page.nodes if node.text.startswith(start))


def marked(html):
    return [(mark.attributes["title"], mark.text()) for mark in LexborHTMLParser(html).css("dw-text dw-mark")]


def labels(html):
    return [tag.attributes["data-label"] for tag in LexborHTMLParser(html).css("dw-tag")]


def reaching_out(url):
    return rf"""<!doctype html><html manifest="{url}"><head><base href="{url}">
    <meta http-equiv=refresh content="0;url={url}"><link rel=stylesheet href="{url}">
    <link rel=preconnect href="{url}"><link rel=icon href="{url}"><script src="{url}"></script>
    <style>@import "{url}"; @\69mport url({url}); a {{background: URL( '{url}' )}}
    b {{background: \75 r\l({url})}} i {{background: image-set("{url}" 1x)}}
    /* url("data:image/png,*/ u {{background: url({url})}} /*") */
    @font-face {{font-family: f; src: url("{url}")}}
    p {{font-family: f; content: "<\/style><script>"}}</style>
    <body onload="run()" background="{url}"><p onclick="run()" style="background:url({url})">Still here
    <a href=" JavaScript:run()">a</a><a href="{url}" ping="{url}">a</a><b>b</b><i>i</i><u>u</u>
    <img src="{url}" srcset="{url} 2x" onerror="run()"><picture><source srcset="{url}"><img></picture>
    <input type=image src="{url}"><form action="{url}"><button formaction="{url}">go</button></form>
    <iframe src="{url}" srcdoc="<script>run()</script>"></iframe><object data="{url}"></object>
    <embed src="{url}"><video poster="{url}"></video><table background="{url}"><td>t</table>
    <svg><script>run()</script><image href="{url}"/><use href="{url}#a"/><rect fill="url({url})"/>
    <a><set attributeName=href to="javascript:run()"/></a>
    <style>&lt;/style>&lt;img onerror=run()></style></svg>
    <noscript><p title="</noscript><img src=x>"></noscript><xmp></xmp ><textarea>&lt;/textarea></textarea>
    <template><script>run()</script></template><!-- <script>run()</script> -->"""


def test_only_the_value_is_marked(parse):
    page = parse("<p>1.5 Icon\n  5dr, by  Ann&nbsp;Lee</p><p>5</p>")
    node = at(page, "1.5")
    html = highlight(page, [], [Mark(node, "doors", "5", 0.85), Mark(node, "seller", "Ann Lee")])
    assert marked(html) == [("doors", "5"), ("seller", "Ann\xa0Lee")]
    assert "</dw-mark>dr, by  <dw-tag" in html
    assert labels(html) == ["doors 0.85", "seller"]


def test_a_value_that_markup_splits_is_marked_in_each_part_and_labelled_once(parse):
    page = parse("<p>Now $32<sup>72</sup> each")
    html = highlight(page, [], [Mark(at(page, "Now"), "price", "$32 72")])
    assert (marked(html), labels(html)) == ([("price", "$32"), ("price", "72")], ["price"])


def test_a_value_inside_another_and_one_that_is_not_found(parse):
    page = parse("<p>Red Fiat Panda</p><p>Four stars</p><img alt=car>")
    title, rating = at(page, "Red"), at(page, "Four")
    marks = [Mark(title, "title", "Red Fiat Panda"), Mark(title, "make", "Fiat"), Mark(rating, "rating", "4")]
    html = highlight(page, [], [*marks, Mark(len(page.nodes) - 1, "image")])
    assert marked(html) == [
        ("title", "Red "),
        ("make", "Fiat"),
        ("title", " Panda"),
        ("rating", "Four stars"),
    ]
    assert labels(html) == ["title", "make", "rating", "image"]
    legend = LexborHTMLParser(html).css("dw-legend dw-mark")
    assert [entry.text() for entry in legend] == ["title ×1", "make ×1", "rating ×1", "image ×1"]
    assert len({entry.attributes["style"] for entry in legend}) == 4


def test_records_are_outlined_and_numbered_and_the_page_is_left_as_it_was(parse):
    page = parse("<table><tr><td>a<tr><td>b<tr><td>c &lt;d></table>")
    before, rows = page.dom.html, [node for node in page.nodes if node.tag == "tr"]
    html = highlight(page, [(rows[0].index, rows[1].end), (rows[2].index, rows[2].end)], [], "2 <records>")
    outlines = [row.attributes["data-dw-record"] for row in LexborHTMLParser(html).css("tr")]
    assert (outlines, labels(html)) == (["part odd", "part odd", "whole even"], ["#1", "#2"])
    assert text_of(parse(html).nodes) == "a b c <d> 2 <records>"
    assert page.dom.html == before


def test_nothing_that_runs_or_refers_is_left(parse):
    page = parse(reaching_out("http://elsewhere.invalid/x"))
    html = highlight(page, [], [Mark(at(page, "Still"), '"><script>', "here")])
    copy = LexborHTMLParser(html)
    assert not copy.css("script, iframe, object, embed, video, link, base, source, set, image, noscript")
    assert [meta.attributes["content"][:18] for meta in copy.css("meta[http-equiv]")] == [
        "default-src 'none'"
    ]
    assert not [name for element in copy.css("*") for name in element.attributes if name.startswith("on")]
    assert {element.attributes["href"] for element in copy.css("[href]")} == {"#/"}
    assert {element.attributes["src"] for element in copy.css("[src]")} == {"data:,"}
    assert not re.search(r"@import|image-set|url\((?!data:)", html, re.IGNORECASE)
    assert html.startswith("<!doctype html>")
    assert marked(html) == [('"><script>', "here")]


def test_a_browser_requests_nothing_even_without_the_policy(parse, tmp_path):
    try:
        renderer = Renderer().__enter__()
    except DeepweaveError as error:
        pytest.skip(str(error))

    def requests(html):
        (file := tmp_path / "copy.html").write_text(html, "utf-8")
        tab, seen = renderer._browser.new_page(), []
        tab.on("request", lambda request: seen.append(request.url))
        tab.on("pageerror", seen.append)  # run() is not defined
        tab.goto(file.as_uri(), wait_until="networkidle")
        return [each for each in seen if each != file.as_uri()]

    with renderer, socket.create_server(("127.0.0.1", 0)) as server:
        original = reaching_out(f"http://127.0.0.1:{server.getsockname()[1]}/x")
        html = highlight(parse(original), [], []).replace("Content-Security-Policy", "none")
        assert renderer._thread.submit(requests, html).result() == []
        assert renderer._thread.submit(requests, original.replace("refresh", "none")).result()


def test_saved_sheets_and_pictures_are_copied_in_and_other_files_are_not(save):
    save("a_files/css/main.css", "@import 'more.css' screen; .main {background: url(../dot.gif)}")
    save("a_files/css/more.css", "@import 'main.css'; .more {color: red}")
    save("a_files/dot.gif", PICTURE)
    save("notes.txt", "private {words: here}")
    links = "<link rel=stylesheet href=a_files/css/main.css><link rel=stylesheet href=notes.txt>"
    page = parse_page(read_document(save("a.html", f"{links}<img src=a_files/dot.gif><img src=notes.txt>")))
    html = highlight(page, [], [])
    assert re.findall(r"\.main|\.more", html) == [".more", ".main"]
    assert html.count("data:image/gif;base64,R0lGODlh") == 2
    assert "private" not in html
    assert html.count("base64") == 2


def test_an_archives_sheets_are_copied_in(mhtml):
    archive = mhtml("<link rel=stylesheet href=/s><p>a", {"https://www.shop.example/s": ".a {color: red}"})
    assert ".a {color: red}" in highlight(parse_page(make_document(archive)), [], [])
