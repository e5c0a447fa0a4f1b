"""The inspect command."""

from __future__ import annotations

import os
import sys
from contextlib import closing
from pathlib import Path

from deepweave.cli.messages import ProgressBar, say_suggestion, say_trouble
from deepweave.errors import DeepweaveError, PageError
from deepweave.pages import STANDARD_INPUT, find_inputs
from deepweave.pages.highlighting import is_highlighted
from deepweave.settings import Settings
from deepweave.workspace import inspect_pages, json_line


def run_inspect(
    pages: tuple[str, ...], domain: str | None, format: str, html: Path | None, settings: Settings
) -> int:
    if html:
        _check_target(html, pages)
    suggested: list[str] = []
    failed = printed = 0
    progress = ProgressBar(not sys.stdout.isatty())
    outcomes = inspect_pages(
        pages, domain, settings=settings, progress=progress, on_suggestion=suggested.append
    )
    with progress, closing(outcomes):
        for outcome in outcomes:
            if isinstance(outcome, PageError):
                say_trouble(outcome)
                failed += 1
                continue
            if html:  # first, since the report's reader may stop early
                _write(html, outcome.html())
            if format == "jsonl":
                print(json_line(outcome.as_dict()), end="", flush=True)
            else:
                from deepweave.cli.inspection_reports import report_lines

                print(*[""] * bool(printed), *report_lines(outcome), sep="\n", flush=True)
            printed += 1
    if suggested:
        say_suggestion(suggested[0])
    return 1 if failed else 0


def _check_target(target: Path, pages: tuple[str, ...]) -> None:
    """Only an earlier highlighted page is replaced: `--html pages/*.html` must not cost the first page."""
    names = [name for name in find_inputs(pages) if isinstance(name, str)]
    if str(target) == STANDARD_INPUT or target.is_dir():
        raise DeepweaveError(f"{target}: --html takes the name of a file to write")
    if target.is_file() and target.stat().st_size:
        if any(_is_same(name, target) for name in names):
            raise DeepweaveError(f"{target}: is the page itself; give --html another file")
        if not is_highlighted(target):
            raise DeepweaveError(f"{target}: exists, and --html replaces only a file that it wrote")
    if len(names) > 1:
        raise DeepweaveError(f"--html writes one page, and {len(names):,} were given")


def _is_same(name: str, target: Path) -> bool:
    try:
        page = os.fstat(sys.stdin.fileno()) if name == STANDARD_INPUT else Path(name).stat()
    except OSError:  # reading it will say why
        return False
    return os.path.samestat(page, target.stat())


def _write(target: Path, html: str) -> None:
    from deepweave.store.disk import writing_to  # slow to import

    with writing_to(target) as file:
        file.write(html.encode("utf-8", "replace"))
