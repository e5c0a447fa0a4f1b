"""Prints the tables of docs/accuracy.md: python benchmarks/accuracy.py

Every figure but the first table's plain ones is from models fitted without the page's site.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial
from statistics import mean
from types import SimpleNamespace

import fit
from corpus import DOMAIN_SUITES, FOLDS, SUITES, Labelled, labelled_pages, matching, score
from fit_attributes import fit_model
from fit_readings import fit_ranker

from deepweave.annotation import AnnotatedRecord
from deepweave.annotation.pipeline import Method, analyse
from deepweave.pages import Renderer
from deepweave.records import Context
from deepweave.settings import default_settings

CONFIDENCE_BANDS = ((0.9, 1.01), (0.7, 0.9), (0.5, 0.7))
Found = dict[str, list[dict]]


@dataclass(frozen=True)
class Run:
    methods: list[Method]  # by fold
    embedded: bool = True
    rendered: bool = False


def _row(record: AnnotatedRecord) -> dict:
    values = record.values.items()
    return {
        "text": record.text,
        "fields": {
            k: [float(v.typed) if isinstance(v.typed, Decimal) else v.typed for v in vs] for k, vs in values
        },
        "shown": {name: [value.shown for value in own] for name, own in values},
        "confidence": {name: own[0].confidence for name, own in values},
    }


def _extract(
    run: Run, pages: list[Labelled], renderer: Renderer | None = None
) -> list[tuple[str, list[dict]]]:
    if run.rendered and renderer is None:
        with Renderer(default_settings()) as started:
            return _extract(run, pages, started)
    found = []
    for labelled in pages:
        context = Context(labelled.page(renderer), labelled.lexicon)
        if not run.embedded:
            context.items = []
        annotation = analyse(
            context, default_settings().min_confidence, run.methods[labelled.fold]
        ).annotation
        found.append((labelled.path, list(map(_row, annotation.records))))
    return found


def extract_all(run: Run) -> Found:
    pages = [page for suite in SUITES for page in labelled_pages(suite)]
    return dict(fit.in_parallel(partial(_extract, run), [pages[0::2], pages[1::2]]))


def figures(suite: str, found: Found, keep: Callable[[Labelled], bool] = lambda _: True) -> dict:
    if not (pages := list(filter(keep, labelled_pages(suite)))):
        return {}
    scored = SimpleNamespace(pages=[page.truth for page in pages], spec={"fields": pages[0].fields})
    measured = score.score_records(scored, found, False)
    return measured | (measured["by_field"] if suite == "product-details" else {})


def _cell(name: str, *measured: dict) -> str:
    return " / ".join(f"{own[name]:.3f}" for own in measured if name in own)


def print_table(title: str, header: list[str], rows: list[list[str]]) -> None:
    print(
        f"\n{title}\n",
        *(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows]),
        sep="\n",
    )


def print_suites(plain: Found, left_out: Found) -> None:
    names = ["record_f1", "field_f1", "exact_one", "exact_none", "price", "sku"]
    rows = [
        [suite, *(_cell(name, figures(suite, plain), figures(suite, left_out)) for name in names)]
        for suite in SUITES
    ]
    print_table("Plain / left out", ["Suite", *names], rows)
    aside = {suite: figures(suite, left_out, lambda page: page.fold == 0) for suite in SUITES}
    rows = [
        [suite, str(own["sites"]), *(_cell(name, own) for name in names[:2])]
        for suite, own in aside.items()
        if own
    ]
    print_table("The quarter set aside", ["Suite", "sites", *names[:2]], rows)


def print_confidence(found: Found) -> None:
    """Values of records that were made up count as wrong."""
    rows = []
    for suite in DOMAIN_SUITES:
        judged = [
            pair
            for page in labelled_pages(suite)
            if not page.truth.get("derived")
            for pair in _judged(page, found[page.path])
        ]
        bands = [[right for sure, right in judged if low <= sure < high] for low, high in CONFIDENCE_BANDS]
        rows.append([suite, *(f"{mean(band):.3f} of {len(band):,}" if band else "" for band in bands)])
    print_table("Share right by confidence", ["Suite", *(f"from {low}" for low, _ in CONFIDENCE_BANDS)], rows)


def _judged(page: Labelled, got: list[dict]) -> list[tuple[float, bool]]:
    pairs = [(0, 0)] if page.truth["kind"] == "detail" else matching.pair_records(page.records, got)
    truths = {found: page.records[true] for true, found in pairs}
    return [
        (row["confidence"][name], matching.is_right(name, row, truth))
        for number, row in enumerate(got)
        for truth in [truths.get(number, {"fields": {}})]
        for name in page.fields
        if name in row["fields"] and name not in truth.get("skip", ())
    ]


def print_changes(left_out: Found, variants: dict[str, Found]) -> None:
    def change(suite: str, found: Found) -> str:
        before, after = figures(suite, left_out), figures(suite, found)
        return " / ".join(
            f"{after[name] - before[name]:+.3f}" for name in ("record_f1", "field_f1") if name in after
        )

    def exact(found: Found) -> str:
        pages = [
            p for suite in DOMAIN_SUITES for p in labelled_pages(suite) if p.truth["kind"] in ("one", "none")
        ]
        right = sum(
            len(found[p.path]) == len(p.records) == len(matching.pair_records(p.records, found[p.path]))
            for p in pages
        )
        return f"{right} of {len(pages)}"

    rows = [[suite, *(change(suite, found) for found in variants.values())] for suite in SUITES]
    rows.append([f"pages with one result or none ({exact(left_out)})", *map(exact, variants.values())])
    print_table("Change in record F1 / field F1", ["Suite", *variants], rows)


def _fit_fold(readings: list, fold: int) -> list[tuple]:
    others = [example for example in readings if example.source.fold != fold]
    return [(fit_ranker(others), fit_ranker(others, without="Corr"))]


def main() -> None:
    readings = fit.examples_for_ranker() + fit.rendered_examples()
    methods, without_corr = [], []
    for fold, (ranker, blind) in enumerate(fit.in_parallel(partial(_fit_fold, readings), range(FOLDS))):
        model = fit_model([e for e in fit.examples_for_model(ranker) if e.source.fold != fold])
        methods.append(Method(ranker, model))
        without_corr.append(Method(blind, model))
    left_out = extract_all(Run(methods))
    print_suites(extract_all(Run([Method()] * FOLDS)), left_out)
    print_confidence(left_out)
    variants = {
        "no Corr(D,O)": Run(without_corr),
        "greedy choice": Run([replace(method, beam=1) for method in methods]),
        "no embedded markup": Run(methods, embedded=False),
        "with --render": Run(methods, rendered=True),
    }
    print_changes(left_out, {name: extract_all(run) for name, run in variants.items()})


if __name__ == "__main__":
    main()
