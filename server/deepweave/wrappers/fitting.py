"""Fits one field: the paths to its candidates, and the model that picks among them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from deepweave.wrappers.candidates import Candidate
from deepweave.wrappers.cuts import Cut
from deepweave.wrappers.features import FAMILIES, family_of
from deepweave.wrappers.grouping import LEAST_BELIEF, candidates_on, owner_of
from deepweave.wrappers.labels import own_label, wording
from deepweave.wrappers.learners import LEARNERS, NA, Model, Sample, Trial, choose, compare
from deepweave.wrappers.model import Field, Labelled, Meaning
from deepweave.wrappers.selecting import Seen, select_flags
from deepweave.wrappers.selectors import MOST_PATHS, Path, PathFinder, Step, css_of
from deepweave.wrappers.sightings import Sightings
from deepweave.wrappers.specimens import Specimens
from deepweave.wrappers.spreading import Labels

_NAMING = ("itemprop", "label", "header", "class", "id", "parent-class", "before", "starts", "ends")
_USUAL = 0.9
_MOST_RIVALS = 300  # in a record
# scikit-learn takes longer to import than a site to learn, so its learners wait until these two fall short.
_QUICK = LEARNERS[:2]
_GOOD = 0.8  # of the attainable F1


class Fitted(NamedTuple):
    field: Field
    chosen: Trial
    trials: list[Trial]
    attainable: float  # F1


class FieldFitter:
    def __init__(
        self,
        records: Sequence[Labelled],
        labels: Mapping[str, Labels],
        sightings: Mapping[str, Sightings],
        specimens: Specimens,
        paths: PathFinder,
        is_list: bool,
        compare: bool,
    ) -> None:
        self._labels, self._specimens, self._paths = labels, specimens, paths
        self._is_list, self._compare = is_list, compare
        self._groups = {record: number for number, record in enumerate(records)}
        self._owners = {node.dom_id: record for record in records for node in record.nodes}
        self._filled = {record for found in labels.values() for record in found}
        self._content = _content_flags(labels, sightings)

    def fit(self, name: str, sightings: Sightings, meaning: Meaning) -> Fitted:
        labels = self._labels[name]
        elements = [candidate.element for found in labels.values() for candidate in found]
        paths = (
            self._paths.within(elements, self._owners) if self._is_list else self._paths.exclusive(elements)
        )
        required = len(labels) >= _USUAL * len(self._filled)
        values = [self._seen(record, each, []) for record in self._groups for each in labels.get(record, ())]
        others = list(self._others(paths, sightings, labels))
        rivals = [self._seen(record, each, labels.get(record, [])) for record, each in others]
        # Where an inferred record lacks a usual field, the inference may be what is wrong.
        is_usual = all(record in labels for record in self._groups if record.given)
        sure = [
            rival
            for rival, (record, _) in zip(rivals, others, strict=True)
            if record in labels or not is_usual or record not in self._filled
        ]
        flags = select_flags(values, sure, {flag for path in paths for flag in _step_flags(path[-1])})
        families = tuple(family for family in FAMILIES if family in set(map(family_of, flags)))
        tags = [path[-1].tag for path in paths]
        if not self._is_list and any(family_of(flag) in ("label", "before") for flag in flags):
            # Beside its label, a value is a link on one page and bare text on the next.
            tags += [(each.parent or each).tag or "" if each.tag == "a" else "a" for each in elements]
        wide: tuple[Path, ...] = tuple((Step(tag),) for tag in dict.fromkeys(tags))[:MOST_PATHS]
        strangers = [
            Seen(frozenset(self._specimens.flags(each, families)), self._groups[record])
            for record, each in self._others(wide, sightings, labels, apart_from=paths)
        ]
        shown = {each.flags.intersection(flags) for each in values}
        names = tuple(
            flag for flag in flags if family_of(flag) in _NAMING and any(flag in each for each in shown)
        )
        if not names or any(each.flags.intersection(flags) in shown for each in strangers):
            wide = ()
        # A twin of a value is no counter-example: of equals the first is taken.
        against = [each for each in rivals + strangers if each.flags.intersection(flags) not in shown]
        samples = _samples(values, name, flags) + _samples(against, NA, flags)
        judge = partial(_decided, name)
        attainable = _attainable(samples)
        model, chosen = choose(samples, judge, among=_QUICK, enough=attainable)
        if chosen.f1 < _GOOD * attainable:
            model, chosen = choose(samples, judge)
        field = Field(name, *meaning, required, paths, wide, names, sightings.source, sightings.cut, model)
        # No learner sees a value's earlier twin, and each would take it.
        lost = {each.group for each in sure if not each.is_later and each.flags.intersection(flags) in shown}
        kept = 1 - len(lost) / len(lost | {each.group for each in values})
        chosen = replace(chosen, precision=chosen.precision * kept, f1=chosen.f1 * kept)
        trials = self._compared(name, sightings, values) if self._compare else [chosen]
        return Fitted(field, chosen, trials, attainable)

    def _compared(self, name: str, sightings: Sightings, values: list[Seen]) -> list[Trial]:
        """On all texts of the records. The paths leave so few wrong ones that even ZeroR would do well."""
        labels = self._labels[name]
        tags = {node.tag for page in self._specimens.pages for node in page.nodes if not node.text}
        everywhere = tuple((Step(tag),) for tag in sorted(tags))
        others = self._others(everywhere, sightings._replace(cut=Cut()), labels)
        own = {each.element.mem_id for found in labels.values() for each in found}
        rivals = [self._seen(record, each, []) for record, each in others if each.element.mem_id not in own]
        flags = select_flags(values, rivals, set())
        return compare(_samples(values, name, flags) + _samples(rivals, NA, flags), partial(_decided, name))

    def _seen(self, record: Labelled, candidate: Candidate, values: list[Candidate]) -> Seen:
        nodes = [record.page.node_of(each.first) for each in (candidate, *values[:1])]
        places = [node.index for node in nodes if node]
        flags = frozenset(self._specimens.flags(candidate)) - self._content
        return Seen(flags, self._groups[record], len(places) == 2 and places[0] > places[1])

    def _others(
        self,
        paths: tuple[Path, ...],
        sightings: Sightings,
        labels: Labels,
        *,
        apart_from: tuple[Path, ...] = (),
    ) -> Iterator[tuple[Labelled, Candidate]]:
        """The candidates on some paths that are not the field's."""
        own = {each.key for found in labels.values() for each in found}
        for page in self._specimens.pages:
            skipped = {each.mem_id for each in page.dom.css(css_of(*apart_from))} if apart_from else set()
            counts: Counter[Labelled] = Counter()
            for each in candidates_on(page.dom, css_of(*paths), sightings.source):
                record = self._owners.get(owner_of(each.first, self._owners) or 0)
                if record and each.key not in own and each.element.mem_id not in skipped:
                    counts[record] += 1
                    texts = sightings.cut(each.text)
                    repeats = any(texts == sightings.cut(value.text) for value in labels.get(record, ()))
                    if texts and not repeats and (apart_from or counts[record] <= _MOST_RIVALS):
                        yield record, each


