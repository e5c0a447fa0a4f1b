"""Runs wrappers on pages, with a browser only for one that has styles."""

from __future__ import annotations

from collections.abc import Generator
from contextlib import ExitStack
from functools import cache, cached_property
from pathlib import Path
from typing import TypeAlias

from deepweave.annotation import Annotation, with_details
from deepweave.errors import DeepweaveError, PageError
from deepweave.ontology import Ontology, builtin_domains, load_ontology
from deepweave.pages import Document, Page, Renderer, folder_of, parse_page, read_document, skim_page
from deepweave.settings import Settings
from deepweave.workspace.batches import Pages, Progress, each_page, inputs_of, page_reader
from deepweave.workspace.results import PageResult, page_result, tell
from deepweave.wrappers import Wrapper, apply_wrapper, load_wrapper

GivenWrapper: TypeAlias = "str | Path | Wrapper"
_TELLING_RECORDS = 100


def wrapper_of(given: GivenWrapper) -> Wrapper:
    return given if isinstance(given, Wrapper) else load_wrapper(Path(given).expanduser())


class WrapperRunner(ExitStack):
    """A context, whose browser starts when a wrapper first needs it."""

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._settings = settings
        self._records = 0
        self._filled: dict[str, bool] = {}  # by field
        self.callback(self._name_empty_fields)

    def read(self, wrapper: Wrapper, page: Page, ontology: Ontology | None) -> Annotation:
        if wrapper.needs_styles and self._renderer:
            page = self._renderer.render(page.document, styles=True)
        annotation = apply_wrapper(wrapper, page, ontology)
        if annotation.notice:
            tell([f"warning: {page.document.name}: {annotation.notice}"])
        self._records += len(annotation.records)
        for name in (field.name for field in wrapper.fields if not self._filled.get(field.name)):
            self._filled[name] = any(name in record.values for record in annotation.records)
        return annotation

    def _name_empty_fields(self) -> None:
        """One page may well lack an optional field, so only a batch shows that it has moved."""
        if self._records >= _TELLING_RECORDS:
            empty = (name for name, is_filled in self._filled.items() if not is_filled)
            tell(
                f"warning: none of {self._records:,} records has {name}; the site may have changed it"
                for name in empty
            )

    @cached_property
    def _renderer(self) -> Renderer | None:
        try:
            return self.enter_context(Renderer(self._settings))
        except DeepweaveError as error:
            tell([f"The wrapper's styles are not used, since they need a browser: {error}"])
            return None


def wrapped_pages(
    pages: Pages,
    wrapper: Wrapper,
    ontology: Ontology | None,
    source: str | None,
    settings: Settings,
    progress: Progress | None,
) -> Generator[PageResult | PageError]:
    """With an ontology the records have its attributes, and otherwise the wrapper's fields."""
    if ontology:
        from deepweave.integration import Wrapped  # slow to import

        tell(f"warning: {line}, so it is left out" for line in lacking_fields(wrapper, ontology).values())

    spellings = ontology or own_ontology(wrapper, settings)
    folder_name = cache(folder_of)

    def skim(item: str | Document) -> Page:
        document = read_document(item, settings) if isinstance(item, str) else item
        return (parse_page if document.details else skim_page)(document, settings)

    def step(page: Page) -> PageResult:
        annotation = runner.read(wrapper, page, spellings)
        if ontology:
            annotation = Wrapped.of(wrapper, "", annotation).in_domain(ontology)
        annotation = with_details(page, annotation, ontology, settings.min_confidence)
        path = page.document.path
        named = source or page.host or wrapper.site or folder_name(path and path.parent)
        return page_result(
            page.document.name, named, annotation, ontology.attributes if ontology else wrapper.fields
        )

    with WrapperRunner(settings) as runner:
        read = runner.enter_context(page_reader(settings)) if settings.render else skim
        yield from each_page(inputs_of(pages), read, step, progress)


def own_ontology(wrapper: Wrapper, settings: Settings) -> Ontology | None:
    """That of its domain, if it is stored or built in. A wrapper may come from anyone, and names no file."""
    if not wrapper.domain:
        return None
    from deepweave.store import Store, latest_version  # slow to import

    if Store.exists(settings):
        with Store(settings).reading() as reader:
            if version := latest_version(reader, wrapper.domain):
                return version.ontology
    return load_ontology(wrapper.domain) if wrapper.domain in builtin_domains() else None


def lacking_fields(wrapper: Wrapper, ontology: Ontology) -> dict[str, str]:
    """The fields that are none of the domain's attributes, each with a clause that says so."""
    from deepweave.integration import attributes_for

    names = [field.name for field in wrapper.fields]
    placed = attributes_for(names, ontology)
    return {
        name: f"{ontology.name} has no attribute for the wrapper's field {name}"
        for name in names
        if name not in placed
    }
