"""Finds stored records on a redesigned site's pages, and learns from them as from examples."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from deepweave.errors import ExamplesError, PageError
from deepweave.examples import Example
from deepweave.integration import (
    Entry,
    attributes_for,
    record_iri,
    stored_details,
    stored_wrapped,
    wrapper_text,
)
from deepweave.ontology import Ontology
from deepweave.pages import Page, text_of
from deepweave.settings import Settings
from deepweave.store import Reader, latest_version
from deepweave.values import Kind
from deepweave.workspace.batches import Pages, each_page, inputs_of, page_reader, settings_with
from deepweave.workspace.teaching import LearnReport, teach
from deepweave.wrappers import wrapper_from_json

_MOST_PAGES = 5
_MOST_RECORDS = 5  # of a page
_TELLING_LETTERS = 6
_WORD = re.compile(r"\w+")

_Known = dict[str, tuple[str, ...]]  # a record's values as they were shown, by field


def relearn(
    entries: Sequence[Entry], pages: Pages, styles: bool | None, reader: Reader, settings: Settings
) -> LearnReport:
    entries = sorted(entries, key=lambda entry: entry.latest.time, reverse=True)
    version = latest_version(reader, entries[0].domain)
    assert version
    # Pages that another wrapper read have other field names.
    newest = next((entry.wrapper for entry in entries if entry.wrapper), "")
    entries = [entry for entry in entries if entry.wrapper == newest]
    former = wrapper_from_json(wrapper_text(reader, newest)) if newest else None
    known = [record for entry in entries for record in _records_of(entry, version.ontology, reader)]
    ontology = version.ontology if not former or former.domain else None
    if ontology:  # an attribute may have been renamed
        placed = attributes_for({name: None for record in known for name in record}, ontology)
        is_whole = not former or len(placed) == len({name for record in known for name in record})
        known = [
            {placed[name].name if name in placed else name: own for name, own in each.items()}
            for each in known
        ]
        ontology = ontology if is_whole else None
    finder = _Finder(known, _MOST_RECORDS if any(len(entry.records) > 1 for entry in entries) else 1)
    old = {entry.digest for entry in entries}
    failures, taught = [], []
    settings = settings_with(settings, render=False)
    with page_reader(settings) as read:
        for page in each_page(inputs_of(pages), read, lambda page: page):
            if isinstance(page, PageError):
                failures.append(page)
            elif page.document.digest not in old and (examples := finder.examples_on(page)):
                taught.append((page, examples))
                if len(taught) == _MOST_PAGES:
                    break
    if not taught:
        raise (
            failures[0]
            if failures
            else ExamplesError(
                f"no new page shows one of the {len(known):,} stored records of {entries[0].source}; "
                "save the same search or detail pages again, or give examples to `deepweave learn`"
            )
        )
    report = teach(taught, ontology, styles, False, settings)
    report.wrapper = replace(report.wrapper, domain=entries[0].domain)
    report.failures[:0] = failures
    report.notes += _notes(report, known, sum(len(examples) for _, examples in taught))
    report.misses = []  # values change, so only a field that is lost altogether is news
    return report


def _notes(report: LearnReport, known: list[_Known], examples: int) -> Iterator[str]:
    yield f"The examples were {examples:,} of the {len(known):,} stored records."
    found = {name for result in report.results for record in result.records for name in record.fields}
    for name in dict.fromkeys(name for record in known for name in record if name not in found):
        yield f"warning: the new wrapper lacks {name}: these pages show none of its stored values"


def _records_of(entry: Entry, ontology: Ontology, reader: Reader) -> Iterator[_Known]:
    if wrapped := stored_wrapped(entry.key, reader):
        records, units = wrapped.records(), set()
    else:
        details = (
            stored_details(record_iri(entry.key, each, reader.names), reader) for each in entry.records
        )
        records = list(filter(None, details))
        units = {attribute.name for attribute in ontology.attributes if attribute.kind is Kind.UNIT}
    for record in records:
        yield {
            name: tuple(value.shown for value in own)
            for name, own in record.values.items()
            if name not in units
        }


class _Finder:
    """A record is known again by a value that no other record has, such as its title."""

    def __init__(self, known: list[_Known], most: int) -> None:
        distinct: dict[str, _Known] = {}  # a record may be in many captures, and the newest comes first
        for record in known:
            distinct.setdefault(" ".join(sorted(_telling(record))), record)
        owners = Counter(phrase for record in distinct.values() for phrase in _telling(record))
        self._records = [
            (record, [phrase for phrase in _telling(record) if owners[phrase] == 1])
            for record in distinct.values()
        ]
        self._most = most

    def examples_on(self, page: Page) -> list[Example]:
        """The records of which the page shows most, and at least half."""
        text = _phrase(text_of(page.nodes))
        words, scored = set(text.split()), []
        for record, phrases in self._records:
            if any(words.issuperset(phrase.split()) and phrase in text for phrase in phrases):
                shown = sum(_phrase(values[0]) in text for values in record.values())
                if 2 * shown >= len(record):
                    scored.append((shown, record))
        scored.sort(key=lambda pair: -pair[0])
        return [Example(page.document.name, record) for _, record in scored[: self._most]]


def _telling(record: _Known) -> set[str]:
    phrases = (_phrase(value) for values in record.values() for value in values)
    return {phrase for phrase in phrases if sum(map(str.isalnum, phrase)) >= _TELLING_LETTERS}


def _phrase(text: str) -> str:
    """Whole words match, in any case and punctuation."""
    return f" {' '.join(_WORD.findall(text.casefold()))} "