def _content_flags(labels: Mapping[str, Labels], sightings: Mapping[str, Sightings]) -> set[str]:
    """Flags that only quote a value. All flights on a page may leave from one town, but not on the next."""
    flags = set()
    for name, found in labels.items():
        for candidate in (each for candidates in found.values() for each in candidates):
            values = sightings[name].cut(candidate.text)
            if len(found) == 1:  # one title's colon is no sign of a label
                flags |= {f"starts={label}" for value in values for label in own_label(value)}
            if not all(any(map(str.isdigit, value)) for value in values):
                flags |= {f"{family}={wording(candidate.text)}" for family in ("before", "after")}
                words = wording(" ".join(values)).split()
                flags |= {f"{family}={word}" for family in ("starts", "ends") for word in words}
    return flags


def _step_flags(step: Step) -> list[str]:
    return [f"tag={step.tag}", f"id={step.id}", *(f"class={name}" for name in step.classes)]


def _samples(seen: Sequence[Seen], label: str, flags: list[str]) -> list[Sample]:
    distinct = dict.fromkeys((each.flags.intersection(flags), each.group) for each in seen)
    return [Sample({flag: 1.0 for flag in flags if flag in own}, label, group) for own, group in distinct]


def _decided(name: str, model: Model, samples: Sequence[Sample]) -> list[str]:
    return [name if model.scores(each.features).get(name, 0) > LEAST_BELIEF else NA for each in samples]


def _attainable(samples: Sequence[Sample]) -> float:
    """The F1 of a learner that errs only on forms too rare to be in every fold, as any learner may."""
    counts = Counter((each.label, *each.features) for each in samples)
    least = min(3, len({each.group for each in samples if each.label != NA}))
    values = [counts[each.label, *each.features] >= least for each in samples if each.label != NA]
    return 2 * sum(values) / (sum(values) + len(values))
