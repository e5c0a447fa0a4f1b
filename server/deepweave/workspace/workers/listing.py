"""Finds the pages in WARC files, on the cluster if there is one: that takes reading all of each file."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from deepweave.errors import PageError
from deepweave.pages import is_remote
from deepweave.pages.inputs import pages_in_warc
from deepweave.settings import Settings
from deepweave.workspace.arguments import inputs_of
from deepweave.workspace.batches import Input, Pages
from deepweave.workspace.workers.crew import Crew
from deepweave.workspace.workers.jobs import Step


def batch_inputs(pages: Pages, settings: Settings) -> list[Input]:
    return inputs_of(pages, partial(_on_cluster, settings)) if settings.scheduler else inputs_of(pages)


def _on_cluster(settings: Settings, files: list[str]) -> list[list[str | PageError]]:
    with Crew(settings, sum(map(is_remote, files))) as crew:
        far = [file for file in files if crew.reaches(file)]
        listed = dict(zip(far, crew.map(_listing, far), strict=True))
    found = (listed.get(file) or pages_in_warc(file) for file in files)
    return [[each] if isinstance(each, PageError) else each for each in found]


@contextmanager
def _listing() -> Iterator[Step[list[str | PageError]]]:
    yield lambda tasks: [pages_in_warc(str(file)) for file, _ in tasks]
