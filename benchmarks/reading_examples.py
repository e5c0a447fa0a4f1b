"""Training examples for the choice of a reading: corpus pages, and copies of them with other results."""

from __future__ import annotations

import random
from collections.abc import Iterator
from dataclasses import dataclass
from math import inf
from pathlib import Path
from typing import NamedTuple

from corpus import Labelled, labelled_pages
from page_edits import edited
from reading_merits import judge, merits_of

from deepweave.ontology import Lexicon, lexicon_of, load_cues, load_ontology
from deepweave.pages import Page
from deepweave.records import Context, Reading, fitted_ranker
from deepweave.records.features import Describer, Features
from deepweave.records.proposals import Proposer


@dataclass
class Example:
    source: Labelled
    variant: str
    weight: float
    features: list[Features]
    merits: list[float]
    sketched: set[str]  # the features that the sieve sees
    pivots: list[tuple[Features, float]]  # each group of them, with the merit of its best list


class Case(NamedTuple):
    variant: str
    weight: float
    context: Context
    truth: list
    largest: float = inf  # no right record is much larger
    is_detail: bool = False

    def merits(self, readings: list[Reading]) -> list[float]:
        return merits_of(readings, self.truth, self.is_detail, self.largest)


def examples_of(labelled: Labelled, page: Page) -> list[Example]:
    return [_example(labelled, case) for case in cases_of(labelled, page)]


def _example(labelled: Labelled, case: Case) -> Example:
    proposer, describer = Proposer(case.context, fitted_ranker()), Describer(case.context)
    readings = proposer.all_readings()
    describer.consider(readings)
    has_list = len(case.truth) > 1 and case.variant != "rendered"
    judged = list(dict.fromkeys(readings + proposer.lists(inf))) if has_list else readings
    merits = dict(zip(judged, case.merits(judged), strict=True))
    return Example(
        labelled,
        case.variant,
        case.weight,
        list(map(describer.describe, readings)),
        [merits[reading] for reading in readings],
        {*describer.of_page, *(name for sketch in describer.sketches.values() for name in sketch)},
        [
            (proposer.groups[group], max(map(merits.__getitem__, lists), default=0.0))
            for group, lists in proposer.cuts.items()
            if has_list
        ],
    )


def _every_reading(context: Context) -> list[Reading]:
    proposer = Proposer(context, fitted_ranker())
    return [*proposer.all_readings(), *proposer.lists(inf)]


def cases_of(labelled: Labelled, page: Page) -> Iterator[Case]:
    kind, lexicon = labelled.truth["kind"], labelled.lexicon
    whole = Case(
        "as saved", 1.0, Context(page, lexicon), labelled.records, _largest_record(labelled), kind == "detail"
    )
    if page.nodes[0].box:  # cutting results out would leave its boxes wrong
        yield whole._replace(variant="rendered", weight=0.5)
        return
    yield whole._replace(weight=2.0 if kind in ("one", "none") else 1.0)  # real ones are scarce
    if lexicon:
        yield whole._replace(variant="no domain", weight=0.3, context=Context(page, None))
    chance = random.Random(labelled.site + str(len(page.nodes)))
    if kind == "detail":
        yield from _from_detail(whole, chance)
    if kind != "many":
        return
    readings = _every_reading(whole.context)
    merits = whole.merits(readings)
    best = readings[merits.index(max(merits))]
    products, money = lexicon_of(load_ontology("products")), whole.context.evidence.money
    is_shop = not lexicon and sum(money[b] > money[a] for a, b in best.ranges) > 0.7 * len(best.spans) > 0
    # A page's results are its results even where they show little of the domain that the user named.
    if is_shop or (labelled.domain != "products" and len(page.nodes) % 3 == 0):
        yield whole._replace(variant="another domain", weight=0.3, context=Context(page, products))
    if max(merits) == 1 and len(best.spans) == len(labelled.records):
        for case in _from_list(whole, best, products if is_shop else lexicon, chance):
            share = 1.0 if case.context.lexicon else 0.3 if len(case.truth) > 1 else 0.125
            yield case._replace(weight=case.weight * share)


def _from_detail(whole: Case, chance: random.Random) -> Iterator[Case]:
    page, lexicon, outline = whole.context.page, whole.context.lexicon, whole.context.outline
    if whole.context.items:
        yield whole._replace(variant="no markup", weight=0.5, context=_without_markup(page, lexicon))
    if not (lexicon and whole.context.headline):
        return
    # Without its subject, a shop's page is as it would be for a search that found nothing.
    blocks = [
        node
        for node in whole.context.headline[0].ancestors()
        if outline.size_of((node.index, node.end)) < 0.7 * outline.size[-1]
    ]
    money = whole.context.evidence.money
    for block in blocks[-1:]:
        first, last = outline.text_range((block.index, block.end))
        if money[last] > money[first]:
            said = [chance.choice(load_cues()["noResults"])] * (chance.random() < 0.2)
            rest = _without_markup(edited(page, {block.index}, {block: said}, {}), lexicon)
            rest.headline = None  # what is left may still be about the subject
            yield Case("no subject", 0.3, rest, [])


def _without_markup(page: Page, lexicon: Lexicon | None) -> Context:
    context = Context(page, lexicon)
    context.items = []
    return context


def _from_list(whole: Case, best: Reading, lexicon: Lexicon | None, chance: random.Random) -> Iterator[Case]:
    page, outline, total = whole.context.page, best.outline, len(best.spans)
    nothing, others, advert = (
        chance.choice(load_cues()[cue]) for cue in ("noResults", "recommendation", "advert")
    )
    counts = {outline.texts[place].index for place in whole.context.cues.get("count", ())}

    def cut(
        variant: str, results: int, rest: int = 0, said: tuple[str, ...] = (), paid: bool = False
    ) -> Case:
        """Keeps some records as results, after `rest` that are none."""
        first = chance.randrange(total - results - rest + 1)
        kept = range(first, first + rest + results)
        dropped = {i for n, span in enumerate(best.spans) if n not in kept for i in range(*span)}
        copy = edited(
            page,
            dropped | counts if nothing in said else dropped,  # a page that found nothing counts nothing
            {outline.enclosing(best.extent): said},
            {outline.nodes[best.spans[n][0]]: [advert] for n in kept[:rest] if paid},
        )
        truth = whole.truth[first + rest : kept.stop]
        largest = max(best.sizes[first + rest : kept.stop], default=inf)
        return Case(variant, 0.2 if paid else 0.4, Context(copy, lexicon), truth, largest)

    yield cut("one", 1)
    yield cut("none", 0, said=(nothing,) * (chance.random() < 0.7 or not lexicon))
    if (few := chance.choice((2, 2, 3, 4))) < total:
        yield cut("few", few)
    if (rest := chance.choice((1, 3, 4, 6))) < total and (lexicon or chance.random() < 0.4):
        yield cut("none but others", 0, rest, (nothing, others))
    if (rest := chance.choice((1, 2, 3, 4))) < total and lexicon:
        results = chance.choice((0, 0, 1, total - rest))
        yield cut("adverts", results, rest, paid=True)


def _largest_record(labelled: Labelled) -> float:
    """The size of the records on the page that a one-result page was cut from."""
    if not (labelled.truth.get("derived") and labelled.records):
        return inf
    path = str(Path(labelled.path).with_name("page.html"))
    whole = next(other for other in labelled_pages(labelled.suite) if other.path == path)
    readings = _every_reading(Context(whole.page(), whole.lexicon))
    return max(max(readings, key=lambda reading: judge(reading, whole.records)).sizes)
