"""Has an ingest's pages read, and makes the choices that depend on the store or on the pages before."""

from __future__ import annotations

from collections.abc import Generator
from dataclasses import replace
from datetime import datetime

from deepweave.errors import PageError
from deepweave.evolution.proposals import Observer, Sampler
from deepweave.integration import Ledger
from deepweave.pages import STANDARD_INPUT
from deepweave.store import Store, Version
from deepweave.workspace.batches import Input, Progress
from deepweave.workspace.page_reading import InHand, PageReading, ReadPage
from deepweave.workspace.results import tell
from deepweave.workspace.templates import learn_templates
from deepweave.workspace.workers import Crew, loaded
from deepweave.workspace.wrapper_choice import WrapperChoice
from deepweave.workspace.wrapping import WrapperRunner
from deepweave.wrappers import Wrapper

_VALIDATED_TOGETHER = 16
_NOT_LEARNED = (
    "{}: deepweave failed to learn from this page, and perhaps later ones; their records are kept: {}"
)


def read_pages(
    store: Store,
    version: Version,
    inputs: list[Input],
    crew: Crew,
    in_hand: InHand,
    source: str | None,
    captured: datetime | None,
    progress: Progress | None,
    wrapper: Wrapper | None,
) -> Generator[ReadPage | PageError]:
    """In the order of the inputs. Only the pages that count as evidence have observations."""
    ontology, settings = version.ontology, crew.settings
    # A page may be read twice, which standard input cannot be.
    inputs = [loaded(STANDARD_INPUT, settings) if item == STANDARD_INPUT else item for item in inputs]
    with store.reading() as before, WrapperRunner(settings) as runner:
        wrappers = WrapperChoice(wrapper, source, ontology, before)
        chosen = wrappers.for_each(inputs, crew)
        unwrapped = [item for item, choice in zip(inputs, chosen, strict=True) if not choice]
        job = PageReading(
            settings,
            version,
            store.names,
            source,
            captured,
            learn_templates(unwrapped, ontology, settings, crew),
            wrappers.files,
            Observer(before, ontology, settings.min_confidence) if settings.learn else None,
        )
        here = replace(job, in_hand=in_hand)
        sampler = Sampler(lambda digest: bool(Ledger(before).with_text(digest, ontology.name)))
        results = crew.map(job if crew.has_workers else here, inputs, chosen, progress, _VALIDATED_TOGETHER)
        is_told = False
        for place, read in enumerate(results):
            if isinstance(read, PageError):
                yield read
            elif read.trace:
                runner.note(read.trace)
                yield read
            elif not (job.observer and sampler.takes(read.page.digest, read.origin, len(read.verdicts))):
                yield read._replace(observations=None)
            else:
                read = _observed(read, inputs[place], here)
                if read.why_unobserved and not is_told:
                    is_told = True
                    tell([_NOT_LEARNED.format(read.page.capture.file, read.why_unobserved)])
                yield read


def _observed(read: ReadPage, item: Input, job: PageReading) -> ReadPage:
    """A worker guesses which pages count, and may have left one out."""
    if read.observations is not None:
        return read
    with replace(job, observes_all=True)() as step:
        (again,) = step([(item, None)])
    return read if isinstance(again, PageError) else again
