"""The version that pages are ingested with. A domain that the store lacks becomes its own."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from deepweave.errors import OntologyError
from deepweave.ontology import builtin_domains
from deepweave.store import Version
from deepweave.workspace.domains import find_domain
from deepweave.workspace.results import tell

if TYPE_CHECKING:
    from deepweave.settings import Settings
    from deepweave.workspace.batches import Pages
    from deepweave.workspace.workspace import Workspace


def version_for(workspace: Workspace, domain: str | Path) -> tuple[Version, bool]:
    """With whether it is new. A file that differs from the store's version is the next one."""
    from deepweave.evolution.execution import adopt, follow_file  # slow to import

    ontology, number, is_file = find_domain(domain, workspace.settings)
    if number:
        return Version(ontology, number), False
    workspace.create()
    store = workspace.store
    outcome = follow_file(store, Path(domain), ontology) if is_file else adopt(store, ontology)
    tell([*outcome.report.notes, *(f"error: {failure}" for failure in outcome.failures)])
    return outcome.version, outcome.is_new


def no_domain(pages: Pages, settings: Settings) -> OntologyError:
    from deepweave.workspace.analyses import suggest_domain  # slow to import

    choices = f"one of {', '.join(builtin_domains())}, or the path of a Turtle file"
    if fitting := suggest_domain(pages, settings=settings):
        choices = f"these pages look like {fitting}, so add --domain {fitting}"
    return OntologyError(f"ingest needs a domain: {choices}")
