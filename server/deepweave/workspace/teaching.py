"""Examples to a wrapper, with nothing stored."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from deepweave.errors import ExamplesError, PageError
from deepweave.examples import Example, parse_examples, read_examples
from deepweave.ontology import Ontology
from deepweave.pages import Page, is_remote, site_of
from deepweave.settings import Settings, without_login
from deepweave.workspace.analyses import Domain, ontology_of
from deepweave.workspace.arguments import settings_with
from deepweave.workspace.batches import each_page, page_reader
from deepweave.workspace.results import PageResult, page_result
from deepweave.workspace.wrapping import WrapperRunner
from deepweave.wrappers import Miss, Wrapper, save_wrapper
from deepweave.wrappers.css_choice import learn_with_styles
from deepweave.wrappers.learners import Trial

Examples = str | Path | Iterable[Mapping[str, Any]]
Taught = Sequence[tuple[Page, Sequence[Example]]]


@dataclass
class LearnReport:
    wrapper: Wrapper = field(repr=False)
    misses: list[Miss]  # the examples' values that their pages lack
    trials: list[Trial]  # cross-validated: of every learner if they were compared, else of the chosen
    results: list[PageResult] = field(repr=False)  # what the wrapper gives on the examples' pages
    failures: list[PageError]  # pages that could not be read, or that the wrapper does not fit
    notes: list[str]

    def save(self, path: str | Path) -> None:
        save_wrapper(self.wrapper, Path(path).expanduser())


def learn(
    examples: Examples,
    domain: Domain = None,
    *,
    styles: bool | None = None,
    compare: bool = False,
    settings: Settings | None = None,
) -> LearnReport:
    """A wrapper for one site, from a file of examples or from dictionaries like its lines.

    Without `styles`, they are used if they raise the cross-validated figure.
    """
    settings = settings_with(settings, render=False)
    ontology = ontology_of(domain, settings)
    if isinstance(examples, str | Path):
        name, given = examples, read_examples(examples)
    else:
        name, given = "the examples", parse_examples(json.dumps(list(examples), default=str))
    by_page = defaultdict[str, list[Example]](list)
    for example in given:
        by_page[example.page].append(example)
    if remote := next(filter(is_remote, by_page), None):  # a file of examples must fetch nothing
        raise ExamplesError(f"{name}: {without_login(remote)} is an address; name a saved page")
    with page_reader(settings) as read:
        pages = list(each_page(list(by_page), read, lambda page: page))
    failures = [page for page in pages if isinstance(page, PageError)]
    taught = [
        (page, own) for page, own in zip(pages, by_page.values(), strict=True) if isinstance(page, Page)
    ]
    if not taught:
        raise ExamplesError(f"{name}: no page can be read; {failures[0]}")
    report = teach(taught, ontology, styles, compare, settings)
    report.failures[:0] = failures
    return report


def teach(
    taught: Taught, ontology: Ontology | None, styles: bool | None, compare: bool, settings: Settings
) -> LearnReport:
    """`learn` for pages that are already parsed."""
    from deepweave.wrappers.xpath import find_xpaths

    lesson, note = learn_with_styles(taught, ontology, styles=styles, compare=compare, settings=settings)
    notes = [note] if note else []
    notes += [
        f'warning: {page}: {name} "{value}" is there, but the wrapper gives {given!r}; add examples like it'
        for name, value, page, given in lesson.unlearned
    ]
    wrapper = lesson.wrapper
    readings, results, failures = [], [], []
    with WrapperRunner(settings) as runner:
        for page, _ in taught:
            try:
                annotation = runner.read(wrapper, page, ontology)
            except PageError as error:
                failures.append(error)
                continue
            readings.append((page, annotation.records))
            results.append(page_result(page.document.name, site_of(page), annotation, wrapper.fields))
    fields = {each.name: each.many for each in wrapper.fields}
    units = {each.unit for each in wrapper.fields}  # in output that is fed back, and not on the page
    misses = [miss for miss in lesson.misses if miss.field not in units]
    xpaths = find_xpaths(readings, fields, is_list=wrapper.records is not None)
    return LearnReport(replace(wrapper, xpaths=xpaths), misses, lesson.trials, results, failures, notes)
