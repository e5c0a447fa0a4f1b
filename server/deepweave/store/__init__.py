"""Quads, ontology versions and saved pages on disk, and the workers that answer queries."""

from deepweave.store.answers import Answer, Node, as_kept, lexical, plain_value
from deepweave.store.backlog import backlog, backlog_quad, unlinked
from deepweave.store.clauses import with_terms
from deepweave.store.decisions import file_hash_quads, is_pinned, set_pinned, undone_keys, undone_quads
from deepweave.store.disk import write_whole
from deepweave.store.names import TYPE, Names, date_time, dw, prov, term
from deepweave.store.pool import QueryPool
from deepweave.store.query_faults import READ_ONLY, QueryStoppedError
from deepweave.store.sessions import Reader, Writer
from deepweave.store.store import FORMAT_VERSION, Store
from deepweave.store.templates import add_templates, known_templates, template_numbers
from deepweave.store.version_log import Cause, LogEntry, LoggedChange, version_log
from deepweave.store.versions import (
    Version,
    add_version,
    domain_names,
    domain_prefixes,
    latest_number,
    latest_version,
    read_version,
    stored_name,
)
from deepweave.store.visibility import is_public_graph
from deepweave.store.words import word_index

__all__ = [
    "FORMAT_VERSION",
    "READ_ONLY",
    "TYPE",
    "Answer",
    "Cause",
    "LogEntry",
    "LoggedChange",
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
    "as_kept",
    "backlog",
    "backlog_quad",
    "date_time",
    "domain_names",
    "domain_prefixes",
    "dw",
    "file_hash_quads",
    "is_pinned",
    "is_public_graph",
    "known_templates",
    "latest_number",
    "latest_version",
    "lexical",
    "plain_value",
    "prov",
    "read_version",
    "set_pinned",
    "stored_name",
    "template_numbers",
    "term",
    "undone_keys",
    "undone_quads",
    "unlinked",
    "version_log",
    "with_terms",
    "word_index",
    "write_whole",
]
