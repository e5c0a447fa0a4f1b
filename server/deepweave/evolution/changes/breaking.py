"""What a change can break. It is judged from the ontology alone; the checks look at the records."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from deepweave.evolution.changes import terms, words
from deepweave.evolution.changes.applying import apply
from deepweave.evolution.changes.base import Change
from deepweave.ontology import Attribute, Ontology, value_range
from deepweave.values import Kind

_TEMPORAL = {Kind.DATE, Kind.TIME, Kind.DURATION}  # one range in OWL, and three datatypes in records


class Breakage(NamedTuple):
    data: str | None = None  # how stored records can become wrong or invalid
    queries: str | None = None  # how queries can stop giving their answers


def breakages(changes: Iterable[Change], before: Ontology) -> Iterator[Breakage]:
    """For changes in a row, where one may speak of the name that an earlier one gave."""
    for change in changes:
        yield breakage(change, before)
        if isinstance(change, terms.RenameAttribute):
            before = apply(before, [change])


def breakage(change: Change, before: Ontology) -> Breakage:
    name = change.attribute
    old = before.by_name.get(name)
    term = f"{before.name}:{name}"
    match change:
        case terms.RenameAttribute(_, new) | terms.MergeAttribute(_, new):
            return Breakage(f"values of {name} move to {new}", f"{term} must become {before.name}:{new}")
        case terms.RetireAttribute() | terms.RemoveAttribute():
            return Breakage(f"records lose their {name}", f"{term} matches nothing")
        case terms.AddAttribute(definition) if definition.required:
            return Breakage(f"records without {name} are invalid")
        case terms.AddRule():
            return Breakage("records that fail it are invalid")
        case words.RemoveInstance(_, instance) if old and (old.kind is Kind.CHOICE or instance.spellings):
            return Breakage("records can lose this value", "a filter on this value can miss records")
        case terms.SetFacet(_, facet, value) if old:
            return _of_facet(old, facet, value, term)
        case terms.SetHeader("namespace" | "class_name" as facet):
            what = "terms" if facet == "namespace" else "class"
            return Breakage(f"records have the old {what}", f"queries name the old {what}")
        case terms.SetHeader("name"):
            return Breakage(queries=f"the prefix {before.name}: is gone")
    return Breakage()


def _of_facet(old: Attribute, facet: str, value: Any, term: str) -> Breakage:
    name = old.name
    match facet:
        case "kind":
            is_retyped = value_range(value) != value_range(old.kind) or {value, old.kind} <= _TEMPORAL
            return Breakage(
                f"values of {name} are read again as {value}",
                f"{term} has another datatype" if is_retyped else None,
            )
        case "required" if value:
            return Breakage(f"records without {name} are invalid")
        case "many" if value:
            return Breakage(queries=f"{term} can give several rows a record")
        case "many":
            return Breakage(f"records keep only their first {name}")
        case "minimum" if value is not None and (old.minimum is None or value > old.minimum):
            return Breakage(f"values below {value:f} are invalid")
        case "maximum" if value is not None and (old.maximum is None or value < old.maximum):
            return Breakage(f"values above {value:f} are invalid")
        case "exceeds" if value:
            return Breakage(f"values that are not above {value} are invalid")
        case "unit_of" | "pick":
            return Breakage(f"records can get another {name}")
    return Breakage()
