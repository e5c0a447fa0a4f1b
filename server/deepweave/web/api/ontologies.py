"""Versions, their differences, rollback and proposals."""

from __future__ import annotations

from datetime import datetime
from typing import TYPE_CHECKING

from flask import abort

from deepweave.errors import OntologyError
from deepweave.ontology import Attribute
from deepweave.store import LogEntry, Version
from deepweave.web.access import is_public_request
from deepweave.web.api.jobs import start
from deepweave.web.api.routes import flag_of, number_of, plain, route
from deepweave.web.api.schemas import MAYBE_TEXT, Explained, Json, Named
from deepweave.web.api.tables import KIND
from deepweave.web.context import current_workspace

if TYPE_CHECKING:
    from deepweave.evolution.execution import Outcome

_CHANGE = {
    **dict.fromkeys(("action", "attribute", "summary"), str),
    **dict.fromkeys(("breaks_data", "breaks_queries", "evidence"), MAYBE_TEXT),
}
_VERSION = {"number": int, "time": datetime, "reason": str, "cause": str, "changes": [_CHANGE]}
_ATTRIBUTE = {
    "name": str,
    "kind": KIND,
    "description": str,
    **{name: [str] for name in ("aliases", "instances", "units", "markers", "patterns")},
    **dict.fromkeys(("required", "many", "identifies"), bool),
    **dict.fromkeys(("minimum", "maximum"), (float, None)),
    "probability": float,
    "unit_of": MAYBE_TEXT,
}
_ONTOLOGY = {
    **dict.fromkeys(("name", "description", "class_name"), str),
    "version": int,
    "attributes": [Named("Attribute", _ATTRIBUTE)],
    "retired": [{"name": str, "kind": KIND, "successor": MAYBE_TEXT}],
}
_OUTCOME = Named("Outcome", {"version": int, "is_new": bool, "changes": [str], "pages": int, "notes": [str]})
PROPOSAL = Named(
    "Proposal",
    {
        **dict.fromkeys(("id", "domain", "kind", "summary"), str),
        "state": {"waiting", "accepted", "rejected", "undone"},
        "well_supported": bool,
        "doubt": MAYBE_TEXT,
        "evidence": {"sources": [str], "records": int, "confidence": (float, None), "examples": [str]},
        "changes": [{str: object}],
    },
)


@route("GET", "/domains/<domain>/versions", {"versions": [Named("Version", _VERSION)]}, public=True)
def versions(domain: str) -> object:
    """Every version of a domain's ontology with its changes, oldest first."""
    return {"versions": list(map(_logged, current_workspace().versions.log(domain)))}


@route("GET", "/domains/<domain>/versions/<int:number>", Named("Ontology", _ONTOLOGY), public=True)
def version(domain: str, number: int) -> object:
    """One version's attributes."""
    ontology = _version(domain, number).ontology
    return {
        "name": ontology.name,
        "version": number,
        "description": ontology.description,
        "class_name": ontology.class_name,
        "attributes": list(map(_attribute, ontology.attributes)),
        "retired": [term._asdict() for term in ontology.retired],
    }


@route(
    "GET",
    "/domains/<domain>/diff",
    Named("Diff", {"from": str, "to": str, "breaking": bool, "changes": [{str: object}]}),
    {
        "from": Explained(int, "By default the one before `to`."),
        "to": Explained(int, "By default the newest."),
    },
    public=True,
)
def diff(domain: str) -> object:
    """The changes that turn one version into another."""
    after = _version(domain, number_of("to")).number
    before = _version(domain, number_of("from") or max(1, after - 1)).number
    return current_workspace().versions.diff(domain, before, after).as_dict()


@route("POST", "/domains/<domain>/rollback", _OUTCOME, body={"version": int}, job=True)
def rollback(domain: str, version: int) -> object:
    """Make an earlier version the next one, and annotate the stored pages with it."""
    edits, number = current_workspace().edits, _version(domain, version).number
    return start(lambda progress: _outcome(edits.using(progress=progress).rollback(domain, number)))


@route(
    "GET",
    "/domains/<domain>/proposals",
    {"proposals": [PROPOSAL]},
    {"decided": Explained(bool, "Also those that were rejected or undone.")},
)
def proposals(domain: str) -> object:
    """The changes that wait for approval, with their evidence."""
    found = current_workspace().proposals.waiting(domain, decided=flag_of("decided"))
    return {"proposals": [each.as_dict() for each in found]}


@route(
    "POST",
    "/domains/<domain>/proposals/<proposal>/accept",
    _OUTCOME,
    body={
        "name?": Explained(str, "Another name for a new attribute."),
        "into?": Explained(str, "The attribute that takes the proposal's words instead."),
        "despite?": Explained([{"aliases", "synonymy", "dependence", "records"}], "Checks to waive."),
    },
    job=True,
)
def accept(
    domain: str,
    proposal: str,
    name: str | None = None,
    into: str | None = None,
    despite: list[str] | None = None,
) -> object:
    """Make a proposal's changes, as a new version. If the checks refuse, the job fails with conflicts."""
    waiting = current_workspace().proposals
    return start(
        lambda progress: _outcome(
            waiting.accept(domain, proposal, name=name, into=into, despite=despite or (), progress=progress)
        )
    )


@route("POST", "/domains/<domain>/proposals/<proposal>/reject", {"rejected": [str]})
def reject(domain: str, proposal: str) -> object:
    """Refuse a proposal for good."""
    try:
        return {"rejected": [each.id for each in current_workspace().proposals.reject(domain, proposal)]}
    except OntologyError as error:
        abort(404, str(error))


def _version(domain: str, number: int | None) -> Version:
    try:
        return current_workspace().versions.get(domain, number)
    except OntologyError as error:
        abort(404, str(error))


def _logged(entry: LogEntry) -> Json:
    private = {"evidence": None} if is_public_request() else {}  # it quotes pages
    changes = [{key: getattr(change, key) for key in _CHANGE} | private for change in entry.changes]
    return entry._asdict() | {"changes": changes}


def _attribute(attribute: Attribute) -> Json:
    words = {
        "aliases": list(dict.fromkeys(alias.text for alias in attribute.aliases)),
        "instances": list(dict.fromkeys(instance.value for instance in attribute.instances)),
        "units": [unit.value for unit in attribute.units],
    }
    return {key: value for key, value in plain(attribute).items() if key in _ATTRIBUTE} | words


def _outcome(outcome: Outcome) -> Json:
    return {
        "version": outcome.version.number,
        "is_new": outcome.is_new,
        "changes": [change.describe() for change in outcome.changes],
        "pages": outcome.pages,
        "notes": [*outcome.report.notes, *map(str, outcome.failures)],
    }
