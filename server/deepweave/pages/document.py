"""A page as it was saved, before parsing."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path


@dataclass(frozen=True)
class Document:
    name: str  # as the user gave it; "-" for standard input
    html: str = field(repr=False)
    path: Path | None = None
    address: str | None = None  # where the container (MHTML) or the caller says it came from
    captured: datetime | None = None  # when they say it was fetched
    # The style sheets and images of an MHTML archive, by address.
    parts: Mapping[str, bytes] = field(default_factory=dict, repr=False, compare=False)
    file_date: datetime | None = None  # only a guess at that time: copying and touching change it
    charset: str | None = None  # as the server declared it; forms answer in it
    language: str | None = None  # its source's, which outranks what the page declares
    currency: str | None = None  # its source's, for prices with no sign or an ambiguous one
    record_shape: str | None = None  # of its source's longer lists, as `records.shapes` describes it
    details: Mapping[str, Document] = field(default_factory=dict, repr=False, compare=False)  # by link

    @cached_property
    def digest(self) -> str:
        """The SHA-256 of the text, so the same page in another encoding or container is the same page.

        Detail pages count as part of the text: a price that changed on one of them makes a new page.
        """
        text = self.html + "".join(detail.digest for detail in self.details.values())
        return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()


def in_utc(time: datetime) -> datetime:
    """A time without a zone is in UTC already. One at the calendar's very end raises `OverflowError`."""
    return time.replace(tzinfo=time.tzinfo or UTC).astimezone(UTC)
