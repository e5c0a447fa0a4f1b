"""Wrappers on the list sites after every class and id is renamed and wrapping elements are added."""

from __future__ import annotations

import argparse
import tempfile
from itertools import product
from pathlib import Path
from statistics import fmean
from types import SimpleNamespace
from typing import Any

from corpus import labelled_pages, score
from redesign import write_redesigned

from deepweave.errors import RedesignError
from deepweave.examples import Example
from deepweave.pages import Page, Renderer, parse_page, read_document
from deepweave.wrappers import Wrapper, apply_wrapper, wrapper_from_json, wrapper_to_json
from deepweave.wrappers.css_choice import learn_with_styles

Truth = dict[str, Any]


def learned(pages: list[Truth], styles: bool) -> Wrapper:
    taught = [
        (parse_page(read_document(page["page"])), examples_of(page["page"], page["examples"]))
        for page in pages
        if "examples" in page
    ]
    lesson, note = learn_with_styles(taught, styles=styles)
    if lesson.wrapper.needs_styles != styles:
        raise SystemExit(note)
    return wrapper_from_json(wrapper_to_json(lesson.wrapper))


def examples_of(page: str, records: list[dict[str, str]]) -> list[Example]:
    return [Example(page, {name: (value,) for name, value in fields.items()}) for fields in records]


def scored(wrapper: Wrapper, pages: list[tuple[Truth, Page]], misses: bool) -> tuple[float, int]:
    """The field F1, and on how many pages the redesign was reported."""
    found, reported = {}, 0
    for truth, page in pages:
        try:
            annotation = apply_wrapper(wrapper, page)
        except RedesignError:
            reported += 1
            continue
        reported += bool(annotation.notice)
        found[truth["page"]] = [
            {
                "text": record.text,
                "fields": {name: [v.shown for v in own] for name, own in record.values.items()},
            }
            for record in annotation.records
        ]
    suite = SimpleNamespace(pages=[truth for truth, _ in pages], spec={})
    return score.score_records(suite, found, misses)["field_f1"], reported


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sites", nargs="*", help="default: all")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2], help="each wraps other elements")
    parser.add_argument("--misses", action="store_true", help="list what wrappers with styles got wrong")
    args = parser.parse_args()
    sites = score.grouped([page.truth for page in labelled_pages("wrappers-list")], "site")
    print("| Site | Before | After, with styles | Reported | After, without styles | Reported |")
    print("|---|--:|--:|--:|--:|--:|")
    rows = []
    with Renderer() as renderer, tempfile.TemporaryDirectory() as scratch:
        for site in args.sites or sites:
            unseen = [page for page in sites[site] if "examples" not in page]
            before = [(truth, parse_page(read_document(truth["page"]))) for truth in unseen]
            after = []
            for number, (seed, truth) in enumerate(product(args.seeds, unseen)):
                copy = str(write_redesigned(Path(truth["page"]), Path(scratch, site, str(number)), seed))
                after.append((truth | {"page": copy}, renderer.render(read_document(copy), styles=True)))
            styled, plain = learned(sites[site], True), learned(sites[site], False)
            results = (*scored(styled, after, args.misses), *scored(plain, after, False))
            rows.append((scored(plain, before, False)[0], *results, len(after)))
            print(_line(site, *rows[-1]), flush=True)
    totals = (fmean, fmean, sum, fmean, sum, sum)
    print(
        _line(
            "**All**", *(total(column) for total, column in zip(totals, zip(*rows, strict=True), strict=True))
        )
    )


def _line(site: str, before: float, styled: float, told: int, plain: float, refused: int, pages: int) -> str:
    return f"| {site} | {before:.3f} | {styled:.3f} | {told}/{pages} | {plain:.3f} | {refused}/{pages} |"


if __name__ == "__main__":
    main()
