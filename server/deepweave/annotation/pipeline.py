"""One page in, its annotated records out."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cache, partial

from deepweave.annotation.assembly import Named, assemble
from deepweave.annotation.headings import with_stated_values
from deepweave.annotation.model import Model, fitted_model
from deepweave.annotation.plain import name_plainly
from deepweave.annotation.results import AnnotatedRecord, Annotation
from deepweave.annotation.search import BEAM, Naming, Search
from deepweave.annotation.table import Table, build_table
from deepweave.annotation.trial import after_trial, judge_trial
from deepweave.ontology import Ontology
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
from deepweave.records.stated import by_denial, by_stated_count
from deepweave.records.strays import without_strays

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
    readings: list[Rated]  # the chosen one first; none where a template read the page
    records: list[Record] = field(default_factory=list)
    table: Table | None = None
    namings: list[list[Naming]] = field(default_factory=list)  # for each record
    accepted: list[list[Naming]] = field(default_factory=list)  # those that were sure enough


def annotate_page(page: Page, ontology: Ontology | None, min_confidence: float = 0.5) -> Annotation:
    return analyse(Context.of(page, ontology), min_confidence, Method()).annotation


def analyse(context: Context, min_confidence: float, method: Method, known: Rated | None = None) -> Analysis:
    """A reading that is `known` spares the search for one."""
    readings, lexicon = [known] if known else rate_readings(context, method.ranker), context.lexicon
    named = cache(partial(name_columns, context, method, readings))  # a trial may have done it
    if lexicon and not known:
        readings = after_trial(
            readings, context, lambda tried: judge_trial(named(tried)[1], lexicon.ontology)
        )
    if not (known or method.form):
        readings = by_stated_count(by_denial(readings, context), context)
    if method.form:
        readings = sorted(readings, key=lambda rated: rated.reading.form is not method.form)
    readings = by_known_shape(readings if known else without_strays(readings, context), context)
    reading = readings[0].reading
    if not reading.spans:
        return Analysis(Annotation((), why_empty(context)), readings)
    if lexicon is None:
        records = cut_records(reading, context, readings)
        return Analysis(Annotation(tuple(name_plainly(records, reading.form, context))), readings, records)
    table, namings = named(reading)
    sure = sure_enough(namings, min_confidence, support(reading, readings, context))
    annotated = assemble(table.records, named_fragments(sure), table.leads, lexicon)
    annotated = with_stated_values(annotated, lambda: context, lexicon)
    return Analysis(Annotation(tuple(annotated)), readings, table.records, table, namings, sure)


def records_of_part(context: Context, min_confidence: float, part: Rated) -> list[AnnotatedRecord]:
    """Some of a list's records, without what its headings state."""
    table, namings = name_columns(context, Method(), [], part.reading)
    sure = sure_enough(namings, min_confidence, part.probability)
    return assemble(table.records, named_fragments(sure), table.leads, table.lexicon)


def sure_enough(namings: list[list[Naming]], least: float, of_records: float) -> list[list[Naming]]:
    """A value is no surer than its record."""

    def kept(row: list[Naming]) -> list[Naming]:
        # A list price goes with a doubtful price: left alone, it would pass for the price.
        doubtful = {n.option.attribute.name for n in row if n.confidence < least}
        return [
            Naming(option, log_odds, confidence * of_records)
            for option, log_odds, confidence in row
            if confidence >= least and option.attribute.exceeds not in doubtful
        ]

    return list(map(kept, namings))


def named_fragments(namings: list[list[Naming]]) -> list[list[Named]]:
    return [
        [(each.attribute, each.column, each.column.by_record[number], sure) for each, _, sure in row]
        for number, row in enumerate(namings)
    ]


def name_columns(
    context: Context, method: Method, readings: list[Rated], reading: Reading
) -> tuple[Table, list[list[Naming]]]:
    assert context.lexicon
    table = build_table(cut_records(reading, context, readings), reading.form, context, context.lexicon)
    search = Search(table.options, context.lexicon.ontology, method.model, method.beam)
    return table, search.name_records(len(table.records))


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
