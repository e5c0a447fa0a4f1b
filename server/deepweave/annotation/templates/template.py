"""A template: what the search found on some pages, in a form that is quick to apply to further ones."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from deepweave.annotation.pipeline import (
    Analysis,
    Method,
    analyse,
    name_columns,
    named_fragments,
    sure_enough,
)
from deepweave.annotation.results import AnnotatedRecord, Annotation
from deepweave.annotation.templates.naming import Namer, Replay, learn_namer
from deepweave.pages import site_of
from deepweave.records import Context, Form, Rated, Reading, support
from deepweave.records.frames import Frame, learn_frame

_FEWEST_LISTS = 3
_LEAST_AGREEMENT = 0.98
_PEERS = 4
_MOST_SEARCHED = 0.6  # of a page's records; with more, searching them all costs about the same


@dataclass(frozen=True)
class Template:
    frame: Frame
    certainty: float  # how sure the search was of the samples' records
    namer: Namer | None = None

    def analyse(self, context: Context, min_confidence: float) -> Analysis | None:
        """None for a page that does not fit. Records that hold something new get their columns named anew."""
        if (reading := self.frame.reading(context)) is None:
            return None
        known = Rated(reading, {}, self.certainty)
        replay = self.namer.replay(reading, context) if self.namer else None
        if replay is None or None in replay.named:
            if reading.total(context.evidence.adverts):  # whether they are paid for is for the search to say
                return None
            if replay is None or not _is_worth_finishing(replay):
                return analyse(context, min_confidence, Method(), known)
            self._finish(replay, reading, context, min_confidence)
        return Analysis(Annotation(tuple(replay.annotated(reading.form, context))), [known])

    def _finish(self, replay: Replay, reading: Reading, context: Context, min_confidence: float) -> None:
        numbers = _to_search(replay)
        part = Reading(reading.form, tuple(reading.spans[number] for number in numbers), context.outline)
        table, namings = name_columns(context, Method(), [], part)
        rows = named_fragments(sure_enough(namings, min_confidence, self.certainty))
        for number, record, row in zip(numbers, table.records, rows, strict=True):
            if replay.named[number] is None:
                replay.named[number], replay.records[number].cells[:] = row, record.cells


def _to_search(replay: Replay) -> list[int]:
    """The records that were not named, and the first few, which show what is usual in their columns."""
    return [number for number, row in enumerate(replay.named) if row is None or number < _PEERS]


def _is_worth_finishing(replay: Replay) -> bool:
    return len(_to_search(replay)) <= _MOST_SEARCHED * len(replay.named)


@dataclass(frozen=True)
class Templates:
    known: Mapping[str, Sequence[Template]]  # by host, or else folder

    def analyse(self, context: Context, min_confidence: float) -> Analysis:
        """By a template that fits, or else by the search."""
        for template in self.known.get(site_of(context.page), ()) if self.known else ():
            if analysis := template.analyse(context, min_confidence):
                return analysis
        return analyse(context, min_confidence, Method())


def learn_template(samples: Sequence[tuple[Context, Analysis]]) -> Template | None:
    """None unless it gives the samples' own records, and none where they have none."""
    lists = [(context, each) for context, each in samples if each.readings[0].reading.form is Form.LIST]
    if len(lists) < _FEWEST_LISTS:
        return None
    frame = learn_frame([(context, each.readings[0].reading) for context, each in lists])
    if frame is None or not all(_finds_no_more(frame, *sample) for sample in samples):
        return None
    certainty = fmean(support(each.readings[0].reading, each.readings, context) for context, each in lists)
    template = Template(frame, certainty)
    if (lexicon := lists[0][0].lexicon) is None:
        return template
    namer = learn_namer([analysis for _, analysis in lists], lexicon)
    agreements, useful = [], 0
    for context, analysis in lists:
        replay = namer.replay(analysis.readings[0].reading, context)
        useful += None not in replay.named or _is_worth_finishing(replay)
        records = zip(analysis.annotation.records, replay.annotated(Form.LIST, context), strict=True)
        for pair, row in zip(records, replay.named, strict=True):
            searched, replayed = map(_values, pair)
            if row is not None:
                agreements += [searched.get(name) == replayed.get(name) for name in searched | replayed]
    is_faithful = agreements and fmean(agreements) >= _LEAST_AGREEMENT
    return replace(template, namer=namer) if useful and is_faithful else template


def _finds_no_more(frame: Frame, context: Context, analysis: Analysis) -> bool:
    found = frame.reading(context)
    return found is None or len(found.spans) == len(analysis.annotation.records)


def _values(record: AnnotatedRecord) -> dict[str, list[object]]:
    return {name: [value.typed for value in values] for name, values in record.values.items()}
