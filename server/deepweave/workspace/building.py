"""Builds a domain from pages, and stores it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from deepweave.errors import OntologyError, PageError
from deepweave.evolution.building import (
    ROUNDS,
    AttributeSummary,
    Miss,
    build_ontology,
    header_of,
    summarise,
)
from deepweave.evolution.changes import keeping_terms, record_version
from deepweave.evolution.execution import execute
from deepweave.examples import Example, read_examples
from deepweave.ontology import Ontology
from deepweave.store import Version, latest_version, stored_name
from deepweave.workspace.arguments import inputs_of, settings_with
from deepweave.workspace.batches import Pages, Progress, page_reader
from deepweave.workspace.sampling import BuildSampler

if TYPE_CHECKING:
    from deepweave.workspace.workspace import Workspace


@dataclass
class BuildReport:
    ontology: Ontology
    version: int
    is_new_version: bool
    attributes: list[AttributeSummary] = field(repr=False)
    pages: int  # that were studied and have records
    sources: int
    records: int
    pages_left_out: int  # as more than were needed
    form_fields: int  # merged across sites
    misses: list[Miss]  # the examples' values that their pages lack
    failures: list[PageError]


def build(
    workspace: Workspace,
    name: str,
    pages: Pages,
    forms: Pages,
    examples: str | Path | Sequence[Example] | None,
    overwrite: bool,
    render: bool | None,
    progress: Progress | None,
) -> BuildReport:
    header = header_of(name)
    given = read_examples(examples) if isinstance(examples, str | Path) else examples or ()
    inputs, form_inputs = inputs_of(pages), inputs_of(forms)
    if not (inputs or form_inputs or given):
        raise OntologyError("nothing to build from; give result pages, search forms or examples")
    with page_reader(settings_with(workspace.settings, render)) as read:
        sampler = BuildSampler(read)
        samples = sampler.samples(inputs, given, progress)
        form_fields = sampler.form_fields(form_inputs)
    if sampler.failures and not (samples or form_fields):
        raise sampler.failures[0]
    built = build_ontology(header, samples, form_fields, sampler.runner(ROUNDS * len(samples), progress))
    sources = len({sheet.source for sheet in built.sheets})
    parts = {"page": len(built.sheets), "form field": len(form_fields), "example": len(given)}
    reason = "built from " + ", ".join(f"{n} {noun}{'s' * (n > 1)}" for noun, n in parts.items() if n)
    version, is_new = _store(workspace, built.ontology, reason, overwrite)
    return BuildReport(
        version.ontology,
        version.number,
        is_new,
        summarise(built),
        len(built.sheets),
        sources,
        sum(sheet.records for sheet in built.sheets),
        sampler.left_out,
        len(form_fields),
        built.misses,
        sampler.failures,
    )


def _store(workspace: Workspace, built: Ontology, reason: str, overwrite: bool) -> tuple[Version, bool]:
    workspace.create()
    store = workspace.store
    with store.writing() as writer:
        name = stored_name(writer, built.name)
        current = latest_version(writer, name) if name else None
        if current is None:
            iri = writer.names.domain(built.name).value
            return record_version(
                writer, replace(built, iri=iri, namespace=f"{iri}#"), reason, cause="built"
            ), True
    wanted = keeping_terms(
        current.ontology, replace(current.ontology, attributes=built.attributes, retired=())
    )
    if wanted == current.ontology:
        return current, False
    if not overwrite:
        raise OntologyError(
            f"the store has a domain {name} already; choose another name, or add --replace "
            f"to make this build its version {current.number + 1}"
        )
    outcome = execute(store, current.ontology.name, wanted, reason, cause="built")
    return outcome.version, outcome.is_new
