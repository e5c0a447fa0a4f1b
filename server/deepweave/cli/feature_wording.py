"""The models' features in a reader's words. One that is not listed goes by its own name."""

from __future__ import annotations

import re

_OF_COLUMNS = {
    "label": "its label",
    "a unit of its own": "a unit that no other attribute has",
    "labelled whole": "all that follows its label",
    "label holds alias": "a word of its label",
    "earlier label": "a label earlier in the line",
    "earlier label holds alias": "a word of an earlier label",
    "header": "its column header",
    "header holds alias": "a word of its column header",
    "alias before": "the word before it",
    "alias after": "the word after it",
    "class": "its class name",
    "outer class": "a class name around it",
    "link target": "its link's address",
    "instance": "a known value",
    "instance with its broader": "a known value that goes with another",
    "instance without its broader": "a known value out of context",
    "after a broader instance": "follows a known value",
    "holds instance": "holds a known value",
    "mentions instance": "mentions a known value",
    "marker": "holds a typical word",
    "pattern": "fits the pattern",
    "unit": "its unit",
    "embedded": "from embedded markup",
    "embedded as it": "embedded markup names it",
    "equals the embedded": "equals the embedded markup",
    "no clue": "no label or known value",
    "shows its kind": "the right kind of value",
    "shows another kind": "another kind of value",
    "coverage": "how many records have it",
    "rare": "few records have it",
    "variety": "how much it varies",
    "constant": "never varies",
    "template text": "the same in most records",
    "is whole": "a whole text",
    "is run": "part of a text",
    "is known": "a known phrase",
    "is match": "matches a pattern",
    "is sequel": "the word after a known value",
    "is decimal": "a number",
    "is percent": "a percentage",
    "is money": "an amount",
    "1 words": "one word",
    "link": "in a link",
    "heading": "in a heading",
    "control": "in a button or label",
    "struck": "struck through",
    "cents": "has cents",
    "tenths": "has one decimal",
    "grouped": "has thousands",
    "year": "like a year",
    "at the lead": "heads the record",
    "like a person": "like a person's name",
    "much like a person": "much like a person's name",
    "unlike a person": "unlike a person's name",
    "like a person, two words or more": "like a full name",
    "other: unknown label": "a label that the domain lacks",
    "other: unknown header": "a header that the domain lacks",
    "other: is an alias": "is itself a label",
    "other: opens with an alias": "starts with a label",
}
_REWRITES = (
    (re.compile(r" the lead$"), " the record's head"),
    (re.compile(r"its leader$"), "the attribute that it follows"),
)
_OF_READINGS = (
    (re.compile(r"^Corr (?=.)"), "domain relevancy: "),
    (re.compile(r"^in chrome$"), "in a menu or footer"),
    (re.compile(r"mark likeness"), "likeness of tags and classes"),
    (re.compile(r"path likeness"), "likeness of structure"),
    (re.compile(r"noResults"), '"no results"'),
    (re.compile(r"^form$"), "its form"),
    (re.compile(r"^trial annotation$"), "attributes found on trial"),
)


def column_reason(feature: str) -> str:
    feature = feature.removesuffix(" in detail")
    if feature in _OF_COLUMNS:
        return _OF_COLUMNS[feature]
    if feature.startswith("other: "):
        return f"{column_reason(feature.removeprefix('other: '))} (for another attribute)"
    return _rewritten(feature, _REWRITES)


def reading_reason(feature: str) -> str:
    return _rewritten(feature, _OF_READINGS)


def _rewritten(text: str, rewrites: tuple[tuple[re.Pattern[str], str], ...]) -> str:
    for pattern, replacement in rewrites:
        text = pattern.sub(replacement, text)
    return text
