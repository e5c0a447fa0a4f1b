"""Fuzzes the value readers, records, forms and wrappers with atheris, which coverage guides.

    pip install atheris
    python -m benchmarks.fuzz [--seconds 25] [--seed 1] [TARGET ...]

A fault does not stop the run. Each is printed once, with bytes that `--replay HEX TARGET` runs again.
"""

import argparse
import os
import random
import subprocess
import sys
import time
import traceback
from pathlib import Path
from tempfile import TemporaryDirectory

NAMES = ("values", "records", "forms", "wrappers")
LENGTH = 128


def fuzz(name: str, seconds: float, seed: int, corpus: str) -> None:
    import atheris

    with atheris.instrument_imports(include=["deepweave"]):
        from tests.awkward.inputs import Choices
        from tests.awkward.targets import TARGETS

    chance, faults, runs = random.Random(seed), set(), 0
    for number in range(200):
        Path(corpus, str(number)).write_bytes(chance.randbytes(LENGTH))
    end = time.process_time() + seconds

    def run(data: bytes) -> None:
        nonlocal runs
        runs += 1
        try:
            TARGETS[name](Choices(data))
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            own = [frame for frame in frames if f"deepweave{os.sep}" in frame.filename] or frames
            if (place := f"{own[-1].filename}:{own[-1].lineno}") not in faults:
                faults.add(place)
                print(f"{place}: {error!r:.200}\n  --replay {data.hex()} {name}", file=sys.stderr)
        if time.process_time() > end:  # libFuzzer's own limit is on the wall clock
            print(f"| {name} | {runs:,} | {len(faults)} |", flush=True)
            os._exit(bool(faults))

    atheris.Setup([sys.argv[0], corpus, f"-seed={seed}", f"-max_len={LENGTH}", "-verbosity=0"], run)
    atheris.Fuzz()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("targets", nargs="*", default=NAMES, metavar="TARGET", help=", ".join(NAMES))
    parser.add_argument("--seconds", type=float, default=25, help="of processor time for each target")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--replay", type=bytes.fromhex, metavar="HEX")
    parser.add_argument("--corpus", help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.replay is not None:
        from tests.awkward.inputs import Choices
        from tests.awkward.targets import TARGETS

        return TARGETS[given.targets[0]](Choices(given.replay))
    if given.corpus:
        fuzz(given.targets[0], given.seconds, given.seed, given.corpus)
    print("| Target | Inputs | Faults |\n|---|---|---|", flush=True)
    statuses = []
    for name in given.targets:  # a process can start libFuzzer only once
        with TemporaryDirectory() as corpus:
            options = [f"--seconds={given.seconds}", f"--seed={given.seed}", f"--corpus={corpus}"]
            statuses.append(subprocess.call([sys.executable, "-m", __spec__.name, name, *options]))
    return any(statuses)


if __name__ == "__main__":
    sys.exit(main())
