"""One page in, its annotated records out."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from math import exp

from deepweave.annotation.assembly import assemble
from deepweave.annotation.model import Model, fitted_model
from deepweave.annotation.plain import name_plainly
from deepweave.annotation.results import Annotation
from deepweave.annotation.search import BEAM, Naming, Search
from deepweave.annotation.table import Table, build_table
from deepweave.ontology import Lexicon, Ontology, lexicon_of
from deepweave.pages import Page
from deepweave.records import (
    Context,
    Form,
    Ranker,
    Rated,
    Record,
    best_first,
    cut_records,
    fitted_ranker,
    rate_readings,
)
from deepweave.values import Kind

_FEWEST_TEXTS = 5
# When the ranker is in doubt, its contenders are annotated on trial and the more complete ones gain.
_SETTLED = 0.95
_LEAST_CONTENDER = 0.005
_MOST_CONTENDERS = 6
_TRIAL_RECORDS = 5
_PAR_COMPLETENESS, _AMPLE_COMPLETENESS, _COMPLETENESS_WEIGHT = 0.42, 0.57, 8.0


@dataclass(frozen=True)
class Method:
    """The fitted models and the width of the search. Benchmarks vary them."""

    ranker: Ranker = field(default_factory=fitted_ranker)
    model: Model = field(default_factory=fitted_model)
    beam: int = BEAM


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
        readings = _after_trial(readings, context, lexicon, method)
    reading = readings[0].reading
    if not (records := cut_records(reading, context, readings)):
        return Analysis(Annotation((), _why_empty(context)), readings)
    if lexicon is None:
        return Analysis(Annotation(tuple(name_plainly(records, reading.form, context))), readings)
    table, namings = _name_columns(records, reading.form, context, lexicon, method)
    sure = [[naming for naming in row if naming.confidence >= min_confidence] for row in namings]
    return Analysis(Annotation(tuple(assemble(table, sure))), readings, table, namings)


def _name_columns(
    records: list[Record], form: Form, context: Context, lexicon: Lexicon, method: Method
) -> tuple[Table, list[list[Naming]]]:
    table = build_table(records, form, context, lexicon)
    return table, Search(table.options, lexicon.ontology, method.model, method.beam).name_records(
        len(records)
    )


def _after_trial(readings: list[Rated], context: Context, lexicon: Lexicon, method: Method) -> list[Rated]:
    form = readings[0].reading.form
    if form is not Form.SINGLE and sum(r.probability for r in readings if r.reading.form is form) > _SETTLED:
        return readings
    ranked = sorted(readings, key=lambda rated: -rated.probability)
    odds = []
    for place, rated in enumerate(ranked):
        reading, completeness = rated.reading, 0.0
        if reading.form is Form.EMPTY:
            completeness = _PAR_COMPLETENESS
        elif place < _MOST_CONTENDERS and rated.probability >= _LEAST_CONTENDER:
            records = cut_records(replace(reading, spans=reading.spans[:_TRIAL_RECORDS]), context, readings)
            _, namings = _name_columns(records, reading.form, context, lexicon, method)
            completeness = min(completeness_of(namings, lexicon.ontology), _AMPLE_COMPLETENESS)
        odds.append(rated.probability * exp(_COMPLETENESS_WEIGHT * completeness))
    total = sum(odds)
    return best_first(
        [replace(rated, probability=odd / total) for rated, odd in zip(ranked, odds, strict=True)]
    )


def completeness_of(namings: list[list[Naming]], ontology: Ontology) -> float:
    """The share of its attributes that an average record has, the usual ones counting most."""
    derived = (Kind.LINK, Kind.IMAGE, Kind.UNIT)
    weights = {a.name: a.probability**2 for a in ontology.attributes if a.kind not in derived}
    rows = [{naming.option.attribute.name: naming.confidence for naming in row} for row in namings]
    found = sum(weights.get(name, 0.0) * confidence for row in rows for name, confidence in row.items())
    return found / len(rows) / sum(weights.values()) if found else 0.0


def _why_empty(context: Context) -> str:
    texts = context.outline.texts
    for cue, meaning in (("noResults", "the page says"), ("blocked", "it looks like a block page:")):
        if places := context.cues.get(cue):
            return f'{meaning} "{texts[places[0]].text[:100]}"'
    if len(texts) < _FEWEST_TEXTS:
        scripted = context.page.dom.css_first("script") is not None
        return "the page has almost no text" + ("; save it from a browser, after its scripts ran" * scripted)
    wanted = f"results for {context.lexicon.ontology.name}" if context.lexicon else "a list of results"
    return f"nothing on the page looks like {wanted}"
