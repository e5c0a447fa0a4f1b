"""A page that has arrived."""

from __future__ import annotations

from dataclasses import dataclass, field

from deepweave.pages import Document, Page


@dataclass(frozen=True)
class Fetched:
    page: Page = field(repr=False)  # live, with its tokens: for its forms and pagers, and never to be stored
    document: Document  # the same without secrets: for its records, and for the store
    address: str = field(repr=False)  # live too
    status: int
