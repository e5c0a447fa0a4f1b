"""From records whose values are located to a wrapper."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from statistics import fmean

from deepweave.annotation.finding import Miss
from deepweave.errors import ExamplesError
from deepweave.ontology import Ontology
from deepweave.values import Hints, Kind
from deepweave.wrappers.fitting import FieldFitter
from deepweave.wrappers.learners import Trial
from deepweave.wrappers.meanings import declared_meaning, inferred_meanings
from deepweave.wrappers.model import Labelled, Meaning, RecordRule, Wrapper, pages_of
from deepweave.wrappers.redesign import with_fingerprint
from deepweave.wrappers.rules import anchored, extra_records, learn_rule, tightened
from deepweave.wrappers.selectors import PathFinder
from deepweave.wrappers.sightings import Sightings, sight
from deepweave.wrappers.specimens import Specimens
from deepweave.wrappers.spreading import Labels, spread
from deepweave.wrappers.swaps import traits_of

_NUMERIC = frozenset(
    {Kind.MONEY, Kind.QUANTITY, Kind.DECIMAL, Kind.PERCENT, Kind.YEAR, Kind.DATE, Kind.TIME, Kind.ISBN}
)
_MOST_FIELDS = 0.7
_MOST_STUDIED = 60  # records


@dataclass(frozen=True)
class Lesson:
    wrapper: Wrapper
    trials: list[Trial]  # each the mean over the fields that it was tried on
    labelled: list[Labelled]  # the given records, and those found to be like them
    attainable: float = 1  # the F1 if all forms of a value are learned that are common enough to be held out
    misses: list[Miss] = field(default_factory=list)  # values that are not on their pages
    unlearned: list[Miss] = field(default_factory=list)  # values that are, but that the wrapper does not give

    @property
    def f1(self) -> float:
        return self.wrapper.f1


def train(records: Sequence[Labelled], ontology: Ontology | None = None, *, compare: bool = False) -> Lesson:
    """`records` are all those of some pages, in page order. A page about one thing has its body as record."""
    pages = pages_of(records)
    specimens, paths = Specimens(pages), PathFinder([page.dom for page in pages])
    names = dict.fromkeys(name for record in records for name in record.values)
    sightings = {name: found for name in names if (found := sight(name, records, specimens.dom))}
    if not sightings:
        raise ExamplesError("none of the examples' values is on its page")
    meanings = _meanings(records, sightings, ontology)
    for name, found in sightings.items():
        if meanings[name].kind in _NUMERIC:
            texts = [each.text for candidates in found.candidates.values() for each in candidates]
            sightings[name] = found._replace(cut=found.cut.guarded(texts))
    is_list = any(record.nodes[0].parent for record in records)
    labels: dict[str, Labels] = {name: each.candidates for name, each in sightings.items()}
    rule, studied = None, [record for record in records if record.given]
    if is_list:
        records, sightings = tightened(records, sightings)
        rule = learn_rule(records, specimens, paths)
        extras = extra_records(rule, records, pages)
        studied = _sample([*records, *extras])
        labels = spread(studied, sightings, meanings, specimens)
        others = _no_records(studied, extras, rule, labels)
        for other, labelled in product(others, labels.values()):
            labelled.pop(other, None)
        rule = replace(rule, strict=bool(others) or rule.siblings > 1)
    fitter = FieldFitter(studied, labels, sightings, specimens, paths, is_list, compare)
    fitted = [fitter.fit(name, sightings[name], meanings[name]) for name in sightings]
    found_again = [_relabelled(record, labels, sightings) for record in studied]
    shown = {name: [text for each in found_again for text in each.shown.get(name, ())] for name in sightings}
    fields = tuple(replace(each.field, traits=traits_of(shown[each.field.name])) for each in fitted)
    wrapper = Wrapper(
        fields,
        rule and anchored(rule, records, fields),
        next((page.host for page in pages if page.host), ""),
        ontology.name if ontology else None,
        round(fmean(each.chosen.f1 for each in fitted), 4),
    )
    trials = _pooled([trial for each in fitted for trial in each.trials])
    attainable = fmean(each.attainable for each in fitted)
    return Lesson(
        with_fingerprint(wrapper, records), trials, [r for r in found_again if r.values], attainable
    )


def _meanings(
    records: Sequence[Labelled], sightings: dict[str, Sightings], ontology: Ontology | None
) -> dict[str, Meaning]:
    rows = [
        {
            name: [text for each in found.candidates.get(record, ()) for text in found.cut(each.text)]
            for name, found in sightings.items()
        }
        for record in records
        if record.given
    ]
    if ontology:
        meanings = {name: declared_meaning(name, ontology) for name in sightings}
    else:
        sources = {name: found.source for name, found in sightings.items()}
        meanings = inferred_meanings(rows, sources, Hints(records[0].page.language, records[0].page.host))
    return {
        name: meaning._replace(
            many=meaning.many or any(len(row[name]) > 1 for row in rows),
            exceeds=meaning.exceeds if meaning.exceeds in meanings else None,
        )
        for name, meaning in meanings.items()
    }


def _no_records(
    records: list[Labelled], extras: list[Labelled], rule: RecordRule, labels: dict[str, Labels]
) -> list[Labelled]:
    """Rows without a name of their own may be headings: all emphasised, or like only a field or two."""
    if all(path[-1].classes for path in rule.paths) or len(labels) == 1:
        return []
    values = {r: [each for found in labels.values() for each in found.get(r, ())[:1]] for r in records}
    stressed = [r for r, own in values.items() if len(own) > 1 and all(each.is_stressed for each in own)]
    usual = [found for found in labels.values() if all(r in found for r in records if r.given)]
    least = max(2, _MOST_FIELDS * len(usual))
    sparse = [extra for extra in extras if 0 < len(values.get(extra, ())) < least]
    return sparse + ([] if any(record.given for record in stressed) else stressed)


def _sample(records: list[Labelled]) -> list[Labelled]:
    """The given records, and of the others one of each build before a second of any."""
    seen: Counter[frozenset[tuple[str, str]]] = Counter()
    turns = {}
    for record in records:
        build = frozenset((node.tag, node.get("class")) for node in record.inside)
        seen[build] += 1
        turns[record] = 0 if record.given else seen[build]
    kept = set(sorted(records, key=turns.__getitem__)[: _MOST_STUDIED + sum(each.given for each in records)])
    return [record for record in records if record in kept]


def _relabelled(record: Labelled, labels: dict[str, Labels], sightings: dict[str, Sightings]) -> Labelled:
    values, shown = {}, {}
    for name, found in labels.items():
        pairs = [
            (node, text)
            for each in found.get(record, ())
            if (node := record.page.node_of(each.first if len(each.nodes) == 1 else each.element))
            for text in sightings[name].cut(each.text)
        ]
        if pairs:
            values[name], shown[name] = [node for node, _ in pairs], [text for _, text in pairs]
    return replace(record, values=values, shown=shown)


def _pooled(trials: list[Trial]) -> list[Trial]:
    by_learner: dict[str, list[Trial]] = {}
    for trial in trials:
        by_learner.setdefault(trial.learner, []).append(trial)
    return [
        Trial(
            learner,
            fmean(each.precision for each in own),
            fmean(each.recall for each in own),
            fmean(each.f1 for each in own),
            sum(each.seconds for each in own),
        )
        for learner, own in by_learner.items()
    ]
