"""The check command."""

import json
from itertools import groupby

from click.exceptions import Exit

from deepweave.cli.options import Commands, current_workspace, format_option, store_options

app = Commands()


@app.command()
@format_option("text jsonl", "How to print the faults.")
@store_options
def check(format: str) -> None:
    """Verify the store: its shapes, provenance and versions. Nothing is changed."""
    from deepweave.cli.messages import ProgressBar, counted, say
    from deepweave.workspace import one_line

    with ProgressBar() as progress:
        report = current_workspace().check(progress)
    for remedy, faults in groupby(
        sorted(report.faults, key=lambda each: each.remedy), lambda each: each.remedy
    ):
        for each in faults:
            line = f"{each.part}: {each.subject}: {each.fault}"
            print(one_line(line) if format == "text" else json.dumps(each._asdict()))
        if format == "text":
            print(one_line(f"  To mend: {remedy}."))
    if report.waiting:
        say(f"A change has {counted(report.waiting, 'page')} left to annotate; the next command does that.")
    checked = {"page": report.pages, "record": report.records, "version": report.versions}
    checked["fault"] = len(report.faults)
    say(", ".join(counted(number, noun) for noun, number in checked.items()))
    raise Exit(0 if report.passed else 1)
