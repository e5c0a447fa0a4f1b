"""Builds a domain in rounds: annotate the pages, match their columns across sites, learn from the matches."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from deepweave.annotation import Method, analyse
from deepweave.errors import ExamplesError, OntologyError
from deepweave.evolution.building.columns import Sheet, sheet_of
from deepweave.evolution.building.compiling import compile_attributes
from deepweave.evolution.building.discovery import discover, is_shown
from deepweave.evolution.building.drafts import DERIVED, Draft
from deepweave.evolution.building.examples import Example
from deepweave.evolution.building.locating import Miss
from deepweave.evolution.building.matching import match
from deepweave.evolution.building.merging import with_forms, with_stock
from deepweave.evolution.building.names import rename_price
from deepweave.evolution.building.seeding import Seeds
from deepweave.evolution.changes import AddMarker, apply
from deepweave.evolution.learning import Observation, express, observe
from deepweave.ontology import Attribute, Ontology, lexicon_of, normalised
from deepweave.pages import Page
from deepweave.records import Context

ROUNDS = 4
_DISCOVERY_ROUND = 2
_MOST_MISSES_QUOTED = 3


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
    on_page: Callable[[], object] = lambda: None,
) -> Built:
    """`header` with the attributes that the samples show. Each of them is read `ROUNDS` times."""
    seeds = Seeds([(sample.page, sample.examples) for sample in samples])
    if seeds.misses and not seeds.any_found:
        quoted = "; ".join(map(str, seeds.misses[:_MOST_MISSES_QUOTED]))
        raise ExamplesError(f"no value of the examples is on its page: {quoted}")
    drafts = with_stock(with_forms(seeds.drafts(), form_fields))
    sheets: list[Sheet] = []
    observations: list[Observation] = []
    for number in range(1, ROUNDS + 1):
        lexicon = lexicon_of(replace(header, attributes=compile_attributes(drafts, sheets)))
        sheets = []
        for page, source, _ in samples:
            analysis = analyse(Context(page, lexicon), 0.5, Method())
            observations += observe(analysis, source) if number == ROUNDS else ()
            if sheet := sheet_of(analysis, source):
                seeds.mark_columns(page, sheet, drafts)
                sheets.append(sheet)
            on_page()
        match(sheets, drafts)
        if number == _DISCOVERY_ROUND:
            drafts += discover(sheets, drafts)
        drafts = [draft for draft in drafts if is_shown(draft, drafts, sheets)]
    rename_price(drafts)
    if all(draft.given.kind in DERIVED for draft in drafts):
        raise OntologyError(
            "the pages show no results and no search form to build from; "
            "`deepweave inspect PAGE` says how a page is read"
        )
    ontology = normalised(replace(header, attributes=compile_attributes(drafts, sheets)))
    # Matching has judged labels and values on more evidence than one page's annotation has.
    learned = (each.change for each in express(observations, ontology) if each.doubt is None)
    ontology = apply(ontology, [change for change in learned if isinstance(change, AddMarker)])
    return Built(ontology, seeds.misses, drafts, sheets)
