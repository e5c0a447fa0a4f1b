"""A form's attributes as its programmer and as its user see them: section 3.2 of Chen et al."""

from __future__ import annotations

import re
from collections.abc import Iterable

from deepweave.forms.model import Form
from deepweave.ontology import split_humps, words_of

_IN_NAMES = re.compile(r"[\W_]+")
_IN_TEXTS = re.compile(r"[:：/{}#$&*>+\\=?<\[\]@_()]")
_SHORTEST_PART = 4  # or "for" would cut "format"
_MOST_PARTS = 8


def programmer_attributes(form: Form) -> list[str]:
    """The parts of each field's name and id, and every run of neighbouring parts."""
    keywords = keywords_of(form)
    names = (name for field in form.fields for name in (field.name, field.controls[0].get("id")))
    split = (name_parts(name, keywords) for name in names)
    return _distinct(
        " ".join(parts[start : start + length])
        for parts in split
        for length in range(1, len(parts) + 1)
        for start in range(len(parts) - length + 1)
    )


def user_attributes(form: Form) -> list[str]:
    """The form's texts and then its options, cut at special symbols."""
    options = (option.text for control in form.controls for option in control.options)
    return _distinct(part.strip() for text in (*form.texts, *options) for part in _IN_TEXTS.split(text))


def keywords_of(form: Form) -> frozenset[str]:
    """The words of the labels and options, at which a name without separators is cut."""
    options = (option.text for field in form.fields for option in field.options)
    texts = (*form.labels, *(field.label for field in form.fields), *options)
    return frozenset(word for text in texts for word in words_of(text) if len(word) >= _SHORTEST_PART)


def name_parts(name: str, keywords: frozenset[str]) -> list[str]:
    """A name cut at special symbols, at capitals and at keywords."""
    pieces = _IN_NAMES.split(split_humps(name[:200]))
    return [part for piece in pieces if piece for part in _at_keywords(piece, keywords)][-_MOST_PARTS:]


def _at_keywords(piece: str, keywords: frozenset[str]) -> list[str]:
    if piece.lower() not in keywords:
        for length in range(len(piece) - _SHORTEST_PART, _SHORTEST_PART - 1, -1):
            if piece[:length].lower() in keywords:
                return [piece[:length], *_at_keywords(piece[length:], keywords)]
            if piece[-length:].lower() in keywords:
                return [*_at_keywords(piece[:-length], keywords), piece[-length:]]
    return [piece]


def _distinct(texts: Iterable[str]) -> list[str]:
    first: dict[str, str] = {}
    for text in texts:
        if any(map(str.isalnum, text)):
            first.setdefault(text.casefold(), text)
    return list(first.values())
