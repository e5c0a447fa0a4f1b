"""Follows the README and each tutorial in an empty folder, and compares what they show with what happens.

A `console` block has commands after `$ `, each followed by its output, where `...` stands for any text.
A block is saved if the line before it ends in a file's name and a colon. A `python` block is run.
"""

import re
import shlex
import shutil
import subprocess
import sys
from contextlib import ExitStack
from doctest import ELLIPSIS, OutputChecker
from itertools import islice
from pathlib import Path

import pytest
from click.testing import CliRunner

from deepweave import DeepweaveError
from deepweave.cli import app

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs/tutorials").glob("*.md"))]
BLOCK = re.compile(r"(?:`(\S+)`:\n\n)?^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
STEP = re.compile(r"^\$ ((?:[^'\n]|'[^']*')*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
LOOPBACK = re.compile(r"127\.0\.0\.1:\d+")
SERVERS = {
    ("deepweave", "serve"): [sys.executable, "-c", "from deepweave.cli import main; main()", "serve"],
    ("python", "-m"): [sys.executable, "-m"],
}


class Terminal(ExitStack):
    """Servers get free ports, which stand for those that the page shows."""

    def __init__(self):
        super().__init__()
        self.ports = {}

    def run(self, command, shown):
        words = shlex.split(LOOPBACK.sub(lambda address: self.ports[address[0]], command))
        if server := SERVERS.get(tuple(words[:2])):
            output = self.start([*server, *words[2:], "--port", "0"], shown)
        elif words[0] == "deepweave":
            output = deepweave(words[1:])
        elif not shutil.which(words[0]):
            pytest.skip(f"needs {words[0]}")
        else:
            output = subprocess.run(words, capture_output=True, encoding="utf-8", check=True).stdout
        usual = {free: port for port, free in self.ports.items()}
        return LOOPBACK.sub(lambda address: usual.get(address[0], address[0]), output)

    def start(self, words, shown):
        server = self.enter_context(subprocess.Popen(words, stdout=subprocess.PIPE, encoding="utf-8"))
        self.callback(server.terminate)
        output = "".join(islice(server.stdout, len(LOOPBACK.findall(shown))))
        self.ports |= zip(LOOPBACK.findall(shown), LOOPBACK.findall(output), strict=True)
        return output


def deepweave(arguments):
    """In this process, which saves a start for each command."""
    result = CliRunner().invoke(app, arguments, prog_name="deepweave")
    if isinstance(result.exception, DeepweaveError):
        return f"{result.output}error: {result.exception}\n"
    assert result.exit_code == 0 or "error: " in result.output, result.exception
    return result.output


def is_as_shown(output, shown):
    return OutputChecker().check_output(re.sub(r"(?m)^\.\.\.\n", "...", shown), output, ELLIPSIS)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_page_shows_what_its_commands_do(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("DEEPWEAVE_FETCH_DELAY_SECONDS", "0")
    steps = 0
    with Terminal() as terminal:
        for name, language, text in BLOCK.findall(page.read_text("utf-8")):
            if language == "console":
                for command, shown in STEP.findall(text):
                    output = terminal.run(command, shown)
                    assert is_as_shown(output, shown), f"{command}\n{output}"
                    steps += 1
            elif language == "python":
                exec(text, {})
            elif name:
                Path(name).write_text(text, "utf-8")
    assert steps == page.read_text("utf-8").count("\n$ ") > 0
