"""Offers what a newer release changed in a built-in ontology, and keeps what the store changed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from pyoxigraph import RdfFormat, parse

from deepweave.errors import OntologyError
from deepweave.evolution import changes as c
from deepweave.evolution.learned import for_successor
from deepweave.evolution.learning import Evidence
from deepweave.evolution.proposals.notes import Replacement, note_quad, notes_on
from deepweave.evolution.proposals.proposal import Proposal
from deepweave.integration import short_hash
from deepweave.ontology import Ontology, builtin_domains, load_ontology, ontology_turtle, parse_ontology
from deepweave.store import Reader, read_version


def release_proposal(reader: Reader, current: Ontology, is_a_copy: bool) -> Iterator[Proposal]:
    """Of a domain that began as an edited copy, the common base is unknown, so only additions are offered."""
    name = current.name
    if name not in builtin_domains() or (release := load_ontology(name)).namespace != current.namespace:
        return
    if taken := list(notes_on(reader, name, "release").values()):
        base = parse_ontology(parse(taken[0], RdfFormat.TURTLE))
    else:
        first = read_version(reader, name, 1)
        base = first.ontology if first else current
    if base == release:
        return
    offered = c.diff(base, release)
    wanted = [change for change in offered if taken or not is_a_copy or change.action.startswith("add")]
    if changes := c.diff(current, _merged(base, current, wanted)):
        counts = ", ".join(f"{n} to {topic}" for topic, n in Counter(each.topic for each in changes).items())
        yield Proposal(
            short_hash(name, *(change.key for change in offered))[:8],
            name,
            "release",
            f"take this release's changes to the built-in {name}: {counts}",
            tuple(changes),
            Evidence(),
            "a release never changes a store by itself",
        )


def taking_release(reader: Reader, name: str) -> Replacement:
    """This release becomes the base that the next one is compared with."""
    turtle = ontology_turtle(load_ontology(name))
    return list(notes_on(reader, name, "release")), [note_quad(reader, name, "release", turtle)]


def _merged(base: Ontology, current: Ontology, offered: list[c.Change]) -> Ontology:
    """Where both changed one thing, the store's change stands."""
    own = {_setting(change) for change in c.diff(base, current)} - {None}
    merged = current
    for change in offered:
        is_within = isinstance(change, c.SetFacet) or change.topic in ("aliases", "instances")
        moved = for_successor(change, current) if is_within else change
        if _setting(moved) not in own:
            with suppress(OntologyError):  # the store has retired the attribute, or has one of that name
                merged = c.apply(merged, [moved])
    return c.keeping_terms(current, merged)


def _setting(change: c.Change) -> tuple[str, str] | None:
    return (change.attribute, change.facet) if isinstance(change, c.SetFacet | c.SetHeader) else None
