"""The semantic checks that every change of a stored domain passes."""

from deepweave.evolution.checks.aliases import shared_aliases
from deepweave.evolution.checks.gate import check, check_return, screen
from deepweave.evolution.checks.relations import dependence_of
from deepweave.evolution.checks.report import WAIVABLE, BrokenRecord, Check, Conflict, RefusedError, Report
from deepweave.evolution.checks.transition import Transition

__all__ = [
    "WAIVABLE",
    "BrokenRecord",
    "Check",
    "Conflict",
    "RefusedError",
    "Report",
    "Transition",
    "check",
    "check_return",
    "dependence_of",
    "screen",
    "shared_aliases",
]
