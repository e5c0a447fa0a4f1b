"""Bytes to a page tree."""

from deepweave.pages.document import Document
from deepweave.pages.page import Page, parse_page
from deepweave.pages.tree import INLINE, TEXT, Box, Node, text_of

__all__ = ["INLINE", "TEXT", "Box", "Document", "Node", "Page", "parse_page", "text_of"]
