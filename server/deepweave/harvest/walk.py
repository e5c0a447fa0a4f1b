"""Follows one search from page to page, over HTTP or in the browser, to its end or to a limit."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import unquote_plus

from deepweave.errors import BlockedError, DeepweaveError, PageError
from deepweave.forms import NextPage, Request, Translation, next_page
from deepweave.harvest.complaints import check_for_complaint
from deepweave.harvest.details import with_detail_pages
from deepweave.harvest.fetching import Fetched, Tab, has_scripts
from deepweave.harvest.listing import ResultPage, is_about_one, loads_on_scrolling, sameness
from deepweave.pages import Page

if TYPE_CHECKING:
    from deepweave.harvest.site import Site

FillIn = Callable[[Tab], Fetched]  # sends the form on the source's own page


class Ending(StrEnum):
    COMPLETE = "complete"
    PAGE_LIMIT = "page limit"
    PARTIAL = "partial"  # the site has more results than it gave
    EMPTY = "empty"  # a page has no records, and does not say that there are none


class Bookmark(NamedTuple):
    """Where an earlier walk of the same search was interrupted."""

    page: Page
    number: int
    listed: int
    seen: frozenset[str]


class Walk:
    """Iterate over it once. `ending`, `reason` and `missed` then say how it went."""

    def __init__(
        self,
        site: Site,
        start: Request | FillIn,
        limit: int,
        details: bool = False,
        translation: Translation | None = None,
        bookmark: Bookmark | None = None,
        is_tentative: bool = False,  # the query is made up, so the site may well turn it down
    ) -> None:
        self.translation = translation
        self.ending, self.reason = Ending.COMPLETE, ""
        self.missed: list[PageError] = []  # detail pages
        self._site, self._start, self._limit, self._details = site, start, limit, details
        self._bookmark, self._is_tentative = bookmark, is_tentative
        self._seen: set[str] = set()
        self._number = self._listed = self._total = 0

    def __iter__(self) -> Iterator[ResultPage]:
        start = self._start
        if isinstance(start, Request) and not self._site.source.browser:
            results = self._fetched(start)
        else:
            results = self._browsed(start)
        for result in results:
            yield (
                with_detail_pages(result, self._site, self.translation, self.missed)
                if self._details
                else result
            )

    def _fetched(self, request: Request) -> Iterator[ResultPage]:
        site, visited = self._site, set[str]()
        request, fetched, result = self._resumed(request) or (request, site.session.fetch(request), None)
        while not site.needs_browser(fetched):
            result = result or site.read(fetched)
            following = self._following(fetched, result)
            if self._hides_more(result, following):
                yield from self._browsed(request, instead=result)
                return
            if not (taken := self._taken(result)):
                return
            visited |= {request.address, fetched.address} if request.method == "GET" else set()
            step = following and following.request
            is_loop = bool(step and step.method == "GET" and step.address in visited)
            goes_on = self._goes_on(taken, bool(following) and not is_loop)
            yield taken
            if not goes_on or not step:
                if goes_on:
                    self._end(
                        Ending.PARTIAL, "a script gives the next page, and the source has browser = false"
                    )
                return
            request, fetched, result = step, site.session.fetch(step), None
        yield from self._browsed(request)

    def _resumed(self, start: Request) -> tuple[Request, Fetched, ResultPage] | None:
        """The page after the bookmark. None if the search has to start again."""
        bookmark, site = self._bookmark, self._site
        if not (bookmark and (following := next_page(bookmark.page)) and (step := following.request)):
            return None
        sent = unquote_plus(f"{step.address} {step.body.decode('latin-1')}")
        if not all(value in sent for value in self._typed()):
            site.session.fetch(start)  # the site keeps the search in its session, which is a new one
        try:
            result = site.read(fetched := site.session.fetch(step))
        except BlockedError:
            raise
        except PageError:
            return None
        if all(sameness(record, site.ontology) in bookmark.seen for record in result.annotation.records):
            return None
        self._seen, self._number, self._listed = set(bookmark.seen), bookmark.number, bookmark.listed
        return step, fetched, result

    def _browsed(self, start: Request | FillIn, instead: ResultPage | None = None) -> Iterator[ResultPage]:
        """The pages come once the tab is closed, since their detail pages may need it."""
        results: list[ResultPage] = []
        try:
            self._browse(start, results)
        except DeepweaveError as error:
            if instead and not results and not isinstance(error, PageError):  # there is no browser
                yield from filter(None, [self._taken(instead)])
                self._end(Ending.PARTIAL, f"scripts give the other results: {error}")
                return
            yield from results
            raise
        yield from results

    def _browse(self, start: Request | FillIn, results: list[ResultPage]) -> None:
        site = self._site
        with ExitStack() as tabs:
            tab = tabs.enter_context(
                site.session.browse(start if isinstance(start, Request) else site.source.url)
            )
            fetched: Fetched | None = tab.read() if isinstance(start, Request) else start(tab)
            while fetched and (taken := self._taken(site.read(fetched))):
                if results and set(self._keys(results[-1])) <= set(self._keys(taken)):
                    taken = replace(taken, fresh=tuple(range(len(taken.annotation.records))))
                    results.pop()  # the page has grown
                results.append(taken)
                following = self._following(fetched, taken)
                if not self._goes_on(taken, bool(following) or not 0 < self._total <= self._listed):
                    return
                if following and following.node and not following.appends:
                    fetched = tab.click(following.node)
                elif not following or following.appends or not following.request:
                    fetched = tab.more()
                else:
                    tabs.close()
                    tab = tabs.enter_context(site.session.browse(following.request))
                    fetched = tab.read()
            if not fetched:
                self._end(Ending.COMPLETE)

    def _following(self, fetched: Fetched, result: ResultPage) -> NextPage | None:
        """A page about one thing has no next results, but may link to the next thing or to more reviews."""
        following = next_page(fetched.page) if result.annotation.records else None
        return None if following and is_about_one(result) else following

    def _hides_more(self, result: ResultPage, following: NextPage | None) -> bool:
        """Whether it takes the browser to get the results after these."""
        listed = len(result.annotation.records)
        if self._site.source.browser is False or self._number + 1 >= self._limit or not listed:
            return False
        if following or self._number:
            return bool(following and not following.request)
        if result.total:
            return result.total > listed and has_scripts(result.page)
        return loads_on_scrolling(result.page)

    def _typed(self) -> list[str]:
        return (
            [value for own in self.translation.values.values() for value in own] if self.translation else []
        )

    def _keys(self, result: ResultPage) -> list[str]:
        return [sameness(record, self._site.ontology) for record in result.annotation.records]

    def _taken(self, result: ResultPage) -> ResultPage | None:
        """None for a later page that adds nothing: the search has ended, or come round again."""
        keys = self._keys(result)
        fresh = tuple(place for place, key in enumerate(keys) if key not in self._seen)
        self._total = self._total or result.total or 0
        is_unexplained = result.total is None and not 0 < self._total <= self._listed
        if is_unexplained and not self._is_tentative:
            check_for_complaint(result, self._site, self._typed())
        if is_unexplained and not keys:
            self._end(Ending.EMPTY, f"page {self._number + 1} has no records: {result.annotation.why_empty}")
        elif not fresh:
            self._end(Ending.COMPLETE)
        if self._number and not fresh:
            return None
        self._seen.update(keys)
        self._number, self._listed = self._number + 1, self._listed + len(fresh)
        return replace(result, fresh=fresh, number=self._number)

    def _goes_on(self, result: ResultPage, has_more: bool) -> bool:
        if result.fresh and not has_more:
            self._end(Ending.COMPLETE)
        elif result.fresh and self._number >= self._limit:
            self._end(Ending.PAGE_LIMIT, "there are more pages; --pages raises the limit")
        return bool(result.fresh) and has_more and self._number < self._limit

    def _end(self, ending: Ending, reason: str = "") -> None:
        if ending is Ending.COMPLETE and self._total > self._listed:
            ending, reason = (
                Ending.PARTIAL,
                f"the site counts {self._total:,} results, and gave {self._listed:,}",
            )
        self.ending, self.reason = ending, reason
