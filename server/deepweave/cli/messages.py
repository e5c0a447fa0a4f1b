"""Standard error: messages about pages, and the progress bar."""

from __future__ import annotations

import sys
import time
from typing import TYPE_CHECKING, Any

from deepweave.errors import PageError
from deepweave.workspace import PageReport, PageResult, one_line

if TYPE_CHECKING:
    from rich.progress import Progress

    from deepweave.workspace.results import ShapedPage

_PATIENCE_SECONDS = 1


def say(message: str) -> None:
    print(one_line(message), file=sys.stderr)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def say_trouble(page: PageResult | ShapedPage[Any] | PageReport | PageError) -> None:
    if isinstance(page, PageError):
        say(f"error: {page}")
    elif page.why_empty:
        say(f"{page.page}: no records: {page.why_empty}")


def say_suggestion(domain: str) -> None:
    say(f"These pages look like {domain}: add --domain {domain} for typed, named fields.")


def say_redesign(pages: int, wrapper: object) -> None:
    say(
        f"The wrapper does not fit {counted(pages, 'page')}, which gave no records. After a redesign, "
        f"`deepweave wrapper relearn {wrapper or 'SOURCE'} PAGE... --output FILE` learns the site again "
        "from the store's records, and `deepweave learn` from new examples."
    )


class ProgressBar:
    """Appears on a terminal once a run has lasted a second, and leaves no trace."""

    def __init__(self, wanted: bool = True) -> None:
        self._wanted = wanted and sys.stderr.isatty()
        self._started = time.monotonic()
        self._bar: Progress | None = None

    def __call__(self, done: int, total: int) -> None:
        if self._bar:
            self._bar.update(self._bar.task_ids[0], completed=done)
        elif self._wanted and done < total and time.monotonic() - self._started > _PATIENCE_SECONDS:
            from rich.console import Console
            from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

            self._bar = Progress(
                BarColumn(),
                MofNCompleteColumn(),
                "pages",
                TimeRemainingColumn(),
                console=Console(stderr=True, markup=False, highlight=False, emoji=False),
                transient=True,
                redirect_stdout=False,
            )
            self._bar.add_task("", total=total, completed=done)
            self._bar.start()

    def close(self) -> None:
        if self._bar:
            self._bar.stop()
