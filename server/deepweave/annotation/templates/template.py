"""A template: what the search found on some pages, in a form that is quick to apply to further ones."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from deepweave.annotation.pipeline import Analysis, Method, analyse, records_of_part
from deepweave.annotation.results import AnnotatedRecord, Annotation
from deepweave.annotation.templates.learning import learn_namer
from deepweave.annotation.templates.naming import Namer, completed
from deepweave.annotation.templates.trial import is_faithful
from deepweave.pages.templates import Signature, signature_of
from deepweave.records import Form, Glance, Rated, support
from deepweave.records.frames import Frame, Framed, learn_frame, reading_of
from deepweave.records.strays import without_strays

_FEWEST_LISTS = 3
_PEERS = 4
_MOST_SEARCHED = 0.6  # of a page's records; with more, searching them all costs about the same
_TEXTS_AT_EACH_EDGE = 15

_Replayed = list[AnnotatedRecord | None]


@dataclass(frozen=True)
class Template:
    frame: Frame
    certainty: float  # how sure the search was of the samples' records
    signature: Signature
    edges: frozenset[str]  # the first and last of the texts that all samples have
    namer: Namer | None = None

    def analyse(self, glance: Glance, min_confidence: float) -> Analysis | None:
        """None for a page that does not fit. Records that hold something new get their columns named anew."""
        if not (framed := self.frame.find(glance, self.namer.constants if self.namer else {})):
            return None
        replayed: _Replayed = self.namer.replay(framed, glance) if self.namer else [None] * len(framed)
        if not all(replayed):
            known = Rated(reading_of(framed, glance), {}, self.certainty)
            context = glance.context
            if known.reading.total(context.evidence.adverts) or without_strays([known], context) != [known]:
                return None  # whether they are results is for the search to say
            if not _is_worth_finishing(replayed, glance):
                return analyse(context, min_confidence, Method(), known)
            self._finish(replayed, framed, glance, min_confidence)
        return Analysis(Annotation(tuple(completed(list(filter(None, replayed)), glance))), [])

    def _finish(
        self, replayed: _Replayed, framed: list[Framed], glance: Glance, min_confidence: float
    ) -> None:
        numbers = _to_search(replayed)
        part = Rated(reading_of([framed[number] for number in numbers], glance), {}, self.certainty)
        for number, record in zip(
            numbers, records_of_part(glance.context, min_confidence, part), strict=True
        ):
            replayed[number] = replayed[number] or record


def _to_search(replayed: _Replayed) -> list[int]:
    """The records that were not named, and the first few, which show what is usual in their columns."""
    return [number for number, record in enumerate(replayed) if record is None or number < _PEERS]


def _is_worth_finishing(replayed: _Replayed, glance: Glance) -> bool:
    """Without a domain, a column's name depends on the page's other columns."""
    return glance.lexicon is not None and len(_to_search(replayed)) <= _MOST_SEARCHED * len(replayed)


def learn_template(samples: Sequence[tuple[Glance, Analysis]]) -> Template | None:
    """None unless it gives the samples' own records, and none where they have none."""
    lists = [(glance, each) for glance, each in samples if each.readings[0].reading.form is Form.LIST]
    if len(lists) < _FEWEST_LISTS:
        return None
    frame = learn_frame([(glance, each.readings[0].reading) for glance, each in lists])
    if frame is None or any(
        len(frame.find(glance, {})) not in (0, len(each.annotation.records)) for glance, each in samples
    ):
        return None
    certainty = fmean(support(a.readings[0].reading, a.readings, glance.context) for glance, a in lists)
    template = Template(frame, certainty, signature_of(lists[0][0].page), _edges([g for g, _ in lists]))
    namer = learn_namer(frame, lists)
    return replace(template, namer=namer) if namer and is_faithful(namer, frame, lists) else template


def _edges(pages: Sequence[Glance]) -> frozenset[str]:
    common = set(pages[0].flat.texts).intersection(*(page.flat.texts for page in pages))
    texts = [text for text in pages[0].flat.texts if text and text in common]
    return frozenset(texts[:_TEXTS_AT_EACH_EDGE] + texts[-_TEXTS_AT_EACH_EDGE:])
