"""What callers give, checked and in the form that a batch needs."""

from __future__ import annotations

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from deepweave.errors import PageError, SettingsError
from deepweave.pages import Document, find_inputs, is_on_the_web
from deepweave.pages.document import in_utc
from deepweave.pages.inputs import ArchiveLister, in_turn
from deepweave.settings import Settings, load_settings, with_options
from deepweave.texts import clean_text
from deepweave.workspace.batches import Input, Pages
from deepweave.workspace.formats import one_line

if TYPE_CHECKING:
    from deepweave.workspace.analyses import Domain
    from deepweave.wrappers import Wrapper


def inputs_of(pages: Pages, list_archives: ArchiveLister = in_turn) -> list[Input]:
    """Files first, then the documents that are already in memory."""
    given = _listed(pages)
    documents = [page for page in given if isinstance(page, Document | PageError)]
    return [*find_inputs((page for page in given if isinstance(page, str | Path)), list_archives), *documents]


def with_fetched(
    pages: Pages,
    domain: Domain,
    settings: Settings,
    max_pages: int = 1,
    details: bool = False,
    wrapper: Wrapper | None = None,
) -> Pages:
    """Web addresses replaced by their pages. Only for what the user names, never for a file's content."""
    given = _listed(pages)
    addresses = [page for page in given if isinstance(page, str) and is_on_the_web(page)]
    if max_pages < 1:
        raise SettingsError(f"max_pages must be 1 or more, not {max_pages}")
    if not addresses:
        if max_pages > 1 or details:
            raise SettingsError("--pages and --details follow links on the web, so they need an address")
        return given
    from deepweave.workspace.harvesting.addresses import fetched  # slow to import

    saved = [page for page in given if page not in addresses]
    return [*saved, *fetched(dict.fromkeys(addresses), domain, wrapper, settings, max_pages, details)]


def _listed(pages: Pages) -> list[str | Path | Document | PageError]:
    return [pages] if isinstance(pages, str | Path | Document) else list(pages)


def checked_source(source: str | None) -> str | None:
    """A name is typed again to remove its source, and is part of a path on the server."""
    if source is None:
        return None
    name = source.strip()
    if one_line(clean_text(name)) != name or not name.strip("./ ") or {".", ".."} & {*name.split("/")}:
        raise SettingsError(f"{source!r} cannot name a source; give a name such as shop.example")
    return name


def settings_with(
    settings: Settings | None, render: bool | None, jobs: int | None = None, scheduler: str | None = None
) -> Settings:
    return with_options(settings or load_settings(), render=render, jobs=jobs, scheduler=scheduler)


def capture_time(captured: str | datetime) -> datetime:
    try:
        time = datetime.fromisoformat(captured.strip().upper()) if isinstance(captured, str) else captured
        return in_utc(time)
    except (ValueError, OverflowError):
        raise SettingsError(
            f"the capture time {captured!r} is not ISO 8601; write 2025-03-31 or 2025-03-31T14:00+02:00"
        ) from None
