"""A page's forms."""

from __future__ import annotations

from dataclasses import replace
from itertools import islice

from deepweave.forms.controls import Placed, controls_by_form, controls_of
from deepweave.forms.labels import Labeller
from deepweave.forms.model import BUTTONS, TEXT_BOXES, Form
from deepweave.forms.purposes import purpose_of, says_search
from deepweave.pages import Node, Page

_MOST_BOXES = 20
_REACH = 3  # elements around a box, among which its button stands


def forms_of(page: Page) -> list[Form]:
    forms = {node: placed for node, placed in controls_by_form(page).items() if placed}
    labeller = Labeller(page)
    return [_form(page, node, placed, labeller) for node, placed in forms.items()]


def search_forms(page: Page) -> list[Form]:
    return [form for form in forms_of(page) if form.purpose == "search"]


def scripted_searches(page: Page) -> list[Form]:
    """Search boxes outside any <form>, each with the controls around it. Only a browser can send them."""
    owned = {each.node for placed in controls_by_form(page).values() for each in placed}
    loose = [each for each in controls_of(page) if each.node not in owned and not each.node.hidden]
    loose = [
        _for_scripts(each) for each in loose if each.control.type not in BUTTONS or says_search(each.control)
    ]
    labeller, found = Labeller(page), {}
    for box in islice((each.node for each in loose if each.control.type in TEXT_BOXES), _MOST_BOXES):
        blocks = list(islice(box.ancestors(), _REACH))
        buttons = [each.node for each in loose if each.control.type == "submit"]
        block = next((b for b in blocks if any(b.index < each.index < b.end for each in buttons)), blocks[0])
        placed = [each for each in loose if block.index < each.node.index < block.end]
        found[block] = _form(page, block, placed, labeller)
    return [form for form in found.values() if form.purpose == "search"]


def _for_scripts(placed: Placed) -> Placed:
    """A script needs no names, and listens to any kind of button."""
    node, control = placed
    kind = "submit" if control.type == "button" else control.type
    attrs = {**control.attrs, "id": control.get("id") or str(node.index)}
    return Placed(node, replace(control, type=kind, attrs=attrs))


def _form(page: Page, node: Node, placed: list[Placed], labeller: Labeller) -> Form:
    action = node.get("action").strip()
    ends = [each.node.end for each in placed if "form" not in each.node.attrs]
    texts = [each for each in page.nodes[node.index : max([node.end, *ends])] if each.text]
    form = Form(
        purpose="other",
        action=page.resolve(action) if action else page.address,
        method="post" if node.get("method").strip().lower() == "post" else "get",
        controls=tuple(each.control for each in placed),
        fields=labeller.fields(node, placed),
        texts=tuple(text.text for text in texts),
        labels=tuple(text.text for text in texts if any(each.tag == "label" for each in text.ancestors())),
        attrs=node.attrs,
        node=node.index,
        page=page,
    )
    return replace(form, purpose=purpose_of(form))
