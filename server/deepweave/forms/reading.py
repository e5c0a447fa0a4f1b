"""A page's forms."""

from __future__ import annotations

from dataclasses import replace

from deepweave.forms.controls import Placed, controls_by_form
from deepweave.forms.labels import Labeller
from deepweave.forms.model import Form
from deepweave.forms.purposes import purpose_of
from deepweave.pages import Node, Page


def forms_of(page: Page) -> list[Form]:
    forms = {node: placed for node, placed in controls_by_form(page).items() if placed}
    labeller = Labeller(page)
    return [_form(page, node, placed, labeller) for node, placed in forms.items()]


def search_forms(page: Page) -> list[Form]:
    return [form for form in forms_of(page) if form.purpose == "search"]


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
