"""What one word of a person's name may be."""

from __future__ import annotations

import re
from functools import cache, lru_cache

from deepweave.values.folding import fold
from deepweave.values.locales import DATA


@cache
def _word_lists() -> dict[str, frozenset[str]]:
    """The sections of names.txt, which are folded."""
    _, *sections = (DATA / "names.txt").read_text(encoding="utf-8").split("\n[")
    return {name: frozenset(words.split()) for name, words in (each.split("]\n", 1) for each in sections)}


def word_list(section: str) -> frozenset[str]:
    return _word_lists()[section]


@lru_cache(maxsize=1 << 14)
def lists_of(word: str) -> list[str]:
    folded = fold(word).replace(".", "")
    return [name for name, words in _word_lists().items() if folded in words]


def is_listed(word: str, section: str) -> bool:
    return section in lists_of(word)


def is_given_name(word: str) -> bool:
    return "given" in lists_of(word.partition("-")[0])


_is_dotted = re.compile(r"(?:[^\W\d_]\.?-|[^\W\d_]\.){0,3}[^\W\d_]\.?").fullmatch


def is_initials(word: str) -> bool:
    """As in "J", "J.", "J.R.R." and "J.-P."."""
    return word.isupper() and bool(_is_dotted(word))
