"""Marks the prices that are not like the others: used, out of stock, or only the lowest of several."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from deepweave.annotation import AnnotatedRecord
from deepweave.ontology import PREFIXES, Attribute, Ontology, Phrases, load_cues, load_ontology, words_of
from deepweave.values import Kind

_STATES = {
    "condition": PREFIXES["schema"] + "itemCondition",
    "availability": PREFIXES["schema"] + "availability",
    "seller": PREFIXES["schema"] + "seller",
}
_GONE = frozenset(("Out of stock", "Discontinued"))
_CHANGEABLE = (Kind.MONEY, Kind.PERCENT, Kind.RATING)
_NEAR = 40  # characters beside a price
_RANGE = re.compile(r"\d[^\d(]{0,5}?(?:[-–—~〜]|\b(?:to|bis|à|a|tot|até|do)\b)[^\d(]{0,5}\d")
_OPEN_END = re.compile(r"円? ?[〜～]|\+$")


def is_changeable(attribute: Attribute) -> bool:
    """Whether its value may change while the listing stays."""
    return attribute.kind in _CHANGEABLE or offer_role(attribute) == "availability"


def offer_role(attribute: Attribute) -> str | None:
    """Condition, availability or seller: what differs between the offers of one thing."""
    return _role(attribute.name, attribute.maps_to)


@lru_cache(maxsize=1024)
def _role(name: str, maps_to: tuple[str, ...]) -> str | None:
    return next((role for role, iri in _STATES.items() if name == role or iri in maps_to), None)


def marks_of(record: AnnotatedRecord, ontology: Ontology) -> set[str]:
    prices = record.values.get(ontology.price.name, ()) if ontology.price else ()
    marks = {mark for price in prices[:1] for mark in _around_price(price.shown, record.text)}
    for name, values in record.values.items():
        if role := offer_role(ontology.by_name[name]):
            said = _meanings(str(values[0].typed))
            if role == "condition" and said != {"New"}:  # a grade such as "very good" is that of a used copy
                marks.add("used")
            elif role == "availability" and said & _GONE:
                marks.add("out of stock")
    return marks


@lru_cache(maxsize=1024)
def _meanings(state: str) -> set[str]:
    return {meaning for hit in _phrases().find(state) for meaning in hit.meanings}


def _around_price(shown: str, text: str) -> Iterator[str]:
    start = text.find(shown)
    while text[start + len(shown) :][:1].isdigit() and start >= 0:  # "$9" is not the start of "$95"
        start = text.find(shown, start + 1)
    if start < 0:
        return
    label, after = words_of(text[:start][-_NEAR:]), text[start + len(shown) :][:_NEAR]
    end = len(label)
    for hit in reversed(_phrases().among(label + words_of(shown))):  # as in "used from $5"
        if hit.end < end:
            break
        end = hit.start
        yield from (meaning.lower() for meaning in hit.meanings if meaning in ("from", "Used"))
    if _leaves_open(after) or _RANGE.search(shown):
        yield "from"


@lru_cache(maxsize=1024)  # mostly the template's own words
def _leaves_open(after: str) -> bool:
    hits = _phrases().among(words_of(after))
    return any(hit.start == 0 and "upwards" in hit.meanings for hit in hits) or bool(_OPEN_END.match(after))


@cache
def _phrases() -> Phrases[str]:
    """The built-in words, since a user's domain may keep a condition as the page spells it."""
    cues, products = load_cues("integration/cues"), load_ontology("products").by_name
    states = (*products["condition"].instances, *products["availability"].instances)
    return Phrases(
        [
            *((phrase, cue) for cue in ("from", "upwards") for phrase in cues[cue]),
            *((phrase, state.value) for state in states for phrase in state.texts),
        ]
    )
