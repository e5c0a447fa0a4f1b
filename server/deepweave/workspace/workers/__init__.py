"""Spreads a batch over processes or a cluster."""

from deepweave.workspace.workers.crew import Crew, loaded
from deepweave.workspace.workers.jobs import Step, Task, per_page
from deepweave.workspace.workers.listing import batch_inputs

__all__ = ["Crew", "Step", "Task", "batch_inputs", "loaded", "per_page"]
