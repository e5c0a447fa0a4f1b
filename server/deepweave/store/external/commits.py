"""A change of any size, made whole or not at all on a server that has no transactions across requests.

Its triples are staged in graphs of their own. One small update then moves them into place. That update can
be sent again at any time, and does nothing once its claim no longer says which revision it follows.
"""

from __future__ import annotations

import json
import secrets
from collections.abc import Iterable, Sequence

from pyoxigraph import NamedNode, Quad

from deepweave.errors import StoreError
from deepweave.store.external.control import Claim, Control, State, Step
from deepweave.store.external.graphs import dropping, upload
from deepweave.store.external.server import RejectedError

Change = tuple[str, NamedNode, Iterable[Quad]]  # DELETE or INSERT, a graph, and the quads


def commit(control: Control, claim: NamedNode, before: State, changes: Sequence[Change], stages: str) -> None:
    """Hold the lock. Letting go of it clears the stages away."""
    stages += claim.value.rpartition(":")[2]
    steps = [Step(verb, graph.value, f"{stages}/{n}") for n, (verb, graph, _) in enumerate(changes)]
    control.run(control.adding(claim, "steps", json.dumps(steps)))
    for step, (*_, quads) in zip(steps, changes, strict=True):
        upload(control.server, NamedNode(step.stage), quads)
    # Say it first and look afterwards. An evictor does the same, so one of the two sees the other.
    control.run(control.adding(claim, "follows", before.revision))
    state = control.state()
    own = state.claims.get(claim)
    if not own or not own.is_made:  # it has been cleared, perhaps before all its stages were there
        control.run(*clearing(control, Claim(claim, steps=tuple(steps))))
        raise _overtaken(control)
    if own.is_evicted or state.revision != before.revision:
        raise _overtaken(control)
    revision = _apply(control, own)
    if control.state().revision != revision:
        raise _overtaken(control)


def finish(control: Control, claim: Claim, revision: str) -> None:
    """Complete what an evicted writer had decided on, keep it from doing more, and clear its claim."""
    if claim.is_due(revision):
        _apply(control, claim)
    control.run(control.setting(control.iri, "revision", new_revision()), *clearing(control, claim))


def clearing(control: Control, claim: Claim) -> list[str]:
    stages = dropping(NamedNode(step.stage) for step in claim.steps)
    return [control.removing(claim.iri, "follows"), *stages, control.removing(claim.iri)]


def new_revision() -> str:
    return secrets.token_hex(8)


def _apply(control: Control, claim: Claim) -> str:
    store, revision = control.iri, new_revision()
    is_due = control.says(claim.iri, "follows", claim.follows) + control.says(
        store, "revision", claim.follows
    )
    has_begun = control.says(claim.iri, "begun", "yes")
    graphs = {step.graph for step in claim.steps}
    try:
        control.run(
            control.adding(claim.iri, "begun", "yes", is_due),
            *(control.adding(store, "graph", graph, has_begun) for graph in graphs),
            *(
                f"{verb} {{ GRAPH {NamedNode(graph)} {{ ?s ?p ?o }} }} "
                f"WHERE {{ {has_begun} GRAPH {NamedNode(stage)} {{ ?s ?p ?o }} }}"
                for verb, graph, stage in claim.steps
            ),
            control.setting(store, "revision", revision, has_begun),
            control.removing(claim.iri, "begun"),
        )
    except RejectedError:
        if not control.state().is_torn:  # nothing was done, so nothing is left for the next writer to finish
            control.run(control.removing(claim.iri, "follows"))
        raise
    return revision


def _overtaken(control: Control) -> StoreError:
    return StoreError(
        f"{control.server.name}: this command stalled, and another writer took over; run it again"
    )
