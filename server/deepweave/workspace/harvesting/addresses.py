"""Fetches the addresses that stand among the pages of extract, inspect and ingest."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing

from deepweave.annotation import Annotation
from deepweave.errors import DeepweaveError, PageError
from deepweave.harvest import LiveSource
from deepweave.harvest.fetching import Fetcher, without_secrets
from deepweave.harvest.site import Site
from deepweave.harvest.walk import Ending
from deepweave.ontology import Ontology
from deepweave.pages import Document, Page
from deepweave.settings import Settings
from deepweave.workspace.analyses import Domain, ontology_of
from deepweave.workspace.results import tell
from deepweave.wrappers import Wrapper


def fetched(
    addresses: Iterable[str],
    domain: Domain,
    wrapper: Wrapper | None,
    settings: Settings,
    max_pages: int,
    details: bool,
) -> Iterator[Document | PageError]:
    """An address that fails keeps the pages before the failure."""
    ontology = ontology_of(domain, settings)
    with Fetcher(settings) as fetcher, ExitStack() as held:
        by_wrapper = wrapper_reader(wrapper, ontology, settings, held)
        for address in addresses:
            name = without_secrets(address)
            try:
                site = Site(LiveSource(name, address), ontology, fetcher, settings, by_wrapper)
                walk = site.open(max_pages, details)
                with closing(site.session):
                    yield from (result.document for result in walk)
            except DeepweaveError as error:
                yield error if isinstance(error, PageError) else PageError(name, str(error))
                continue
            yield from walk.missed
            if walk.ending in (Ending.PAGE_LIMIT, Ending.PARTIAL):
                tell([f"{name}: {walk.reason}"])


def wrapper_reader(
    wrapper: Wrapper | None, ontology: Ontology | None, settings: Settings, held: ExitStack
) -> Callable[[Page], Annotation] | None:
    if wrapper is None:
        return None
    from deepweave.integration import Wrapped
    from deepweave.workspace.wrapping import WrapperRunner

    runner = held.enter_context(WrapperRunner(settings))

    def read(page: Page) -> Annotation:
        annotation = runner.read(wrapper, page, ontology)
        return Wrapped.of(wrapper, "", annotation).in_domain(ontology) if ontology else annotation

    return read
