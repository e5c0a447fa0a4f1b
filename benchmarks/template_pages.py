"""Many pages of one template: copies of a corpus page, each with other values in its records."""

from __future__ import annotations

import re
from collections.abc import Iterator
from html import escape
from pathlib import Path
from random import Random

from corpus import Labelled, labelled_pages
from stdnum import ean

from deepweave.annotation import annotate_page
from deepweave.values import Kind
from deepweave.values.name_words import word_list

_PLACE = re.compile("\ue000(\\d+)\ue000")
_VARIED = (Kind.NAME, Kind.PERSON, Kind.MONEY, Kind.ISBN, Kind.QUANTITY, Kind.INTEGER)


def list_pages(suite: str) -> list[Labelled]:
    """One page of each site that shows ten records or more."""
    pages = [page for page in labelled_pages(suite) if page.truth["kind"] == "many"]
    return list({page.site: page for page in pages if len(page.records) >= 10}.values())


def varied_copies(labelled: Labelled, count: int) -> Iterator[str]:
    page, ontology = labelled.page(), labelled.lexicon.ontology
    texts = {node.mem_id: node for node in page.dom.root.traverse(include_text=True)}
    varied: dict[int, list[tuple[Kind, str]]] = {}
    for record in annotate_page(page, ontology).records:
        for name, values in record.values.items():
            for value in values if ontology.by_name[name].kind in _VARIED else ():
                if value.node and page.nodes[value.node].text:
                    varied.setdefault(value.node, []).append((ontology.by_name[name].kind, value.shown))
    spelled = {node: texts[page.nodes[node].dom_id].text_content for node in varied}
    for node in varied:
        texts[page.nodes[node].dom_id].replace_with(f"\ue000{node}\ue000")
    html = re.sub(r"(?i)(charset=\"?)[\w-]+", r"\1utf-8", page.dom.html)
    names = [shown for values in varied.values() for kind, shown in values if kind is Kind.NAME]
    values = _Values(
        Random(labelled.site), [word for name in names for word in name.split() if word.isalpha()]
    )

    def text(place: re.Match[str]) -> str:
        said = re.sub(r"\s+", " ", spelled[int(place[1])])
        for kind, shown in varied[int(place[1])]:
            said = said.replace(shown, values.like(kind, shown), 1)
        return escape(said, quote=False)

    for _ in range(count):
        values.turn_page()
        yield _PLACE.sub(text, html)


def write_copies(labelled: Labelled, count: int, folder: Path) -> list[str]:
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"{number:06}.html" for number in range(count)]
    for path, html in zip(paths, varied_copies(labelled, count), strict=True):
        path.write_text(html, "utf-8")
    return list(map(str, paths))


class _Values:
    def __init__(self, random: Random, words: list[str]) -> None:
        self._random, self._words = random, words or ["Volume"]
        self._names = [sorted(filter(str.isascii, word_list(kind))) for kind in ("given", "surnames")]
        self._price_level = 1.0

    def turn_page(self) -> None:
        self._price_level = self._random.uniform(0.6, 1.0)

    def like(self, kind: Kind, shown: str) -> str:
        random = self._random
        if kind is Kind.NAME:
            return " ".join([shown, *random.choices(self._words, k=3)])
        if kind is Kind.PERSON:
            given, surname = (random.choice(names).title() for names in self._names)
            return f"{surname}, {given}" if "," in shown else f"{given} {surname}"
        if kind is Kind.ISBN:
            digits = f"978{random.randrange(10**9):09}"
            return digits + ean.calc_check_digit(digits)
        if kind is Kind.MONEY:  # all of a page's alike, so that a list price stays the higher one
            return re.sub(r"\d+(?:[., ]\d+)*", self._cheaper, shown)
        return re.sub(r"(?<=\d)\d|(?<=\d[.,])\d", lambda _: str(random.randrange(10)), shown)

    def _cheaper(self, amount: re.Match[str]) -> str:
        digits = re.sub(r"\D", "", amount[0])
        fewer = iter(str(round(int(digits) * self._price_level)).zfill(len(digits)))
        return re.sub(r"^0+(?:[., ](?=\d{3})0*)?(?=\d)", "", re.sub(r"\d", lambda _: next(fewer), amount[0]))
