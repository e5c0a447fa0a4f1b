import gzip
import json
import os
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager

import pytest

import deepweave
from deepweave import ClusterError

_LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


@contextmanager
def dask(program, *arguments, **options):
    command = [sys.executable, "-m", f"distributed.cli.dask_{program}", *_LOOPBACK, *map(str, arguments)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def worker(address, folder, **variables):
    arguments = (address, "--no-nanny", "--nthreads", 1, "--local-directory", folder)
    with dask("worker", *arguments, cwd=folder, env=os.environ | variables) as process:
        assert any("Registered to" in line for line in process.stderr)
        yield process


def warc_record(page):
    fields = b"WARC-Type: resource\r\nWARC-Target-URI: https://tide.example/\r\nContent-Type: text/html"
    html = page.read_bytes()
    return gzip.compress(
        b"WARC/1.0\r\n%b\r\nContent-Length: %d\r\n\r\n%b\r\n\r\n" % (fields, len(html), html)
    )


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    file = tmp_path_factory.mktemp("dask") / "scheduler.json"
    with dask("scheduler", "--port", 0, "--scheduler-file", file) as process:
        while not (file.exists() and file.read_text().endswith("}")):
            assert process.poll() is None
            time.sleep(0.05)
        yield json.loads(file.read_text())["address"]


def test_a_scheduler_without_workers_is_named(address, batch):
    with pytest.raises(ClusterError, match=r"has had no workers.*dask worker tcp://"):
        deepweave.extract(
            batch, scheduler=address, settings=deepweave.load_settings(cluster_timeout_seconds=2)
        )


def test_results_equal_the_local_ones_though_a_worker_is_killed(
    address, batch, plain, expected, stored, tmp_path, monkeypatch
):
    with ExitStack() as running:
        first, _ = (running.enter_context(worker(address, tmp_path)) for _ in range(2))
        outcomes = deepweave.extract_pages(
            batch.as_uri(), "books", scheduler=address, progress=lambda done, _: done == 15 and first.kill()
        )
        assert plain(outcomes) == expected
        assert first.wait() < 0
        archive = tmp_path / "crawl.warc.gz"
        archive.write_bytes(b"".join(warc_record(batch / f"{number}.html") for number in (1, 2)))
        local = plain(deepweave.extract_pages(archive, "books"))
        monkeypatch.setattr("deepweave.pages.warc.warc_pages", None)  # the workers list it
        assert plain(deepweave.extract_pages(archive.as_uri(), "books", scheduler=address)) == local
        assert [each[1] for each in local] == ["tide.example"] * 2
        monkeypatch.chdir(batch)  # the workers are elsewhere, so these files are sent to them
        batches = [(["0.html", "7.html", "9.html"], None)]
        assert stored(*batches, scheduler=address) == stored(*batches)


def test_another_version_on_a_worker_is_refused(address, batch, tmp_path):
    (tmp_path / "deepweave-0.0.1.dist-info").mkdir()
    (tmp_path / "deepweave-0.0.1.dist-info/METADATA").write_text("Name: deepweave\nVersion: 0.0.1\n")
    with (
        worker(address, tmp_path, PYTHONPATH=str(tmp_path)),
        pytest.raises(ClusterError, match=r"has deepweave 0\.0\.1, and this is"),
    ):
        deepweave.extract(batch, scheduler=address)


def test_an_unreachable_scheduler_is_named(batch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        settings = deepweave.load_settings(scheduler=address, cluster_timeout_seconds=0.2)
        with pytest.raises(ClusterError, match=f"{address}: cannot reach the scheduler"):
            deepweave.extract(batch, settings=settings)


def test_a_port_out_of_range_is_refused(batch, monkeypatch):
    monkeypatch.setattr("distributed.Client", None)
    with pytest.raises(ClusterError, match="a port is at most"):
        deepweave.extract(batch, scheduler="127.0.0.1:65536")


def test_the_missing_extra_is_named(batch, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    monkeypatch.delitem(sys.modules, "deepweave.workspace.workers.cluster", raising=False)
    with pytest.raises(ClusterError, match=r"Dask.*deepweave\[dask]"):
        deepweave.extract(batch, scheduler="tcp://127.0.0.1:0")
