"""Every word in which annotation could find one of an ontology's phrases on a page."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import filterfalse

from deepweave.ontology import split_humps, words_of
from deepweave.pages import Item, Page, embedded_items

_MOST_JOINED = 6  # texts that markup may have split one word into
_LONGEST_ATTRIBUTE = 1000  # beyond this it is data, such as an inline picture
_SUPPLIED = frozenset({"number"})  # annotation reads "#" as this
_LETTERS_ONLY = bytes(byte if byte > 127 or chr(byte).isalpha() else ord(" ") for byte in range(256))


def words_on(page: Page) -> set[str]:
    attributes = {value[:_LONGEST_ATTRIBUTE] for node in page.nodes for value in node.attrs.values() if value}
    text = " ".join({page.title, *_texts(page), *attributes, *_embedded(embedded_items(page))})
    # What `telling_words` gives for the text with and without its humps split, in a third of the time.
    runs = set(text.encode(errors="replace").translate(_LETTERS_ONLY).decode().split())
    runs.update(split_humps(" ".join([run for run in runs if not run[1:].islower()])).split())
    words = set(" ".join(filter(str.isascii, runs)).lower().split()) - _SUPPLIED
    others = map(telling_words, filterfalse(str.isascii, runs))
    return words.union(*others, *map(words_on, page.details.values()))


def telling_words(text: str) -> set[str]:
    """Those that a page must hold, for the text to be found on it. Annotation respells numbers."""
    return {word for word in set(words_of(text)) if not word.isdigit()} - _SUPPLIED


def _texts(page: Page) -> Iterator[str]:
    """Each text, and the words that it forms with those that touch it."""
    endings: list[str] = []
    for node in page.nodes:
        if text := node.text:
            yield text
            first, space, _ = text.partition(" ")
            joined = [] if node.spaced else [ending + first for ending in endings[-_MOST_JOINED:]]
            yield from joined
            endings = [text.rpartition(" ")[2]] if space else [*joined, text]


def _embedded(values: Iterable[str | Item]) -> Iterator[str]:
    for value in values:
        if isinstance(value, str):
            yield value
        else:
            yield from value.properties
            yield from _embedded(inner for values in value.properties.values() for inner in values)
