import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import psutil
import pytest

import deepweave
from deepweave.workspace.workers import Crew, crew
from deepweave.workspace.workers.jobs import packed_job

JOBS = """
import os, signal, time
from contextlib import contextmanager

@contextmanager
def job():
    def one(name, note):
        if note == "crash":
            os.kill(os.getpid(), signal.SIGKILL)
        if note == "hang":
            print("hanging", flush=True)
            time.sleep(600)
        return name
    yield lambda tasks: [one(*task) for task in tasks]
"""


def workers(parent=None):
    children = psutil.Process(parent).children()
    return [each for each in children if is_running(each) and "workers.child" in each.cmdline()[-1]]


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.fixture
def job(tmp_path, monkeypatch):
    (tmp_path / "sample_jobs.py").write_text(JOBS)
    monkeypatch.syspath_prepend(tmp_path)
    return __import__("sample_jobs").job


def test_workers_give_the_same_results_from_a_thread_though_one_is_killed(batch, plain, expected):
    def progress(done, total):
        if done == 10:
            first, _ = workers()
            first.kill()

    with ThreadPoolExecutor() as threads:
        outcomes = threads.submit(list, deepweave.extract_pages(batch, "books", jobs=2, progress=progress))
    assert plain(outcomes.result()) == expected
    assert len({each[1] for each in expected if len(each) > 2}) == 2  # sources, which depend on the order
    assert not workers()


@pytest.mark.parametrize("arguments", [["extract", "-f", "csv"], ["inspect", "-d", "books"]])
def test_a_command_prints_the_same_with_any_number_of_jobs(batch, arguments):
    command = [sys.executable, "-m", "deepweave", *arguments, "0.html", "-", "7.html", "9.html", "--jobs"]
    run = partial(subprocess.run, cwd=batch, input=(batch / "1.html").read_bytes(), capture_output=True)
    one, two = run([*command, "1"]), run([*command, "2"])
    assert (one.returncode, one.stdout, one.stderr) == (two.returncode, two.stdout, two.stderr)
    assert b"Salt" in one.stdout and b"9.html: is empty" in one.stderr


def test_a_script_needs_no_main_guard_and_a_wrapper_runs_on_workers(batch, wrapper, tmp_path):
    (script := tmp_path / "script.py").write_text(
        "import deepweave, json, sys\n"
        "print(json.dumps(deepweave.extract(sys.argv[1], wrapper=sys.argv[2], jobs=2).rows()))"
    )
    printed = subprocess.run([sys.executable, script, batch, wrapper], capture_output=True, check=True).stdout
    with pytest.warns(deepweave.PageWarning):
        assert json.loads(printed) == deepweave.extract(batch, wrapper=wrapper, jobs=1).rows()


def test_evidence_and_stored_wrappers_give_the_same_store(batch, wrapper, stored):
    pages = sorted(batch.iterdir())
    batches = [(pages[:52], None), (pages[52:54], wrapper), (pages[48:], None)]
    reports, quads = stored(*batches, jobs=1)
    assert stored(*batches, jobs=2) == (reports, quads)
    assert any("observed" in quad for quad in quads)
    assert sum("extractedWith" in quad for quad in quads) > 30


@pytest.mark.parametrize(("pages", "started"), [(1, 0), (39, 0), (40, 2), (5000, 3)])
def test_by_default_only_a_big_batch_gets_workers(monkeypatch, pages, started):
    monkeypatch.setattr(crew, "usable_cores", lambda: 3)
    before = set(psutil.Process().children())
    with Crew(deepweave.load_settings(), pages):
        assert len(set(psutil.Process().children()) - before) == started


@pytest.mark.parametrize(("quota", "cores"), [("150000 100000", 2), ("max 100000", 64)])
def test_a_containers_quota_limits_the_cores(monkeypatch, tmp_path, quota, cores):
    (tmp_path / "cpu.max").write_text(quota)
    monkeypatch.setattr(crew, "_CPU_QUOTA", tmp_path / "cpu.max")
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    assert crew.usable_cores() == cores


def test_a_page_that_crashes_workers_costs_only_itself_and_little_is_in_flight(job):
    names, drawn = [str(number) for number in range(5000)], []
    notes = (drawn.append(name) or name == "700" and "crash" for name in names)  # noqa: RUF021
    with Crew(deepweave.load_settings(jobs=2), len(names)) as running:
        results = []
        for result in running.map(job, names, notes):
            results.append(result)
            assert len(drawn) - len(results) <= 1024
    assert str(results.pop(700)).startswith("700: crashed its worker")
    assert results == names[:700] + names[701:]


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_no_worker_outlives_its_parent(job, tmp_path, ending):
    script = (
        "import deepweave, sample_jobs\nfrom deepweave.workspace.workers import Crew\n"
        "with Crew(deepweave.load_settings(jobs=2), 2) as crew:\n"
        "    list(crew.map(sample_jobs.job, ['a', 'b'], ['hang', None]))"
    )
    with subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path, stderr=subprocess.PIPE) as parent:
        assert parent.stderr.readline() == b"hanging\n"
        started = workers(parent.pid)
        os.kill(parent.pid, ending)
        assert b"child.py" not in parent.stderr.read()  # which ends when the workers have closed it too
    deadline = time.monotonic() + 30
    while any(map(is_running, started)) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert len(started) == 2 and not any(map(is_running, started))


def test_workers_that_cannot_start_end_the_batch(batch, monkeypatch):
    monkeypatch.setattr(sys, "executable", "false")
    with pytest.raises(deepweave.DeepweaveError, match=r"cannot start a worker.*--jobs 1"):
        deepweave.extract(batch, jobs=2)


def test_workers_get_no_secrets():
    settings = replace(deepweave.load_settings(), token="t0ken" * 4, store_password="pa55word")
    sent = packed_job(partial(print, settings))
    assert b"t0ken" not in sent and b"pa55word" not in sent


def test_a_bad_number_of_jobs_is_refused(batch):
    with pytest.raises(deepweave.SettingsError, match="jobs must be a whole number"):
        deepweave.extract(batch, jobs=-1)
