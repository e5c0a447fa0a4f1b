"""An inert copy of a page, in which a surrounding page can tell which node was clicked."""

from __future__ import annotations

from html import escape

from deepweave.pages.highlighting import ALWAYS_SHOWN
from deepweave.pages.inert import inert_html
from deepweave.pages.page import Page
from deepweave.pages.tree import Node

_STYLE = """
dw-text { all: unset !important; cursor: pointer !important; user-select: text !important }
dw-text, img { pointer-events: auto !important }
[data-dw-found] { background: #dbeafe !important; color: #000 !important }
[data-dw-given] { background: #fde68a !important; color: #000 !important }
img[data-dw-found], img[data-dw-given] { outline: 4px solid #fde68a !important }
dw-text:hover, img:hover, [data-dw-node]:focus { outline: 2px solid #1d4ed8 !important }
"""


def pickable(page: Page) -> str:
    """Each text and picture has its place in `Page.nodes`, and each link and picture its address."""
    return inert_html(
        page, _Numberer(page), f"<style>@layer deepweave {{{ALWAYS_SHOWN}{_STYLE}}}</style>", ""
    )


class _Numberer:
    def __init__(self, page: Page) -> None:
        self._page = page

    def text(self, node: Node, raw: str) -> str:
        return f'<dw-text data-dw-node="{node.index}">{escape(raw, quote=False)}</dw-text>'

    def element(self, node: Node) -> tuple[str, str]:
        page = self._page
        address = (
            page.image_of(node) if node.tag == "img" else node.tag == "a" and page.resolve(node.get("href"))
        )
        return "", f' data-dw-node="{node.index}" data-dw-address="{escape(address)}"' if address else ""
