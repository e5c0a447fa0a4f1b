"""Bytes to a page tree."""

from deepweave.pages.addresses import is_on_the_web
from deepweave.pages.document import Document
from deepweave.pages.inputs import find_inputs
from deepweave.pages.markup import Item, embedded_items
from deepweave.pages.page import Page, parse_page, skim_page, with_nodes
from deepweave.pages.reading import STANDARD_INPUT, document_reader, make_document, read_document
from deepweave.pages.remote import is_remote
from deepweave.pages.rendering import Renderer
from deepweave.pages.sources import Origin, SourceNamer, folder_of, origin_of, site_of
from deepweave.pages.tree import INLINE, TEXT, Box, Node, text_of

__all__ = [
    "INLINE",
    "STANDARD_INPUT",
    "TEXT",
    "Box",
    "Document",
    "Item",
    "Node",
    "Origin",
    "Page",
    "Renderer",
    "SourceNamer",
    "document_reader",
    "embedded_items",
    "find_inputs",
    "folder_of",
    "is_on_the_web",
    "is_remote",
    "make_document",
    "origin_of",
    "parse_page",
    "read_document",
    "site_of",
    "skim_page",
    "text_of",
    "with_nodes",
]
