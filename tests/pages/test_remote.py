import gzip

import fsspec
import pytest

import deepweave
from deepweave.errors import PageError
from deepweave.pages import find_inputs, origin_of, parse_page, read_document

PAGE = b"<html><link rel=stylesheet href=2_files/s.css><p class=was>$5</p>"
BLOCK = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n" + PAGE
RECORD = (
    b"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: https://shop.example/\r\n"
    b"Content-Length: %d\r\n\r\n%b\r\n\r\n" % (len(BLOCK), BLOCK)
)
FILES = {
    "10.html": PAGE,
    "2.html": PAGE,
    "2_files/frame.html": PAGE,
    "2_files/s.css": b".was { text-decoration: line-through }",
    ".hidden/a.html": PAGE,
    "notes.txt": b"no page",
    "more/find.php": PAGE,
    "more/plain.warc": RECORD * 2,
    "more/members.warc.gz": gzip.compress(RECORD) * 2,
    "more/whole.warc.gz": gzip.compress(RECORD * 2),
}


@pytest.fixture(params=["file", "memory"])
def address(request, tmp_path):
    memory = fsspec.filesystem("memory")
    for name, content in FILES.items():
        (file := tmp_path / "shop" / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)
        memory.pipe_file(str(file), content)
    yield f"{request.param}://{tmp_path}"
    memory.rm(str(tmp_path), recursive=True)


def readings(root, ending):
    pages = [parse_page(read_document(name)) for name in find_inputs([f"{root}/{ending}"])]
    return [
        (page.document.name.removeprefix(str(root)), origin_of(page), [node.struck for node in page.nodes])
        for page in pages
    ]


@pytest.mark.parametrize(
    ("ending", "pages"),
    [
        ("shop", 9),
        ("shop/", 9),
        ("shop/*", 9),
        ("shop/**/*.gz", 4),
        ("shop/2.html", 1),
        ("shop/more/plain.warc#0", 1),
    ],
)
def test_an_address_gives_what_its_path_gives(address, tmp_path, ending, pages):
    local = readings(tmp_path, ending)
    assert len(local) == pages
    assert readings(address, ending) == local


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("memory://absent", "no such file or folder"),
        ("memory://absent/*.html", "has no pages in it"),
        ("nosuch://bucket/pages", "Protocol not known"),
        ("simplecache::memory://pages", "chained addresses"),
        ("memory://me:pa55@host/pages", "a password belongs"),
    ],
)
def test_a_bad_address_is_explained(name, cause):
    (error,) = find_inputs([name])
    assert isinstance(error, PageError) and cause in error.cause and "pa55" not in str(error)


def test_examples_cannot_name_an_address(address):
    with pytest.raises(deepweave.ExamplesError, match="is an address"):
        deepweave.learn([{"page": f"{address}/shop/2.html", "fields": {"price": "$5"}}])
