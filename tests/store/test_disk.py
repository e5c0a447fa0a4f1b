"""A file that a command writes is never left half-written in place of a good one."""

import resource
from contextlib import contextmanager

import pytest

from deepweave import DeepweaveError
from deepweave.store.disk import append_whole, write_whole, writing_to


@contextmanager
def little_room():
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (10, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def test_a_full_disk_leaves_the_file_as_it_was(tmp_path):
    (path := tmp_path / "prices.csv").write_bytes(b"good")
    message = r"prices\.csv: cannot be written"
    with pytest.raises(DeepweaveError, match=message), little_room(), writing_to(path) as file:
        file.write(b"more than fits")
    with pytest.raises(OSError, match="No space"), little_room():
        append_whole(path, b"more than fits")
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"good"]


def test_a_link_stays_a_link_and_a_private_file_private(tmp_path):
    (path := tmp_path / ("n" * 255)).touch(0o600)
    (link := tmp_path / "link").symlink_to(path)
    write_whole(link, b"new")
    assert (link.is_symlink(), path.read_bytes(), path.stat().st_mode & 0o777) == (True, b"new", 0o600)


def test_an_export_without_room_does_not_blame_the_store(store, tmp_path):
    message = r"out\.ttl: cannot be written"
    output = writing_to(tmp_path / "out.ttl")
    with pytest.raises(DeepweaveError, match=message), output as file, store.reading(), little_room():
        file.write(bytes(100_000))
