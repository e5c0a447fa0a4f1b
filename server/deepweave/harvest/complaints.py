"""Recognises the error message that a site gives, with the status of success, in place of results."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING

from deepweave.annotation import AnnotatedRecord
from deepweave.errors import FetchError
from deepweave.harvest.fetching.content import Content, cues_of
from deepweave.harvest.listing import ResultPage
from deepweave.ontology import words_of
from deepweave.pages import Page
from deepweave.values import DERIVED_KINDS

if TYPE_CHECKING:
    from deepweave.harvest.site import Site

_MOST_WORDS = 40


class ComplaintError(FetchError):
    """It may be about this one query, so it says nothing of the source's other searches."""


def check_for_complaint(result: ResultPage, site: Site, typed: Iterable[str]) -> None:
    records = result.annotation.records
    if records and not (len(records) == 1 and _is_standing(records[0], site)):
        return
    if said := _complaint_in(result.page, typed, site.hints):
        raise ComplaintError(result.document.name, f'the site answers with an error: "{said[:200]}"')


def _is_standing(record: AnnotatedRecord, site: Site) -> bool:
    """Many sites show the form's page again with the message, and its welcome may pass for a record."""
    if not (site.ontology and site.hints):
        return False
    attributes = site.ontology.by_name
    return all(
        any(value.shown in text for text in site.hints)
        for name, values in record.values.items()
        if name not in attributes or attributes[name].kind not in DERIVED_KINDS
        for value in values
    )


def _complaint_in(page: Page, typed: Iterable[str], standing: Collection[str]) -> str | None:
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
