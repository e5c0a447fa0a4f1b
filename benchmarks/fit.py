"""Refits the two models on the corpus and writes them into the package: python benchmarks/fit.py"""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable
from dataclasses import asdict
from functools import partial
from multiprocessing import Pool
from typing import TypeVar

import attribute_examples
import fit_attributes
import reading_examples
from corpus import DOMAIN_SUITES, SUITES, Labelled, labelled_pages, more_detail_pages
from fit_readings import fit_ranker

from deepweave.annotation import model
from deepweave.pages import Renderer
from deepweave.records import Ranker, ranking
from deepweave.settings import default_settings

Result = TypeVar("Result")


def in_parallel(work: Callable[..., list[Result]], inputs: Iterable[object]) -> list[Result]:
    with Pool() as pool:
        return [result for results in pool.imap(work, inputs) for result in results]


def _reading_examples(labelled: Labelled) -> list[reading_examples.Example]:
    return reading_examples.examples_of(labelled, labelled.page())


def _attribute_examples(ranker: Ranker, labelled: Labelled) -> list[attribute_examples.Example]:
    return attribute_examples.examples_of(labelled, labelled.page(), ranker)


def rendered_examples() -> list[reading_examples.Example]:
    """Every page with a domain and several, one or no results, and a third of the other lists."""
    pages = [p for suite in SUITES for n, p in enumerate(labelled_pages(suite)) if p.domain or n % 3 == 0]
    pages = [page for page in pages if page.truth["kind"] != "detail"]
    return in_parallel(_rendered_examples, [pages[0::2], pages[1::2]])


def _rendered_examples(pages: list[Labelled]) -> list[reading_examples.Example]:
    with Renderer(default_settings()) as renderer:
        return [
            e for labelled in pages for e in reading_examples.examples_of(labelled, labelled.page(renderer))
        ]


def examples_for_ranker() -> list[reading_examples.Example]:
    return in_parallel(
        _reading_examples, [page for suite in SUITES for page in labelled_pages(suite)] + more_detail_pages()
    )


def examples_for_model(ranker: Ranker) -> list[attribute_examples.Example]:
    pages = [page for suite in DOMAIN_SUITES for page in labelled_pages(suite) if page.records]
    return in_parallel(partial(_attribute_examples, ranker), pages)


def save(ranker: Ranker, fitted: model.Model) -> None:
    ranking.WEIGHTS_FILE.write_text(json.dumps(asdict(ranker), separators=(",", ":")) + "\n")
    model.WEIGHTS_FILE.write_text(json.dumps(fitted.weights, indent=0) + "\n")


def main() -> None:
    ranker = fit_ranker(examples_for_ranker() + rendered_examples())
    save(ranker, fit_attributes.fit_model(examples_for_model(ranker)))


if __name__ == "__main__":
    main()
