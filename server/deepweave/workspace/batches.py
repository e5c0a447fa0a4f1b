"""Runs a pure step over pages, so that one bad page costs only itself."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import TypeVar

from deepweave.collector import collector_paused
from deepweave.errors import OntologyError, PageError
from deepweave.pages import Document, Page, Renderer, document_reader, parse_page, skim_page
from deepweave.settings import Settings

Pages = str | Path | Document | Iterable[str | Path | Document | PageError]
Input = str | Document | PageError
PageReader = Callable[[str | Document], Page]
Progress = Callable[[int, int], object]  # pages done, and pages in all
Result = TypeVar("Result")


@contextmanager
def page_reader(settings: Settings, skims: bool = False) -> Iterator[PageReader]:
    """A browser, if one is wanted, starts now and serves the whole batch.

    With `skims` the caller builds the nodes that it needs, which checks their depth.
    """
    with ExitStack() as running:
        parse: Callable[[Document], Page] = (
            partial(skim_page, settings=settings, checks_depth=False)
            if skims
            else partial(parse_page, settings=settings)
        )
        if settings.render:
            parse = running.enter_context(Renderer(settings)).render
        read = document_reader(settings)
        yield lambda item: parse(read(item))


def each_page(
    inputs: list[Input], read: PageReader, step: Callable[[Page], Result], progress: Progress | None = None
) -> Iterator[Result | PageError]:
    for done, item in enumerate(inputs, 1):
        yield run_step(item, read, step)
        if progress:
            progress(done, len(inputs))


def run_step(item: Input, read: PageReader, step: Callable[[Page], Result]) -> Result | PageError:
    if isinstance(item, PageError):
        return item
    try:
        with collector_paused():
            return step(read(item))
    except PageError as error:
        return error
    except Exception as error:
        name = item if isinstance(item, str) else item.name
        cause = f"deepweave failed on this page: {type(error).__name__}: {error}"
        failure = PageError(name, str(error) if isinstance(error, OntologyError) else cause)
        failure.__cause__ = error
        return failure
