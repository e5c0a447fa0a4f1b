"""What a page says about itself in JSON-LD, microdata, RDFa Lite and OpenGraph."""

from deepweave.pages.markup.attributes import MICRODATA, RDFA, attribute_items
from deepweave.pages.markup.items import Item
from deepweave.pages.markup.jsonld import jsonld_items
from deepweave.pages.markup.opengraph import opengraph_items
from deepweave.pages.page import Page

__all__ = ["Item", "embedded_items"]


def embedded_items(page: Page) -> list[Item]:
    """The outermost items, in page order within each syntax. Nothing is fetched."""
    return [
        *jsonld_items(page),
        *attribute_items(page, MICRODATA),
        *attribute_items(page, RDFA),
        *opengraph_items(page),
    ]
