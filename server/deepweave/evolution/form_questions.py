"""What a search form asks about its records: one question an attribute, however many fields it takes."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import groupby, zip_longest
from typing import NamedTuple

from deepweave.annotation.kinds import typed_text
from deepweave.forms import (
    Field,
    Form,
    cues_in,
    is_for_display,
    is_only,
    keyword_boxes,
    keywords_of,
    name_parts,
    opens_with,
    programmer_attributes,
    trimmed,
    user_attributes,
)
from deepweave.ontology import words_of
from deepweave.values import Kind

_AROUND = ("search", "filler", "any", "limit")
_MOST_WORDS = 4
_COUNT = re.compile(r"\s*[(\[][\d.,\s]+[)\]]$")  # of the results that an option would leave
_ASIDE = re.compile(
    r"^\d+[.)] | ?[(\[][^)\]]*[)\]]?|/.*| or .*", re.IGNORECASE
)  # numbers, hints, alternatives
_KIND_OF_TYPE = {"date": Kind.DATE, "month": Kind.DATE, "time": Kind.TIME}

IsKnown = Callable[[str], bool]


class Question(NamedTuple):
    label: str  # as the user sees it, or nothing
    name: str  # as the programmer does, or nothing
    options: tuple[str, ...] = ()
    kind: Kind | None = None  # where the markup settles it
    is_number: bool = False
    is_name_sure: bool = True  # whether the name alone, in one form, makes an attribute


def questions_of(form: Form, is_known: IsKnown) -> Iterator[Question]:
    """`is_known` says whether a phrase names an attribute in any domain."""
    boxes, keywords = keyword_boxes(form), keywords_of(form)
    fields = [field for field in form.fields if not is_for_display(field) and not _is_switch(field)]
    is_one_box = bool(boxes) and len(fields) <= 3  # and beside it, where to search
    seen_by_both = set(map(words_of, programmer_attributes(form))) & set(map(words_of, user_attributes(form)))
    asked = []
    for field in fields:
        if boxes and _names_attributes(field, is_known, is_one_box):
            named = (_label(option) for option in _options(field) if not opens_with(option, "any"))
            yield from (Question(label, "") for label in named if label)
            continue
        is_about_searching = "search" in cues_in(field.label or field.name)
        if (field in boxes and not field.label) or (is_about_searching and (is_one_box or field in boxes)):
            continue
        name = trimmed(" ".join(_parts(field, keywords)), *_AROUND)
        is_listing = (
            field.type == "select" and len(field.options) > 2 and not (is_one_box or is_about_searching)
        )
        is_sure = is_listing or is_known(trimmed(name, "end")) or words_of(name) in seen_by_both
        asked.append(_question(field, _label(field.label), name)._replace(is_name_sure=is_sure))
    yield from (question for question in _ranges(list(_dates(asked))) if question.label or question.name)


def _question(field: Field, label: str, name: str) -> Question:
    options = tuple(
        option for option in _options(field) if words_of(option) not in map(words_of, (label, name))
    )
    is_number = (
        field.type in ("number", "range")
        or "limit" in cues_in(field.label, field.name) - cues_in(label, name)
        or sum(typed_text(option) is not None for option in options[:20]) > len(options[:20]) / 2
    )
    return Question(label, name, options, _KIND_OF_TYPE.get(field.type), is_number)


def _is_switch(field: Field) -> bool:
    return field.type == "checkbox" and len(field.controls) == 1


def _names_attributes(field: Field, is_known: IsKnown, is_one_box: bool) -> bool:
    """As in "Search by: Keyword, Title, Author"."""
    texts = [option.text for option in field.options]
    known = sum(
        is_known(_label(text)) or (is_only(text, *_AROUND) and "search" in cues_in(text)) for text in texts
    )
    return known >= max(1 if is_one_box else 2, len(texts) / 3)


def _options(field: Field) -> list[str]:
    """Without those that choose nothing. "All-wheel drive" does choose, so it is the first that may."""
    texts = []
    for place, option in enumerate(field.options):
        text = _COUNT.sub("", option.text).strip(" -–—>»·.:")
        is_first_prompt = place == 0 and (opens_with(text, "any") or option.value in ("0", "-1"))
        is_prompt = is_first_prompt or (not text[:1].isdigit() and is_only(text, "any"))
        if option.value and not is_prompt:
            texts.append(text)
    return list(dict.fromkeys(texts))


def _label(text: str) -> str:
    """Nothing for a sentence, or for a list of things that one may type."""
    label = trimmed(_ASIDE.sub("", text), *_AROUND)
    is_short = len(label.split()) <= _MOST_WORDS and "," not in label and any(map(str.isalpha, label))
    return label if is_short else ""


def _parts(field: Field, keywords: frozenset[str]) -> list[str]:
    """Frameworks put the path of a field's containers before its name."""
    own = re.split(r"[$:](?!.*\])", field.name or field.controls[0].get("id"))[-1]
    return [word for part in name_parts(own, keywords) for word in re.findall(r"[^\W\d]{2,}", part.lower())]


def _dates(questions: list[Question]) -> Iterator[Question]:
    """Neighbouring fields for a day, a month and a year ask for one date."""

    def date_of(question: Question) -> str | None:
        is_part = "datePart" in cues_in(question.name) or (
            question.label and is_only(question.label, "datePart")
        )
        return trimmed(question.name, "datePart") if is_part else None

    for name, run in groupby(questions, date_of):
        parts = list(run)
        if name is None or len({words_of(part.name or part.label) for part in parts}) < 2:
            yield from parts
        else:
            label = "" if is_only(parts[0].label, "datePart") else parts[0].label
            yield Question(label, name or ("" if label else "date"), kind=Kind.DATE)


def _ranges(questions: list[Question]) -> Iterator[Question]:
    """The two ends of a range ask about one attribute, and those of a journey about two."""
    first_end = None
    for question, following in zip_longest(questions, questions[1:]):
        bare = question._replace(label=trimmed(question.label, "end"), name=trimmed(question.name, "end"))
        if first_end and _is_other_end(question, bare, first_end):
            first_end = None
            continue
        is_followed = following and following.label and is_only(following.label, "end")
        first_end = (
            bare._replace(is_number=True) if question.is_number or (bare.label and is_followed) else None
        )
        yield first_end or question


def _is_other_end(question: Question, bare: Question, first: Question) -> bool:
    if bare.label:
        return bare.label == first.label or (bool(bare.name) and bare.name == first.name)
    return bool(question.label) or question.is_number or bare.name in ("", first.name)
