"""What a column looks like, whatever attribute it may be."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, compress
from typing import TypeVar

from deepweave.annotation.columns import Column
from deepweave.annotation.fragments import Fragment
from deepweave.annotation.lead import Leads, nearest_elements
from deepweave.annotation.pieces import WHOLE
from deepweave.ontology import cue_phrases, words_of
from deepweave.records import Carrier, Cell, Context, Form
from deepweave.values import Kind, is_year, person_likeness

Features = dict[str, float]
Name = TypeVar("Name")

_DATED = re.compile(r"[ ,.(/|–-]{1,4}(?:[^\W\d]{3,10}\.? (?:\d\d?, )?)?(?:1[5-9]|20)\d\d\b")
_BRACKETED_COUNT = re.compile(r" ?[(（]\d")
_GROUPED = re.compile(r"\d[., ]\d{3}\b")
_STRUCK_CLASS = re.compile(r"strike|through|cross", re.IGNORECASE)
_WORD_COUNTS = ("1", "1", *["2-4"] * 3, *["5-9"] * 5, *["10-24"] * 15)
_DISTANCES = (
    (-4, "well before"),
    (0, "just before"),
    (1, "at"),
    (4, "just after"),
    (12, "after"),
    (40, "well after"),
)


def shares(groups: Sequence[Iterable[Name]]) -> dict[Name, float]:
    """For each name, the share of the groups that have it."""
    if len(groups) == 1:
        return dict.fromkeys(groups[0], 1.0)
    return {name: count / len(groups) for name, count in Counter(chain.from_iterable(groups)).items()}


@lru_cache(maxsize=20_000)
def _spelling(text: str, typed: bool) -> tuple[str, ...]:
    if typed:
        found = {
            "year": is_year(text),
            "cents": text[-3:-2] in (".", ",", " "),
            "tenths": text[-2:-1] in (".", ","),
            "grouped": bool(_GROUPED.search(text)),
            "short number": len(text) <= 2,
            "no digit": not any(map(str.isdigit, text)),
            "round thousands": len(text) > 3 and text.endswith("000"),
            "long number": len(text) > 4 and text.isdigit(),
        }
        return tuple(compress(found, found.values()))
    words, spaced = words_of(text[:400]), text.split()
    count = len(spaced) if text.isascii() else max(len(spaced), len(words) // 2)
    cues = [hit for hit in cue_phrases().among(words[:12]) if 2 * (hit.end - hit.start) > len(words)]
    person = person_likeness(text) if len(text) < 200 else 0.0
    found = {
        f"{_WORD_COUNTS[count] if count < len(_WORD_COUNTS) else '25+'} words": True,
        "a stock phrase": bool(cues),
        "like a person": person > 0.4,
        "much like a person": person > 0.7,
        "unlike a person": person < 0.15,
        "starts in lower case": text[0].islower(),
        "mostly lower case": 2 * sum(word.islower() for word in spaced) > len(spaced),
        "capitals": text.isupper(),
        "has a digit": any(map(str.isdigit, text)),
        "no letter": not any(map(str.isalpha, text)),
        "like a person, two words or more": person > 0.4 and count > 1,
        "has a comma": "," in text,
        "has a bracket": "(" in text or "[" in text,
        "has a separator": any(mark in text for mark in ("|", "•", "·", " / ", " - ", " – ")),
        "ends a sentence": text[-1] in ".!?" and count > 4,
    }
    return tuple(compress(found, found.values()))


def _differs_in_detail(trait: str) -> bool:
    return trait.endswith(("lead", "amount")) or trait in ("bias", "embedded", "link", "heading", "hidden")


class Traits:
    """Describes the columns of one data area."""

    def __init__(self, count: int, form: Form, leads: Leads, context: Context) -> None:
        self._context = context
        self._count = count
        self._detail = form is Form.DETAIL
        self._leads = leads
        self._title = set(words_of(context.page.title[:300]))
        self._address = (context.page.address or "").lower()
        self._cells: dict[Cell, tuple[str, ...]] = {}

    def of(self, column: Column) -> Features:
        sample = column.sample
        traits = shares(list(map(self._of_fragment, sample)))
        traits["bias"] = 1.0
        if self._count > 1:
            texts = [fragment.piece.text for fragment in column.fragments]
            coverage = min(1.0, len(column.kin) / self._count)
            traits |= {"coverage": coverage - 1, "rare": coverage < 0.3}
            if len(texts) > 2:
                variety = (len(set(texts)) - 1) / (len(texts) - 1)
                traits |= {"variety": variety - 0.5, "constant": variety == 0}
        if self._detail:
            traits |= {
                f"{name} in detail": value for name, value in traits.items() if _differs_in_detail(name)
            }
        return traits

    def _of_fragment(self, fragment: Fragment) -> list[str]:
        piece, cell = fragment.piece, fragment.cell
        typed = isinstance(piece.form, Kind)
        if cell not in self._cells:
            self._cells[cell] = self._of_cell(fragment)
        names = [f"is {piece.form}", *self._cells[cell], *fragment.rank, *_spelling(piece.text, typed)]
        if cell.carrier is Carrier.EMBEDDED and "year" in names:  # markup says what a number is
            names.remove("year")
        start, end = fragment.span
        found = {
            "fills its cell": end - start >= len(cell.text) - 2,
            "in brackets": cell.text[start - 1 : start] in ("(", "[")
            and cell.text[end : end + 1] in (")", "]"),
            "between words": cell.text[max(0, start - 2) : start].strip().isalpha()
            and cell.text[end : end + 2].strip().isalpha()
            and not (typed and (fragment.before or fragment.after or fragment.units)),
            "in prose": piece.form != WHOLE and len(cell.text) > 140,
            "continues a list": fragment.continues,
            "set off at the end": start > 0
            and end >= len(cell.text) - 1
            and cell.text[:start].rstrip()[-1:] in ",([-–|",
            "in a sentence": typed
            and not (fragment.label or (fragment.before and len(cell.text) > 60))
            and sum(word.isalpha() for word in cell.text[:200].split()) > 2,
            "before a count in brackets": typed
            and bool(_BRACKETED_COUNT.match(cell.text[end:] or self._next_text(cell))),
            "after a number sign": cell.text[:start].rstrip().endswith(("#", "№")),
            "first of its list": fragment.leads_its_list,
            "after a star": typed
            and any(star in cell.text[max(0, start - 2) : end + 2] for star in "★⭐")
            and piece.text[0] != "★",
            "followed by a date": not typed and bool(_DATED.match(cell.text, end)),
            "counts the records": piece.text == str(fragment.record + 1),
            "in the address": self._detail
            and cell.carrier is not Carrier.EMBEDDED
            and len(piece.text) > 4
            and piece.text.lower() in self._address,
        }
        if not typed:
            words = words_of(piece.text[:200])
            found["holds the query"] = not self._context.query_words.isdisjoint(words)
            found["is the page's title"] = (
                self._count == 1 and len(words) > 1 and self._title.issuperset(words)
            )
            names += {
                "holds a number" if kind is Kind.DECIMAL else "holds a typed value" for kind in piece.holds
            }
        return [*names, *compress(found, found.values())]

    def _next_text(self, cell: Cell) -> str:
        outline = self._context.outline
        place = outline.texts_before[cell.node.index] + 1
        return "".join(node.text for node in outline.texts[place : place + 3])

    def _of_cell(self, fragment: Fragment) -> tuple[str, ...]:
        cell, outline = fragment.cell, self._context.outline
        if cell.carrier is Carrier.EMBEDDED:
            return ("embedded",)
        node = cell.node
        near = nearest_elements(node)
        distance = (
            outline.texts_before[node.index]
            - outline.texts_before[self._leads.cell(fragment.record).node.index]
        )
        reviews = self._context.texts_since("reviews", outline.texts_before[node.index])
        found = {
            "an attribute's text": cell.carrier is Carrier.ATTRIBUTE,
            "link": outline.links[node.index] is not None,
            "heading": outline.headings[node.index] is not None,
            "bold": any(element.tag in ("b", "strong") for element in near),
            "control": any(element.tag in ("button", "label", "input") for element in near),
            "hidden": node.hidden,
            "among reviews": self._count == 1 and reviews is not None and reviews < min(distance, 80),
            "struck": node.struck or any(_STRUCK_CLASS.search(element.get("class")) for element in near),
            "template text": self._leads.is_template(cell),
            next((name for limit, name in _DISTANCES if distance < limit), "far from") + " the lead": True,
        }
        return tuple(compress(found, found.values()))
