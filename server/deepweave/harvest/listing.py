"""One page of results, and what it says of the results that it does not show."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from deepweave.annotation import Analysis, AnnotatedRecord, Annotation, link_of
from deepweave.ontology import Ontology, cue_phrases, words_of
from deepweave.pages import Document, Page, text_of
from deepweave.records import Context, Form, fitted_ranker, rate_readings
from deepweave.records.cues import RANGE_OF

_TEXTS_ABOVE = 40
_MOST_NODES = 12  # of a line whose number is in an element of its own
_MOST_WORDS = 24
_MOST_DIGITS = 9
_QUOTED = re.compile(r"""["“„«‘].{0,300}["“”»’]""")  # the query, which may be a number
_GROUPING = re.compile(r"(?<=\d)[.,'\s](?=\d{3}\b)")
_SCROLLING = re.compile(r"""infinite.?scroll|IntersectionObserver|onscroll|["']scroll["']""", re.IGNORECASE)
_LOADING = re.compile(r"\bfetch\(|XMLHttpRequest|\$\.(?:ajax|get|post)")


@dataclass(frozen=True)
class ResultPage:
    document: Document  # without secrets, and with any detail pages: this is what to ingest
    page: Page
    annotation: Annotation  # of the list alone
    analysis: Analysis | None  # None if a wrapper read it
    total: int | None  # of the search's results, if the page says
    fresh: tuple[int, ...] = ()  # the places of the records that no earlier page had
    number: int = 1  # among the search's pages


def sameness(record: AnnotatedRecord, ontology: Ontology | None) -> str:
    """Equal for a record that a later page lists again."""
    said = f"{record.text} {link_of(record, ontology)}".encode(errors="replace")
    return hashlib.blake2b(said, digest_size=8).hexdigest()


def is_about_one(result: ResultPage) -> bool:
    """By its reading, or since reviews follow its one record and it counts no more results."""
    if len(records := result.annotation.records) != 1:
        return False
    context, analysis = Context(result.page, None), result.analysis
    readings = analysis.readings if analysis else rate_readings(context, fitted_ranker())
    if readings[0].reading.form is Form.DETAIL:
        return True
    start = context.outline.texts_before[records[0].place[0]]
    return (result.total or 1) == 1 and context.texts_until("reviews", start) is not None


def stated_total(context: Context, records: Sequence[AnnotatedRecord]) -> int:
    """The number of results that the page claims, or 0. Of several, the least is the safest."""
    outline = context.outline
    first = outline.texts_before[records[0].place[0]]
    totals: list[int] = []
    for node in outline.texts[max(0, first - _TEXTS_ABOVE) : first]:
        line = node.parent
        if line and not (node.hidden or outline.links[node.index] or context.region(node).lean < 0):
            is_short = line.end - line.index <= _MOST_NODES
            totals += _totals(text_of(outline.nodes[line.index : line.end]) if is_short else node.text)
    return min((total for total in totals if total >= len(records)), default=0)


def _totals(line: str) -> Iterator[int]:
    line = _GROUPING.sub("", _QUOTED.sub("", line))
    if (found := RANGE_OF.search(line)) and len(found[3]) <= _MOST_DIGITS:
        yield int(found[3])
    elif len(words := words_of(line)) <= _MOST_WORDS:
        for hit in cue_phrases().among(words):
            if "results" in hit.meanings or "finding" in hit.meanings:
                after = words[hit.end : hit.end + ("finding" in hit.meanings)]
                near = (*words[max(0, hit.start - 3) : hit.end], *after)
                yield from (int(word) for word in near if word.isdecimal() and len(word) <= _MOST_DIGITS)


def loads_on_scrolling(page: Page) -> bool:
    scripts = (script.text() for script in page.dom.css("script:not([src])"))
    return any(_SCROLLING.search(script) and _LOADING.search(script) for script in scripts)
