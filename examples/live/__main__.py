"""Runs the fictional sites until Ctrl-C."""

from argparse import ArgumentParser
from contextlib import ExitStack, suppress
from threading import Event

from . import SITES, running

parser = ArgumentParser(prog="python -m examples.live", description=__doc__)
parser.add_argument("--port", type=int, default=8101, help="the first site's port; 0 takes any that are free")
port = parser.parse_args().port

with ExitStack() as stack, suppress(KeyboardInterrupt):
    for place, name in enumerate(SITES):
        site = stack.enter_context(running(name, port and port + place))
        print(f"deepweave source add {name} {site.address} --domain {site.domain}", flush=True)
    Event().wait()
