"""XPath for other tools. An expression is kept only if lxml gives the wrapper's values with it.

lxml does not build the tree that a browser builds, so nothing is taken on trust: candidates are proposed
from the wrapper's records, and tried on every record of the pages.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import Any

from lxml import etree

from deepweave.annotation import AnnotatedRecord
from deepweave.pages import Page
from deepweave.wrappers.describing import RECORDS
from deepweave.wrappers.xpath_candidates import record_paths, record_tests, value_paths

_SAMPLES = 3  # records that candidates are proposed from
_MOST_RECORD_PATHS = 3
_UNSPELLABLE = (etree.XPathError, ValueError)  # a name or a character that XPath cannot hold

Reading = tuple[Page, Sequence[AnnotatedRecord]]


def find_xpaths(readings: Sequence[Reading], fields: dict[str, bool], is_list: bool) -> dict[str, str]:
    """By field. `fields` says of each whether it may have several values."""
    roots = [_parsed(page) for page, _ in readings]
    records = [(page, record) for page, own in readings for record in own]
    if any(root is None for root in roots) or not records:
        return {}
    best: dict[str, str] = {}
    for path, elements in islice(_record_elements(readings, roots, is_list), _MOST_RECORD_PATHS):
        found = {
            name: xpath
            for name, many in fields.items()
            if (xpath := _field(name, many, records, elements, is_list))
        }
        if len(found) > len(best.keys() - {RECORDS}):
            best = {RECORDS: path} | found
        if 2 * len(found) > len(fields):
            break
    return best


def _parsed(page: Page) -> Any:
    return etree.fromstring(page.document.html.encode(errors="replace"), etree.HTMLParser(encoding="utf-8"))


def _record_elements(
    readings: Sequence[Reading], roots: list[Any], is_list: bool
) -> Iterator[tuple[str, list[Any]]]:
    """The paths that give one element for each record."""
    page, records = next(reading for reading in readings if reading[1])
    counts = [len(own) for _, own in readings]
    too_wide: dict[tuple[Any, ...], tuple[str, list[list[Any]]]] = {}
    for path in record_paths(page, records[0]) if is_list else ["/html"]:
        with suppress(*_UNSPELLABLE):
            found = list(map(etree.XPath(path), roots))
            elements = tuple(chain.from_iterable(found))
            if list(map(len, found)) == counts:
                yield path, list(elements)
            elif len(elements) > sum(counts):
                too_wide.setdefault(elements, (path, found))
    for _, (path, found) in sorted(too_wide.items(), key=lambda item: len(item[0]))[:_MOST_RECORD_PATHS]:
        for test in record_tests(page, records[0]) if is_list else ():
            with suppress(*_UNSPELLABLE):
                kept = [list(filter(etree.XPath(f"boolean({test})"), own)) for own in found]
                if list(map(len, kept)) == counts:
                    yield f"{path}[{test}]", list(chain.from_iterable(kept))


def _field(
    name: str, many: bool, records: list[tuple[Page, AnnotatedRecord]], elements: list[Any], is_list: bool
) -> str | None:
    wanted = [[value.shown for value in record.values.get(name, ())] for _, record in records]
    samples = islice((each for each, values in zip(records, wanted, strict=True) if values), _SAMPLES)
    candidates = (path for page, record in samples for path in value_paths(page, record, name, many, is_list))
    for path in dict.fromkeys(candidates):
        with suppress(*_UNSPELLABLE):
            select = etree.XPath(path)
            if all(_texts(select(element)) == own for element, own in zip(elements, wanted, strict=True)):
                return path
    return None


def _texts(result: str | list[str]) -> list[str]:
    texts = [result] if isinstance(result, str) else result
    return [" ".join(text.split()) for text in texts if text.strip()]
