"""Runs a pure step over pages, so that one bad page costs only itself."""

from __future__ import annotations

import gc
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from deepweave.errors import OntologyError, PageError, SettingsError
from deepweave.pages import Document, Page, Renderer, find_inputs, is_on_the_web, parse_page, read_document
from deepweave.pages.inputs import ArchiveLister, in_turn
from deepweave.settings import Settings, load_settings, with_options
from deepweave.texts import clean_text
from deepweave.workspace.formats import one_line

if TYPE_CHECKING:
    from deepweave.workspace.analyses import Domain
    from deepweave.wrappers import Wrapper

Pages = str | Path | Document | Iterable[str | Path | Document | PageError]
Input = str | Document | PageError
Reader = Callable[[str | Document], Page]
Progress = Callable[[int, int], object]  # pages done, and pages in all
Result = TypeVar("Result")


def inputs_of(pages: Pages, list_archives: ArchiveLister = in_turn) -> list[Input]:
    """Files first, then the documents that are already in memory."""
    given = _listed(pages)
    documents = [page for page in given if isinstance(page, Document | PageError)]
    return [*find_inputs((page for page in given if isinstance(page, str | Path)), list_archives), *documents]


def with_fetched(
    pages: Pages,
    domain: Domain,
    settings: Settings,
    max_pages: int = 1,
    details: bool = False,
    wrapper: Wrapper | None = None,
) -> Pages:
    """Web addresses replaced by their pages. Only for what the user names, never for a file's content."""
    given = _listed(pages)
    addresses = [page for page in given if isinstance(page, str) and is_on_the_web(page)]
    if max_pages < 1:
        raise SettingsError(f"max_pages must be 1 or more, not {max_pages}")
    if not addresses:
        if max_pages > 1 or details:
            raise SettingsError("--pages and --details follow links on the web, so they need an address")
        return given
    from deepweave.workspace.harvesting.addresses import fetched  # slow to import

    saved = [page for page in given if page not in addresses]
    return [*saved, *fetched(dict.fromkeys(addresses), domain, wrapper, settings, max_pages, details)]


def _listed(pages: Pages) -> list[str | Path | Document | PageError]:
    return [pages] if isinstance(pages, str | Path | Document) else list(pages)


def checked_source(source: str | None) -> str | None:
    """A name is typed again to remove its source, and is part of a path on the server."""
    if source is None:
        return None
    name = source.strip()
    if one_line(clean_text(name)) != name or not name.strip("./ ") or {".", ".."} & {*name.split("/")}:
        raise SettingsError(f"{source!r} cannot name a source; give a name such as shop.example")
    return name


def settings_with(
    settings: Settings | None, render: bool | None, jobs: int | None = None, scheduler: str | None = None
) -> Settings:
    return with_options(settings or load_settings(), render=render, jobs=jobs, scheduler=scheduler)


@contextmanager
def page_reader(settings: Settings) -> Iterator[Reader]:
    """A browser, if one is wanted, starts now and serves the whole batch."""
    with ExitStack() as running:
        parse: Callable[[Document], Page] = partial(parse_page, settings=settings)
        if settings.render:
            parse = running.enter_context(Renderer(settings)).render
        yield lambda item: parse(read_document(item, settings) if isinstance(item, str) else item)


def each_page(
    inputs: list[Input], read: Reader, step: Callable[[Page], Result], progress: Progress | None = None
) -> Iterator[Result | PageError]:
    for done, item in enumerate(inputs, 1):
        yield run_step(item, read, step)
        if progress:
            progress(done, len(inputs))


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A page's objects all stay alive until it is done, so looking for garbage among them is in vain."""
    was_running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_running:
            gc.enable()


def run_step(item: Input, read: Reader, step: Callable[[Page], Result]) -> Result | PageError:
    if isinstance(item, PageError):
        return item
    try:
        with _collector_paused():
            return step(read(item))
    except PageError as error:
        return error
    except Exception as error:
        name = item if isinstance(item, str) else item.name
        cause = f"deepweave failed on this page: {type(error).__name__}: {error}"
        failure = PageError(name, str(error) if isinstance(error, OntologyError) else cause)
        failure.__cause__ = error
        return failure
