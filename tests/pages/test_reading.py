import gzip
import io
import os
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from deepweave.errors import PageError
from deepweave.pages import limits, make_document, parse_page, read_document
from deepweave.settings import default_settings

PAGE = "<html>\n<p>Les Misérables, édition reliée à £9 ou 11 €\n"


def limited(**limits):
    return replace(default_settings(), **limits)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_same_page_however_it_is_saved(encoding, line_end, pack):
    document = make_document(pack(PAGE.replace("\n", line_end).encode(encoding)))
    assert (document.html, document.digest) == (PAGE, make_document(PAGE).digest)


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("iso-8859-2", "Książka: 9 zł"),
        ("iso-8859-7", "Βιβλίο"),
        ("iso-8859-15", "Œuvres: 9 €"),
        ("windows-1257", "Šešėlių žaidimas"),
        ("shift_jis", "吾輩は猫である"),
        ("gb2312", "红楼梦"),
    ],
)
def test_declared_encoding_is_honoured(encoding, text):
    assert make_document(f"<meta charset={encoding}><p>{text}".encode(encoding)).html.endswith(text)


@pytest.mark.parametrize("declaration", ["", "<meta charset=utf-8>"])
@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("utf-8", PAGE),
        ("utf-16-le", PAGE),
        ("cp1252", PAGE),
        ("shift_jis", "<p>吾輩は猫である。名前はまだ無い。" * 5),
        ("utf-16-be", "<p>" + "あいうえおかきくけこさしすせそたちつ、ヘッドホン。" * 9),
        ("gbk", "<p>红楼梦是中国古代的长篇小说。" * 10),
    ],
    ids=range(6),
)
def test_neither_a_long_ascii_head_nor_a_stale_declaration_decides_the_encoding(encoding, text, declaration):
    html = f"{declaration}<script>{'function show(item) { return item.style; } ' * 7000}</script>{text}"
    assert make_document(html.encode(encoding)).html.endswith(text)


def test_file_gives_its_date(save):
    os.utime(save("a.html"), (0, 1_700_000_000))
    document = read_document("a.html")
    assert (document.captured, document.file_date) == (None, datetime(2023, 11, 14, 22, 13, 20, tzinfo=UTC))


def test_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(PAGE.encode()))))
    document = read_document("-")
    assert (document.name, document.html, document.path) == ("-", PAGE, None)


@pytest.mark.parametrize("line_end", [b"\r\n", b"\n", b"\r", b"  \r\n"])
def test_mhtml_gives_its_address_and_time(save, mhtml, line_end):
    document = read_document(save("misnamed.html", mhtml(PAGE).replace(b"\r\n", line_end)))
    assert (document.html, document.address) == (PAGE, "https://www.shop.example/find?q=moss")
    assert document.captured == datetime(2025, 3, 4, 10, 30, tzinfo=UTC)


def test_mhtml_cut_off_in_its_page_is_refused(mhtml):
    with pytest.raises(PageError, match="cut off"):
        make_document(mhtml(PAGE * 50)[:-300])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"\xef\xbb\xbf \n", "is empty"),
        (b"%PDF-1.7\n<a >", "application/pdf"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "image/png"),
        (b"title,price\nMoss,9", "no tags"),
        (gzip.compress(PAGE.encode())[:-9], "damaged gzip"),
        (b"MIME-Version: 1.0\nContent-Type: text/plain\n\nHello", "no HTML page"),
    ],
    ids=range(7),
)
def test_what_is_no_page_is_named_with_the_cause(save, content, cause):
    with pytest.raises(PageError, match=f"^a.html: .*{cause}"):
        read_document(save("a.html", content))


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_size_limit_counts_unpacked_bytes(save, pack):
    name = save("a.html", pack(b"<p>" + b"x" * 997))
    assert len(read_document(name, limited(max_page_bytes=1000)).html) == 1000
    with pytest.raises(PageError, match="max_page_bytes"):
        read_document(name, limited(max_page_bytes=999))


def test_node_and_depth_limits_are_exact():
    document = make_document("<div><b>x</b></div>")
    assert len(parse_page(document, limited(max_page_nodes=4, max_page_depth=3)).nodes) == 4
    for setting, value in [("max_page_nodes", 3), ("max_page_depth", 2)]:
        with pytest.raises(PageError, match=setting):
            parse_page(document, limited(**{setting: value}))


@pytest.mark.parametrize("tag", ["<div>", "<ul><li>", "<li><dd>", "<object><div>"])
def test_extreme_nesting_is_refused_from_the_start_of_the_page(tag, monkeypatch):
    parsed, parse = [], limits._parse
    monkeypatch.setattr(limits, "_parse", lambda html: parsed.append(len(html)) or parse(html))
    with pytest.raises(PageError, match="max_page_depth"):
        parse_page(make_document(tag * 30_000))
    assert sum(parsed) < 20_000


@pytest.mark.parametrize("unit", ["x<!---->", "x</p>"])
def test_comments_and_stray_end_tags_are_refused_before_parsing(unit, monkeypatch):
    monkeypatch.setattr(limits, "_parse", None)
    with pytest.raises(PageError, match="max_page_nodes"):
        parse_page(make_document("<p>" + unit * 200), limited(max_page_nodes=100))


def test_a_crowded_tag_is_refused_unless_it_is_in_a_script():
    tag = "<b " + " ".join(f"a{number}" for number in range(20_000))
    with pytest.raises(PageError, match="more than 2,000 attributes"):
        parse_page(make_document(f"<p>{tag}>x"))
    assert parse_page(make_document(f"<script>a{tag}</script><p>x")).nodes[-1].text == "x"


def test_unclosed_tags_that_do_not_nest_are_no_reason_to_refuse():
    page = parse_page(make_document("<table>" + "<tr><td><font><span>x" * 5000))
    assert sum(node.text == "x" for node in page.nodes) == 5000
