"""Holds one source's searches against their last runs: what is new, changed and gone, and its yield."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import NamedTuple
from urllib.parse import urlsplit

from deepweave.integration import outlive_pages
from deepweave.ontology import Ontology
from deepweave.store import Reader, Writer
from deepweave.values import Kind
from deepweave.workspace.harvesting.matches import judged, matches_named, name_of
from deepweave.workspace.harvesting.prices import link_in, price_in, title_of
from deepweave.workspace.harvesting.reports import Match, SearchReport
from deepweave.workspace.harvesting.state import LastRun, Searched

CHANGES = ("new", "changed", "gone", "unlisted")
COLUMNS = ("change", "name", "source", "attribute", "before", "now", "currency", "query", "url")

_FEWEST = 5  # a smaller yield may fall by chance
_NOT_COMPARED = (Kind.LINK, Kind.IMAGE)  # they often track the visit


class _Pair(NamedTuple):
    searched: Searched
    report: SearchReport
    last: LastRun | None
    before: dict[str, Match]  # by offer
    listed: dict[str, Match]  # with those that only the search without limits gave

    @property
    def harvested(self) -> int:
        return self.report.found - len(self.report.unjudged)

    @property
    def has_yield(self) -> bool:
        """A failure is reported by itself, and a lower page limit explains a lower yield."""
        status, limit = self.report.status, self.searched.progress.limit
        is_cut = status == "page limit" and self.last is not None and limit < self.last.limit
        return not (self.report.failed or status == "skipped" or is_cut)


class Comparison:
    def __init__(
        self, reader: Reader, searches: Iterable[Searched], ontology: Ontology, min_yield: float
    ) -> None:
        self._ontology = ontology
        self._pairs = [self._pair(reader, searched) for searched in searches]
        self.reports = [pair.report for pair in self._pairs]
        self.is_first = not any(pair.last for pair in self._pairs)
        comparable = [(pair, pair.last) for pair in self._pairs if pair.last and pair.has_yield]
        before = sum(last.harvested for _, last in comparable)
        now = sum(pair.harvested for pair, _ in comparable)
        is_unread = any(pair.report.status == "empty" and last.harvested for pair, last in comparable)
        self.collapse = (
            (before, now) if now < min_yield * before and (before >= _FEWEST or is_unread) else None
        )

    def changes(self) -> Iterator[tuple[object, ...]]:
        """An offer that several queries find is told once. One that any of them still lists is not gone."""
        known = {offer for pair in self._pairs for offer in pair.before}
        listed = {offer: match for pair in self._pairs for offer, match in pair.listed.items()}
        told: set[str] = set()
        for pair in self._pairs:
            for offer, now in (_by_offer(pair.report.matches) | pair.before).items():
                if offer in told:
                    continue
                if offer not in known:
                    rows = [self._row("new", now, pair.report)]
                elif offer in pair.before and offer in listed:
                    rows = list(self._differences(now, pair.listed.get(offer, listed[offer]), pair))
                elif offer not in listed and self._is_whole(pair):
                    wider = pair.searched.wider
                    is_sure = not wider or wider.progress.status == "complete"
                    rows = [self._row("gone" if is_sure else "unlisted", now, pair.report)]
                else:
                    continue
                told.add(offer)
                yield from rows

    def keep(self, writer: Writer) -> None:
        """Make this the last run. Pages that a complete search no longer gave move to history."""
        for pair in self._pairs:
            key, _, progress, _, wider = pair.searched
            last = pair.last or LastRun([], progress.limit, 0)
            is_whole = self._is_whole(pair)
            no_longer = pair.listed.keys() - _by_offer([*pair.report.matches, *pair.report.unjudged])
            kept = {
                offer: pair.listed.get(offer, match)
                for offer, match in pair.before.items()
                if offer not in no_longer and (offer in pair.listed or not is_whole)
            }
            pages = [*progress.keys, *(wider.progress.keys if wider else ())]
            older = [each for each in key.pages(writer) if each not in pages]
            if is_whole:
                outlive_pages(writer, older, datetime.fromtimestamp(progress.started, UTC))
            if pair.has_yield and not self.collapse:
                last.limit, last.harvested = progress.limit, pair.harvested
            last.records = [name_of(match) for match in (kept | _by_offer(pair.report.matches)).values()]
            key.keep_pages(writer, [*([] if is_whole else older), *pages])
            if pair.last or progress.keys:
                key.keep_run(writer, last)
            key.keep_progress(writer, None)
            if wider:
                wider.key.keep_progress(writer, None)

    def _pair(self, reader: Reader, searched: Searched) -> _Pair:
        report, last = judged(reader, searched, self._ontology), searched.key.last_run(reader)
        before = matches_named(reader, last.records if last else (), self._ontology)
        beyond = judged(reader, searched.wider, self._ontology).listed if searched.wider else []
        listed = _by_offer([*beyond, *report.listed])
        return _Pair(searched, report, last, self._followed(_by_offer(before), listed), listed)

    def _followed(self, before: dict[str, Match], listed: dict[str, Match]) -> dict[str, Match]:
        """A listing with its old name and link is not gone, though tracking or a seller made it new."""
        arrived = {self._listing(match): offer for offer, match in listed.items() if offer not in before}
        arrived.pop(None, None)
        return {
            offer if offer in listed else arrived.pop(self._listing(match), offer): match
            for offer, match in before.items()
        }

    def _listing(self, match: Match) -> tuple[str, str] | None:
        if not isinstance(link := link_in(match, self._ontology), str):
            return None
        parts = urlsplit(link)
        is_told_by_path = any(map(str.isdigit, parts.path))
        return title_of(match, self._ontology), parts.path if is_told_by_path else link

    def _is_whole(self, pair: _Pair) -> bool:
        return pair.report.status == "complete" and not self.collapse

    def _differences(self, before: Match, now: Match, pair: _Pair) -> Iterator[tuple[object, ...]]:
        """With details, a value that one side lacks may be that of a page that could not be read."""
        report, price = pair.report, self._ontology.price
        for attribute in self._ontology.attributes:
            old, new = (match.record.fields.get(attribute.name) for match in (before, now))
            is_comparable = None not in (old, new) or (
                attribute.kind is not Kind.UNIT and not pair.searched.key.details
            )
            if old != new and attribute.kind not in _NOT_COMPARED and is_comparable:
                currency = (
                    price_in(now, self._ontology)[1] if price and attribute.kind is price.kind else None
                )
                yield self._cells("changed", now, report, attribute.name, old, new, currency)

    def _row(self, change: str, match: Match, report: SearchReport) -> tuple[object, ...]:
        price, currency = price_in(match, self._ontology)
        attribute = self._ontology.price.name if self._ontology.price and price is not None else None
        before, now = (None, price) if change == "new" else (price, None)
        return self._cells(change, match, report, attribute, before, now, currency)

    def _cells(self, change: str, match: Match, report: SearchReport, *values: object) -> tuple[object, ...]:
        name, link = title_of(match, self._ontology), link_in(match, self._ontology)
        return change, name, report.source, *values, report.query, link


def _by_offer(matches: Iterable[Match]) -> dict[str, Match]:
    return {match.offer: match for match in matches}
