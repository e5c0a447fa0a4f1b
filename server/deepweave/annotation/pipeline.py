"""One page in, its annotated records out."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import partial

from deepweave.annotation.assembly import assemble
from deepweave.annotation.model import Model, fitted_model
from deepweave.annotation.plain import name_plainly
from deepweave.annotation.results import Annotation
from deepweave.annotation.search import BEAM, Naming, Search
from deepweave.annotation.table import Table, build_table
from deepweave.annotation.trial import Trial, after_trial, judge_trial
from deepweave.ontology import Lexicon, Ontology, lexicon_of
from deepweave.pages import Page
from deepweave.records import (
    Context,
    Form,
    Ranker,
    Rated,
    Reading,
    Record,
    cut_records,
    fitted_ranker,
    rate_readings,
    support,
)
from deepweave.records.shapes import by_known_shape

_FEWEST_TEXTS = 5


@dataclass(frozen=True)
class Method:
    """The fitted models and the width of the search. Benchmarks vary them."""

    ranker: Ranker = field(default_factory=fitted_ranker)
    model: Model = field(default_factory=fitted_model)
    beam: int = BEAM
    form: Form | None = None  # where the caller knows what kind of page it has


@dataclass(frozen=True)
class Analysis:
    """An annotation with the steps that led to it."""

    annotation: Annotation
    readings: list[Rated]  # the chosen one first
    table: Table | None = None
    namings: list[list[Naming]] = field(default_factory=list)  # for each record


def annotate_page(page: Page, ontology: Ontology | None, min_confidence: float = 0.5) -> Annotation:
    return analyse(
        Context(page, lexicon_of(ontology) if ontology else None), min_confidence, Method()
    ).annotation


def analyse(context: Context, min_confidence: float, method: Method) -> Analysis:
    readings, lexicon = rate_readings(context, method.ranker), context.lexicon
    if lexicon:
        readings = after_trial(readings, context, partial(_try, context, lexicon, method, readings))
    if method.form:
        readings = sorted(readings, key=lambda rated: rated.reading.form is not method.form)
    readings = by_known_shape(readings, context)
    reading = readings[0].reading
    if not (records := cut_records(reading, context, readings)):
        return Analysis(Annotation((), why_empty(context)), readings)
    if lexicon is None:
        return Analysis(Annotation(tuple(name_plainly(records, reading.form, context))), readings)
    table, namings = _name_columns(records, reading.form, context, lexicon, method)
    # A value is no surer than its record.
    found = support(reading, readings, context)
    sure = [
        [n._replace(confidence=n.confidence * found) for n in _sure_enough(row, min_confidence)]
        for row in namings
    ]
    return Analysis(Annotation(tuple(assemble(table, sure))), readings, table, namings)


def _sure_enough(row: list[Naming], least: float) -> list[Naming]:
    """A list price goes with a doubtful price: left alone, it would pass for the price."""
    doubtful = {n.option.attribute.name for n in row if n.confidence < least}
    return [n for n in row if n.confidence >= least and n.option.attribute.exceeds not in doubtful]


def _name_columns(
    records: list[Record], form: Form, context: Context, lexicon: Lexicon, method: Method
) -> tuple[Table, list[list[Naming]]]:
    table = build_table(records, form, context, lexicon)
    return table, Search(table.options, lexicon.ontology, method.model, method.beam).name_records(
        len(records)
    )


def _try(
    context: Context, lexicon: Lexicon, method: Method, readings: list[Rated], reading: Reading
) -> Trial:
    records = cut_records(reading, context, readings)
    return judge_trial(_name_columns(records, reading.form, context, lexicon, method)[1], lexicon.ontology)


def why_empty(context: Context) -> str:
    texts = context.outline.texts
    for cue, meaning in (("noResults", "the page says"), ("blocked", "it looks like a block page:")):
        if places := context.cues.get(cue):
            return f'{meaning} "{texts[places[0]].text[:100]}"'
    if len(texts) < _FEWEST_TEXTS:
        scripted = context.page.dom.css_first("script") is not None
        return "the page has almost no text" + ("; save it from a browser, after its scripts ran" * scripted)
    wanted = f"results for {context.lexicon.ontology.name}" if context.lexicon else "a list of results"
    return f"nothing on the page looks like {wanted}"
