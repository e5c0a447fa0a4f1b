"""Phrases that mean the same on any site: "no results", "1-20 of 345", "customers also bought"."""

from __future__ import annotations

import re
from itertools import pairwise

from deepweave.ontology import Hit, cue_phrases
from deepweave.values import is_year

# "1-20 of 345" and "21 to 40 von 345", in any language. A pattern that opens with a digit is searched faster.
RANGE_OF = re.compile(
    r"(\d(?<![\d.,]\d)\d{0,3}) ?(?:[-–~]|[^\W\d]{1,3}) ?(\d{1,4}) \(?[^\W\d]{1,7} (?:[^\W\d]{1,9} )?(\d+)"
)
_OPENING = 16  # words; deeper in a text, "no results" is a quotation
_COUNTING, _NONE = frozenset(("results", "count")), frozenset[str]()


def find_cues(text: str, words: tuple[str, ...]) -> frozenset[str]:
    """The groups of ontology/cues.ttl that a text has a phrase of, and "count" where it counts results."""
    if not (hits := cue_phrases().among(words)):
        return _COUNTING if 2 < len(words) < 24 and _has_range(text) else _NONE
    cues = {cue for hit in hits for cue in hit.meanings} - {"noResults", "advert"}
    # A classified is an "ad" too, so "Save ad" and "Anzeige merken" mark nothing as paid.
    if "advert" in hits[0].meanings and not hits[0].start and hits[0].end >= min(2, len(words)):
        cues.add("advert")
    if _says_nothing_found([hit for hit in hits if hit.start < _OPENING]):
        cues.add("noResults")
    if len(words) < 24 and (_has_range(text) or any(_follows_a_count(hit, words) for hit in hits)):
        cues |= _COUNTING
    elif "recommendation" in cues:  # "related items", "similar results"
        cues.discard("results")
    if "reviews" in cues and any(map(str.isdigit, text)):  # "12 reviews" counts them, and heads none
        cues.discard("reviews")
    return frozenset(cues)


def counts_in(words: list[str]) -> set[int]:
    """The sizes of the ranges among some words: "21 to 40" is twenty."""
    numbers = [(place, int(word)) for place, word in enumerate(words) if word.isdecimal() and len(word) < 6]
    return {
        last - first + 1
        for (start, first), (end, last) in pairwise(numbers)
        if end - start <= 2 and first % 5 == 1
    } | {
        number
        for hit in cue_phrases().among(tuple(words))
        if not {"results", "finding"}.isdisjoint(hit.meanings)
        for place, number in numbers
        if hit.start - 2 <= place <= hit.end
    }


def _says_nothing_found(hits: list[Hit[str]]) -> bool:
    """In a set phrase or, whatever the site calls its records, as in "No adverts matched"."""
    if any("noResults" in hit.meanings for hit in hits):
        return True
    telling = [hit for hit in hits if "denial" in hit.meanings or "finding" in hit.meanings]
    return any(
        "denial" in a.meanings and "finding" in b.meanings and b.start - a.end <= 3
        for a, b in pairwise(telling)
    )


def _has_range(text: str) -> bool:
    found = RANGE_OF.search(text)
    return bool(
        found
        and int(found[1]) % 10 in (0, 1)
        and 0 < int(found[2]) - int(found[1]) + 1 <= 250
        and int(found[2])
    )


def _follows_a_count(hit: Hit[str], words: tuple[str, ...]) -> bool:
    if "results" not in hit.meanings and "finding" not in hit.meanings:
        return False
    return any(
        word.isdecimal() and word.strip("0") and not is_year(word)
        for word in words[max(0, hit.start - 2) : hit.start + 1]
    )
