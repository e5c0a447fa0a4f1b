"""The observations that a store keeps between ingests: a bounded, private note for each source."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import fields
from itertools import count
from typing import Any

from pyoxigraph import Quad

from deepweave.evolution.learning import Observation, Sign, grouped, pooled
from deepweave.evolution.proposals.notes import note_quad, notes_on
from deepweave.store import Reader, Writer

MOST_SOURCES = 100
MOST_OF_A_SOURCE = 300

_STORED = [field.name for field in fields(Observation) if field.name != "source"]


def stored_evidence(reader: Reader, domain: str) -> list[Observation]:
    return [each for note in _notes(reader, domain).values() for each in _observations(note)]


def add_evidence(writer: Writer, domain: str, observations: Iterable[Observation]) -> None:
    """Adding the same again changes nothing. The sources that were longest silent make room for new ones."""
    fresh = grouped(observations, lambda each: each.source)
    if not fresh:
        return
    old = _notes(writer, domain)
    notes = {note["source"]: note for note in old.values()}
    turns = count(1 + max((note["turn"] for note in notes.values()), default=0))
    for source, seen in fresh.items():
        kept = _strongest(pooled([*seen, *(_observations(notes[source]) if source in notes else ())]))
        rows = [[getattr(each, name) for name in _STORED] for each in kept]
        notes[source] = {"source": source, "turn": next(turns), "observations": rows}
    newest = sorted(notes, key=lambda source: notes[source]["turn"])[-MOST_SOURCES:]
    texts = (json.dumps(notes[source], separators=(",", ":")) for source in newest if source in fresh)
    writer.replace(
        [quad for quad, note in old.items() if note["source"] in fresh or note["source"] not in newest],
        [note_quad(writer, domain, "observed", text) for text in texts],
    )


def _strongest(observations: list[Observation]) -> list[Observation]:
    """Each attribute in turn keeps its most frequent, so that one endless list crowds out no other."""
    places: Counter[tuple[Sign, str]] = Counter()

    def place(observation: Observation) -> int:
        places[observation.sign, observation.attribute] += 1
        return places[observation.sign, observation.attribute]

    by_frequency = sorted(observations, key=lambda each: -len(each.sightings))
    return sorted(by_frequency, key=place)[:MOST_OF_A_SOURCE]


def _notes(reader: Reader, domain: str) -> dict[Quad, dict[str, Any]]:
    return {quad: json.loads(text) for quad, text in notes_on(reader, domain, "observed").items()}


def _observations(note: dict[str, Any]) -> list[Observation]:
    return [Observation(note["source"], Sign(sign), *rest) for sign, *rest in note["observations"]]
