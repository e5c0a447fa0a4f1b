"""A template: what the search found on some pages, in a form that is quick to apply to further ones."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from deepweave.annotation.pipeline import Analysis, Method, analyse
from deepweave.annotation.results import AnnotatedRecord, Annotation
from deepweave.annotation.templates.naming import Namer, learn_namer
from deepweave.pages import folder_of
from deepweave.records import Context, Form, Rated, support
from deepweave.records.frames import Frame, learn_frame

_FEWEST_LISTS = 3
_LEAST_AGREEMENT = 0.98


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
        if self.namer and (records := self.namer.annotate(reading, context)):
            return Analysis(Annotation(tuple(records)), [known])
        # Whether a marked record is an advert is for the search to say.
        return (
            None
            if reading.total(context.evidence.adverts)
            else analyse(context, min_confidence, Method(), known)
        )


@dataclass(frozen=True)
class Templates:
    known: Mapping[str, Sequence[Template]]  # by host, or else folder

    def analyse(self, context: Context, min_confidence: float) -> Analysis:
        """By a template that fits, or else by the search."""
        host, path = context.page.host, context.page.document.path
        for template in self.known.get(host or folder_of(path and path.parent), ()) if self.known else ():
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
    agreements = [
        _values(searched).get(name) == _values(replayed).get(name)
        for context, analysis in lists
        if (records := namer.annotate(analysis.readings[0].reading, context))
        for searched, replayed in zip(analysis.annotation.records, records, strict=True)
        for name in {*searched.values, *replayed.values}
    ]
    return (
        replace(template, namer=namer) if agreements and fmean(agreements) >= _LEAST_AGREEMENT else template
    )


def _finds_no_more(frame: Frame, context: Context, analysis: Analysis) -> bool:
    found = frame.reading(context)
    return found is None or len(found.spans) == len(analysis.annotation.records)


def _values(record: AnnotatedRecord) -> dict[str, list[object]]:
    return {name: [value.typed for value in values] for name, values in record.values.items()}
