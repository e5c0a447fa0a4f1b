"""Builds a domain from pages, and stores it."""

from __future__ import annotations

import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from deepweave.errors import ExamplesError, OntologyError, PageError
from deepweave.evolution.building import (
    ROUNDS,
    AttributeSummary,
    Example,
    Miss,
    Sample,
    build_ontology,
    header_of,
    read_examples,
    summarise,
)
from deepweave.evolution.changes import keeping_terms, record_version
from deepweave.evolution.from_forms import attributes_from_forms
from deepweave.ontology import Attribute, Ontology
from deepweave.pages import Page, SourceNamer, origin_of
from deepweave.store import Store, Version, latest_version, stored_name
from deepweave.workspace.batches import (
    Input,
    Pages,
    Progress,
    Reader,
    each_page,
    inputs_of,
    page_reader,
    settings_with,
)

if TYPE_CHECKING:
    from deepweave.workspace.workspace import Workspace

PAGES_A_SOURCE = 4  # further pages of one template teach little
MOST_PAGES = 120
_MOST_EXAMPLE_PAGES = 100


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
        reading = _Reading(read)
        samples = reading.samples(inputs, given, progress)
        form_fields = reading.form_fields(form_inputs)
    if reading.failures and not (samples or form_fields):
        raise reading.failures[0]
    done = count(1)
    built = build_ontology(
        header, samples, form_fields, lambda: progress and progress(next(done), ROUNDS * len(samples))
    )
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
        reading.left_out,
        built.misses,
        reading.failures,
    )


class _Reading:
    def __init__(self, read: Reader) -> None:
        self._read = read
        self.failures: list[PageError] = []
        self.left_out = 0

    def _pages(self, inputs: list[Input], progress: Progress | None = None) -> Iterator[Page]:
        for page in each_page(inputs, self._read, lambda page: page, progress):
            if isinstance(page, PageError):
                self.failures.append(page)
            else:
                yield page

    def form_fields(self, inputs: list[Input]) -> Sequence[Attribute]:
        return attributes_from_forms(self._pages(inputs))

    def samples(
        self, inputs: list[Input], examples: Sequence[Example], progress: Progress | None
    ) -> list[Sample]:
        """The examples' pages, and a few pages of each source. Only those stay in memory."""
        by_page: dict[str, list[Example]] = defaultdict(list)
        for example in examples:
            by_page[_key(example.page)].append(example)
        if len(by_page) > _MOST_EXAMPLE_PAGES:
            raise ExamplesError(f"the examples are on more than {_MOST_EXAMPLE_PAGES} pages; a few do")
        known = {_key(item if isinstance(item, str) else item.name) for item in inputs}
        inputs = [*(own[0].page for key, own in by_page.items() if key not in known), *inputs]
        namer, kept, seen, counts = SourceNamer(), list[tuple[int, Sample]](), set(), Counter[str]()
        for page in self._pages(inputs, progress):
            source, own = namer.name(origin_of(page)), by_page.get(_key(page.document.name), [])
            if own or page.document.digest not in seen:
                seen.add(page.document.digest)
                counts[source] += 1
                if own or counts[source] <= PAGES_A_SOURCE:
                    kept.append((0 if own else counts[source], Sample(page, source, own)))
                    kept = sorted(kept, key=lambda pair: pair[0])[:MOST_PAGES]
        if examples and not any(sample.examples for _, sample in kept):
            raise ExamplesError(f"no page of the examples can be read: {self.failures[0]}")
        self.left_out = counts.total() - len(kept)
        order = {key: place for place, key in enumerate(by_page)}
        return sorted(
            (sample for _, sample in kept),
            key=lambda s: (order.get(_key(s.page.document.name), len(order)), s.page.document.digest),
        )


def _key(page: str) -> str:
    return os.path.realpath(page.replace("\0", ""))


def _store(workspace: Workspace, built: Ontology, reason: str, overwrite: bool) -> tuple[Version, bool]:
    workspace.create()
    store: Store = workspace.store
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
    from deepweave.evolution.execution import execute

    outcome = execute(store, current.ontology.name, wanted, reason, cause="built")
    return outcome.version, outcome.is_new
