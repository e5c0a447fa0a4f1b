"""Gathers the commands, and runs one. Each imports what it needs when it runs, so that help is quick."""

import gc
import os
import sys
from io import TextIOWrapper

from click import Context, Parameter, group, option
from click.exceptions import Exit

import deepweave
from deepweave.cli import (
    batches,
    checking,
    columns,
    confirming,
    entities,
    examples,
    harvest,
    ontology,
    publishing,
    sparql,
    teaching,
)
from deepweave.cli.options import Commands, config_option

_YOUNG_OBJECTS = 500_000


def _show_version(context: Context, parameter: Parameter, wanted: bool) -> None:
    if wanted:
        print(f"deepweave {deepweave.__version__}")
        raise Exit


@group(
    cls=Commands,
    context_settings={"help_option_names": ["-h", "--help"], "token_normalize_func": str.lower},
    epilog="For pages to try it on, run: deepweave examples",
)
@config_option
@option(
    "--version",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_show_version,
    help="Show the version and exit.",
)
def app() -> None:
    """One typed, queryable table out of many sites' search results, with no selectors."""


app.include(batches.app)
app.include(sparql.app)
app.include(teaching.app)
app.include(harvest.app)
app.include(confirming.app)
app.add_command(columns.app)
app.include(entities.app)
app.include(publishing.app)
app.include(checking.app)
app.add_command(ontology.app)
app.include(examples.app)


def main() -> None:
    # A page is tens of thousands of objects that all stay alive until it is done.
    gc.set_threshold(_YOUNG_OBJECTS)
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="")
    try:
        try:
            app(prog_name="deepweave")
        finally:
            gc.freeze()  # Python's exit would walk through every object, several times
            sys.stdout.flush()
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception as error:
        from deepweave.workspace import one_line

        # Python flushes once more on exit, and would report an output that is closed or full again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            sys.exit(1)
        is_expected = isinstance(error, deepweave.DeepweaveError | OSError)
        sys.exit(one_line(f"error: {error}" if is_expected else f"unexpected error: {error!r}"))
