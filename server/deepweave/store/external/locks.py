"""One writer at a time, across machines, with no more from the server than that it shows what it has stored.

A writer adds its claim and then reads all claims. It has the lock if it is alone, and else steps back.
"""

from __future__ import annotations

import random
import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count

from pyoxigraph import NamedNode

from deepweave.errors import StoreError
from deepweave.store.external.commits import clearing, finish
from deepweave.store.external.control import Claim, Control, State
from deepweave.store.failures import busy

LEASE_SECONDS = 20.0  # a writer that shows no sign of life for this long is taken for dead

_CLAIMS = "urn:deepweave:claim:"


@contextmanager
def claimed(control: Control, machine: str, seconds: float) -> Iterator[tuple[NamedNode, State]]:
    """The caller keeps this machine's other writers out, so any other claim from `machine` is dead."""
    claim = NamedNode(f"{_CLAIMS}{machine}:{secrets.token_hex(8)}")
    done = threading.Event()
    heart = threading.Thread(target=_beat, args=(control, claim, done), daemon=True)
    heart.start()
    try:
        state = _acquire(control, claim, machine, seconds)
        while dead := [each for each in state.claims.values() if each.is_evicted]:
            first = max(dead, key=lambda each: each.is_due(state.revision))
            finish(control, first, state.revision)
            state = control.state()
            if first.iri in state.claims:
                raise _ignored(control)
        yield claim, state
    finally:
        done.set()
        heart.join()
        with suppress(StoreError):  # the next writer will clear it
            _release(control, claim)


def _acquire(control: Control, claim: NamedNode, machine: str, seconds: float) -> State:
    deadline = time.monotonic() + seconds
    watched: dict[Claim, float] = {}  # since when each has looked the same, by this machine's clock
    is_turn = True
    while True:
        if is_turn:
            control.run(control.adding(claim, "made", "yes"))
        state, now = control.state(), time.monotonic()
        if is_turn and claim not in state.claims:
            raise _ignored(control)
        rivals = [each for each in state.claims.values() if each.iri != claim and not each.is_evicted]
        if is_turn and not rivals:
            return state
        if claim in state.claims:
            control.run(control.removing(claim))
        watched = {each: watched.get(each, now) for each in rivals}
        dead = [
            each.iri
            for each in rivals
            if each.iri.value.startswith(f"{_CLAIMS}{machine}:") or now - watched[each] > LEASE_SECONDS
        ]
        if dead:
            control.run(*(control.adding(each, "evicted", "yes") for each in dead))
        is_turn = len(dead) == len(rivals)
        if not is_turn:
            if now > deadline:
                raise busy(control.server.name, seconds)
            time.sleep(random.uniform(0.02, 0.2))


def _ignored(control: Control) -> StoreError:
    return StoreError(f"{control.server.name}: the server accepts writes and does not make them")


def _beat(control: Control, claim: NamedNode, done: threading.Event) -> None:
    for beat in count(1):
        if done.wait(LEASE_SECONDS / 5):
            return
        with suppress(StoreError):
            control.run(control.setting(claim, "beat", str(beat), control.says(claim, "made")))


def _release(control: Control, claim: NamedNode) -> None:
    state = control.state()
    if (own := state.claims.get(claim)) and not own.is_evicted:
        if own.is_due(state.revision):
            control.run(control.adding(claim, "evicted", "yes"))  # the server may still be at it
        else:
            control.run(*clearing(control, own))
