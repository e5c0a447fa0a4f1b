"""Bytes to a page tree."""

from deepweave.pages.document import Document
from deepweave.pages.inputs import find_inputs
from deepweave.pages.page import Page, parse_page
from deepweave.pages.reading import STANDARD_INPUT, make_document, read_document
from deepweave.pages.tree import INLINE, TEXT, Box, Node, text_of

__all__ = [
    "INLINE",
    "STANDARD_INPUT",
    "TEXT",
    "Box",
    "Document",
    "Node",
    "Page",
    "find_inputs",
    "make_document",
    "parse_page",
    "read_document",
    "text_of",
]
