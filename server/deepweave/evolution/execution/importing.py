"""A domain's file becomes its next version."""

from __future__ import annotations

import hashlib
from collections.abc import Collection
from functools import partial
from pathlib import Path

from deepweave.errors import OntologyError
from deepweave.evolution.changes import AddAlias, apply, keeping_terms
from deepweave.evolution.checks import shared_aliases
from deepweave.evolution.execution.commands import checked_plan, execute
from deepweave.evolution.execution.committing import Outcome, Plan, Progress, State, Why, carry_out
from deepweave.evolution.learned import for_successor, learned_words
from deepweave.integration import rule_flaws
from deepweave.ontology import Ontology, file_triples, ontology_turtle
from deepweave.store import Store, file_hash_quads, version_log

_REASON = "read from a file"  # a reason is public, and a file's name is not


def import_file(
    store: Store,
    file: Path,
    ontology: Ontology,
    *,
    despite: Collection[str] = (),
    dry_run: bool = False,
    progress: Progress | None = None,
) -> Outcome:
    """The next version is what the file says, and the terms that it lacks are retired."""
    return execute(
        store,
        ontology.name,
        ontology,
        _REASON,
        cause="imported",
        despite=despite,
        axioms=file_triples(file),
        dry_run=dry_run,
        also=partial(file_hash_quads, domain=ontology.name, digest=_digest(ontology)),
        progress=progress,
    )


def follow_file(store: Store, file: Path, ontology: Ontology, progress: Progress | None = None) -> Outcome:
    """For a file that is named at each ingest: only a change to it counts, and learned words stay."""
    name = ontology.name
    remember = partial(file_hash_quads, domain=name, digest=_digest(ontology))
    with store.reading() as reader:
        known, wanted = remember(reader)

    def plan(state: State) -> Plan:
        if state.version is None:
            if flaws := rule_flaws(ontology):
                raise OntologyError(f"{file}: {flaws[0]}")
            return Plan(ontology)
        current = state.version.ontology
        if known == wanted or (candidate := _with_learned(store, current, ontology)) == current:
            return Plan(current)
        if state.is_pinned:
            raise OntologyError(
                f"{file} differs from the store's {name}, which is pinned; "
                f"approve it with `deepweave ontology import`, or ingest with --domain {name}"
            )
        return checked_plan(store, current, candidate, (), file_triples(file))

    why = Why("imported", _REASON)
    return carry_out(store, name, plan, why, None if known == wanted else remember, progress)


def _with_learned(store: Store, current: Ontology, ontology: Ontology) -> Ontology:
    """The file's ontology with the learned words that it lacks, unless it gives one to another attribute."""
    with store.reading() as reader:
        log = version_log(reader, current.name)
    ontology = keeping_terms(current, ontology)
    learned = (for_successor(word.addition, ontology) for word in learned_words(log, current))
    kept = [
        change
        for change in learned
        if change.attribute in ontology.by_name
        if not (isinstance(change, AddAlias) and shared_aliases(ontology, apply(ontology, [change])))
    ]
    return apply(ontology, kept)


def _digest(ontology: Ontology) -> str:
    return hashlib.sha256(ontology_turtle(ontology).encode()).hexdigest()
