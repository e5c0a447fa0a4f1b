"""Turns a checked plan into one version. Checks run without the lock, so a plan may be made again."""

from __future__ import annotations

import json
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import NamedTuple

from pyoxigraph import Quad

from deepweave.errors import PageError
from deepweave.evolution.changes import Change, diff, record_version
from deepweave.evolution.checks import Conflict, Report, Transition
from deepweave.integration import annotate_backlog, complete_index
from deepweave.ontology import Ontology
from deepweave.store import (
    Cause,
    Reader,
    Store,
    Version,
    Writer,
    backlog_quad,
    is_pinned,
    latest_number,
    latest_version,
    undone_keys,
    undone_quads,
)

Also = Callable[[Writer], tuple[Collection[Quad], Collection[Quad]]]  # quads to remove, and quads to add
Progress = Callable[[int, int], object]
Refusals = Mapping[Change, tuple[Conflict, ...]]


class State(NamedTuple):
    """All that a plan depends on. The changes that count as undone differ only with the version."""

    version: Version | None
    is_pinned: bool


class Plan(NamedTuple):
    ontology: Ontology
    report: Report = Report()
    refused: Refusals = MappingProxyType({})


class Why(NamedTuple):
    """What the log is to say of the version."""

    cause: Cause
    reason: str
    evidence: Mapping[str, str] | None = None


@dataclass(frozen=True)
class Outcome:
    version: Version = field(repr=False)  # the newest; in a dry run, the one that would be made
    is_new: bool
    changes: tuple[Change, ...]
    refused: Refusals
    report: Report
    pages: int = 0  # annotated again
    failures: tuple[PageError, ...] = ()  # pages that could not be, and keep their records


def carry_out(
    store: Store,
    name: str,
    planner: Callable[[State], Plan],
    why: Why,
    also: Also | None = None,
    progress: Progress | None = None,
    dry_run: bool = False,
) -> Outcome:
    while True:
        with store.reading() as reader:
            state = State(latest_version(reader, name), is_pinned(reader, name))
        plan, current = planner(state), state.version
        is_new = current is None or plan.ontology != current.ontology
        number = current.number if current else 0
        version = Version(plan.ontology, number + is_new)
        step = Transition(current.ontology, plan.ontology) if current and is_new else None
        changes = tuple(step.changes) if step else ()
        if dry_run:
            return Outcome(version, is_new, changes, plan.refused, plan.report)
        if not is_new and also is None:
            break
        complete_index(store)
        with store.writing() as writer:
            if (latest_number(writer, name), is_pinned(writer, name)) == (number, state.is_pinned):
                old, new = map(list, also(writer) if also else ((), ()))
                if step:
                    _follow_up(step, why.cause, old, new, store, writer)
                if is_new:
                    version = record_version(
                        writer, plan.ontology, why.reason, why.evidence, old, new, why.cause
                    )
                else:
                    writer.replace(old, new)
                break
        annotate_backlog(store, wait=False)  # the other command may have been killed
    done = annotate_backlog(store, progress)
    return Outcome(version, is_new, changes, plan.refused, plan.report, done.pages, tuple(done.failures))


def _follow_up(
    step: Transition, cause: Cause, old: list[Quad], new: list[Quad], store: Store, reader: Reader
) -> None:
    """Queue the pages that may read differently, and keep learning from reverting what a person did."""
    name, names = step.current.name, reader.names
    complete_index(store)  # another machine may have stored pages before the lock was ours
    new += [backlog_quad(page.key, name, names) for page in step.reach(store, reader)]
    if cause != "learned":
        made = {change.key for change in step.changes}
        old += undone_quads(made, name, names)
        new += undone_quads((change.key for change in diff(step.candidate, step.current)), name, names)
        if not step.is_wording:
            new += undone_quads(set(_carried(undone_keys(reader, name), step)) - made, name, names)


def _carried(keys: Iterable[str], step: Transition) -> Iterator[str]:
    """What was undone for an attribute stays so under its new name."""
    for action, attribute, *rest in map(json.loads, keys):
        if (successor := step.successors.get(attribute, attribute)) != attribute:
            yield json.dumps([action, successor, *rest], ensure_ascii=False)
