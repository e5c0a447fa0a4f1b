"""Starts SPARQL servers on loopback, each in a folder of its own. benchmarks/stores.py uses it too."""

import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

USER, PASSWORD = "weaver", "loom-and-shuttle"

_VIRTUOSO = """
[Database]
DatabaseFile = virtuoso.db
ErrorLogFile = virtuoso.log
LockFile = virtuoso.lck
TransactionFile = virtuoso.trx
xa_persistent_file = virtuoso.pxa
TempStorage = TempDatabase
[TempDatabase]
DatabaseFile = temp.db
TransactionFile = temp.trx
[Parameters]
ServerPort = 127.0.0.1:{sql}
DisableUnixSocket = 1
CaseMode = 2
NumberOfBuffers = 40000
MaxDirtyBuffers = 30000
[HTTPServer]
ServerPort = 127.0.0.1:{http}
ServerThreads = 20
MaxKeepAlives = 20
[SPARQL]
ResultSetMaxRows = {rows}
"""
_ACCOUNT = f"""
DB.DBA.USER_CREATE('{USER}', '{PASSWORD}');
GRANT SPARQL_UPDATE TO "{USER}";
DB.DBA.RDF_DEFAULT_USER_PERMS_SET('{USER}', 3);
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def oxigraph(folder):
    port = free_port()
    command = [Path(sys.executable).with_name("oxigraph"), "serve", "--location", "data"]
    with _running([*command, "--bind", f"127.0.0.1:{port}"], folder, "Listening"):
        yield f"http://127.0.0.1:{port}/query"


@contextmanager
def virtuoso(folder, rows):
    sql, http = free_port(), free_port()
    (folder / "virtuoso.ini").write_text(_VIRTUOSO.format(sql=sql, http=http, rows=rows))
    with _running(["virtuoso-t", "+foreground"], folder, "Server online"):
        isql = ["isql-vt", f"127.0.0.1:{sql}", "dba", "dba"]
        subprocess.run(isql, input=_ACCOUNT, text=True, check=True, capture_output=True)
        yield f"http://{USER}:{PASSWORD}@127.0.0.1:{http}/sparql-auth"


@contextmanager
def _running(command, folder, ready):
    log, deadline = folder / "output", time.monotonic() + 300
    with (
        log.open("w") as output,
        subprocess.Popen(command, cwd=folder, stdout=output, stderr=output) as server,
    ):
        try:
            while ready not in log.read_text():
                assert server.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.05)
            yield
        finally:
            server.kill()
