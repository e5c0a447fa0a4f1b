"""Checked changes become one version, and stored pages are annotated again."""

from deepweave.evolution.execution.commands import Edit, adopt, execute, execute_learned, passed, rollback
from deepweave.evolution.execution.committing import Outcome
from deepweave.evolution.execution.importing import follow_file, import_file
from deepweave.integration import annotate_backlog as finish

__all__ = [
    "Edit",
    "Outcome",
    "adopt",
    "execute",
    "execute_learned",
    "finish",
    "follow_file",
    "import_file",
    "passed",
    "rollback",
]
