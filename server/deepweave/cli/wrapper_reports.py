"""What `learn` and `wrapper show` print."""

from __future__ import annotations

import json
import os
import sys
from pathlib import Path

import deepweave
from deepweave.cli.messages import counted, say, say_trouble
from deepweave.cli.tables import Table
from deepweave.errors import WrapperError
from deepweave.settings import Settings
from deepweave.workspace import LearnReport, one_line
from deepweave.wrappers import Wrapper, load_wrapper, wrapper_to_json
from deepweave.wrappers.describing import described, scrapy_callback, xpath_export
from deepweave.wrappers.files import FORMAT

_START_BYTES = 200


def check_output(output: Path) -> None:
    """A slip of the hand must not replace the examples or a page."""
    if output.is_file():
        with output.open("rb") as file:
            start = file.read(_START_BYTES)
        if start and f'"{FORMAT}"'.encode() not in start:  # of any version, and damaged or not
            raise WrapperError(f"{output}: exists, and is not a wrapper; delete it, or name another file")


def report_learning(report: LearnReport, output: Path, compare: bool = False) -> int:
    report.save(output)
    if compare:
        rows = (
            [
                each.learner,
                *(f"{figure:.3f}" for figure in (each.precision, each.recall, each.f1, each.seconds)),
            ]
            for each in report.trials
        )
        Table(["learner", "precision", "recall", "F1", "seconds to build"], rows).print_whole()
        print()
    records = [record for result in report.results for record in result.records]
    fields = []
    for field in report.wrapper.fields:
        shown = [record.shown[field.name] for record in records if field.name in record.shown]
        fields.append([field.name, field.kind, len(shown), shown[-1] if shown else None])
    Table(["field", "kind", "records", "last value"], fields).print_preview(range(4))
    sys.stdout.flush()
    say_trouble(*report.failures)
    for line in (*(f"warning: {miss}" for miss in report.misses), *report.notes):
        say(line)
    found = f"{counted(len(records), 'record')} on {counted(len(report.results), 'example page')}"
    say(f"Wrote {output}, which finds {found}. Use it with `extract` or `ingest` and --wrapper {output}.")
    return 1 if report.failures else 0


def run_show(given: str, format: str, domain: str | None, settings: Settings) -> None:
    wrapper = _named(given, domain, settings)
    if format == "json":
        print(wrapper_to_json(wrapper).rstrip())
    elif format == "text":
        print(*map(one_line, described(wrapper)), sep="\n")
    else:
        export = xpath_export(wrapper)
        if not export["fields"]:
            raise WrapperError(f"{given}: no XPath gave the same values as the wrapper on its examples")
        print(json.dumps(export, indent=2) if format == "xpath" else scrapy_callback(wrapper))
        if export["left_out"]:
            say(f"warning: no XPath gave the wrapper's values for {', '.join(export['left_out'])}")


def _named(given: str, domain: str | None, settings: Settings) -> Wrapper:
    if os.path.isfile(given):  # noqa: PTH113 (a long name must not raise)
        return load_wrapper(Path(given))
    try:
        return deepweave.Workspace(settings=settings).wrappers.get(given, domain)
    except deepweave.StoreError as error:
        raise WrapperError(f"{given}: no such file, and {error}") from None
