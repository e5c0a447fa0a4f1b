"""What one word of a person's name may be."""

from __future__ import annotations

import re
from functools import cache, lru_cache

from deepweave.values.folding import fold
from deepweave.values.locales import DATA


@cache
def word_list(section: str) -> frozenset[str]:
    """One section of names.txt, folded."""
    text = (DATA / "names.txt").read_text(encoding="utf-8")
    return frozenset(text.partition(f"[{section}]\n")[2].partition("\n[")[0].split())


@lru_cache(maxsize=1 << 15)
def is_listed(word: str, section: str) -> bool:
    return fold(word).replace(".", "") in word_list(section)


@lru_cache(maxsize=1 << 13)
def is_given_name(word: str) -> bool:
    return is_listed(word.partition("-")[0], "given")


_is_dotted = re.compile(r"(?:[^\W\d_]\.?-|[^\W\d_]\.){0,3}[^\W\d_]\.?").fullmatch


def is_initials(word: str) -> bool:
    """As in "J", "J.", "J.R.R." and "J.-P."."""
    return word.isupper() and bool(_is_dotted(word))
