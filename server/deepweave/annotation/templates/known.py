"""A batch's templates. Most batches have none, and do not import what applies them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from deepweave.annotation.pipeline import Analysis, Method, analyse
from deepweave.pages import Origin, origin_of, site_of
from deepweave.records import Glance

if TYPE_CHECKING:
    from deepweave.annotation.templates.template import Template


class Templates(NamedTuple):
    known: Mapping[str, Sequence[Template]]  # by host, or else folder

    def analyse(self, glance: Glance, min_confidence: float) -> Analysis:
        """By a template that fits, or else by the search."""
        for template in self._of_site(glance):
            if analysis := template.analyse(glance, min_confidence):
                return analysis
        return analyse(glance.context, min_confidence, Method())

    def origin_of(self, glance: Glance) -> Origin:
        """A page with a template's header and footer has its signature, which would need the nodes."""
        for template in self._of_site(glance):
            if glance.page.host or template.edges:
                return origin_of(glance.page, template.signature)
        return origin_of(glance.whole_page())

    def _of_site(self, glance: Glance) -> Sequence[Template]:
        """A folder may hold sites that are built alike, which their headers and footers tell apart."""
        known = self.known.get(site_of(glance.page), ()) if self.known else ()
        return [each for each in known if glance.page.host or not each.edges.difference(glance.flat.texts)]
