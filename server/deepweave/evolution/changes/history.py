"""Writes a version together with the changes that led to it."""

from __future__ import annotations

import json
from collections.abc import Collection, Mapping

from pyoxigraph import Quad

from deepweave.evolution.changes.breaking import breakages
from deepweave.evolution.changes.comparing import diff
from deepweave.ontology import Ontology, normalised
from deepweave.store import Cause, LoggedChange, Version, Writer, add_version, latest_version
from deepweave.texts import clean_text


def record_version(
    writer: Writer,
    ontology: Ontology,
    reason: str,
    evidence: Mapping[str, str] | None = None,
    old: Collection[Quad] = (),
    new: Collection[Quad] = (),
    cause: Cause = "edited",
) -> Version:
    """Add the next version, remove `old` and add `new`, in one transaction. `evidence` is by change key."""
    ontology, logged = normalised(ontology), []
    if latest := latest_version(writer, ontology.name):
        changes = diff(latest.ontology, ontology)
        for change, broken in zip(changes, breakages(changes, latest.ontology), strict=True):
            data = json.dumps(change.as_dict(), ensure_ascii=False)
            seen = (evidence or {}).get(change.key)
            logged.append(
                LoggedChange(change.action, change.attribute, change.describe(), data, *broken, seen)
            )
    return add_version(writer, ontology, clean_text(reason), logged, old, new, cause)
