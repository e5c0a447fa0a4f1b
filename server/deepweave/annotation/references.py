"""Which links and pictures may be a record's own."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

from deepweave.ontology import cue_phrases
from deepweave.pages import Node, Page

_SMALLEST_PICTURE = 30
_LONGEST_ARROW_NAME = 20


def destination(href: str | None, page: Page) -> str | None:
    return page.resolve(href) if href and href[0] != "#" else None


class Pictures:
    def __init__(
        self, images_by_record: Sequence[Iterable[Node]], page: Page, common: Iterable[str] = ()
    ) -> None:
        """`common` are sources that other pages' records shared."""
        sharing = Counter([src for each in images_by_record for src in {node.get("src") for node in each}])
        most = max(1, len(images_by_record) // 4)
        self._page, self.shared = page, {*common, *(src for src, count in sharing.items() if count > most)}

    def address(self, image: Node) -> str | None:
        """None for an icon, and for a button or placeholder that the neighbours show too."""
        get = image.attrs.get
        if _is_tiny(get("width"), get("height")) or _is_an_arrow(image.get("alt")):
            return None
        address, src = self._page.image_of(image), image.get("src")
        is_shared = address and src in self.shared and address.endswith(src.lstrip("./"))
        return None if is_shared else address


@lru_cache(maxsize=256)
def _is_tiny(*sides: str | None) -> bool:
    sizes = (side.removesuffix("px") for side in sides if side)
    return any(size.isdecimal() and len(size) < 3 and int(size) < _SMALLEST_PICTURE for size in sizes)


def _is_an_arrow(alt: str) -> bool:
    """A pager's, after the last record."""
    return 0 < len(alt) <= _LONGEST_ARROW_NAME and "navigation" in cue_phrases().exact(alt)
