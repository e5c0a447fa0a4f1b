"""Runs a pure step over pages, so that one bad page costs only itself."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from deepweave.errors import PageError, SettingsError
from deepweave.pages import Document, Page, find_inputs, parse_page, read_document
from deepweave.settings import Settings

Pages = str | Path | Document | Iterable[str | Path | Document]
Input = str | Document | PageError
Progress = Callable[[int, int], object]  # pages done, and pages in all
Result = TypeVar("Result")


def inputs_of(pages: Pages) -> list[Input]:
    """Files first, then the documents that are already in memory."""
    given = [pages] if isinstance(pages, str | Path | Document) else list(pages)
    documents = [page for page in given if isinstance(page, Document)]
    return [*find_inputs(page for page in given if not isinstance(page, Document)), *documents]


def checked_source(source: str | None) -> str | None:
    if source is not None and not source.strip(". \t\r\n"):
        raise SettingsError(f"{source!r} cannot name a source; give a name such as shop.example")
    return source and source.strip()


def each_page(
    inputs: list[Input], step: Callable[[Page], Result], settings: Settings, progress: Progress | None
) -> Iterator[Result | PageError]:
    for done, item in enumerate(inputs, 1):
        yield _run(item, step, settings)
        if progress:
            progress(done, len(inputs))


def _run(item: Input, step: Callable[[Page], Result], settings: Settings) -> Result | PageError:
    if isinstance(item, PageError):
        return item
    try:
        return step(parse_page(read_document(item, settings) if isinstance(item, str) else item, settings))
    except PageError as error:
        return error
    except Exception as error:
        name = item if isinstance(item, str) else item.name
        failure = PageError(name, f"deepweave failed on this page: {type(error).__name__}: {error}")
        failure.__cause__ = error
        return failure
