"""Typed changes to an ontology: applying them, finding them between two versions, and logging them."""

from deepweave.evolution.changes.applying import apply
from deepweave.evolution.changes.base import Change, change_from_dict
from deepweave.evolution.changes.breaking import Breakage, breakage, breakages
from deepweave.evolution.changes.comparing import diff, keeping_terms
from deepweave.evolution.changes.history import record_version
from deepweave.evolution.changes.plain import to_plain
from deepweave.evolution.changes.terms import (
    AddAttribute,
    AddRule,
    DeprecateTerm,
    ForgetTerm,
    MergeAttribute,
    RemoveAttribute,
    RemoveRule,
    RenameAttribute,
    Reorder,
    RetireAttribute,
    SetFacet,
    SetHeader,
)
from deepweave.evolution.changes.words import (
    AddAlias,
    AddInstance,
    AddMarker,
    AddSpelling,
    RemoveAlias,
    RemoveInstance,
    RemoveMarker,
    RemoveSpelling,
)

__all__ = [
    "AddAlias",
    "AddAttribute",
    "AddInstance",
    "AddMarker",
    "AddRule",
    "AddSpelling",
    "Breakage",
    "Change",
    "DeprecateTerm",
    "ForgetTerm",
    "MergeAttribute",
    "RemoveAlias",
    "RemoveAttribute",
    "RemoveInstance",
    "RemoveMarker",
    "RemoveRule",
    "RemoveSpelling",
    "RenameAttribute",
    "Reorder",
    "RetireAttribute",
    "SetFacet",
    "SetHeader",
    "apply",
    "breakage",
    "breakages",
    "change_from_dict",
    "diff",
    "keeping_terms",
    "record_version",
    "to_plain",
]
