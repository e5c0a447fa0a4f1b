"""What stands outside a page's records and bears on their values: table headers, language and currency."""

from __future__ import annotations

import re
from collections.abc import Container, Hashable
from functools import lru_cache
from itertools import islice

from deepweave.annotation.headings import TEXTS_ABOVE, currencies_in
from deepweave.records.glance import Glance
from deepweave.values import Kind, find_mentions

_EMBEDDED_CURRENCY = re.compile(r"priceCurrency\W+(?:content\W+)?([A-Z]{3})")
_LONGEST_READ = 200


def setting_of(glance: Glance, first_record: int, headers: Container[str | None]) -> Hashable:
    """Equal for pages on which equal records have equal values."""
    page, above = glance.page, glance.flat.texts[:first_record]
    nearest = islice(filter(None, reversed(above)), TEXTS_ABOVE)
    embedded = _EMBEDDED_CURRENCY.search(page.document.html)
    return (
        (page.language, page.host, page.document.currency, embedded and embedded[1]),
        tuple(filter(None, map(_currencies_named, nearest))),
        tuple(filter(headers.__contains__, above)),
    )


@lru_cache(maxsize=1024)
def _currencies_named(text: str) -> tuple[str, ...]:
    codes = currencies_in(text := text[:_LONGEST_READ])
    return () if not codes or any(each.kind is Kind.MONEY for each in find_mentions(text)) else tuple(codes)
