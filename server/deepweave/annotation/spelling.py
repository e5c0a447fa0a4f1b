"""The traits that a text shows by itself."""

from __future__ import annotations

import re
from functools import lru_cache
from itertools import compress

from deepweave.ontology import cue_phrases, words_of
from deepweave.values import is_year, person_likeness

_GROUPED = re.compile(r"\d[., ]\d{3}\b")
_SEPARATOR = re.compile(r"[|•·]| [/–-] ")
_WORD_COUNTS = ("1", "1", *["2-4"] * 3, *["5-9"] * 5, *["10-24"] * 15)
LIKE_A_PERSON = 0.4


@lru_cache(maxsize=10_000)
def number_spelling(text: str) -> tuple[str, ...]:
    found = {
        "year": is_year(text),
        "cents": text[-3:-2] in (".", ",", " "),
        "tenths": text[-2:-1] in (".", ","),
        "grouped": bool(_GROUPED.search(text)),
        "short number": len(text) <= 2,
        "no digit": not any(map(str.isdigit, text)),
        "round thousands": len(text) > 3 and text.endswith("000"),
        "long number": len(text) > 4 and text.isdigit(),
    }
    return tuple(compress(found, found.values()))


@lru_cache(maxsize=10_000)
def word_spelling(text: str) -> tuple[str, ...]:
    words, spaced = words_of(text[:400]), text.split()
    count = len(spaced) if text.isascii() else max(len(spaced), len(words) // 2)
    cues = [hit for hit in cue_phrases().among(words[:12]) if 2 * (hit.end - hit.start) > len(words)]
    person = person_likeness(text) if len(text) < 200 else 0.0
    found = {
        f"{_WORD_COUNTS[count] if count < len(_WORD_COUNTS) else '25+'} words": True,
        "a stock phrase": bool(cues),
        "like a person": person > LIKE_A_PERSON,
        "much like a person": person > 0.7,
        "unlike a person": person < 0.15,
        "starts in lower case": text[0].islower(),
        "mostly lower case": 2 * sum(map(str.islower, spaced)) > len(spaced),
        "capitals": text.isupper(),
        "has a digit": any(map(str.isdigit, words)),
        "no letter": not any(map(str.isalpha, text)),
        "like a person, two words or more": person > LIKE_A_PERSON and count > 1,
        "has a comma": "," in text,
        "has a bracket": "(" in text or "[" in text,
        "has a separator": bool(_SEPARATOR.search(text)),
        "ends a sentence": text[-1] in ".!?" and count > 4,
    }
    return tuple(compress(found, found.values()))
