"""Typed changes to an ontology: applying them, finding them between two versions, and logging them."""

from deepweave.evolution.changes.applying import apply
from deepweave.evolution.changes.breaking import Breakage, breakage
from deepweave.evolution.changes.comparing import diff, keeping_terms
from deepweave.evolution.changes.history import record_version
from deepweave.evolution.changes.types import (
    AddAlias,
    AddAttribute,
    AddInstance,
    AddRule,
    AddSpelling,
    Change,
    DeprecateTerm,
    ForgetTerm,
    MergeAttribute,
    RemoveAlias,
    RemoveAttribute,
    RemoveInstance,
    RemoveRule,
    RemoveSpelling,
    RenameAttribute,
    Reorder,
    RetireAttribute,
    SetFacet,
    SetHeader,
    change_from_dict,
)

__all__ = [
    "AddAlias",
    "AddAttribute",
    "AddInstance",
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
    "RemoveRule",
    "RemoveSpelling",
    "RenameAttribute",
    "Reorder",
    "RetireAttribute",
    "SetFacet",
    "SetHeader",
    "apply",
    "breakage",
    "change_from_dict",
    "diff",
    "keeping_terms",
    "record_version",
]
