"""Standard error: messages about pages and what was learned, and the progress bar."""

from __future__ import annotations

import sys
import time
from collections import Counter
from typing import TYPE_CHECKING, Any, Self

from deepweave.errors import PageError
from deepweave.workspace import PageReport, PageResult, one_line

if TYPE_CHECKING:
    from rich.progress import Progress

    from deepweave.workspace.results import Evolution, ShapedPage

_PATIENCE_SECONDS = 1


def say(message: str) -> None:
    print(one_line(message), file=sys.stderr)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def say_trouble(*pages: PageResult | ShapedPage[Any] | PageReport | PageError) -> None:
    for page in pages:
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


def say_evolution(domain: str, evolution: Evolution) -> None:
    say_trouble(*evolution.failures)
    if evolution.learned:
        actions = Counter(change.action for change in evolution.learned)
        learned = [
            f"{count:,} {one if count == 1 else several}"
            for one, several in (("alias", "aliases"), ("instance", "instances"), ("marker", "markers"))
            if (count := actions[f"add-{one}"])
        ]
        say(
            f"{domain} learned {', '.join(learned)}, and is now at version {evolution.version}; "
            f"`deepweave ontology diff {domain} {evolution.version - 1} {evolution.version}` shows them."
        )
    if evolution.waiting:
        new = sum(proposal.kind == "attribute" for proposal in evolution.waiting)
        waiting = counted(len(evolution.waiting), "change")
        waiting += f" ({counted(new, 'new attribute')})" if new else ""
        say(f"Waiting in `deepweave ontology proposals {domain}`: {waiting}.")


class ProgressBar:
    """Appears on a terminal once a run has lasted a second, and leaves no trace."""

    def __init__(self, wanted: bool = True) -> None:
        self._wanted = wanted and sys.stderr.isatty()
        self._started = time.monotonic()
        self._bar: Progress | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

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
