"""Fits the maximum-entropy model that names columns."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

import numpy as np
from corpus import Labelled, matching
from scipy.optimize import minimize
from scipy.sparse import csr_matrix

from deepweave.annotation.fragments import Fragment
from deepweave.annotation.model import ANY_ROLE, Model
from deepweave.annotation.options import Option
from deepweave.annotation.search import Candidate, Naming, Relations
from deepweave.annotation.table import Table, build_table
from deepweave.annotation.traits import Features
from deepweave.annotation.typed import type_fragment
from deepweave.pages import Page
from deepweave.records import Context, Form, Ranker, cut_records, rate_readings
from deepweave.values import Kind

SHARED_PENALTY = 0.15
ROLE_PENALTY = 0.5
# The corpus labels only some attributes. For the others, these clues stand in for a label.
TELLING_CLUES = (
    *("label", "header", "instance", "pattern", "unit", "class", "embedded as it"),
    *("alias before", "alias after"),
)
# What the weights are drawn towards, so that a clue which the corpus seldom shows still counts.
PRIOR = {
    "label": 4.0,
    "header": 4.0,
    "embedded as it": 4.0,
    "unit": 3.0,
    "instance": 3.0,
    "pattern": 3.0,
    "equals the embedded": 2.5,
    "label holds alias": 2.0,
    "header holds alias": 2.0,
    "alias before": 2.0,
    "alias after": 2.0,
    "class": 2.0,
    "marker": 1.5,
    "holds instance": 1.5,
    "shows its kind": 2.0,
    "earlier label": 1.0,
    "outer class": 1.0,
    "link target": 1.0,
    "other: label": -2.0,
    "other: header": -2.0,
    "other: unit": -2.0,
    "other: embedded as it": -2.0,
    "other: instance": -1.0,
    "other: class": -1.0,
    "other: alias before": -1.0,
    "other: alias after": -1.0,
    "unreadable or out of range": -3.0,
    "a stock phrase": -2.0,
    "other: is an alias": -2.0,
    "bias": -2.0,
}


@dataclass
class Example:
    source: Labelled
    weight: float
    options: list[tuple[str, Features]]  # role and features
    shares: list[float]  # of the column's values that are right for each option


def examples_of(labelled: Labelled, page: Page, ranker: Ranker) -> list[Example]:
    context, lexicon = Context(page, labelled.lexicon), labelled.lexicon
    rated = rate_readings(context, ranker)
    is_detail = labelled.truth["kind"] == "detail"
    reading = next((r.reading for r in rated if (r.reading.form is Form.DETAIL) == is_detail), None)
    if not (lexicon and reading and (records := cut_records(reading, context, rated))):
        return []
    pairs = (
        [(0, 0)]
        if is_detail
        else matching.pair_records(labelled.records, [{"text": r.text} for r in records])
    )
    if 2 * len(pairs) <= len(records):
        return []
    truths = {found: labelled.records[true] for true, found in pairs}
    table = build_table(records, reading.form, context, lexicon)
    examples, history, relations = [], [], Relations()
    shares = [[_share(c, option, truths, table, labelled) for option in c.options] for c in table.candidates]
    _prefer_whole_values(table.candidates, shares, labelled.fields)
    for candidate, own in zip(table.candidates, shares, strict=True):
        column = candidate.column
        known = [
            (option, share) for option, share in zip(candidate.options, own, strict=True) if share is not None
        ]
        if not known:
            continue
        options = [
            (o.role, candidate.traits | o.clues | (relations.features(column, o.attribute, history) or {}))
            for o, _ in known
        ]
        weight = (column.records.bit_count() / len(records)) ** 0.5 * (1 if len(records) > 1 else 0.4)
        examples.append(Example(labelled, weight, options, [share for _, share in known]))
        history += [Naming(column, option, 0.0) for option, share in known if share > 0.6][:1]
    return examples


def _share(
    candidate: Candidate, option: Option, truths: dict, table: Table, labelled: Labelled
) -> float | None:
    """How much of a column is right for an attribute, or None where the labels do not say."""
    attribute, column = option.attribute, candidate.column
    if attribute.name not in labelled.fields:
        if labelled.truth["kind"] == "detail" and attribute.kind is Kind.NAME:
            lead = table.leads.cell(0)
            return (
                float(column.fragments[0].piece.text == lead.text)
                if candidate.traits.get("is whole")
                else 0.0
            )
        if labelled.truth["kind"] == "detail" and option.role != "minor":
            return None
        told = max(option.clues.get(clue, 0.0) for clue in TELLING_CLUES)
        if attribute.kind is Kind.PERCENT:
            return told or 0.5
        bare = "bare number" in option.clues and attribute.kind is Kind.MONEY
        whole = (
            isinstance(column.form, Kind)
            or candidate.traits.get("opens its part")
            or "instance" in option.clues
        )
        part = column.form == "run" and attribute.kind is Kind.TEXT and "alias before" not in option.clues
        stock = "other: is an alias" in option.clues or "other: label" in option.clues
        return told if told > 0.5 and whole and not (bare or part or stock) else 0.0
    judged = [
        _is_right(fragment, candidate, option, truths[fragment.record], table)
        for fragment in column.fragments[:25]
        if fragment.record in truths and attribute.name not in truths[fragment.record].get("skip", ())
    ]
    return sum(judged) / len(judged) if judged else None


def _is_right(fragment: Fragment, candidate: Candidate, option: Option, truth: dict, table: Table) -> bool:
    name = option.attribute.name
    typed = type_fragment(fragment, candidate.column, option.attribute, table.context, table.lexicon)
    if not typed or name not in truth["fields"]:
        return False
    found = {"fields": {name: [t.value for t in typed]}, "shown": {name: [t.shown for t in typed]}}
    if matching.is_right(name, found, {"shown": {name: ["unknown"]}} | truth):
        return True
    if option.attribute.kind is not Kind.PERSON:
        return False
    words = {word for t in typed for word in matching.words(t.value)}
    return len(words) > 1 and any(words <= set(matching.words(people)) for people in truth["fields"][name])


def _prefer_whole_values(
    candidates: list[Candidate], shares: list[list[float | None]], labelled: list[str]
) -> None:
    """Of overlapping columns that are right for one attribute keep the best, and let a label outrank a clue."""
    right = [
        (candidate.column, option.attribute, share, own, place)
        for candidate, own in zip(candidates, shares, strict=True)
        for place, (option, share) in enumerate(zip(candidate.options, own, strict=True))
        if share
    ]
    for column, attribute, share, own, place in right:
        for other, other_attribute, other_share, *_ in right:
            if other is column:
                outranked = (
                    attribute.name not in labelled and other_attribute.name in labelled and other_share > 0.5
                )
            else:
                wider = other.width > column.width and other_share > share - 0.15 and other_share > 0.5
                outranked = other_attribute is attribute and wider and other.overlaps(column)
            if outranked:
                own[place] = 0.0


def fit_model(examples: list[Example]) -> Model:
    pages = Counter(site for site, _ in {(e.source.site, e.source.path) for e in examples})
    sites = Counter(suite for suite, _ in {(e.source.suite, e.source.site) for e in examples})
    index: dict[tuple[str, str], int] = {(ANY_ROLE, name): place for place, name in enumerate(PRIOR)}
    cells: list[float] = []
    columns: list[int] = []
    row_starts, targets = [0], []
    for example in examples:
        total = max(1.0, sum(example.shares))
        for (role, features), share in zip(example.options, example.shares, strict=True):
            for name, value in features.items():
                if value:
                    columns += (index.setdefault((owner, name), len(index)) for owner in (ANY_ROLE, role))
                    cells += (value, value)
            row_starts.append(len(cells))
            targets.append(share / total)
    values = csr_matrix((cells, columns, row_starts), shape=(len(targets), len(index)))
    counts = np.array([len(example.options) for example in examples])
    starts, owner = np.cumsum(counts) - counts, np.repeat(np.arange(len(examples)), counts)
    # Each site counts once, and the sites of a small suite somewhat more.
    weights = np.array(
        [
            e.weight / pages[e.source.site] ** 0.7 * (40 / max(5, sites[e.source.suite])) ** 0.3
            for e in examples
        ]
    )
    wanted = np.array(targets)
    prior = np.array([PRIOR.get(name, 0.0) if role == ANY_ROLE else 0.0 for role, name in index])
    penalties = np.array([SHARED_PENALTY if role == ANY_ROLE else ROLE_PENALTY for role, _ in index])

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        scores = values @ flat
        odds = np.exp(np.minimum(scores, 60))
        total = 1 + np.add.reduceat(odds, starts)
        misfit = weights @ (np.log(total) - np.add.reduceat(wanted * scores, starts))
        slope = weights[owner] * (odds / total[owner] - wanted)
        return misfit + penalties @ (flat - prior) ** 2 / 2, values.T @ slope + penalties * (flat - prior)

    fitted = dict(
        zip(
            index, minimize(loss, prior, jac=True, method="L-BFGS-B", options={"maxiter": 400}).x, strict=True
        )
    )
    by_role: dict[str, dict[str, float]] = {}
    for (role, name), weight in sorted(fitted.items()):
        if abs(weight) >= 0.01:
            by_role.setdefault(role, {})[name] = round(float(weight), 2)
    return Model(by_role)
