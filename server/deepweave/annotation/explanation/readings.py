"""The readings that were weighed, and what each gained or lost against the chosen one."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from math import log

from deepweave.annotation.explanation.reasons import LONGEST_TEXT, MOST_REASONS, NEGLIGIBLE, Reason
from deepweave.annotation.pipeline import Analysis
from deepweave.pages import Node, text_of
from deepweave.records import Context, Form, Ranker, Rated

_MOST_READINGS = 5


@dataclass(frozen=True)
class Difference(Reason):
    """What a reading gains or loses against the chosen one. A value is None where it does not apply."""

    value: float | None = None
    chosen_value: float | None = None


@dataclass(frozen=True)
class ExplainedReading:
    form: str
    records: int
    path: str | None
    first_record: str | None
    probability: float
    corr: float | None  # Corr(D,O) of the stretch that it covers
    differences: list[Difference]


def explain_readings(context: Context, analysis: Analysis, ranker: Ranker) -> list[ExplainedReading]:
    """The chosen reading, the likeliest others, and the best of each remaining form."""
    chosen, *others = (rated for rated in analysis.readings if rated.features)
    others.sort(key=lambda rated: -rated.probability)
    shown = others[: _MOST_READINGS - 1]
    for rated in others:
        if all(rated.reading.form is not other.reading.form for other in (chosen, *shown)):
            shown.append(rated)
    return [_reading(rated, context, _differences(rated, chosen, ranker)) for rated in (chosen, *shown)]


def _reading(rated: Rated, context: Context, differences: list[Difference]) -> ExplainedReading:
    reading, nodes = rated.reading, context.page.nodes
    path = text = corr = None
    if reading.spans:
        start, end = reading.spans[0]
        if reading.form is Form.DETAIL and context.headline:
            start, end = context.headline[0].index, context.headline[0].end
        path, text = _path(nodes, start, end), text_of(nodes[start:end])[:LONGEST_TEXT]
        corr = round(context.evidence.relevancy(reading.extent), 3) if context.lexicon else None
    probability = round(rated.probability, 4)
    return ExplainedReading(str(reading.form), len(reading.spans), path, text, probability, corr, differences)


def _path(nodes: list[Node], start: int, end: int) -> str:
    """Such as `ul.results > li`, or `#list > dt + dd` for a record of several siblings."""

    def step(node: Node) -> str:
        names = [f"#{name}" for name in node.get("id").split() if not any(map(str.isdigit, name))]
        names += [f".{name}" for name in node.get("class").split()]
        return node.tag + "".join(names[:1])[:30]

    first = nodes[start]
    siblings = [step(node) for node in nodes[start:end] if node.parent is first.parent and not node.text]
    steps = [" + ".join([*siblings[:2], "…"] if len(siblings) > 3 else siblings)] if siblings else []
    for ancestor in first.ancestors():
        steps.insert(0, step(ancestor))
        if len(steps) == 3 or steps[0] != ancestor.tag:
            break
    return " > ".join(steps)


def _differences(rated: Rated, chosen: Rated, ranker: Ranker) -> list[Difference]:
    """The ranker is not linear, so each feature is weighed by giving the chosen reading the other's value."""
    ours, theirs = chosen.features, rated.features
    variants: dict[str, list[str]] = defaultdict(list)  # "size" and "size, single" are one feature
    for name in ours | theirs:
        if ours.get(name) != theirs.get(name):
            variants["form" if name.removeprefix("is ") in set(Form) else name.partition(", ")[0]].append(
                name
            )
    whole, other = ranker.features | ours, ranker.features | theirs
    base = ranker.score(whole)
    found = []
    for feature, names in variants.items():
        swapped = whole | {name: other.get(name, 0.0) for name in names}
        values = (round(float(each[feature]), 3) if feature in each else None for each in (theirs, ours))
        weight = round(ranker.score(swapped) - base, 2)
        # The chosen one's weak points are no merit of a reading that they do not apply to.
        if weight < 0 or any(name in theirs for name in names):
            found.append(Difference(feature, weight, *values))
    if rated.probability and chosen.probability:
        # What the ranker does not account for comes from annotating the contenders on trial.
        gain = log(rated.probability) - log(chosen.probability) - (ranker.score(theirs) - base)
        found.append(Difference("trial annotation", round(gain, 2)))
    found.sort(key=lambda difference: -abs(difference.weight))
    return [difference for difference in found[:MOST_REASONS] if abs(difference.weight) >= NEGLIGIBLE]
