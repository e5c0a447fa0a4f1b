import gzip
import random
from datetime import UTC, datetime

import pytest

import deepweave
from deepweave.errors import PageError
from deepweave.pages import find_inputs, make_document, read_document
from deepweave.settings import load_settings


def record(body, path="", head="200 OK\r\nContent-Type: text/html", kind="response", fields=""):
    block = f"HTTP/1.1 {head}\r\n\r\n".encode() + (body.encode() if isinstance(body, str) else body)
    start = f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: <https://shop.example/{path}>\r\n{fields}"
    start += f"WARC-Date: 2025-03-04T10:30:00Z\r\nContent-Length: {len(block)}\r\n\r\n"
    return start.encode() + block + b"\r\n\r\n"


def pages(name, **settings):
    """Each page's text, or the cause of its failure."""
    found = []
    for item in find_inputs([name]):
        try:
            found.append(
                item.cause
                if isinstance(item, PageError)
                else read_document(item, load_settings(**settings)).html
            )
        except PageError as error:
            found.append(error.cause)
    return found


PACKINGS = {
    "a.warc": b"".join,
    "a.WARC.gz": lambda records: b"".join(map(gzip.compress, records)),
    "whole.warc.gz": lambda records: gzip.compress(b"".join(records)),
    "no-suffix": b"".join,
}
LONG = "<p>" + random.Random(1).randbytes(100_000).hex()


def test_an_impossible_date_does_not_cost_the_page(save):
    dated = record("<p>Old").replace(b"2025-03-04T10:30:00Z", b"0001-01-01T00:00:00+01:00")
    assert pages(save("a.warc", dated)) == ["<p>Old"]


@pytest.mark.parametrize("name", PACKINGS)
def test_pages_among_other_records(save, name):
    packed = gzip.compress("<p>Zoë".encode("cp1252"))
    head = "200 OK\r\ncontent-type: TEXT/HTML; charset=latin1\r\n"
    head += "Content-Encoding: gzip\r\nTransfer-Encoding: chunked"
    records = [
        record(LONG),
        record("<p>Asked", kind="request"),
        record("<p>Gone", head="404 Not Found\r\nContent-Type: text/html"),
        record("<svg/>", head="200 OK\r\nContent-Type: image/svg+xml"),
        record(b"%x\r\n%s\r\n0\r\n\r\n" % (len(packed), packed), "bücher", head),
        record("<pre>\nWARC/1.0\r\n</pre>"),
    ]
    assert pages(save(name, PACKINGS[name](records))) == [LONG, "<p>Zoë", "<pre>\nWARC/1.0\n</pre>"]
    document = read_document(find_inputs([name])[1])
    assert (document.address, document.captured) == (
        "https://shop.example/bücher",
        datetime(2025, 3, 4, 10, 30, tzinfo=UTC),
    )


DAMAGES = {
    "cut": lambda data: data[: len(data) // 2],
    "cut in its headers": lambda data: data[:40],
    "start": lambda data: b"junk" + data[4:],
    "gap": lambda data: data[:300] + data[400:],
}


@pytest.mark.parametrize("place", range(3))
@pytest.mark.parametrize("damage", DAMAGES)
@pytest.mark.parametrize(("name", "pack"), [("a.warc", bytes), ("a.warc.gz", gzip.compress)])
def test_damaged_record_costs_only_itself(save, name, pack, damage, place):
    texts = [f"{LONG}{number}" for number in range(3)]
    records = [pack(record(text)) for text in texts]
    records[place] = DAMAGES[damage](records[place])
    found = pages(save(name, b"".join(records)))
    assert found.pop(place).startswith("is a damaged WARC record")
    assert found == texts[:place] + texts[place + 1 :]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (record(LONG), "max_page_bytes"),
        (record(gzip.compress(b"<p>" * 9999)), "max_page_bytes"),
        (record("<p>Ha", fields="WARC-Truncated: length\r\n"), "only a part"),
        (record("x", head="200 OK\r\nContent-Type: text/html\r\nContent-Encoding: br"), "packed with br"),
        (record("<p>").replace(b"Content-Length: ", b"Content-Length: -"), "damaged"),
        (record("<p>").replace(b"Content-Length: ", b"Content-Length: 99999999999999999"), "damaged"),
        (record("<p>").replace(b"WARC-Target-URI", b"Other"), "damaged"),
    ],
    ids=range(7),
)
def test_unusable_record_names_its_cause(save, bad, cause):
    first, second = pages(save("a.warc", bad + record("<p>Good")), max_page_bytes=1000)
    assert cause in first and second == "<p>Good"


def test_file_without_pages_and_bytes_without_a_file(save):
    assert pages(save("a.warc", b"")) == ["is a WARC file with no HTML pages in it"]
    with pytest.raises(PageError, match="give its path"):
        make_document(record("<p>A"))


def test_extract_from_a_folder_names_the_source_and_resolves_links(save):
    rows = "".join(
        f"<li><a href=/b/{n}>Book {n}</a> <span>by Ann Lee</span> <b>${n}.99</b></li>" for n in range(1, 6)
    )
    save("crawl/a.warc.gz", gzip.compress(record(f"<ul>{rows}</ul>", "search?q=book")))
    first = deepweave.extract("crawl", "books")[0]
    assert (first.source, first.fields["url"]) == ("shop.example", "https://shop.example/b/1")
    assert deepweave.inspect(first.page, "books").records == 5
