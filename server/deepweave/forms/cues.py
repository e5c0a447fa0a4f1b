"""The phrases of the files in ontology/forms, found in labels and in markup."""

from __future__ import annotations

import re

from deepweave.ontology import Phrases, cue_phrases, split_humps, words_of

DATE_PARTS = ("day", "month", "year")

_LONGEST = 300
_HYPHENED = re.compile(r"^\w-|-\w$")  # "check-in" and "all-wheel" are words of their own


def phrases_of(stem: str = "cues") -> Phrases[str]:
    return cue_phrases(f"forms/{stem}")


def cues_in(*texts: str, stem: str = "cues") -> set[str]:
    words = (words_of(split_humps(text[:_LONGEST])) for text in texts)
    return {cue for each in words for hit in phrases_of(stem).among(each) for cue in hit.meanings}


def opens_with(text: str, cue: str) -> bool:
    return any(hit.start == 0 and cue in hit.meanings for hit in phrases_of().among(words_of(text)))


def is_only(text: str, *cues: str) -> bool:
    """Whether no word of the text is left without the cues' phrases."""
    return not any(map(str.isalpha, trimmed(text, *cues)))


def trimmed(text: str, *cues: str) -> str:
    """The text without the cues' phrases, and without punctuation, at either end."""
    hits = [
        hit
        for hit in phrases_of().find(text)
        if not set(cues).isdisjoint(hit.meanings)
        and not _HYPHENED.search(text[max(0, hit.start - 2) : hit.end + 2])
    ]
    start, end = 0, len(text)
    for hit in hits:
        if not words_of(text[start : hit.start]):
            start = hit.end
    for hit in reversed(hits):
        if not words_of(text[hit.end : end]):
            end = hit.start
    letters = [place for place in range(start, end) if text[place].isalnum()]
    return text[letters[0] : letters[-1] + 1] if letters else ""
