"""The extract command."""

from __future__ import annotations

import json
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

from deepweave.cli.messages import ProgressBar, counted, say, say_redesign, say_suggestion, say_trouble
from deepweave.cli.printing import print_tables
from deepweave.errors import PageError, RedesignError
from deepweave.settings import Settings
from deepweave.workspace import PageResult, Record, Records, csv_lines, ontology_of
from deepweave.workspace.extraction import shaped_pages
from deepweave.workspace.results import Shape, ShapedPage
from deepweave.workspace.shaping import (
    csv_ends,
    csv_text,
    fields_only,
    json_ends,
    json_text,
    result_of,
    whole,
)


def run_extract(
    pages: tuple[str, ...],
    domain: str | None,
    wrapper: Path | None,
    source: str | None,
    format: str,
    settings: Settings,
    max_pages: int,
    details: bool,
) -> int:
    ontology = ontology_of(domain, settings)
    if wrapper and not ontology and format == "turtle":  # whose terms are the domain's
        from deepweave.workspace.wrapping import own_ontology, wrapper_of

        ontology = own_ontology(wrapper_of(wrapper), settings)
    tally: Counter[str] = Counter()
    # Lines that stream to the same terminal show the progress themselves.
    progress = ProgressBar(format == "table" or not sys.stdout.isatty())
    suggested: list[str] = []

    def results(shaper: Callable[[PageResult], Shape]) -> Iterator[ShapedPage[Shape]]:
        outcomes = shaped_pages(
            pages, ontology, shaper, wrapper, source, max_pages, details, settings, progress, suggested.append
        )
        running.callback(outcomes.close)
        first = list(islice(outcomes, 1))  # a batch that cannot start must not leave a header behind
        return _reported(chain(first, outcomes), tally)

    with progress, ExitStack() as running:
        if format == "jsonl":
            for result in results(json_ends):
                print(json_text(result), end="", flush=True)
        elif format == "csv" and ontology:
            names = list(ontology.by_name)
            lines = map(csv_text, results(partial(csv_ends, names)))
            sys.stdout.writelines(chain(csv_lines([Records().rows(names).columns]), lines))
        elif format == "csv":
            _print_all_columns(results(fields_only))
        elif format == "turtle":
            from deepweave.workspace import write_turtle

            write_turtle(map(result_of, results(whole)), ontology, sys.stdout.buffer)
        elif records := Records(chain.from_iterable(map(_bare_records, results(fields_only)))):
            progress.close()
            print_tables(records, ontology)
    sys.stdout.flush()
    if suggested:
        say_suggestion(suggested[0])
    if tally["misfits"]:
        say_redesign(tally["misfits"], wrapper)
    failed = tally["failed"]
    say(f"{counted(tally['pages'], 'page')}, {counted(tally['records'], 'record')}, {failed:,} failed")
    return 1 if failed else 0


def _reported(
    outcomes: Iterable[ShapedPage[Shape] | PageError], tally: Counter[str]
) -> Iterator[ShapedPage[Shape]]:
    for outcome in outcomes:
        say_trouble(outcome)
        if isinstance(outcome, PageError):
            tally.update(failed=1, misfits=isinstance(outcome, RedesignError))
        else:
            tally.update(pages=1, records=outcome.records)
            yield outcome


def _print_all_columns(results: Iterable[ShapedPage[list[dict[str, Any]]]]) -> None:
    """They are known only after the last page, so the records wait on disk."""
    from tempfile import TemporaryFile

    names: dict[str, None] = {}
    with TemporaryFile("w+", encoding="ascii") as waiting:
        for result in results:
            names.update((name, None) for fields in result.shape for name in fields)
            print(json.dumps([result.page, result.source, result.shape]), file=waiting)
        waiting.seek(0)
        sys.stdout.writelines(csv_lines([Records().rows(list(names)).columns]))
        for page, source, records in map(json.loads, waiting):
            sys.stdout.writelines(csv_lines([page, source, *map(fields.get, names)] for fields in records))


def _bare_records(result: ShapedPage[list[dict[str, Any]]]) -> Iterator[Record]:
    nothing: dict[str, Any] = {}
    return (Record(result.page, result.source, "", fields, nothing, nothing) for fields in result.shape)
