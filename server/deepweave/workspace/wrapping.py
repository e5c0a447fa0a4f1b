"""Runs wrappers on pages, with a browser only for one that has styles."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache, cached_property, partial
from pathlib import Path
from typing import NamedTuple, TypeAlias

from deepweave.annotation import Annotation, with_details
from deepweave.errors import DeepweaveError, PageError
from deepweave.ontology import Ontology, builtin_domains, load_ontology
from deepweave.pages import Document, Page, Renderer, document_reader, folder_of, parse_page, skim_page
from deepweave.settings import Settings
from deepweave.workspace.batches import Pages, Progress, page_reader
from deepweave.workspace.domains import has_store
from deepweave.workspace.results import PageResult, Shape, ShapedPage, page_result, tell
from deepweave.workspace.workers import Crew, Step, batch_inputs, per_page
from deepweave.wrappers import Wrapper, apply_wrapper, load_wrapper

GivenWrapper: TypeAlias = "str | Path | Wrapper"
_TELLING_RECORDS = 100
_PAGES_A_WORKER = 200  # a wrapper is quick, so it takes more pages to repay a start


def wrapper_of(given: GivenWrapper) -> Wrapper:
    return given if isinstance(given, Wrapper) else load_wrapper(Path(given).expanduser())


class WrapperTrace(NamedTuple):
    """What the user should hear of one page, as far as a worker can tell."""

    notice: str | None
    lacking_browser: str | None  # why
    records: int
    filled: dict[str, bool]  # by field


class WrapperRunner(ExitStack):
    """A context, whose browser starts when a wrapper first needs it."""

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._settings = settings
        self._records = 0
        self._filled: dict[str, bool] = {}
        self._lacks_browser = False
        self.callback(self._name_empty_fields)

    def read(self, wrapper: Wrapper, page: Page, ontology: Ontology | None) -> Annotation:
        annotation, trace = self.apply(wrapper, page, ontology)
        self.note(trace)
        return annotation

    def apply(
        self, wrapper: Wrapper, page: Page, ontology: Ontology | None
    ) -> tuple[Annotation, WrapperTrace]:
        """The half of `read` that may run on a worker."""
        renderer = self._renderer if wrapper.needs_styles else None
        if isinstance(renderer, Renderer):
            page = renderer.render(page.document, styles=True)
        annotation = apply_wrapper(wrapper, page, ontology)
        records = annotation.records
        return annotation, WrapperTrace(
            annotation.notice and f"warning: {page.document.name}: {annotation.notice}",
            renderer if isinstance(renderer, str) else None,
            len(records),
            {field.name: any(field.name in each.values for each in records) for field in wrapper.fields},
        )

    def note(self, trace: WrapperTrace) -> None:
        if trace.lacking_browser and not self._lacks_browser:
            self._lacks_browser = True
            tell([f"The wrapper's styles are not used, since they need a browser: {trace.lacking_browser}"])
        if trace.notice:
            tell([trace.notice])
        self._records += trace.records
        self._filled |= {name: filled for name, filled in trace.filled.items() if not self._filled.get(name)}

    def _name_empty_fields(self) -> None:
        """One page may well lack an optional field, so only a batch shows that it has moved."""
        if self._records >= _TELLING_RECORDS:
            empty = (name for name, is_filled in self._filled.items() if not is_filled)
            tell(
                f"warning: none of {self._records:,} records has {name}; the site may have changed it"
                for name in empty
            )

    @cached_property
    def _renderer(self) -> Renderer | str:
        """Or why there is none."""
        try:
            return self.enter_context(Renderer(self._settings))
        except DeepweaveError as error:
            return str(error)


def wrapped_pages(
    pages: Pages,
    wrapper: Wrapper,
    ontology: Ontology | None,
    source: str | None,
    shaper: Callable[[PageResult], Shape],
    settings: Settings,
    progress: Progress | None,
) -> Generator[ShapedPage[Shape] | PageError]:
    """With an ontology the records have its attributes, and otherwise the wrapper's fields."""
    if ontology:
        tell(f"warning: {line}, so it is left out" for line in lacking_fields(wrapper, ontology).values())
    inputs, spellings = batch_inputs(pages, settings), ontology or own_ontology(wrapper, settings)
    job = partial(_wrapping, wrapper, ontology, spellings, source, shaper, settings)
    with WrapperRunner(settings) as runner, Crew(settings, len(inputs), _PAGES_A_WORKER) as crew:
        for outcome in crew.map(job, inputs, progress=progress):
            if isinstance(outcome, PageError):
                yield outcome
            else:
                shaped, trace = outcome
                runner.note(trace)
                yield shaped


@contextmanager
def _wrapping(
    wrapper: Wrapper,
    ontology: Ontology | None,
    spellings: Ontology | None,
    source: str | None,
    shaper: Callable[[PageResult], Shape],
    settings: Settings,
) -> Iterator[Step[tuple[ShapedPage[Shape], WrapperTrace]]]:
    if ontology:
        from deepweave.integration import Wrapped  # slow to import

    folder_name, read = cache(folder_of), document_reader(settings)

    def skim(item: str | Document) -> Page:
        document = read(item)
        return (parse_page if document.details else skim_page)(document, settings)

    def step(page: Page, _: None) -> tuple[ShapedPage[Shape], WrapperTrace]:
        annotation, trace = runner.apply(wrapper, page, spellings)
        if ontology:
            annotation = Wrapped.of(wrapper, "", annotation).in_domain(ontology)
        annotation = with_details(page, annotation, ontology, settings.min_confidence)
        path = page.document.path
        named = source or page.host or wrapper.site or folder_name(path and path.parent)
        declared = ontology.attributes if ontology else wrapper.fields
        return ShapedPage.of(page_result(page.document.name, named, annotation, declared), shaper), trace

    with WrapperRunner(settings) as runner:
        yield per_page(runner.enter_context(page_reader(settings)) if settings.render else skim, step)


def own_ontology(wrapper: Wrapper, settings: Settings) -> Ontology | None:
    """That of its domain, if it is stored or built in. A wrapper may come from anyone, and names no file."""
    if not wrapper.domain:
        return None
    if has_store(settings):
        from deepweave.store import Store, latest_version  # slow to import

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
