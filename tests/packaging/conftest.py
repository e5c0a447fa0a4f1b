import os
import signal
import subprocess
from contextlib import contextmanager, suppress
from urllib.parse import urljoin

import pytest
from SPARQLWrapper import JSON, SPARQLWrapper

# What would lead a new process back to this checkout, its settings, or the make that runs these tests.
INHERITED = ("DEEPWEAVE_", "GIT_DIR", "GIT_INDEX", "MAKE", "MFLAGS", "PYTHON", "VIRTUAL_ENV")


class Shell:
    """Runs commands in one folder, as a new user would."""

    def __init__(self, folder):
        self.folder = folder
        environment = {name: value for name, value in os.environ.items() if not name.startswith(INHERITED)}
        self._options = {"cwd": folder, "env": environment, "encoding": "utf-8", "stdout": subprocess.PIPE}

    def attempt(self, *command):
        return subprocess.run(command, stderr=subprocess.PIPE, **self._options)

    def run(self, *command):
        done = self.attempt(*command)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    @contextmanager
    def serving(self, *command):
        """Gives a function from a query to its rows, read from the address that the command prints."""
        with subprocess.Popen(command, start_new_session=True, **self._options) as server:
            try:
                address = next((line.strip() for line in server.stdout if line.startswith("http://")), None)
                assert address, "it ended without serving"
                yield lambda query: select(urljoin(address, "sparql"), query)
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(server.pid, signal.SIGKILL)


def select(endpoint, query):
    client = SPARQLWrapper(endpoint, returnFormat=JSON)
    client.setQuery(query)
    rows = client.queryAndConvert()["results"]["bindings"]
    return [{name: term["value"] for name, term in row.items()} for row in rows]


@pytest.fixture
def shell(tmp_path):
    folder = tmp_path / "my work"
    folder.mkdir()
    return Shell(folder)
