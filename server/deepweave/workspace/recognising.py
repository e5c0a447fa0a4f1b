"""Knows stored records again on a page, whatever its markup."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from deepweave.annotation import AnnotatedRecord
from deepweave.pages import Page, text_of

Shown = dict[str, tuple[str, ...]]  # a record's values as its page spelled them, by field

_TELLING_BYTES = 6  # of a value's letters and digits
_NEARLY = 0.8
_WORD = re.compile(r"\w+")


def shown_of(record: AnnotatedRecord) -> Shown:
    return {name: tuple(value.shown for value in own) for name, own in record.values.items()}


class KnownRecords:
    """A record goes by its keys: the fields, such as a title, that tell most records apart."""

    def __init__(self, records: Sequence[Shown]) -> None:
        """Newest first, since a record may be in many captures."""
        distinct = defaultdict[str, set[str]](set)
        for record in records:
            for name, (value, *_) in record.items():
                if _is_telling(value):
                    distinct[name].add(value)
        most = max(map(len, distinct.values()), default=0)
        self._keys = [name for name, values in distinct.items() if len(values) >= _NEARLY * most]
        self._by_key = defaultdict[str, list[Shown]](list)
        for record in records:
            for key in self._keys_of(record):
                self._by_key[key].append(record)

    def on(self, page: Page) -> list[Shown]:
        """Those with a key and at least half their values on the page, the most complete first."""
        # Markup may run two values together, or cut one in two.
        text = _phrase(" ".join([text_of(page.nodes), *(node.text for node in page.nodes if node.text)]))
        words = set(text.split())
        found = {
            id(own[0]): own[0]
            for key, own in self._by_key.items()
            if words.issuperset(key.split()) and key in text
        }
        scored = [(sum(_phrase(own[0]) in text for own in each.values()), each) for each in found.values()]
        return [each for score, each in sorted(scored, key=lambda pair: -pair[0]) if 2 * score >= len(each)]

    def agreement(self, records: Iterable[Shown]) -> dict[str, tuple[int, int]]:
        """By field: how many of the known ones among these records have their stored value, and had one."""
        same, had = Counter[str](), Counter[str]()
        for record in records:
            known = [each for key in self._keys_of(record) for each in self._by_key.get(key, ())]
            for name in {name for each in known for name in each}:
                had[name] += 1
                same[name] += any(_first(record, name) == _first(each, name) for each in known)
        return {name: (same[name], count) for name, count in had.items()}

    def _keys_of(self, record: Shown) -> Iterator[str]:
        values = (record[name][0] for name in self._keys if name in record)
        return map(_phrase, filter(_is_telling, values))


def _first(record: Shown, name: str) -> str | None:
    return _phrase(record[name][0]) if name in record else None


def _is_telling(value: str) -> bool:
    """An address is in no page's text."""
    is_address = "/" in value and " " not in value
    return not is_address and len("".join(_WORD.findall(value)).encode()) >= _TELLING_BYTES


def _phrase(text: str) -> str:
    """Whole words match, in any case and punctuation."""
    return f" {' '.join(_WORD.findall(text.casefold()))} "
