"""Rows of page numbers, and which of their numbers is the page in hand."""

from __future__ import annotations

import re
from bisect import bisect
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from deepweave.forms.cues import cues_in
from deepweave.pages import Node, Page

_NUMBER = re.compile(r"(\D*?)(\d{1,6})(?: ?[-–] ?(\d{1,6}))?[\W_]*")
_CURRENT = re.compile(
    r"(?<!in)activ|curr?ent|select|\b(?:cur|curr|on|now|here|this|sel|act)(?:page)?\b", re.IGNORECASE
)
_LOOKS = frozenset({"class", "style", "id", "name", "title", "rel", "aria-label", "aria-current"})
_REACH = 10  # nodes from one number to the next
_BESIDE = 16
_MOST = 200
_MONTH = 28


class Number(NamedTuple):
    first: int
    last: int  # differs where a pager counts results: "11-20"
    text: Node
    control: Node | None


class Row(NamedTuple):
    numbers: list[Number]
    current: Number | None
    successor: Number | None


def is_control(node: Node) -> bool:
    if node.tag == "input":
        return node.get("type").lower() in ("submit", "image", "button")
    if node.tag == "a":  # without a target or a script's hook, it is switched off
        return not _LOOKS.issuperset(node.attrs)
    return node.tag == "button" or "onclick" in node.attrs or node.get("role") in ("button", "link")


class Pagers:
    def __init__(self, page: Page) -> None:
        self._rows = [_row(page, numbers) for numbers in filter(_is_pager, _runs(page))]
        self._starts = [row.numbers[0].text.index for row in self._rows]
        self.successors = {row.successor.control for row in self._rows if row.successor}

    def is_beside(self, node: Node) -> bool:
        return self._row_at(node) is not None

    def leads_elsewhere(self, node: Node, link: str | None) -> bool:
        """Whether the numbers beside a link show that it goes to this page, an earlier one or a far one."""
        row = self._row_at(node)
        if not row or not row.current or not link or node in self.successors:
            return False
        links = {each.control.get("href").strip(): each for each in row.numbers[:_MOST] if each.control}
        if row.successor and row.successor.control and row.successor.control.get("href").strip() == link:
            return False
        if link in links:
            return True
        own = _counter(link, links)
        return own is not None and own != row.current.last + 1

    def _row_at(self, node: Node) -> Row | None:
        place = bisect(self._starts, node.end)
        for row in self._rows[max(0, place - 1) : place + 1]:
            if row.numbers[0].text.index - _BESIDE <= node.index <= row.numbers[-1].text.index + _BESIDE:
                return row
        return None


def _counter(link: str, numbered: dict[str, Number]) -> int | None:
    """The page that a link names, if it is spelled as the numbered links are."""
    parts = re.split(r"(\d{1,9})", link)
    for other, number in numbered.items():
        others = re.split(r"(\d{1,9})", other)
        differing = [pair for pair in zip(parts, others, strict=False) if pair[0] != pair[1]]
        if len(parts) == len(others) and len(differing) == 1 and differing[0][1] == str(number.first):
            return int(differing[0][0])
    return None


def _runs(page: Page) -> Iterator[list[Number]]:
    """Rising numbers with nothing but punctuation between them."""
    run: list[Number] = []
    for node in page.nodes:
        text = node.text or (node.get("value") if node.tag == "input" and is_control(node) else "")
        if not text or not any(map(str.isalnum, text)):
            continue
        number = _number(node, text)
        if not number and (not run or _is_for_screen_readers(node)):
            continue
        if run and not (number and number.first > run[-1].last and node.index - run[-1].text.index <= _REACH):
            yield run
            run = []
        run += [number] if number else []
    yield run


def _number(node: Node, text: str) -> Number | None:
    """A link to "Page 2" is one, and a plain "Go to: 1"; a link to "Model 2" is none."""
    if len(text) > 24 or not (found := _NUMBER.fullmatch(text)):
        return None
    control = next(filter(is_control, (node, *islice(node.ancestors(), 3))), None)
    if control and any(map(str.isalpha, found[1])) and "page" not in cues_in(found[1], stem="paging"):
        return None
    return Number(int(found[2]), int(found[3] or found[2]), node, control)


def _is_pager(run: list[Number]) -> bool:
    counts = any(after.first == before.last + 1 for before, after in pairwise(run))
    return counts and any(each.control for each in run) and not _is_calendar(run)


def _is_for_screen_readers(text: Node) -> bool:
    return bool(text.parent and re.search(r"sr-only|screen-?reader|hidden", text.parent.get("class")))


def _is_calendar(run: list[Number]) -> bool:
    return _MONTH <= len(run) <= 31 and run[-1].last == len(run) and sum(not each.control for each in run) > 1


def _row(page: Page, numbers: list[Number]) -> Row:
    plain = [each for each in numbers if not each.control]
    marked = [each for each in numbers if _is_marked(each)]
    here = [each for each in numbers if each.control and _is_here(page, each.control.get("href"))]
    current = next((found[0] for found in (marked, plain, here) if len(found) == 1), None)
    after = (each for each in numbers if current and each.first == current.last + 1 and each.control)
    return Row(numbers, current, next(after, None))


def _is_marked(number: Number) -> bool:
    own = [number.text, *(each for each in islice(number.text.ancestors(), 3) if each.end - each.index < 7)]
    return any(
        each.get("aria-current") not in ("", "false")
        or each.tag in ("b", "strong")
        or _CURRENT.search(each.get("class").replace("_", " "))
        for each in own
    )


def _is_here(page: Page, link: str) -> bool:
    return link.strip() in ("", "#") or (page.address_is_exact and page.resolve(link) == page.address)
