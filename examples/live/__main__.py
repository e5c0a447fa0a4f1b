"""Runs the fictional sites until Ctrl-C, or for as long as a command takes."""

import subprocess
import sys
from argparse import ArgumentParser
from contextlib import ExitStack, suppress
from pathlib import Path
from threading import Event

import tomlkit

from . import SITES, running

parser = ArgumentParser(prog="python -m examples.live", description=__doc__)
parser.add_argument("--port", type=int, default=8101, help="the first site's port; 0 takes any that are free")
parser.add_argument("--no-browser", action="store_true", help="leave out the sites that need a browser")
parser.add_argument("--sources", type=Path, metavar="FILE", help="write them as a sources file, replacing it")
parser.add_argument("command", nargs="*", help="after --, a command to run while they do")
given = parser.parse_args()

with ExitStack() as stack, suppress(KeyboardInterrupt):
    sources = {}
    for place, (name, site) in enumerate(SITES.items()):
        if not (site.needs_browser and given.no_browser):
            address = stack.enter_context(running(name, given.port and given.port + place)).address
            sources[name] = {"url": address, "domain": site.domain, "delay": 0.1}
    if given.sources:
        given.sources.write_text(tomlkit.dumps({"version": 1, "sources": sources}), "utf-8")
    for name, source in sources.items():
        print(f"{name:22}{source['domain']:13}{source['url']}", flush=True)
    if given.command:
        sys.exit(subprocess.call(given.command))
    Event().wait()
