"""Single records: their evidence, their entities, what was set aside, and corrections of their columns."""

from __future__ import annotations

from datetime import datetime
from typing import TYPE_CHECKING

from flask import request

from deepweave.web.api.inert import inert_page
from deepweave.web.api.jobs import start
from deepweave.web.api.ontologies import PROPOSAL
from deepweave.web.api.routes import number_of, route
from deepweave.web.api.schemas import MAYBE_TEXT, Explained, Json, Named
from deepweave.web.context import current_workspace

if TYPE_CHECKING:
    from deepweave.workspace.columns import Mended

_REFERENCE = Explained(str, "A record's IRI, or its last part.")
_FAULT = {
    **dict.fromkeys(("page", "reason", "text", "record"), str),
    **dict.fromkeys(("source", "attribute", "shown"), MAYBE_TEXT),
}
_VALUE = {
    "value": str,
    "shown": str,
    "confidence": float,
    "on_page": Explained(bool, "False for a value from embedded markup or from a user."),
}
_RECORD = {
    **dict.fromkeys(("id", "record", "domain", "source", "page", "text"), str),
    "address": MAYBE_TEXT,
    "captured": datetime,
    "leftover": Explained([str], "Text that no attribute took."),
    "values": {str: [_VALUE]},
}
_CORRECTION = Named(
    "Correction",
    {
        **dict.fromkeys(("id", "domain", "source", "attribute", "label"), str),
        "to": MAYBE_TEXT,
        "examples": [str],
        "is_probed": Explained(bool, "Whether Query Reset found it, and no user said it."),
        "time": datetime,
    },
)
_MENDED = Named("Mended", {"correction": _CORRECTION, "records": int, "pages": int, "proposals": [PROPOSAL]})


@route("GET", "/set-aside", {"total": int, "rows": [Named("Fault", _FAULT)]}, {"page": int, "size": int})
def set_aside() -> object:
    """The records and values that failed validation. A row with no attribute is a whole record."""
    page, size, rows = number_of("page") or 1, number_of("size") or 50, current_workspace().set_aside()
    return {"total": len(rows), "rows": rows[(page - 1) * size : page * size]}


@route("GET", "/records/<record>", Named("Evidence", _RECORD))
def record(record: str) -> object:
    """A record as its page shows it."""
    return current_workspace().evidence(record).as_dict()


@route("GET", "/records/<record>/page", query={"attribute": Explained(str, "By default all are marked.")})
def saved_page(record: str) -> object:
    """The saved page with a record's value marked, at #dw-value. It runs nothing and requests nothing."""
    return inert_page(current_workspace().evidence(record).html(request.args.get("attribute") or None))


@route("GET", "/corrections", {"corrections": [_CORRECTION]})
def corrections() -> object:
    """The corrections of columns that are in force, oldest first."""
    return {"corrections": [each.as_dict() for each in current_workspace().columns.corrections()]}


@route(
    "POST",
    "/corrections",
    _MENDED,
    body={
        "record": _REFERENCE,
        "attribute": Explained(str, "The attribute that the record has the value under now."),
        "to": Explained(MAYBE_TEXT, "The right attribute, or null for none."),
        "swap?": Explained(bool, "Whether the column that has `to` now takes `attribute`."),
    },
    job=True,
)
def correct_column(record: str, attribute: str, to: str | None, swap: bool | None = None) -> object:
    """Give a source's column another attribute, on its stored and later pages."""
    workspace = current_workspace()
    workspace.evidence(record)  # so that an unknown record is a 404, and no job
    correct = workspace.columns.correct
    return start(lambda progress: _mended(correct(record, attribute, to, swap=bool(swap), progress=progress)))


@route("DELETE", "/corrections/<correction>", _MENDED, job=True)
def undo_correction(correction: str) -> object:
    """Leave the column to annotation again."""
    columns = current_workspace().columns
    columns.get(correction)
    return start(lambda progress: _mended(columns.undo(correction, progress=progress)))


@route("POST", "/entities/split", {"entity": str}, body={"record": _REFERENCE})
def split(record: str) -> object:
    """Make a record's offer an entity of its own."""
    return {"entity": current_workspace().entities.split([record]).iri}


@route("POST", "/entities/join", {"entity": str}, body={"records": Explained([str], "Records or entities.")})
def join(records: list[str]) -> object:
    """Make records, with the entities that they belong to, one entity."""
    return {"entity": current_workspace().entities.join(records).iri}


def _mended(mended: Mended) -> Json:
    return {
        "correction": mended.correction.as_dict(),
        "records": mended.records,
        "pages": mended.pages,
        "proposals": [proposal.as_dict() for proposal in mended.proposals],
    }
