"""Quads, ontology versions and saved pages on disk, and the workers that answer queries."""

from deepweave.store.answers import Answer, Node, lexical, plain_value
from deepweave.store.faults import READ_ONLY
from deepweave.store.names import Names, dw, prov, term
from deepweave.store.pool import QueryPool, QueryStoppedError
from deepweave.store.sessions import Reader, Writer
from deepweave.store.store import FORMAT_VERSION, Store
from deepweave.store.templates import add_templates, known_templates
from deepweave.store.versions import Version, add_version, latest_version

__all__ = [
    "FORMAT_VERSION",
    "READ_ONLY",
    "Answer",
    "Names",
    "Node",
    "QueryPool",
    "QueryStoppedError",
    "Reader",
    "Store",
    "Version",
    "Writer",
    "add_templates",
    "add_version",
    "dw",
    "known_templates",
    "latest_version",
    "lexical",
    "plain_value",
    "prov",
    "term",
]
