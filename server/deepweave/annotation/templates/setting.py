"""What stands outside a page's records and bears on their values: headers, language, currency, markup."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Container, Hashable, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from deepweave.annotation.headings import TEXTS_ABOVE, currencies_in
from deepweave.annotation.table import hints_for
from deepweave.annotation.templates.readers import has_amount
from deepweave.records import Glance, Record
from deepweave.records.frames import Framed
from deepweave.values import Hints

_EMBEDDED_CURRENCY = re.compile(r"priceCurrency\W+(?:content\W+)?([A-Z]{3})")
_SIGNS_OF_MARKUP = ("ld+json", "itemprop")
_LONGEST_READ = 200


class Setting(NamedTuple):
    hints: Hints
    headers: frozenset[str]  # the texts that make them
    known: frozenset[Hashable]  # what the sample pages with these hints showed

    def holds(self, glance: Glance, records: Sequence[Framed]) -> bool:
        return _shown(glance, records, self.headers) in self.known


def learn_setting(pages: Sequence[tuple[Glance, Sequence[Framed], list[Record]]]) -> Setting:
    """Each page comes with its records, as the frame and as the search found them."""
    hints = [hints_for(records, glance.context) for glance, _, records in pages]
    usual = Counter(hints).most_common(1)[0][0]
    said = {f" {cell.header} " for *_, records in pages for cell in records[0].cells if cell.node.text}
    above = {text for glance, framed, _ in pages for text in _above(glance, framed) if text}
    headers = frozenset(text for text in above if any(f" {text} " in header for header in said))
    alike = (page for page, own in zip(pages, hints, strict=True) if own == usual)
    return Setting(usual, headers, frozenset(_shown(glance, framed, headers) for glance, framed, _ in alike))


def _above(glance: Glance, records: Sequence[Framed]) -> list[str | None]:
    return glance.flat.texts[: records[0].core[0]]


def _shown(glance: Glance, records: Sequence[Framed], headers: Container[str | None]) -> Hashable:
    """Equal for pages on which equal records have equal values."""
    page, above = glance.page, _above(glance, records)
    nearest = islice(filter(None, reversed(above)), TEXTS_ABOVE)
    embedded = _EMBEDDED_CURRENCY.search(page.document.html)
    return (
        (page.language, page.host, page.document.currency, embedded and embedded[1]),
        tuple(sign in page.document.html for sign in _SIGNS_OF_MARKUP),
        tuple(filter(None, map(_currencies_named, nearest))),
        tuple(filter(headers.__contains__, above)),
    )


@lru_cache(maxsize=1024)
def _currencies_named(text: str) -> tuple[str, ...]:
    codes = currencies_in(text := text[:_LONGEST_READ])
    return () if not codes or has_amount(text) else tuple(codes)
