"""Verifies a store, and changes nothing in it."""

from deepweave.workspace.checking.report import CheckReport, Damage
from deepweave.workspace.checking.whole import check_store

__all__ = ["CheckReport", "Damage", "check_store"]
