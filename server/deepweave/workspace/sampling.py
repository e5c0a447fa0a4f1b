"""Reads the pages that a build studies: those of the examples, and a few of each source."""

from __future__ import annotations

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import count

from deepweave.errors import ExamplesError, PageError
from deepweave.evolution.building import (
    Runner,
    Sample,
)
from deepweave.evolution.from_forms import attributes_from_forms
from deepweave.examples import Example
from deepweave.ontology import Attribute
from deepweave.pages import Page, SourceNamer, origin_of
from deepweave.workspace.batches import (
    Input,
    PageReader,
    Progress,
    Result,
    each_page,
    run_step,
)

PAGES_A_SOURCE = 4  # further pages of one template teach little
MOST_PAGES = 120
_MOST_EXAMPLE_PAGES = 100


class BuildSampler:
    def __init__(self, read: PageReader) -> None:
        self._read = read
        self.failures: list[PageError] = []
        self.left_out = 0

    def _pages(self, inputs: list[Input], progress: Progress | None = None) -> Iterator[Page]:
        for page in each_page(inputs, self._read, lambda page: page, progress):
            if isinstance(page, PageError):
                self.failures.append(page)
            else:
                yield page

    def runner(self, total: int, progress: Progress | None) -> Runner:
        done = count(1)

        def run(page: Page, step: Callable[[Page], Result]) -> Result | None:
            result = run_step(page.document, lambda _: page, step)
            if progress:
                progress(next(done), total)
            if not isinstance(result, PageError):
                return result
            if all(failure.name != result.name for failure in self.failures):
                self.failures.append(result)
            return None

        return run

    def form_fields(self, inputs: list[Input]) -> Sequence[Attribute]:
        return attributes_from_forms(self._pages(inputs))

    def samples(
        self, inputs: list[Input], examples: Sequence[Example], progress: Progress | None
    ) -> list[Sample]:
        """The examples' pages, and a few pages of each source. Only those stay in memory."""
        by_page: dict[str, list[Example]] = defaultdict(list)
        for example in examples:
            by_page[_key(example.page)].append(example)
        if len(by_page) > _MOST_EXAMPLE_PAGES:
            raise ExamplesError(f"the examples are on more than {_MOST_EXAMPLE_PAGES} pages; a few do")
        known = {_key(item if isinstance(item, str) else item.name) for item in inputs}
        inputs = [*(own[0].page for key, own in by_page.items() if key not in known), *inputs]
        namer, kept, seen, counts = SourceNamer(), list[tuple[int, Sample]](), set(), Counter[str]()
        for page in self._pages(inputs, progress):
            source, own = namer.name(origin_of(page)), by_page.get(_key(page.document.name), [])
            if own or page.document.digest not in seen:
                seen.add(page.document.digest)
                counts[source] += 1
                if own or counts[source] <= PAGES_A_SOURCE:
                    kept.append((0 if own else counts[source], Sample(page, source, own)))
                    kept = sorted(kept, key=lambda pair: pair[0])[:MOST_PAGES]
        if examples and not any(sample.examples for _, sample in kept):
            raise ExamplesError(f"no page of the examples can be read: {self.failures[0]}")
        self.left_out = counts.total() - len(kept)
        order = {key: place for place, key in enumerate(by_page)}
        return sorted(
            (sample for _, sample in kept),
            key=lambda s: (order.get(_key(s.page.document.name), len(order)), s.page.document.digest),
        )


def _key(page: str) -> str:
    return os.path.realpath(page.replace("\0", ""))
