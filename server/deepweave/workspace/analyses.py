"""Analyses a batch of pages and, where no domain is given, finds the built-in one that fits."""

from __future__ import annotations

import logging
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path

from deepweave.annotation import Analysis, DomainPoll
from deepweave.annotation.templates import Templates
from deepweave.errors import PageError
from deepweave.ontology import Ontology
from deepweave.pages import Origin, Page
from deepweave.records import Context, Glance, fitted_ranker, rate_readings
from deepweave.settings import Settings
from deepweave.workspace.arguments import inputs_of, settings_with
from deepweave.workspace.batches import Pages, Progress, Result, page_reader, run_step
from deepweave.workspace.domains import find_domain
from deepweave.workspace.templates import learn_templates
from deepweave.workspace.workers import Crew, Step, batch_inputs, per_page

Domain = str | Path | Ontology | None
OnSuggestion = Callable[[str], object]
_log = logging.getLogger(__name__)
_MOST_PAGES_READ = 6  # for a suggestion alone, in case the first have no records


def ontology_of(domain: Domain, settings: Settings) -> Ontology | None:
    """A name means the store's newest version, or else the built-in domain."""
    return find_domain(domain, settings).ontology if isinstance(domain, str | Path) else domain


def each_analysis(
    pages: Pages,
    ontology: Ontology | None,
    finish: Callable[[Glance, Analysis], Result],
    settings: Settings,
    progress: Progress | None,
    on_suggestion: OnSuggestion | None,
) -> Generator[tuple[Result, Origin] | PageError]:
    """`finish` runs on the workers, so it and its results must pickle."""
    inputs = batch_inputs(pages, settings)
    poll, is_polled = DomainPoll(len(inputs)), bool(on_suggestion and not ontology)
    # Workers run ahead of the count, so they may be asked in vain: only early in each third, then.
    asks = (
        is_polled and (3 * place + 2) % len(inputs) < 9 and poll.wants(place) for place in range(len(inputs))
    )
    with Crew(settings, len(inputs)) as crew:
        templates = learn_templates(inputs, ontology, settings, crew)
        job = partial(_analysing, ontology, templates, finish, settings)
        for place, outcome in enumerate(crew.map(job, inputs, asks, progress)):
            if isinstance(outcome, PageError):
                yield outcome
                continue
            result, origin, ballot = outcome
            if poll.wants(place):
                poll.add(ballot)
            yield result, origin
    if on_suggestion and poll.domain:
        on_suggestion(poll.domain)


@contextmanager
def _analysing(
    ontology: Ontology | None,
    templates: Templates,
    finish: Callable[[Glance, Analysis], Result],
    settings: Settings,
) -> Iterator[Step[tuple[Result, Origin, DomainPoll]]]:
    def step(page: Page, is_asked: bool) -> tuple[Result, Origin, DomainPoll]:
        glance, ballot = Glance.of(page, ontology, settings), DomainPoll(1)
        analysis = templates.analyse(glance, settings.min_confidence)
        origin = templates.origin_of(glance)
        if is_asked:
            try:
                ballot.ask(
                    glance.context, analysis.readings or rate_readings(glance.context, fitted_ranker())
                )
            except Exception:  # a hint must never cost a page its records
                _log.debug("%r: no domain could be suggested", page.document.name, exc_info=True)
        result = finish(glance, analysis)
        glance.page.discard()
        return result, origin, ballot

    with page_reader(settings, skims=True) as read:
        yield per_page(read, step)


def suggest_domain(pages: Pages, *, settings: Settings | None = None) -> str | None:
    """The built-in domain that clearly fits the pages, judged from a few of them."""
    settings = settings_with(settings, render=False)
    inputs = inputs_of(pages)
    poll = DomainPoll(len(inputs))

    def ask(page: Page) -> None:
        context = Context(page, None)
        poll.ask(context, rate_readings(context, fitted_ranker()))

    wanted = (item for place, item in enumerate(inputs) if poll.wants(place))
    with page_reader(settings) as read:
        for item in islice(wanted, _MOST_PAGES_READ):
            run_step(item, read, ask)
    return poll.domain
