"""Pagers that are a <select> of page numbers."""

from __future__ import annotations

import re
from collections.abc import Iterator

from deepweave.forms.paging_signs import markup_of
from deepweave.pages import Node, Page

_NUMBER = re.compile(r"\d{1,6}")
_PAGE = re.compile(r"p[aá]g(?:e|in)|seite|stron[ay]|sayfa|sida|страниц|ページ|[页頁]|페이지", re.IGNORECASE)
_PAGE_SIZE = re.compile(r"size|(?:per|pro|par|por).?(?:p[aá]g|seite)", re.IGNORECASE)


def page_menus(page: Page) -> Iterator[tuple[Node, str]]:
    """Each with the value of the option after the chosen one. A menu of quantities counts from 1 too."""
    for element in page.dom.css("select"):
        menu, options = page.node_of(element), element.css("option")
        place = next((at for at, option in enumerate(options, 1) if "selected" in option.attributes), 1)
        numbers = (_NUMBER.search(option.text()) for option in options)
        counts_up = all(found and int(found[0]) == at for at, found in enumerate(numbers, 1))
        if menu and counts_up and place < len(options):
            before = page.nodes[menu.index - 1].text[-20:]
            said = f"{markup_of(menu)} {menu.get('name')} {before} {options[0].text()}"
            if _PAGE.search(said) and not _PAGE_SIZE.search(said):
                yield menu, options[place].attributes.get("value") or options[place].text(strip=True)
