"""Finds the control that leads to a list's next page, and not to the next slide, article or month."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import islice

from deepweave.forms.cues import cues_in
from deepweave.forms.model import Form
from deepweave.forms.page_menus import page_menus
from deepweave.forms.pagers import Pagers, is_control
from deepweave.forms.paging_signs import Signs, follows_a_list, is_elsewhere, is_in_pager, markup_of, signs_of
from deepweave.forms.purposes import NOT_SEARCHES
from deepweave.forms.reading import forms_of
from deepweave.forms.submission import Request, link_request, request_of
from deepweave.pages import Node, Page, text_of

_PAGED = re.compile(
    r"(?:pag(?:e|ina|ing|en)|seite|strona|sayfa|offset|start|skip)[a-z_]{0,8}(?:[-=/_:,.]|%3D|%5D=)?\d",
    re.IGNORECASE,
)
_PERHAPS_PAGED = re.compile(
    r"(?:\b|_)(?:p|pg|pn|pp|o|s|st|from|first|index|list)[-=/_]?\d{1,4}\b"
    r"|(?:cursor|after|token)=|[-_/]\d{1,3}(?:/|\.\w+)?$",
    re.IGNORECASE,
)
_SCRIPTED_LINK = re.compile(
    r"""location(?:\.href\s*=|\s*=|\.assign\(|\.replace\()\s*(['"])([^'"]+)\1\s*(?:[;)]|$)"""
)
_POSTBACK = re.compile(r"""__doPostBack\(\s*['"]([^'"]*)['"]\s*,\s*['"]([^'"]*)['"]""")
_COUNTED = re.compile(r"[=(]\s*['\"]?\d|(?:pag(?:e|ing)|next)\w{0,40}[(=]", re.IGNORECASE)
_ADDRESS = re.compile(r"[/?]")
_MOST_PAGERS = 3
_ENOUGH = 3.0


@dataclass(frozen=True, slots=True)
class NextPage:
    link: str | None  # the link's target, as the page writes it
    request: Request | None  # None where a browser must click the node
    node: Node | None  # None for a <link> in the head
    appends: bool = False  # whether the results are added to this page


def next_page(page: Page) -> NextPage | None:
    return next(_ways_on(page), None)


def load_more(page: Page) -> Node | None:
    """The control that adds further results to the page."""
    return next((way.node for way in _ways_on(page) if way.appends), None)


def _ways_on(page: Page) -> Iterator[NextPage]:
    """The likeliest first. Controls with one target pool their evidence."""
    pagers = Pagers(page)
    evidence: dict[str | Node, dict[str, float]] = defaultdict(dict)
    controls: dict[str | Node, tuple[Node | None, str | None]] = {}
    for node, link, target, signs in _candidates(page, pagers):
        signs |= _setting(page, node, link, pagers, signs)
        evidence[target] |= {sign: max(w, evidence[target].get(sign, w)) for sign, w in signs.items()}
        controls.setdefault(target, (node, link))
    for element in page.dom.css("link[rel~=next i][href]"):
        link = (element.attributes["href"] or "").strip()
        if stated := _target(page, link):
            # Blogs point to their next article in the same way, and give its title.
            evidence[stated] |= {"head": 0 if element.attributes.get("title") else 2.0} | _paged(link)
            controls.setdefault(stated, (None, link))
    scores = {target: sum(signs.values()) for target, signs in evidence.items()}
    ranked = sorted(scores, key=lambda target: (isinstance(target, Node), -scores[target]))
    forms = cache(partial(forms_of, page))
    for target in (target for target in ranked if scores[target] >= _ENOUGH):
        control, link = controls[target]
        if isinstance(target, str):
            yield _linked(page, link, target, control)
        elif way := _pressed(forms, target, "more" in evidence[target]):
            yield way
    for menu, value in page_menus(page):
        form = next((form for form in forms() if any(c.node == menu.index for c in form.controls)), None)
        if _ADDRESS.search(value) and (address := _target(page, value)):
            yield _linked(page, value, address, menu)
        elif form and _only_turns_pages(form, menu):
            yield NextPage(None, request_of(form, {menu.get("name"): value}, None), menu)


def _candidates(page: Page, pagers: Pagers) -> Iterator[tuple[Node, str | None, str | Node, Signs]]:
    by_text = defaultdict(list)
    for node in filter(is_control, page.nodes):
        signs = signs_of(page, node) | ({"successor": 3.0} if node in pagers.successors else {})
        link = _link_of(node) if signs else None
        if signs and not is_elsewhere(node) and (target := _target(page, link) if link else node):
            by_text[text_of(page.nodes[node.index : node.end]), *signs].append((node, link, target, signs))
    for alike in by_text.values():
        # A pager may stand above and below the list; what every record has is no pager.
        if len({target for _, _, target, _ in alike}) <= _MOST_PAGERS:
            yield from alike


def _setting(page: Page, node: Node, link: str | None, pagers: Pagers, signs: Signs) -> Signs:
    """What the control's target and its neighbours add to its own signs."""
    setting = _paged(link or f"{node.get('href')} {node.get('onclick')}")
    if is_in_pager(node) or pagers.is_beside(node):
        setting["pager"] = 1.0
    elif not link and signs.keys().isdisjoint(("words", "more")):
        setting["mere arrow"] = -3.0  # scripts move many things
    if "pager" not in setting and ("more" not in signs or not link) and follows_a_list(page, node):
        setting["list"] = 1.5 if "more" in signs else 1.0
    if "words" in signs and (node.get("type").lower() in ("submit", "image") or "value" in node.attrs):
        setting["form"] = 0.5
    if pagers.leads_elsewhere(node, link):
        setting["another page"] = -6.0
    return setting


def _paged(target: str) -> Signs:
    target = target[-2000:].lstrip("#").partition("#")[0]
    weights = ((_PAGED, 1.5), (_PERHAPS_PAGED, 1.0), (_COUNTED, 0.5))
    return {"address": next((weight for pattern, weight in weights if pattern.search(target)), 0)}


def _link_of(node: Node) -> str | None:
    link = node.get("href").strip() if node.tag == "a" else ""
    if link and not link.lower().startswith(("#", "javascript:")):
        return link
    scripted = _SCRIPTED_LINK.search(f"{node.get('onclick')};{link}")
    return scripted[2] if scripted else None


def _target(page: Page, link: str) -> str | None:
    target = (page.resolve(link) or "").partition("#")[0]
    is_here = page.address_is_exact and target == (page.address or "").partition("#")[0]
    return None if is_here else target or None


def _linked(page: Page, link: str | None, address: str, node: Node | None) -> NextPage:
    return NextPage(link, link_request(page, address) if page.base else None, node)


def _pressed(forms: Callable[[], list[Form]], node: Node, appends: bool) -> NextPage | None:
    """A button of a form is pressed only if the form does no more than search or turn pages."""
    postback = _POSTBACK.search(f"{node.get('href')} {node.get('onclick')}")
    for form in forms() if postback or node.tag in ("input", "button") else ():
        button = next((each for each in form.controls if each.node == node.index), None)
        if postback and any(each.name == "__EVENTTARGET" for each in form.controls):
            values = {"__EVENTTARGET": postback[1], "__EVENTARGUMENT": postback[2]}
            return NextPage(None, request_of(form, values, None), node)
        if button and button.type in ("submit", "image"):
            if not _only_turns_pages(form, node):
                return None
            is_scripted = "onclick" in node.attrs
            return NextPage(
                None, None if is_scripted else request_of(form, {}, button), node, appends and is_scripted
            )
    return NextPage(None, None, node, appends)


def _only_turns_pages(form: Form, button: Node) -> bool:
    if form.purpose == "search":
        return True
    around = (markup_of(node) for node in islice(button.ancestors(), 3))
    cues = cues_in(form.attrs.get("action") or "", button.get("formaction"), *around)
    asks = any(field.type not in ("select", "checkbox") for field in form.fields)
    is_paged = is_in_pager(button) or any(
        _PAGED.search(f"{each.name}={each.value}")
        for each in form.controls
        if each.type in ("hidden", "submit")
    )
    return form.purpose == "other" and cues.isdisjoint(NOT_SEARCHES) and (is_paged or not asks)
