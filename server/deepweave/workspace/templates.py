"""The first pass over a batch: learns the templates that many of its pages share."""

from __future__ import annotations

from collections import defaultdict
from functools import partial
from math import isqrt
from pathlib import PurePath
from zlib import crc32

from deepweave.annotation import Analysis, Method, analyse
from deepweave.annotation.templates import Template, Templates, learn_template
from deepweave.errors import PageError
from deepweave.ontology import Ontology, lexicon_of
from deepweave.pages import STANDARD_INPUT, Document, Page, SourceNamer, origin_of
from deepweave.records import Context
from deepweave.settings import Settings
from deepweave.workspace.batches import Input, each_page, page_reader

_PAGES_A_PROBE = 10
_FEWEST_SAMPLES, _MOST_SAMPLES = 5, 12
_AMPLE_RECORDS = 240


def learn_templates(inputs: list[Input], ontology: Ontology | None, settings: Settings) -> Templates:
    """The pages that are probed depend on their names alone, and not on their order."""
    pages = [item for item in inputs if not isinstance(item, PageError) and item != STANDARD_INPUT]
    count = min(len(pages) // _PAGES_A_PROBE, 2 * isqrt(len(pages)))
    if not settings.templates or settings.render or count < _FEWEST_SAMPLES:
        return Templates({})
    probes: list[Input] = [*sorted(pages, key=_lot)[:count]]
    namer, alike = SourceNamer(), defaultdict(list)
    with page_reader(settings) as read:
        for item, origin in zip(probes, each_page(probes, read, origin_of), strict=True):
            if not isinstance(origin, PageError):
                alike[origin.host or origin.folder, namer.name(origin)].append(item)
    known: dict[str, list[Template]] = defaultdict(list)
    for (site, _), samples in alike.items():
        if len(samples) >= _FEWEST_SAMPLES and (template := _learn(samples, ontology, settings)):
            known[site].append(template)
    return Templates(dict(known))


def _lot(item: str | Document) -> tuple[int, str]:
    name = item if isinstance(item, str) else item.name
    own = "/".join(PurePath(name).parts[-2:]) if isinstance(item, str) else item.html
    return crc32(own.encode("utf-8", "replace")), name


def _learn(items: list[Input], ontology: Ontology | None, settings: Settings) -> Template | None:
    samples: list[tuple[Context, Analysis]] = []
    with page_reader(settings) as read:
        for sample in each_page(items[:_MOST_SAMPLES], read, partial(_searched, ontology, settings)):
            if not isinstance(sample, PageError):
                samples.append(sample)
            records = sum(len(analysis.annotation.records) for _, analysis in samples)
            if records >= _AMPLE_RECORDS and len(samples) >= _FEWEST_SAMPLES:
                break
    return learn_template(samples)


def _searched(ontology: Ontology | None, settings: Settings, page: Page) -> tuple[Context, Analysis]:
    context = Context(page, lexicon_of(ontology) if ontology else None)
    return context, analyse(context, settings.min_confidence, Method())
