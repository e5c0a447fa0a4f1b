"""Tries a namer on the pages that it was learned from."""

from __future__ import annotations

from collections.abc import Sequence
from statistics import fmean

from deepweave.annotation.pipeline import Analysis
from deepweave.annotation.results import Value
from deepweave.annotation.templates.naming import Namer, completed
from deepweave.annotation.templates.rules import is_borderline
from deepweave.ontology import Lexicon
from deepweave.records import Glance
from deepweave.records.frames import Frame
from deepweave.values import Kind

_LEAST_NAMED = 0.8  # of the records
_MOST_FAULTS = 0.02  # for each value
_BORDERLINE_FAULT = 0.4


def is_faithful(namer: Namer, frame: Frame, pages: Sequence[tuple[Glance, Analysis]]) -> bool:
    """Whether it names most of the records, with nearly all the values that the search gave."""
    faults, named = list[float](), list[bool]()
    for glance, analysis in pages:
        replayed, searched = (
            namer.replay(frame.find(glance, namer.constants), glance),
            analysis.annotation.records,
        )
        named += map(bool, replayed)
        filled = completed([own or other for own, other in zip(replayed, searched, strict=True)], glance)
        faults += [
            _fault(name, ours.values.get(name, ()), theirs.values.get(name, ()), glance.lexicon)
            for own, ours, theirs in zip(replayed, filled, searched, strict=True)
            if own
            for name in sorted({*ours.values, *theirs.values})
        ]
    return fmean(named) >= _LEAST_NAMED and bool(faults) and fmean(faults) <= _MOST_FAULTS


def _fault(name: str, ours: Sequence[Value], theirs: Sequence[Value], lexicon: Lexicon | None) -> float:
    if lexicon and not (ours and theirs):
        return _BORDERLINE_FAULT if is_borderline(name, (ours or theirs)[0], lexicon) else 1.0
    if lexicon and lexicon.ontology.by_name[name].kind is Kind.NAME and ours[0].shown != theirs[0].shown:
        shorter, longer = sorted((ours[0].shown, theirs[0].shown), key=len)
        return _BORDERLINE_FAULT if shorter in longer else 1.0
    return float([each.typed for each in ours] != [each.typed for each in theirs])
