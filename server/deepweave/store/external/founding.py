"""Makes a store in a server: an empty one, or one that a backup fills."""

from __future__ import annotations

import json
import secrets
import shutil
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

from pyoxigraph import Quad

from deepweave.errors import StoreError
from deepweave.settings import Settings, without_login
from deepweave.store.external.commits import new_revision
from deepweave.store.external.control import Control, State
from deepweave.store.external.graphs import dropping, size_of, upload
from deepweave.store.external.locks import claimed
from deepweave.store.external.pages import MARK, given_place
from deepweave.store.external.store import ExternalStore
from deepweave.store.failures import explained
from deepweave.store.store import FORMAT_VERSION, base_iri

_LOADED_AT_ONCE = 100_000


def create(settings: Settings) -> ExternalStore:
    if not ExternalStore.exists(settings):
        with _alone(settings) as state:
            if not state.header:
                _Unfinished.found(settings, {})
    return ExternalStore(settings)


@contextmanager
def restoring(settings: Settings) -> Iterator[ExternalStore]:
    """Until the block has ended, the header keeps everyone else from opening the store."""
    with _alone(settings) as state:
        if state.header.get("restoring"):
            _Unfinished(settings, state.header).remove()
        elif state.header:
            raise StoreError(
                f"{settings.store_name}: holds a store, and restore overwrites nothing; "
                "name another, with #NAME after the address"
            )
        store = _Unfinished.found(settings, {"restoring": True})
        try:
            yield store
        except Exception:
            store.remove()
            raise
        store.open()


class _Unfinished(ExternalStore):
    """Hold the lock."""

    @classmethod
    def found(cls, settings: Settings, more: dict[str, Any]) -> _Unfinished:
        control = Control(settings)
        header = {"format": FORMAT_VERSION, "base": base_iri(settings, control.name), **more}
        header |= {"id": secrets.token_hex(8), "pages": without_login(given_place(settings))}
        store = cls(settings, header)
        layout, ours = store.layout, f"{control.iri} a {control.iri}"
        if not size_of(store.server, f"GRAPH ?g {{ {ours} }}", [layout.owner.value], 1):
            store._check_unused([*layout.iris(layout.fixed), layout.owner.value])
        with explained(store._shown):
            store._pages_and_place()[0].put(MARK, f"The saved pages of {store._shown}\n".encode())
        control.run(
            f"INSERT DATA {{ GRAPH {layout.owner} {{ {ours} }} }}",
            control.setting(control.iri, "revision", new_revision()),
            control.adding(control.iri, "header", json.dumps(header)),
        )
        return store

    def fill(self, quads: Iterable[Quad]) -> None:
        remaining, control = iter(quads), self._control
        while some := list(islice(remaining, _LOADED_AT_ONCE)):
            by_graph = defaultdict[Any, list[Quad]](list)
            for quad in some:
                by_graph[quad.graph_name].append(quad)
            if strangers := [graph for graph in by_graph if not self.layout.is_own(graph)]:
                raise ValueError(f"it holds {strangers[0]}, which is no graph of a store")
            self._check_unused(set(self.layout.iris(by_graph)) - control.state().graphs)
            for graph, own in by_graph.items():
                control.run(control.adding(control.iri, "graph", self.layout.iri(graph).value))
                upload(self.server, self.layout.iri(graph), own)

    def open(self) -> None:
        del self._header["restoring"]
        self._control.run(self._control.setting(self._control.iri, "header", json.dumps(self._header)))

    def remove(self) -> None:
        control, (pages, _) = self._control, self._pages_and_place()
        for name in (*pages.names(), MARK):
            pages.delete(name)
        shutil.rmtree(self.path, ignore_errors=True)
        graphs = [*self.layout.named(control.state()), self.layout.current, self.layout.owner]
        control.run(*dropping(graphs), control.removing(control.iri))


@contextmanager
def _alone(settings: Settings) -> Iterator[State]:
    """There is no local folder yet to name this machine."""
    with claimed(Control(settings), secrets.token_hex(8), settings.lock_timeout_seconds) as (_, state):
        yield state
