"""Builds a domain in rounds: annotate the pages, match their columns across sites, learn from the matches."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from deepweave.annotation import Method, analyse
from deepweave.annotation.finding import Miss
from deepweave.errors import ExamplesError, OntologyError
from deepweave.evolution.building.columns import SURE, Sheet, sheet_of
from deepweave.evolution.building.compiling import compile_attributes, settle_kind
from deepweave.evolution.building.discovery import discover
from deepweave.evolution.building.drafts import Draft
from deepweave.evolution.building.matching import match
from deepweave.evolution.building.merging import with_forms, with_stock
from deepweave.evolution.building.names import rename_price
from deepweave.evolution.building.pruning import is_worth_keeping
from deepweave.evolution.building.seeding import Seeds
from deepweave.evolution.building.tempering import is_overlooked, tempered
from deepweave.evolution.changes import AddMarker, apply
from deepweave.evolution.learning import Observation, express, observe
from deepweave.examples import Example
from deepweave.ontology import Attribute, Lexicon, Ontology, lexicon_of, normalised
from deepweave.pages import Page
from deepweave.records import Context

ROUNDS = 4
_DISCOVERY_ROUND = 2
_MOST_MISSES_QUOTED = 3


# Takes a step on a page, or gives None where that fails.
Runner = Callable[[Page, Callable[[Page], Sheet | None]], Sheet | None]


class Sample(NamedTuple):
    page: Page
    source: str
    examples: Sequence[Example] = ()


@dataclass(frozen=True)
class Built:
    ontology: Ontology
    misses: list[Miss]  # the examples' values that their pages lack
    drafts: list[Draft] = field(repr=False)
    sheets: list[Sheet] = field(repr=False)  # of the pages that have records


def build_ontology(
    header: Ontology,
    samples: Sequence[Sample],
    form_fields: Sequence[Attribute] = (),
    run: Runner = lambda page, step: step(page),
) -> Built:
    """`header` with the attributes that the samples show. Each of them is read `ROUNDS` times."""
    seeds = Seeds([(sample.page, sample.examples) for sample in samples])
    if seeds.misses and not seeds.any_found:
        quoted = "; ".join(map(str, seeds.misses[:_MOST_MISSES_QUOTED]))
        raise ExamplesError(f"no value of the examples is on its page: {quoted}")
    drafts = with_stock(with_forms(seeds.drafts(), form_fields))
    sheets: list[Sheet] = []
    notes = _Notes([], [])
    for number in range(1, ROUNDS + 1):
        for draft in drafts:
            settle_kind(draft, drafts)
        lexicon = lexicon_of(replace(header, attributes=compile_attributes(drafts, sheets)))
        noted = notes if number == ROUNDS else None
        found = (run(page, partial(_study, source, lexicon, noted)) for page, source, _ in samples)
        sheets = [sheet for sheet in found if sheet]
        for sheet in sheets:
            seeds.mark_columns(sheet, drafts)
        match(sheets, drafts)
        if number == _DISCOVERY_ROUND:
            drafts += discover(sheets, drafts)
        drafts = [draft for draft in drafts if is_worth_keeping(draft, drafts, sheets)]
    rename_price(drafts)
    if not (sheets or form_fields or seeds.any_found):
        raise OntologyError(
            "the pages show no results and no search form to build from; "
            "`deepweave inspect PAGE` says how a page is read"
        )
    ontology = normalised(replace(header, attributes=compile_attributes(drafts, sheets)))
    # Matching has judged labels and values on more evidence than one page's annotation has.
    learned = (each.change for each in express(notes.observations, ontology) if each.doubt is None)
    ontology = apply(ontology, [change for change in learned if isinstance(change, AddMarker)])
    return Built(tempered(ontology, notes.overlooked), seeds.misses, drafts, sheets)


class _Notes(NamedTuple):
    """What the last round keeps beside its sheets."""

    observations: list[Observation]
    overlooked: list[Page]


def _study(source: str, lexicon: Lexicon, notes: _Notes | None, page: Page) -> Sheet | None:
    analysis = analyse(Context(page, lexicon), SURE, Method())
    if notes:
        notes.observations.extend(observe(analysis, source))
        if is_overlooked(page, analysis):
            notes.overlooked.append(page)
    return sheet_of(analysis, source)
