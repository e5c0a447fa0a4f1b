"""What a page says about itself in JSON-LD, microdata, RDFa Lite and OpenGraph."""

from collections.abc import Callable, Container
from functools import partial

from deepweave.pages.markup.attributes import MICRODATA, RDFA, attribute_items
from deepweave.pages.markup.items import Item, Syntax
from deepweave.pages.markup.jsonld import jsonld_items
from deepweave.pages.markup.opengraph import opengraph_items
from deepweave.pages.page import Page

__all__ = ["Item", "embedded_items"]


_READERS: dict[Syntax, Callable[[Page], list[Item]]] = {
    "json-ld": jsonld_items,
    "microdata": partial(attribute_items, names=MICRODATA),
    "rdfa": partial(attribute_items, names=RDFA),
    "opengraph": opengraph_items,
}


def embedded_items(page: Page, syntaxes: Container[Syntax] = _READERS) -> list[Item]:
    """The outermost items, in page order within each syntax. Nothing is fetched."""
    return [item for syntax, read in _READERS.items() if syntax in syntaxes for item in read(page)]
