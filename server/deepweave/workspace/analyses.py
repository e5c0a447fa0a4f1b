"""Analyses a batch of pages and, where no domain is given, finds the built-in one that fits."""

from __future__ import annotations

from collections.abc import Callable, Generator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from deepweave.annotation import Analysis, DomainPoll
from deepweave.errors import PageError
from deepweave.ontology import Ontology, lexicon_of
from deepweave.pages import Page
from deepweave.records import Context, fitted_ranker, rate_readings
from deepweave.settings import Settings
from deepweave.workspace.batches import (
    Pages,
    Progress,
    Result,
    each_page,
    inputs_of,
    page_reader,
    run_step,
    settings_with,
)
from deepweave.workspace.domains import find_domain
from deepweave.workspace.templates import learn_templates

Domain = str | Path | Ontology | None
OnSuggestion = Callable[[str], object]
_MOST_PAGES_READ = 6  # for a suggestion alone, in case the first have no records


def ontology_of(domain: Domain, settings: Settings) -> Ontology | None:
    """A name means the store's newest version, or else the built-in domain."""
    return find_domain(domain, settings).ontology if isinstance(domain, str | Path) else domain


def each_analysis(
    pages: Pages,
    ontology: Ontology | None,
    finish: Callable[[Context, Analysis], Result],
    settings: Settings,
    progress: Progress | None,
    on_suggestion: OnSuggestion | None,
) -> Generator[Result | PageError]:
    inputs, place = inputs_of(pages), 0
    poll, templates = DomainPoll(len(inputs)), learn_templates(inputs, ontology, settings)

    def step(page: Page) -> Result:
        context = Context(page, lexicon_of(ontology) if ontology else None)
        analysis = templates.analyse(context, settings.min_confidence)
        if on_suggestion and not ontology and poll.wants(place):
            with suppress(Exception):  # a hint must never cost a page its records
                poll.ask(context, analysis.readings)
        return finish(context, analysis)

    with page_reader(settings) as read:
        for result in each_page(inputs, read, step, progress):
            yield result
            place += 1
    if on_suggestion and poll.domain:
        on_suggestion(poll.domain)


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
