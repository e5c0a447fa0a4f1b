"""The labelled corpus and its scorer, which live outside the project."""

from __future__ import annotations

import hashlib
import os
import sys
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from deepweave.ontology import Lexicon, lexicon_of, load_ontology
from deepweave.pages import Page, Renderer, parse_page, read_document

SHARED = Path(os.environ.get("CORPUS_ROOT", Path(__file__).resolve().parents[2] / "shared"))
sys.path.append(str(SHARED / "bench"))

import matching  # noqa: E402
import score  # noqa: E402

__all__ = ["DOMAIN_SUITES", "FOLDS", "SUITES", "Labelled", "labelled_pages", "matching", "score"]

DOMAIN_SUITES = ("books", "automobiles", "airfares", "products", "book-details", "product-details")
SUITES = (*DOMAIN_SUITES, "records-classic", "records-2017")
FOLDS = 4
MORE_DETAIL_PAGES = "wrappers-detail"
_DETAIL_DOMAINS = {"book": "books", "auto": "automobiles", "camera": "products"}


@dataclass(frozen=True, eq=False)
class Labelled:
    suite: str
    domain: str | None
    fields: list[str]
    truth: dict[str, Any]  # its line in truth.jsonl

    @property
    def path(self) -> str:
        return self.truth["page"]

    @property
    def records(self) -> list[dict[str, Any]]:
        return self.truth["records"]

    @property
    def site(self) -> str:
        return self.truth["site"]

    @property
    def fold(self) -> int:
        """Whole sites share a fold. Fold 0 is the quarter that is set aside while the method is worked on."""
        return int(hashlib.sha256(self.site.encode()).hexdigest(), 16) % FOLDS

    @property
    def lexicon(self) -> Lexicon | None:
        return lexicon_of(load_ontology(self.domain)) if self.domain else None

    def page(self, renderer: Renderer | None = None) -> Page:
        document = read_document(self.path)
        return renderer.render(document) if renderer else parse_page(document)


def more_detail_pages() -> list[Labelled]:
    """A few pages of each further site that shows one thing a page, to learn what such pages look like."""
    known = {page.site for suite in SUITES for page in labelled_pages(suite)}
    pages = [page for page in labelled_pages(MORE_DETAIL_PAGES) if page.site not in known]
    return [replace(page, domain=_DETAIL_DOMAINS.get(page.site.split("-")[0])) for page in pages[::2]]


@cache
def labelled_pages(suite: str) -> list[Labelled]:
    scored = score.Suite(SHARED / "corpus" / suite, [], Path())
    return [
        Labelled(suite, scored.spec.get("domain"), scored.spec.get("fields", []), p) for p in scored.pages
    ]
