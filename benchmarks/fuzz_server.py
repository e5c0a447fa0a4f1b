"""Fuzzes a server on loopback with schemathesis, as a visitor and then with the token.

    pipx install schemathesis
    python -m benchmarks.fuzz_server [--examples 10] [--seed 1]

Requests come from the API's OpenAPI description, to which the SPARQL, graph-store, linked-data and export
routes are added. The store's one live source is an example site on loopback.
"""

import argparse
import json
import logging
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import Any

import httpx
from examples.live import running
from flask import Response, request_finished
from tests.awkward.served import TOKEN, awkward_store, every_route, known_values

from deepweave.web.server import Server

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
OWNER = {"Authorization": f"Bearer {TOKEN}"}


class Tally(logging.Handler):
    """Schemathesis sees neither a job that fails later nor an exception that is shown as a page's error."""

    def __init__(self) -> None:
        super().__init__(logging.ERROR)
        self.statuses, self.faults = Counter[int](), 0

    def emit(self, record: logging.LogRecord) -> None:
        self.faults += 1
        print(self.format(record), file=sys.stderr)

    def count(self, _: object, response: Response) -> None:
        self.statuses[response.status_code // 100] += 1
        if response.is_json and not response.is_streamed and b"deepweave failed" in response.data:
            logging.error("%s", response.data[response.data.index(b"deepweave failed") :][:200])


def with_known_values(description: Any, known: dict[str, Any]) -> Any:
    """Random text would seldom get past a 404."""

    def widen(name: str, schema: dict[str, Any]) -> dict[str, Any]:
        if schema.get("type") == "array":
            return schema | {"items": widen(name, schema["items"])}
        is_text = schema.get("type") == "string" and name in known
        # Its negative cases, which are half of all, still send other values.
        return schema | {"enum": list(known[name])} if is_text else schema

    for methods in description["paths"].values():
        for operation in methods.values():
            for parameter in operation["parameters"]:
                parameter["schema"] = widen(parameter["name"], parameter["schema"])
            for content in operation.get("requestBody", {}).get("content", {}).values():
                fields = content["schema"]["properties"]
                fields |= {name: widen(name, schema) for name, schema in fields.items()}
    return description


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--examples", default="10", help="for each operation")
    parser.add_argument("--seed", default="1")
    given = parser.parse_args()
    rows, has_failed = [], False
    with TemporaryDirectory() as folder, awkward_store(Path(folder)) as workspace, running("inkwell") as site:
        workspace.sources.add(site.name, site.address, site.domain)
        server = Server(workspace)
        Thread(target=server.run, daemon=True).start()
        client = httpx.Client(base_url=server.address, headers=OWNER, trust_env=False)
        description = every_route(client.get("api/openapi.json").json())
        Path(folder, "api.json").write_text(
            json.dumps(with_known_values(description, known_values(workspace)))
        )
        for who, headers in {"Visitor": {}, "With the token": OWNER}.items():
            logging.getLogger().handlers = [tally := Tally()]
            command = ["schemathesis", "run", "api.json", "--url", server.address, "--checks", CHECKS]
            command += ["--phases=fuzzing", f"--max-examples={given.examples}", f"--seed={given.seed}"]
            command += ["--max-redirects=0", "--suppress-health-check=all", "--no-shrink", "--warnings=off"]
            command += [f"--header={name}:{value}" for name, value in headers.items()]
            with request_finished.connected_to(tally.count):
                status = subprocess.call(command, cwd=folder, stdout=sys.stderr)
            while any(
                job["state"] in ("waiting", "running") for job in client.get("api/jobs").json()["jobs"]
            ):
                time.sleep(0.2)
            counts = [tally.statuses.total(), tally.statuses[2], tally.statuses[5], tally.faults]
            rows.append(f"| {who} | {' | '.join(f'{count:,}' for count in counts)} |")
            has_failed |= bool(status or tally.faults)
    print("| Client | Requests | 2xx | 5xx | Internal errors |", "|---|---|---|---|---|", *rows, sep="\n")
    return has_failed


if __name__ == "__main__":
    sys.exit(main())
