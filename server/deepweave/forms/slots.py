"""Maps a search form's fields to a domain's attributes."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Literal

from deepweave.forms.cues import cues_in, is_only
from deepweave.forms.dates import parts_asked
from deepweave.forms.meanings import Meanings
from deepweave.forms.model import TEXT_BOXES, Field, Form
from deepweave.forms.purposes import is_for_display, keyword_boxes
from deepweave.forms.spans import ORDERED, direction_of
from deepweave.forms.wording import AROUND, blank_of, choices_of, names_attributes
from deepweave.ontology import Ontology
from deepweave.values import CHECKED_CODES, Kind

Role = Literal["keywords", "value", "low", "high", "unknown"]

_ENDS: dict[str | None, Role] = {"low": "low", "above": "low", "high": "high", "below": "high"}


@dataclass(frozen=True, slots=True)
class Slot:
    """A place in a form for one value: a field, or those for a date's day, month and year."""

    fields: tuple[Field, ...]
    role: Role = "unknown"
    attribute: str | None = None
    is_strict: bool = False  # an end that is itself left out, as "before" is
    # For keywords: the attributes that the box says it searches, and the field that chooses one.
    invites: tuple[str, ...] = ()
    scope: Field | None = None
    scopes: tuple[tuple[str, str], ...] = ()  # an attribute, or "" for all, and its option's value

    @property
    def name(self) -> str:
        return self.fields[0].controls[0].key


def slots_of(form: Form, ontology: Ontology, known: Mapping[str, str]) -> tuple[Slot, ...]:
    """`known` gives attributes by field name, and outweighs what the form seems to say."""
    meanings = Meanings(form, ontology)
    fields = [
        field
        for field in form.fields
        if not all(control.disabled for control in field.controls)
        and (field.name in known or not is_for_display(field) or meanings.named_by(field.label))
    ]
    boxes = _keyword_slots(form, [field for field in fields if field.name not in known], meanings)
    used = {field for slot in boxes for field in (*slot.fields, slot.scope)}
    slots = [Slot(group) for group in _grouped([field for field in fields if field not in used], meanings)]
    scores = [
        {ontology.attribute(known[slot.name]).name: 100.0}
        if slot.name in known
        else meanings.of_field(slot.fields[0], is_date=len(slot.fields) > 1)
        for slot in slots
    ]
    slots = _paired(_assigned(slots, scores, meanings), meanings)
    return tuple(sorted((*boxes, *slots), key=lambda slot: slot.fields[0].controls[0].node))


def _keyword_slots(form: Form, fields: list[Field], meanings: Meanings) -> list[Slot]:
    general = set(keyword_boxes(form))
    boxes = {field: meanings.of_field(field) for field in fields if field.type in TEXT_BOXES}
    free = {
        box: place for place, box in enumerate(fields) if box in boxes and (box in general or not boxes[box])
    }
    slots: dict[Field, Slot] = {}
    for place, scope in enumerate(fields):
        if free and (scopes := _scopes(scope, meanings)):
            box = min(free, key=lambda box: abs(free[box] - place))
            slots[box] = Slot((box,), "keywords", scope=scope, scopes=scopes)
            del free[box]
    for box, scores in boxes.items():
        invites = meanings.listed_in(box)
        if len(invites) > 1 or (box in general and not _is_particular(box, scores, len(boxes), meanings)):
            slots.setdefault(box, Slot((box,), "keywords", invites=invites))
    return list(slots.values())


def _is_particular(box: Field, scores: dict[str, float], boxes: int, meanings: Meanings) -> bool:
    """A lone box that says "Search by author" is, and one that says "Search the shop" is not."""
    if not scores:
        return False
    best = max(scores, key=scores.__getitem__)
    kind = meanings.ontology.by_name[best].kind
    says_search = "search" in cues_in(box.label, box.controls[0].get("placeholder"))
    if kind in (Kind.PERSON, *CHECKED_CODES) or (boxes > 1 and best in meanings.of_text(box.label)):
        return True
    return not says_search and scores[best] >= (4 if kind is Kind.TEXT else 3)


