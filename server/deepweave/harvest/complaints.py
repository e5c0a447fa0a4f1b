"""Recognises the error message that a site gives, with the status of success, in place of results."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from deepweave.errors import FetchError
from deepweave.harvest.fetching.content import Content, cues_of
from deepweave.ontology import words_of
from deepweave.pages import Page

_MOST_WORDS = 40


class ComplaintError(FetchError):
    """It may be about this one query, so it says nothing of the source's other searches."""


def complaint_in(page: Page, typed: Iterable[str], standing: Collection[str]) -> str | None:
    """Neither what was `typed` nor the `standing` texts of the form's own page are a message.

    Markup is no sign: "nothing found" is often dressed as an error or an alert.
    """
    echoes = [echo for value in typed if "error" in cues_of(echo := " ".join(words_of(value)))]
    messages = []
    for node in Content(page).prose:
        words = " ".join(words_of(node.text))
        for echo in echoes:
            words = words.replace(echo, " ")
        if node.text not in standing and len(words.split()) <= _MOST_WORDS and "error" in cues_of(words):
            messages.append(node.text)
    return max(messages[:2], key=len, default=None)  # the first may be only a heading
