"""Which elements a page's style sheets strike through, without a browser: old prices mostly are."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from deepweave.pages.document import Document
from deepweave.pages.saved import saved_resource

SHEETS = "style, link[rel~=stylesheet i]:not([rel~=alternate i])"
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
# Internet Explorer saves property names in capitals. Ignoring case altogether makes the search far slower.
_DECORATION = re.compile(r"-(?:decoration(?:-line)?|DECORATION)\s*:([^;{}]*)")
_CONDITIONAL = re.compile(r"@media([^{};@]*)\{")
_NOT_THIS_SCREEN = re.compile(r"\s*(?:only\s+)?print\b[^,]*$|.*max-width\s*:\s*[0-9]{1,3}px", re.DOTALL)
_BRACE = re.compile(r"[{}]")
_SELECTOR = re.compile(r"(?:[^,(\[]++|\([^()]*+\)|\[[^\[\]]*+\])+")
_PASSING_STATE = re.compile(r"::|:(?:hover|focus|active|visited|before|after)")
_NAME = re.compile(r"[.#]([\w-]+)")
_NOT_REQUIRED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|(?<!\S)\S*\\\S*")
_MOST_SELECTORS = 500  # each costs a pass over the page


class _Rule(NamedTuple):
    selector: str
    strikes: bool
    important: bool


def struck_elements(document: Document, dom: LexborHTMLParser, size_limit: int) -> list[LexborNode]:
    """The elements whose winning text-decoration is line-through."""
    sheets = list(_sheets(document, dom, size_limit))
    striking = [rule for sheet in sheets if "line-through" in sheet for rule in _rules(sheet) if rule.strikes]
    struck = {
        element.mem_id: element
        for selector in list(dict.fromkeys(rule.selector for rule in striking))[:_MOST_SELECTORS]
        for element in _select(dom, selector)
    }
    if not struck:
        return []
    # A sale price often shares the old price's class, and a later rule takes the line off it.
    names = {name for element in struck.values() for name in _names_of(element)}
    rivals = [rule for sheet in sheets for rule in _rules(sheet) if _subject_names(rule.selector) <= names]
    strikes = {}
    for rule in sorted(rivals, key=_priority)[-_MOST_SELECTORS:]:
        strikes.update(
            dict.fromkeys((element.mem_id for element in _select(dom, rule.selector)), rule.strikes)
        )
    return [
        element for key, element in struck.items() if strikes.get(key, True) and not _undone_inline(element)
    ]


def _sheets(document: Document, dom: LexborHTMLParser, size_limit: int) -> Iterator[str]:
    for element in dom.css(SHEETS):
        attrs = element.attributes
        if _NOT_THIS_SCREEN.match((attrs.get("media") or "").lower()):
            continue
        if element.tag == "style":
            yield element.text()
        elif data := saved_resource(document, attrs.get("href") or "", size_limit):
            yield data.decode("utf-8-sig", "replace")  # CSS's default, and selectors are all but always ASCII


@lru_cache(maxsize=32)  # a site's pages share their sheets
def _rules(sheet: str) -> list[_Rule]:
    sheet = _for_this_screen(_COMMENT.sub("", sheet))
    rules = []
    done = 0
    for declaration in _DECORATION.finditer(sheet):
        brace = sheet.rfind("{", done, declaration.start())
        if brace >= 0:
            start = max(done, *(sheet.rfind(end, done, brace) + 1 for end in "{};"))
            selectors = [s.strip() for s in _SELECTOR.findall(sheet[start:brace].replace("<!--", ""))]
            value = declaration[1].lower()
            rules += [
                _Rule(selector, "line-through" in value, "!important" in value)
                for selector in selectors
                if selector and not _PASSING_STATE.search(selector)
            ]
        done = declaration.end()
    return rules


def _for_this_screen(sheet: str) -> str:
    """Without the blocks that are for printers and phones."""
    kept, position = [], 0
    for block in _CONDITIONAL.finditer(sheet):
        if block.start() >= position and _NOT_THIS_SCREEN.match(block[1]):
            kept.append(sheet[position : block.start()])
            depth, position = 1, len(sheet)
            for brace in _BRACE.finditer(sheet, block.end()):
                depth += 1 if brace[0] == "{" else -1
                if not depth:
                    position = brace.end()
                    break
    return "".join([*kept, sheet[position:]])


def _select(dom: LexborHTMLParser, selector: str) -> list[LexborNode]:
    with suppress(SelectolaxError):
        return dom.css(selector)
    return []


def _names_of(element: LexborNode) -> list[str]:
    attrs = element.attributes
    return [element.tag or "", attrs.get("id") or "", *(attrs.get("class") or "").split()]


def _subject_names(selector: str) -> set[str]:
    """The tag, id and classes that an element needs before a selector can match it."""
    subject = re.split(r"[\s>+~]", _NOT_REQUIRED.sub("", selector))[-1]
    return {*_NAME.findall(subject), *re.findall(r"^[a-z][\w-]*", subject)}


def _priority(rule: _Rule) -> tuple[bool, int, int, int]:
    selector = rule.selector
    classes = len(re.findall(r"[.\[]|:(?!not|is|where)", selector))
    return rule.important, selector.count("#"), classes, len(re.findall(r"(?:^|[\s>+~])[A-Za-z]", selector))


def _undone_inline(element: LexborNode) -> bool:
    return bool(_DECORATION.search((element.attributes.get("style") or "").lower()))
