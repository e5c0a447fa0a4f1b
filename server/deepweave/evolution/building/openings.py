"""Values that open the records' names, as a maker does in "2021 Brompton Explore"."""

from __future__ import annotations

import re
from collections import defaultdict

from deepweave.annotation.stock import stock
from deepweave.evolution.building.captions import is_stock_phrase
from deepweave.evolution.building.columns import Sheet
from deepweave.ontology import lexicon_of, words_of

_WORD = re.compile(r"[^\W_][\w-]*")
_LEAST_KNOWN = 0.4


def opening_word(text: str) -> re.Match[str] | None:
    """The first word that is no number and none like "used"."""
    words = (word for word in _WORD.finditer(text[:60]) if any(map(str.isalpha, word[0])))
    return next((word for word in words if not lexicon_of(stock()).instances.exact(word[0])), None)


def opening_values(attribute: str, sheets: list[Sheet]) -> list[str]:
    """The words that open names on a page where known values do, and those that do so in two sources."""
    found: list[str] = []
    sources: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for sheet in sheets:
        instances = sheet.table.lexicon.instances
        words = [first[0] for text in sheet.leads if (first := opening_word(text)) and len(first[0]) > 1]
        known = sum(any(each.attribute == attribute for each in instances.exact(word)) for word in words)
        for word in words:
            sources[words_of(word)].add(sheet.source)
            is_vouched = known >= _LEAST_KNOWN * sheet.records or len(sources[words_of(word)]) > 1
            if is_vouched and word[0].isupper() and not is_stock_phrase(word):
                found.append(word)
    return found
