"""A page as a template sees it: flat lists, and what the search needs only once that is asked for."""

from __future__ import annotations

from functools import cached_property

from deepweave.ontology import Lexicon, Ontology, lexicon_of
from deepweave.pages import Page, with_nodes
from deepweave.pages.flat import Flat
from deepweave.records.context import Context
from deepweave.settings import Settings


class Glance:
    """`page` may be a skimmed one. It has its nodes once there is a `context`."""

    def __init__(self, page: Page, lexicon: Lexicon | None, settings: Settings | None = None) -> None:
        self.page, self.lexicon, self._settings = page, lexicon, settings

    @classmethod
    def of(cls, page: Page, ontology: Ontology | None, settings: Settings | None = None) -> Glance:
        return cls(page, lexicon_of(ontology) if ontology else None, settings)

    @cached_property
    def flat(self) -> Flat:
        return Flat(self.page.dom)

    @cached_property
    def context(self) -> Context:
        return Context(self.whole_page(), self.lexicon)

    def whole_page(self) -> Page:
        self.page = with_nodes(self.page, self._settings)
        return self.page
