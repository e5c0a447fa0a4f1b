"""One live source, open for searching. It stores nothing, and belongs to one thread at a time."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

from deepweave.annotation import Annotation, Method, analyse
from deepweave.errors import HarvestError
from deepweave.forms import Query, Request, Search, search_forms
from deepweave.harvest.fetching import Fetched, Fetcher, Tab, has_scripts, is_shell
from deepweave.harvest.listing import ResultPage, stated_total
from deepweave.harvest.sources import LiveSource
from deepweave.harvest.walk import Bookmark, Walk
from deepweave.ontology import Ontology, lexicon_of
from deepweave.pages import Document, Page, parse_page
from deepweave.records import Context, Form
from deepweave.records.shapes import shape_of
from deepweave.settings import Settings

_DETAILS_KEPT = 200  # for the queries of one run that find the same things


class Site:
    def __init__(
        self,
        source: LiveSource,
        ontology: Ontology | None,
        fetcher: Fetcher,
        settings: Settings,
        by_wrapper: Callable[[Page], Annotation] | None = None,
    ) -> None:
        self.source = source = source.with_secrets()
        self.ontology = ontology
        self.settings = settings
        self.session = fetcher.session(
            source.url, headers=source.headers, proxy=source.proxy, delay=source.delay
        )
        self.detail = lru_cache(_DETAILS_KEPT)(self._detail)
        self.record_shape: str | None = None  # from its latest plain list
        self.hints = frozenset[str]()  # what its form's page shows before any search
        self._by_wrapper = by_wrapper
        self._front: Page | None = None
        self._is_front_browsed = False

    def form(self, query: Query | None = None) -> Search:
        """The source's best search form for that query."""
        if self._front is None:
            with self.session.aside("form"):
                fetched, self._is_front_browsed = self._shown(self.source.url)
                if self._may_hide_its_form(fetched.page):
                    fetched, self._is_front_browsed = self._browsed(self.source.url), True
            self._front = fetched.page
            self.hints = frozenset(node.text for node in fetched.page.nodes if not node.hidden)
        return self._form_on(self._front, query)

    def search(
        self,
        query: Query,
        pages: int,
        details: bool = False,
        bookmark: Bookmark | None = None,
        is_tentative: bool = False,
    ) -> Walk:
        search = self.form(query)
        translation = search.translate(query)

        def fill_in(tab: Tab) -> Fetched:
            live = self._form_on(tab.read().page, query)
            again = live.translate(query)
            return tab.submit(live.form, again.values, again.button)

        start = self._sent(translation.request) or fill_in
        return Walk(self, start, pages, details, translation, bookmark, is_tentative)

    def probe(self, query: Query) -> ResultPage | None:
        """The first page of a search that is made only to learn about the site."""
        with self.session.aside("probe"):
            return next(iter(self.search(query, pages=1, is_tentative=True)), None)

    def open(self, pages: int, details: bool = False) -> Walk:
        """Take the source's own address as the first page of results."""
        return Walk(self, Request(self.source.url), pages, details)

    def needs_browser(self, fetched: Fetched) -> bool:
        return self.source.browser is not False and is_shell(fetched.page)

    def read(self, fetched: Fetched) -> ResultPage:
        """A page without a list is read again, with the shape that the source's records have."""
        result = self._read(fetched, self._as_stated(fetched.document))
        if result.analysis and (reading := result.analysis.readings[0].reading).form is Form.LIST:
            self.record_shape = shape_of(reading) or self.record_shape
        elif result.analysis and self.record_shape and result.total != 0:
            return self._read(fetched, replace(result.document, record_shape=self.record_shape))
        return result

    def _read(self, fetched: Fetched, document: Document) -> ResultPage:
        page = fetched.page if document is fetched.page.document else parse_page(document, self.settings)
        context = Context(page, lexicon_of(self.ontology) if self.ontology else None)
        if self._by_wrapper:
            analysis, annotation = None, self._by_wrapper(page)
        else:
            analysis = analyse(context, self.settings.min_confidence, Method())
            annotation = analysis.annotation
        if annotation.records:
            total = stated_total(context, annotation.records) or None
        else:
            total = 0 if context.cues.get("noResults") else None
        return ResultPage(document, page, annotation, analysis, total)

    def _detail(self, link: str) -> Document:
        with self.session.aside("detail"):
            return self._as_stated(self._shown(link)[0].document)

    def _as_stated(self, document: Document) -> Document:
        language, currency = self.source.language, self.source.currency
        return replace(document, language=language, currency=currency) if language or currency else document

    def _shown(self, address: str) -> tuple[Fetched, bool]:
        """A page as a visitor sees it, and whether that took the browser."""
        if not self.source.browser and not self.needs_browser(fetched := self.session.fetch(address)):
            return fetched, False
        return self._browsed(address), True

    def _browsed(self, address: str) -> Fetched:
        with self.session.browse(address) as tab:
            return tab.read()

    def _may_hide_its_form(self, page: Page) -> bool:
        may_browse = self.source.browser is None and not self._is_front_browsed
        return may_browse and has_scripts(page) and not search_forms(page)

    def _sent(self, request: Request | None) -> Request | None:
        """None if the form has to be filled in in the browser."""
        if request is None and self.source.browser is False:
            raise HarvestError("only a script can send its form, and the source has browser = false")
        if self._is_front_browsed:
            return None
        if request and request.method != "GET":
            self._front = None  # a token in the form may be good for one search only
        return request

    def _form_on(self, page: Page, query: Query | None) -> Search:
        assert self.ontology
        page = replace(page, language=self.source.language or page.language)  # it decides how dates are typed
        if search := Search.on(page, self.ontology, query, self.source.fields):
            return search
        raise HarvestError("its page has no search form; give the address of a page that has one")
