"""Prints what the checks found, and what a change did."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Sequence

from deepweave.cli.messages import ProgressBar, counted, say, say_trouble
from deepweave.errors import DeepweaveError
from deepweave.evolution.checks import WAIVABLE, RefusedError, Report
from deepweave.evolution.execution import Outcome
from deepweave.ontology import Ontology
from deepweave.workspace import Workspace, one_line

_MOST_RECORDS = 5
_MOST_CHANGES = 20


def report_change(change: Callable[[ProgressBar], Outcome], dry_run: bool) -> int:
    try:
        with ProgressBar() as progress:
            outcome = change(progress)
    except RefusedError as error:
        say("error: the change is refused, and nothing has changed")
        for line in _report_lines(error.report):
            say(line)
        failed = dict.fromkeys(conflict.check for conflict in error.report.conflicts)
        if failed.keys() <= set(WAIVABLE):
            say(f"If you mean it, add {' '.join(f'--despite {check}' for check in failed)}.")
        return 1
    _say_outcome(outcome, dry_run)
    return 1 if outcome.failures else 0


def _say_outcome(outcome: Outcome, dry_run: bool) -> None:
    name, number = outcome.version.ontology.name, outcome.version.number
    for change in outcome.changes[:_MOST_CHANGES]:
        print(one_line(change.describe()), flush=True)
    if (more := len(outcome.changes) - _MOST_CHANGES) > 0:
        print(f"and {more:,} more", flush=True)
    for line in _report_lines(outcome.report):
        say(line)
    say_trouble(*outcome.failures)
    again = f"; {counted(outcome.pages, 'page')} annotated again" if outcome.pages else ""
    if not outcome.is_new:
        say(f"Nothing changes: {name} stays at version {number}{again}.")
    elif dry_run:
        say(f"The checks pass: this would be version {number} of {name}.")
    else:
        say(f"{name} is now at version {number}{again}.")


def run_check(
    workspace: Workspace, file: str, against: str | None, despite: Sequence[str], strict: bool, format: str
) -> int:
    try:
        report = workspace.edits.using(despite=despite).check(file, against)
    except DeepweaveError as error:
        say(f"error: {error}")
        return 2
    status = 1 if report.conflicts else 2 if strict and report.skipped else 0
    if format == "json":
        conflicts = [
            vars(each) | {"records": [r._asdict() for r in each.records]} for each in report.conflicts
        ]
        print(json.dumps(vars(report) | {"passed": not status, "conflicts": conflicts}, indent=2))
    else:
        verdict = counted(len(report.conflicts), "conflict") if report.conflicts else "no conflict"
        for line in (*_report_lines(report), f"{file}: {verdict}"):
            print(one_line(line))
    return status


def _report_lines(report: Report) -> Iterator[str]:
    for conflict in report.conflicts:
        yield conflict.summary
        yield from (f"  {record}" for record in conflict.records[:_MOST_RECORDS])
        if (more := len(conflict.records) - _MOST_RECORDS) > 0:
            yield f"  and {more:,} more"
    yield from report.notes


def print_rules(ontology: Ontology) -> None:
    for rule in ontology.rules:
        print(f"# {rule.name}\n{rule.shacl}")
    if not ontology.rules:
        say(f"{ontology.name} has no rules of its own.")
