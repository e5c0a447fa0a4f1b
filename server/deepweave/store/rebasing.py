"""A change of base IRI. The quads are rewritten beside the old ones, and one write switches to them."""

from __future__ import annotations

import re
import secrets
import shutil
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from pyoxigraph import NamedNode, Quad

from deepweave.errors import SettingsError
from deepweave.store.names import dw, term
from deepweave.store.sessions import Reader
from deepweave.store.store import Store

REBASED = "rebased-"

_BASE = re.compile(r"""(?:https?://(?!/)|urn:|tag:)[^\x00-\x20<>"{}|\\^`?#]+""")
_VERSION_LINKS = (term("owl", "versionIRI"), term("owl", "priorVersion"))


def rebase(store: Store, base: str) -> Store:
    """The store under its new base IRI. Whoever has it open under the old one can no longer write."""
    if store.settings.store_url:
        raise SettingsError(
            f"{store.settings.store_name}: a store in a server cannot change its base IRI in one step; "
            "back it up, restore it to a folder, rebase that, and move it back the same way"
        )
    if not _BASE.fullmatch(base):
        raise SettingsError(f"{base!r} cannot be a base IRI; give one such as https://example.org/data/")
    if store.names.base not in (base, f"{base}/"):
        folder = store.path / f"{REBASED}{secrets.token_hex(4)}"
        with store.writing() as old:
            other = Store.create(replace(store.settings, store=folder, base_iri=base))
            other.fill(_moved(old, other.names.base))
            for file in [each for each in folder.iterdir() if each.is_file()]:
                file.unlink()  # it is no store of its own
            shutil.rmtree(store.path / "cache", ignore_errors=True)
            store.switch_to(other)
    store = Store(store.settings)
    with store.locked():
        for unused in {store.path / "quads", store.path / "snapshots", *store.path.glob(f"{REBASED}*")}:
            if store.quads_folder not in (unused, unused.parent):
                shutil.rmtree(unused, ignore_errors=True)
    return store


def _moved(reader: Reader, base: str) -> Iterator[Quad]:
    """A page's links and an ontology's terms stay, even under the old base: the store did not make them."""
    names = reader.names
    versions = {quad.subject for quad in reader.scan(None, None, dw("OntologyVersion"), names.catalog)}
    domains = {quad.subject for quad in reader.scan(None, None, dw("Domain"), names.catalog)}
    terms = {
        quad.subject for graph in reader.graphs() if graph in versions for quad in reader.scan(graph=graph)
    }
    terms = (terms - domains) | {dw("address")}

    def move(node: Any) -> Any:
        if isinstance(node, NamedNode) and node.value.startswith(names.base) and node not in terms:
            return NamedNode(base + node.value.removeprefix(names.base))
        return node

    for subject, predicate, value, graph in reader.scan():
        if graph in versions:
            yield Quad(subject, predicate, move(value) if predicate in _VERSION_LINKS else value, move(graph))
        else:
            yield Quad(move(subject), predicate, value if predicate in terms else move(value), move(graph))
