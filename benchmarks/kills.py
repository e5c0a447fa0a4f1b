"""Kills commands at random moments, interrupts them, fills their disk, and runs others beside them.

After each trial the store must pass `check` and hold every page that was reported as stored, and the same
command must then leave what an undisturbed run leaves. It needs Linux.
"""

import argparse
import json
import os
import random
import re
import resource
import secrets
import shutil
import signal
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode
from urllib.request import Request, urlopen

from forked import Command, meanwhile, warm_up
from kill_jobs import BOOKS, JOBS, OTHER, ROOT, WITH_PROGRAMS, Job, assert_among

TOKEN = secrets.token_hex()
SETTINGS = {
    "FETCH_DELAY_SECONDS": "0",
    "HARVEST_SOURCES": "1",
    "MIN_SOURCES": "2",
    "JOBS": "1",
    "TOKEN": TOKEN,
}

_WITH_TOKEN = {"Authorization": f"Bearer {TOKEN}"}


def kill(job: Job, chance: random.Random) -> bool:
    """A trial is false if the command was done before it struck."""
    command = job.under_way(chance)
    os.kill(command.pid, signal.SIGKILL)
    if is_struck := command.status() == -signal.SIGKILL:
        job.recover(command)
    return is_struck


def interrupt(job: Job, chance: random.Random) -> bool:
    command = job.under_way(chance)
    os.killpg(command.pid, signal.SIGINT)
    if status := command.status():
        assert status == 130, f"status {status}: {command.errors()}"
        job.recover(command)
    assert status is not None, "it hangs"
    return bool(status)


def fill(job: Job, chance: random.Random) -> bool:
    command, disk = job.under_way(chance), job.disk
    room = chance.choice([0, chance.randrange(200_000)])
    if disk:
        with (disk / "ballast").open("wb") as ballast, suppress(OSError):
            os.posix_fallocate(ballast.fileno(), 0, shutil.disk_usage(disk).free - room)
    else:
        resource.prlimit(command.pid, resource.RLIMIT_FSIZE, (1000 + room // 10,) * 2)
    status = command.status()
    if disk:
        (disk / "ballast").unlink()
    if status != 0:
        is_clear = re.search(r"(?i)error: .*(no space left|file too large|make room)", command.errors())
        assert status == 1 and is_clear, f"status {status}: {command.errors()}"
    job.recover(command)
    return status != 0


def accompany(job: Job, chance: random.Random) -> bool:
    """An ingest starts meanwhile. The records must be as if one command had waited for the other."""
    command = job.under_way(chance)
    other = job.run(OTHER)
    assert command.status() == 0, command.errors()
    assert job.checked_pages() >= command.acknowledged | other.acknowledged
    assert_among(job.content().values, job.values_with_other)
    return True


def serve(job: Job, chance: random.Random) -> bool:
    """A server answers while the command is killed and run again, and then shows what it has stored."""
    job.reset()
    server = Command(["serve", "--port=0"], job.folder)
    try:
        while not (address := re.search(r"http://127.0.0.1:\d+", server.errors())):
            assert server.reaches(0), server.errors()
            time.sleep(0.1)

        def values() -> int:
            query = urlencode({"query": "SELECT ?value { ?record a dw:Record ; ?name ?value }"})
            with urlopen(Request(f"{address[0]}/sparql?{query}", headers=_WITH_TOKEN)) as answer:
                return len(json.load(answer)["results"]["bindings"])

        values()
        command = Command(job.words, job.folder)
        for mark in range(chance.randrange(1, len(job.marks))):
            if command.reaches(mark):
                values()
        with suppress(ProcessLookupError):
            os.kill(command.pid, signal.SIGKILL)
        command.status()
        values()
        job.recover(command)
        view = job.content().view
        assert values() == sum("/record/" in quad.partition(" ")[0] for quad in view), "the server lags"
    finally:
        os.killpg(server.pid, signal.SIGINT)
    assert server.status() in (0, 130) and not server.strays(), server.errors()
    return True


@contextmanager
def live_sources() -> Iterator[str]:
    sys.path.append(str(ROOT))
    from examples.live import running

    with running("inkwell") as one, running("buecherkiste") as other:
        yield "".join(f'[sources.{s.name}]\nurl = "{s.address}"\ndomain = "books"\n' for s in (one, other))


TRIALS = {
    "kills": ("Killed", kill, 200),
    "interrupts": ("Ctrl-C", interrupt, 20),
    "fills": ("Full disk", fill, 20),
    "ingests": ("Beside an ingest", accompany, 10),
    "servers": ("Beside a server", serve, 5),
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, (heading, _, count) in TRIALS.items():
        parser.add_argument(f"--{name}", type=int, default=count, metavar="N", help=f"trials: {heading}")
    parser.add_argument("--jobs", nargs="+", choices=[*JOBS, *WITH_PROGRAMS], default=list(JOBS))
    parser.add_argument("--disk", type=Path, help="a small, empty disk to fill; else files get a size limit")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    os.environ |= {f"DEEPWEAVE_{name}": value for name, value in SETTINGS.items()}
    failures = 0
    print(
        "| Command |",
        " | ".join(each[0] for each in TRIALS.values()),
        "|\n" + "|---" * (len(TRIALS) + 1) + "|",
        flush=True,
    )
    with ExitStack() as stack:
        scratch, place = (
            Path(stack.enter_context(TemporaryDirectory(dir=at))) for at in (None, options.disk)
        )
        warm_up(BOOKS / "inkwell")
        (scratch / "sources.toml").write_text(stack.enter_context(meanwhile(live_sources)))
        for name in options.jobs:
            job, cells = Job(*(JOBS | WITH_PROGRAMS)[name], scratch / name, place / "trial", options.disk), []
            for option, (kind, trial, _) in TRIALS.items():
                share, failed = Counter(islice(cycle(options.jobs), getattr(options, option)))[name], 0
                for number in range(share):
                    chance = random.Random(f"{options.seed} {name} {kind} {number}")
                    try:
                        while not trial(job, chance):
                            pass
                    except (AssertionError, EOFError, OSError) as error:
                        print(f"{name}, {kind}, trial {number}: {error}", file=sys.stderr, flush=True)
                        failed += 1
                cells.append(f"{share - failed} of {share}")
                failures += failed
            print(f"| {name.capitalize()} |", " | ".join(cells), "|", flush=True)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
