"""The first pass over a batch: learns the templates that many of its pages share."""

from __future__ import annotations

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from heapq import nsmallest
from math import isqrt
from pathlib import Path
from typing import TYPE_CHECKING
from zlib import crc32

from deepweave.annotation import Analysis, Method, analyse
from deepweave.annotation.templates import Templates
from deepweave.errors import PageError
from deepweave.ontology import Ontology
from deepweave.pages import (
    STANDARD_INPUT,
    Document,
    Origin,
    Page,
    SourceNamer,
    folder_of,
    origin_of,
    with_nodes,
)
from deepweave.records import Glance
from deepweave.settings import Settings
from deepweave.workspace.batches import Input, each_page, page_reader
from deepweave.workspace.workers import Crew, Step, per_page

if TYPE_CHECKING:
    from deepweave.annotation.templates.template import Template

_log = logging.getLogger(__name__)
_PAGES_A_PROBE = 10
_FEWEST_SAMPLES, _MOST_SAMPLES = 5, 12
_AMPLE_RECORDS = 240


def learn_templates(
    inputs: list[Input], ontology: Ontology | None, settings: Settings, crew: Crew | None = None
) -> Templates:
    """The pages that are probed depend on their names alone, and not on their order."""
    pages = [item for item in inputs if not isinstance(item, PageError) and item != STANDARD_INPUT]
    count = min(len(pages) // _PAGES_A_PROBE, 2 * isqrt(len(pages)))
    if not settings.templates or settings.render or count < _FEWEST_SAMPLES:
        return Templates({})
    crew = crew or Crew(settings)
    alike = _by_template(nsmallest(count, pages, key=_lot), crew, settings)
    groups = [(site, items) for (site, _), items in alike.items() if len(items) >= _FEWEST_SAMPLES]
    firsts = [items[0] for _, items in groups]
    others = (list(map(crew.portable, items[1:_MOST_SAMPLES])) for _, items in groups)
    known: dict[str, list[Template]] = defaultdict(list)
    learned = crew.map(partial(_learning, ontology, settings), firsts, others)
    for (site, _), template in zip(groups, learned, strict=True):
        if template and not isinstance(template, PageError):
            known[site].append(template)
    return Templates(dict(known))


def _by_template(
    probes: list[str | Document], crew: Crew, settings: Settings
) -> dict[tuple[str, str], list[str | Document]]:
    """Under their site, and their source within it."""
    # By name, since a WARC file that was gzipped as a whole is unpacked anew after each other one.
    by_name = sorted(probes, key=lambda item: item if isinstance(item, str) else "")
    folders = [folder_of(Path(item).parent) if isinstance(item, str) else "" for item in by_name]
    sizes = Counter(folders)
    has_company = (sizes[folder] >= _FEWEST_SAMPLES for folder in folders)
    origins = zip(by_name, crew.map(partial(_probing, settings), list(by_name), has_company), strict=True)
    namer, alike = SourceNamer(), defaultdict(list)
    for item, origin in sorted(origins, key=lambda each: _lot(each[0])):
        if isinstance(origin, Origin):
            alike[origin.folder, namer.name(origin)].append(item)
        elif isinstance(origin, str):
            alike[origin, origin].append(item)
    return alike


def _lot(item: str | Document) -> tuple[int, str]:
    name = item if isinstance(item, str) else item.name
    own = "/".join(Path(name).absolute().parts[-2:]) if isinstance(item, str) else item.html
    return crc32(own.encode("utf-8", "replace")), name


@contextmanager
def _probing(settings: Settings) -> Iterator[Step[str | Origin | None]]:
    """A host says enough. Other pages need their nodes, unless too few of the probes share their folder."""

    def probe(page: Page, has_company: bool) -> str | Origin | None:
        return page.host or (origin_of(with_nodes(page, settings)) if has_company else None)

    with page_reader(settings, skims=True) as read:
        yield per_page(read, probe)


@contextmanager
def _learning(ontology: Ontology | None, settings: Settings) -> Iterator[Step[Template | None]]:
    """A task is a template's first sample, with the others as its note."""
    search = partial(_searched, ontology, settings)
    with page_reader(settings) as read:
        yield lambda tasks: [_learn(each_page([first, *others], read, search)) for first, others in tasks]


def _learn(searched: Iterable[tuple[Glance, Analysis] | PageError]) -> Template | None:
    from deepweave.annotation.templates.template import learn_template

    samples: list[tuple[Glance, Analysis]] = []
    for sample in searched:
        if not isinstance(sample, PageError):
            samples.append(sample)
        records = sum(len(analysis.annotation.records) for _, analysis in samples)
        if records >= _AMPLE_RECORDS and len(samples) >= _FEWEST_SAMPLES:
            break
    try:
        return learn_template(samples)
    except Exception:  # a short cut must never cost a batch its pages
        _log.debug("no template could be learned", exc_info=True)
        return None


def _searched(ontology: Ontology | None, settings: Settings, page: Page) -> tuple[Glance, Analysis]:
    glance = Glance.of(page, ontology, settings)
    return glance, analyse(glance.context, settings.min_confidence, Method())
