"""Reads controls, and finds the form that each belongs to."""

from __future__ import annotations

import re
from bisect import bisect
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from deepweave.forms.model import BUTTONS, TICKED, Control, Option
from deepweave.pages import Node, Page, text_of

CONTROL_TAGS = ("input", "select", "textarea", "button")

_INPUT_TYPES = BUTTONS | TICKED | {
    *("hidden", "search", "tel", "url", "email", "password", "number", "range", "color", "file"),
    *("date", "month", "week", "time", "datetime-local"),
}  # fmt: skip
_SOURCE_TAG = re.compile(
    r"<!--.*?(?:-->|\Z)|<(script|style|template)\b.*?(?:</\1|\Z)"
    r"|<(/?form|input|select|textarea|button)[\s/>]",
    re.IGNORECASE | re.DOTALL,
)


class Placed(NamedTuple):
    node: Node
    control: Control


def controls_of(page: Page) -> list[Placed]:
    lists = {each.id: _options(each) for each in page.dom.css("datalist[id]")}
    found = ((page.node_of(element), element) for element in page.dom.css(", ".join(CONTROL_TAGS)))
    return [Placed(node, _control(page, node, element, lists)) for node, element in found if node]


def controls_by_form(page: Page) -> dict[Node, list[Placed]]:
    forms: dict[Node, list[Placed]] = {node: [] for node in page.nodes if node.tag == "form"}
    if not forms:
        return forms
    placed = controls_of(page)
    by_id = {form.get("id"): form for form in reversed(forms) if form.get("id")}
    written = _as_written(page, list(forms), [each.node for each in placed])
    for each in placed:
        if "form" in each.node.attrs:
            owner = by_id.get(each.node.get("form"))
        else:
            owner = next((node for node in each.node.ancestors() if node in forms), written.get(each.node))
        if owner:
            forms[owner].append(each)
    return forms


def _as_written(page: Page, forms: list[Node], controls: list[Node]) -> dict[Node, Node]:
    """A browser gives a form every control up to </form>, even where a table leaves them outside it."""
    counts: list[int] = []
    is_open = False
    for found in _SOURCE_TAG.finditer(page.document.html):
        tag = (found[2] or "").lower()
        if tag == "form" and not is_open:
            counts.append(0)
        if tag.endswith("form"):
            is_open = tag == "form"
        elif tag and is_open:
            counts[-1] += 1
    places = [control.index for control in controls]
    owners: dict[Node, Node] = {}
    for form, count in zip(forms, counts, strict=True) if len(forms) == len(counts) else ():
        first = bisect(places, form.index)
        owners |= dict.fromkeys(controls[first : first + count], form)
    return owners


def _control(
    page: Page, node: Node, element: LexborNode, lists: dict[str | None, tuple[Option, ...]]
) -> Control:
    kind, value, caption = node.tag, node.get("value"), ""
    stated = node.get("type").strip().lower()
    options: tuple[Option, ...] = ()
    if node.tag == "select":
        options = _options(element)
        value = next(iter(chosen_values(options, node.attrs)), "")
    elif node.tag == "textarea":
        value = element.text()
    elif node.tag == "button":
        kind, caption = stated if stated in BUTTONS else "submit", text_of(page.nodes[node.index : node.end])
    else:
        kind, options = stated if stated in _INPUT_TYPES else "text", lists.get(node.get("list"), ())
        value = "on" if kind in TICKED and "value" not in node.attrs else value
        caption = (node.get("alt") or value) if kind in BUTTONS else ""
    return Control(
        kind, node.get("name"), value, options, caption, node.attrs, node.index, _is_disabled(node)
    )


def chosen_values(options: Sequence[Option], attrs: Mapping[str, str | None]) -> list[str]:
    """What a <select> sends if it is left alone."""
    chosen = [option for option in options if option.selected]
    if "multiple" not in attrs:
        is_drop_down = (attrs.get("size") or "").strip() in ("", "0", "1")
        chosen = chosen[-1:] or [option for option in options if is_drop_down and not option.disabled][:1]
    return [option.value for option in chosen if not option.disabled]


def _is_disabled(node: Node) -> bool:
    return "disabled" in node.attrs or any(
        outer.tag == "fieldset" and "disabled" in outer.attrs and inner.tag != "legend"
        for inner, outer in pairwise((node, *node.ancestors()))
    )


def _options(holder: LexborNode) -> tuple[Option, ...]:
    options = []
    for element in holder.css("option"):
        attrs, text = element.attributes, " ".join(element.text().split())
        value = (attrs["value"] or "") if "value" in attrs else text
        parent = element.parent
        group = parent.attributes if parent and parent.tag == "optgroup" else {}
        shown = attrs.get("label") or text or (value if holder.tag == "datalist" else "")
        disabled = "disabled" in attrs or "disabled" in group
        options.append(Option(shown, value, "selected" in attrs, group.get("label") or "", disabled))
    return tuple(options)