def _scopes(field: Field, meanings: Meanings) -> tuple[tuple[str, str], ...]:
    """The options of a field such as "Search in: Anywhere, Title, Author"."""
    if field.is_switch or not 1 < len(field.options) < 40:
        return ()
    if not names_attributes(field, lambda text: bool(meanings.named_by(text)), is_one_box=False):
        return ()
    by_name, scopes = meanings.ontology.by_name, dict[str, str]()
    for option in field.options:
        named = meanings.named_by(option.text)
        is_general = is_only(option.text, *AROUND) or "any" in cues_in(option.text)
        if not option.disabled and (named or is_general):
            name = max(named, key=lambda name: by_name[name].probability, default="")
            scopes.setdefault(name, option.value)
    return tuple(scopes.items()) if any(scopes) else ()


def _grouped(fields: list[Field], meanings: Meanings) -> Iterator[tuple[Field, ...]]:
    """Neighbours that each hold another part of a date, with a month among them, go together."""
    parts = [parts_asked(field, meanings.hints) for field in fields]
    start = 0
    while start < len(fields):
        end, seen = start, set[str]()
        while end < len(fields) and parts[end] and seen.isdisjoint(parts[end]):
            seen.update(parts[end])
            end += 1
        end = end if "month" in seen else start + 1
        yield tuple(fields[start:end])
        start = end


def _assigned(slots: list[Slot], scores: list[dict[str, float]], meanings: Meanings) -> list[Slot]:
    """The surest first. An attribute is asked once, but for a range's two ends and for single check boxes."""
    slots, by_name = list(slots), meanings.ontology.by_name
    ranked = sorted(
        (-score, place, name) for place, each in enumerate(scores) for name, score in each.items()
    )
    taken: dict[tuple[str, Role], int] = {}
    for _, place, name in ranked:
        slot = slots[place]
        direction = _direction(slot, meanings) if by_name[name].kind in ORDERED else None
        role = _ENDS.get(direction, "value")
        if not slot.attribute and ((name, role) not in taken or slot.fields[0].is_switch):
            taken[name, role] = place
            slots[place] = Slot(slot.fields, role, name, direction in ("above", "below"))
    return slots


def _paired(slots: list[Slot], meanings: Meanings) -> list[Slot]:
    """In "Price [ ] to [ ]" only the first field names the attribute, and neither need name its end."""
    for place in range(len(slots) - 1):
        first, second = slots[place : place + 2]
        name = first.attribute or second.attribute
        if not name or meanings.ontology.by_name[name].kind not in ORDERED or first.role == "high":
            continue
        one, other = first.fields[0], second.fields[0]
        is_alike = (one.type, len(first.fields)) == (other.type, len(second.fields)) and not one.takes_many
        ends = [_ENDS.get(_direction(slot, meanings)) for slot in (first, second)]
        is_bare = (
            other.label == one.label or is_only(other.label, "limit", "end", "any") or len(other.label) < 2
        )
        if first.attribute and second.attribute:
            is_pair = first.attribute == second.attribute and second.role != "low"
        elif first.attribute:
            is_named = name in meanings.of_field(other, len(second.fields) > 1)
            is_pair = is_bare or (ends[1] == "high" and (is_named or not meanings.of_text(other.label)))
        else:
            is_pair = ends == ["low", "high"]
        has_numbers = all(any(map(str.isdigit, each.text)) for each in choices_of(other)[:2])
        is_date = meanings.ontology.by_name[name].kind is Kind.DATE
        if is_alike and is_pair and ends[1] != "low" and (has_numbers or is_date):
            slots[place] = replace(first, role="low", attribute=name)
            slots[place + 1] = replace(second, role="high", attribute=name)
    return slots


def _direction(slot: Slot, meanings: Meanings) -> str | None:
    field = slot.fields[0]
    blank = blank_of(field)
    texts = (
        field.label,
        field.controls[0].get("placeholder"),
        meanings.name_of(field),
        blank.text if blank else "",
    )
    # Buckets such as "Under 20" carry their own ends.
    return None if field.is_switch else next(filter(None, map(direction_of, texts)), None)
