"""What a search form asks about its records: one question an attribute, however many fields it takes."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby, zip_longest
from typing import NamedTuple

from deepweave.annotation.kinds import typed_text
from deepweave.forms import (
    AROUND,
    DATE_PARTS,
    Field,
    Form,
    IsKnown,
    bare_label,
    choices_of,
    cues_in,
    is_for_display,
    is_only,
    keyword_boxes,
    keywords_of,
    name_words,
    names_attributes,
    opens_with,
    programmer_attributes,
    trimmed,
    user_attributes,
)
from deepweave.ontology import words_of
from deepweave.values import Kind

_KIND_OF_TYPE = {"date": Kind.DATE, "month": Kind.DATE, "time": Kind.TIME}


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
    fields = [field for field in form.fields if not is_for_display(field) and not field.is_switch]
    is_one_box = bool(boxes) and len(fields) <= 3  # and beside it, where to search
    seen_by_both = set(map(words_of, programmer_attributes(form))) & set(map(words_of, user_attributes(form)))
    asked = []
    for field in fields:
        if boxes and names_attributes(field, is_known, is_one_box):
            named = (bare_label(option) for option in _options(field) if not opens_with(option, "any"))
            yield from (Question(label, "") for label in named if label)
            continue
        is_about_searching = "search" in cues_in(field.label or field.name)
        if (field in boxes and not field.label) or (is_about_searching and (is_one_box or field in boxes)):
            continue
        name = trimmed(" ".join(name_words(field, keywords)), *AROUND)
        is_listing = (
            field.type == "select" and len(field.options) > 2 and not (is_one_box or is_about_searching)
        )
        is_sure = is_listing or is_known(trimmed(name, "end")) or words_of(name) in seen_by_both
        asked.append(_question(field, bare_label(field.label), name)._replace(is_name_sure=is_sure))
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


def _options(field: Field) -> list[str]:
    return list(dict.fromkeys(option.text for option in choices_of(field)))


def _dates(questions: list[Question]) -> Iterator[Question]:
    """Neighbouring fields for a day, a month and a year ask for one date."""

    def date_of(question: Question) -> str | None:
        is_part = not cues_in(question.name).isdisjoint(DATE_PARTS) or (
            question.label and is_only(question.label, *DATE_PARTS)
        )
        return trimmed(question.name, *DATE_PARTS) if is_part else None

    for name, run in groupby(questions, date_of):
        parts = list(run)
        if name is None or len({words_of(part.name or part.label) for part in parts}) < 2:
            yield from parts
        else:
            label = "" if is_only(parts[0].label, *DATE_PARTS) else parts[0].label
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
