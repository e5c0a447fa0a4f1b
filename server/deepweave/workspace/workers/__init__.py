"""Spreads a batch over processes or a cluster."""

from deepweave.workspace.workers.crew import Crew, loaded
from deepweave.workspace.workers.jobs import Step, Task, per_page

__all__ = ["Crew", "Step", "Task", "loaded", "per_page"]
