"""Bytes to a page tree."""

from deepweave.pages.document import Document
from deepweave.pages.inputs import find_inputs
from deepweave.pages.page import Page, parse_page
from deepweave.pages.reading import STANDARD_INPUT, make_document, read_document
from deepweave.pages.sources import Origin, SourceNamer, origin_of
from deepweave.pages.tree import INLINE, TEXT, Box, Node, text_of

__all__ = [
    "INLINE",
    "STANDARD_INPUT",
    "TEXT",
    "Box",
    "Document",
    "Node",
    "Origin",
    "Page",
    "SourceNamer",
    "find_inputs",
    "make_document",
    "origin_of",
    "parse_page",
    "read_document",
    "text_of",
]
