"""Fetches the pages that a list's records link to."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from deepweave.annotation import link_of
from deepweave.errors import BlockedError, PageError
from deepweave.forms import Translation
from deepweave.harvest.listing import ResultPage
from deepweave.pages import Page, parse_page
from deepweave.pages.addresses import host_of

if TYPE_CHECKING:
    from deepweave.harvest.site import Site


def with_detail_pages(
    result: ResultPage, site: Site, translation: Translation | None, missed: list[PageError]
) -> ResultPage:
    """Of the records that may match. A link that all records share is not about any of them."""
    records, details = result.annotation.records, dict[str, Page]()
    links = [link_of(record, site.ontology) for record in records]
    for place in result.fresh if len(set(links)) > 1 or len(links) == 1 else ():
        if not (link := links[place]) or (translation and translation.verdict(records[place]) is False):
            continue
        try:
            details[link] = parse_page(site.detail(link), site.settings)
        except PageError as error:
            # Another site's block is not this one's, and robots.txt may allow the rest.
            if (
                isinstance(error, BlockedError)
                and error.kind != "robots"
                and host_of(link) == result.page.host
            ):
                raise
            missed.append(error)
    document = replace(result.document, details={link: page.document for link, page in details.items()})
    site.session.archive_details(document)
    return replace(result, document=document, page=replace(result.page, document=document, details=details))
