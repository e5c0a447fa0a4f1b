"""Tells a search form from one that logs in, subscribes or buys. In doubt a form is not a search."""

from __future__ import annotations

import re
from collections.abc import Sequence

from deepweave.forms.cues import cues_in, is_only
from deepweave.forms.model import BUTTONS, TEXT_BOXES, Control, Field, Form, Purpose

NOT_SEARCHES: tuple[Purpose, ...] = ("account", "message", "order")
# Markup runs words together, and is mostly English.
_SEARCH_MARKUP = re.compile(
    r"search|srch|query|qry|keyw|find|such[ebw]|recherch|busca|zoek|szuka|poisk|cerca", re.IGNORECASE
)
_QUERY_NAME = re.compile(r"q\d?|s|k|kw|qs|qt|wd|key|terms?|words?|text", re.IGNORECASE)
_HOST_OR_QUERY = re.compile(r"^[^/?]*//[^/]*|\?.*")
_MARKUP = ("name", "id", "class", "role", "title", "aria-label")


def purpose_of(form: Form) -> Purpose:
    types = {control.type for control in form.controls}
    if not form.fields:
        return "other"
    if "password" in types:
        return "account"
    if types & {"email", "file"}:
        return "message"
    buttons = [control for control in form.controls if control.type in BUTTONS - {"reset"}]
    own = [(form.attrs.get(name) or "") for name in _MARKUP]
    action = _HOST_OR_QUERY.sub("", form.attrs.get("action") or "")
    captions = [button.caption for button in buttons]
    boxes = [field for field in form.fields if field.type in (*TEXT_BOXES, "textarea", "tel", "number")]
    evidence = [
        (3, _cues(captions, [])),
        (2, _cues([], [text for button in buttons for text in _markup(button)])),
        (2, _cues([], own)),
        (1.5, _cues([], [action])),
        (3, set().union(*(_field_cues(box) for box in boxes))),
        (1, _cues([text for text in form.texts if len(text) < 40], [])),
    ]
    scores = {
        cue: sum(weight for weight, cues in evidence if cue in cues) for cue in (*NOT_SEARCHES, "search")
    }
    scores["search"] += 2 * any(_QUERY_NAME.fullmatch(box.name) for box in boxes)
    scores["search"] += 0.5 * (form.method == "get") + (len(form.fields) > 2 and form.method == "get")
    scores["message"] += 2 * ("textarea" in types)
    rival = max(NOT_SEARCHES, key=scores.__getitem__)
    if scores["search"] >= 1.5 and scores["search"] > scores[rival]:
        return "other" if all(map(is_for_display, form.fields)) else "search"
    return rival if scores[rival] >= 2 else "other"


def keyword_boxes(form: Form) -> list[Field]:
    """The fields of a search form that take any words, and not one attribute's value."""
    boxes = [field for field in form.fields if field.type in TEXT_BOXES] if form.purpose == "search" else []
    named = [box for box in boxes if "search" in _field_cues(box) or _QUERY_NAME.fullmatch(box.name)]
    general = [box for box in named if is_only(box.label, "search", "filler", "any")]
    return boxes if len(boxes) == 1 and (named or len(form.fields) < 3) else general or named[:1]


def search_button(form: Form) -> Control | None:
    """The button that searches, where others may clear the form, save the search or order something."""

    def merit(button: Control) -> tuple[bool, bool]:
        cues = _cues([button.caption], [*_markup(button), button.get("formaction")])
        return cues.isdisjoint((*NOT_SEARCHES, "aside")), "search" in cues

    buttons = (each for each in form.controls if each.type in ("submit", "image") and not each.disabled)
    best = max(buttons, key=merit, default=None)
    return best if best and merit(best)[0] else None


def says_search(button: Control) -> bool:
    return "search" in _cues([button.caption], _markup(button))


def is_for_display(field: Field) -> bool:
    """Whether the field sorts or pages the results."""
    if field.type in TEXT_BOXES:
        return "display" in cues_in(field.name, field.label) and "search" not in _field_cues(field)
    shown = ["display" in cues_in(option.text) for option in field.options[:10]]
    return "display" in cues_in(field.label, field.name) or any(shown[:1]) or sum(shown) > 1


def _field_cues(field: Field) -> set[str]:
    control = field.controls[0]
    texts = [field.label, control.get("placeholder"), control.value]
    return _cues(texts, [*_markup(control), control.type])


def _cues(texts: Sequence[str], markup: Sequence[str]) -> set[str]:
    return cues_in(*texts, *markup) | ({"search"} if any(map(_SEARCH_MARKUP.search, markup)) else set())


def _markup(control: Control) -> list[str]:
    return [*map(control.get, _MARKUP), control.get("src").rpartition("/")[2]]
