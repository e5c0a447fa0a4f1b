import gzip
from random import Random

import fsspec
import pytest
from fsspec.implementations.memory import MemoryFileSystem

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


@pytest.fixture
def bucket():
    """A file system that counts its requests, and from `failing` on fails with an exception of its own."""

    class Bucket(MemoryFileSystem):
        protocol, store, cachable = "bucket", {}, False
        requests, failing = 0, 10**9

        @classmethod
        def _strip_protocol(cls, path):
            return "/" + path.removeprefix("bucket://").strip("/")

        def info(self, path, **options):
            Bucket.requests += 1
            return super().info(path, **options)

        def cat_file(self, path, start=None, end=None, **options):
            Bucket.requests += 1
            if end > self.failing:
                raise RuntimeError("the line went dead")
            return super().cat_file(path, start, end)

    fsspec.register_implementation("bucket", Bucket, clobber=True)
    filler = b"WARC/1.0\r\nWARC-Type: resource\r\nContent-Length: 30000\r\n\r\n%b\r\n\r\n"
    records = [RECORD, filler % Random(0).randbytes(30_000)]
    Bucket().pipe_file("/crawl.warc.gz", b"".join(map(gzip.compress, records)) * 40)
    return Bucket


def test_the_pages_of_a_warc_file_share_their_requests(bucket):
    outcomes = list(deepweave.extract_pages("bucket://crawl.warc.gz", jobs=1))
    assert [isinstance(each, PageError) for each in outcomes] == [False] * 40
    assert 0 < bucket.requests < 20


def test_a_failure_in_the_middle_of_a_file_is_explained(bucket):
    bucket.failing = 600_000
    (error,) = find_inputs(["bucket://crawl.warc.gz"])
    assert error.cause == "cannot be read: the line went dead"


def test_examples_cannot_name_an_address(address):
    with pytest.raises(deepweave.ExamplesError, match="is an address"):
        deepweave.learn([{"page": f"{address}/shop/2.html", "fields": {"price": "$5"}}])
