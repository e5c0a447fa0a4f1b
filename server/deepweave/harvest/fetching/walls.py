"""Recognises a block, a log-in wall or a CAPTCHA. A wall is a page that is about nothing else."""

from __future__ import annotations

import re
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

from deepweave.forms import cues_in
from deepweave.harvest.fetching.content import Content, cues_of, is_text_box
from deepweave.ontology import words_of
from deepweave.pages import Node, Page, text_of

_BY_STATUS = {
    401: "login",
    402: "blocked",
    403: "blocked",
    429: "rate-limited",
    451: "blocked",
    511: "login",
    999: "blocked",
}
_MEANINGS = {
    "blocked": "the site blocks the visit",
    "captcha": "the site asks for a CAPTCHA",
    "login": "the site asks for a log-in",
    "rate-limited": "the site limits the rate of requests",
}
_WIDGET = re.compile(r"captcha(?!-badge)|turnstile", re.IGNORECASE)
_CHALLENGE_SCRIPT = re.compile(r"captcha|challenge", re.IGNORECASE)


class Wall(NamedTuple):
    kind: str
    sign: str

    @property
    def cause(self) -> str:
        return f"{_MEANINGS[self.kind]}: {self.sign}"


def wall_of_status(status: int) -> Wall | None:
    return Wall(_BY_STATUS[status], f"status {status}") if status in _BY_STATUS else None


def wall_in(page: Page, status: int = 200, redirected: bool = False) -> Wall | None:
    if status in (404, 410):
        return None
    content, refused = Content(page), wall_of_status(status)
    if content.is_sparse or refused:
        said = _said(content)
        if said and said.kind == "captcha":
            return said
        if _has_widget(content) or (status != 200 and content.is_shell and _has_challenge_script(page)):
            return Wall("captcha", "the page is a test for humans")
        if said and not (refused and said.kind == "blocked" and refused.kind != "blocked"):
            return said
    if _asks_for_password(content, redirected or bool(refused)):
        return Wall("login", "the page is a log-in form")
    return refused


def _said(content: Content) -> Wall | None:
    """The wall that the page's own words name. Those that repeat the search are not its own."""
    echoes = _echoes(content.page)
    found: dict[str, str] = {}
    for text in (*(node.text for node in content.prose[:50]), content.page.title):
        words = " ".join(words_of(text))
        for echo in echoes:
            words = words.replace(echo, " ")
        cues = cues_of(words)
        if "blocked" in cues and "challenge" in cues:
            found.setdefault("captcha", text)
        elif "blocked" in cues and "needsBrowser" not in cues:
            found.setdefault("rate-limited" if "slowDown" in cues else "blocked", text)
    if sentence := _log_in_first(content):
        found["login"] = sentence
    kind = next((kind for kind in ("captcha", "login", "rate-limited", "blocked") if kind in found), None)
    return Wall(kind, f'it says "{found[kind][:100]}"') if kind else None


def _echoes(page: Page) -> list[str]:
    typed = [node.get("value") for node in page.nodes if is_text_box(node)]
    asked = [value for _, value in parse_qsl(urlsplit(page.address or "").query)[:50]]
    return [" ".join(words_of(value)) for value in (*typed[:50], *asked) if "blocked" in cues_of(value)]


def _log_in_first(content: Content) -> str | None:
    """Not beside a result, or the box that finds one: there it is only about prices or extras."""
    rows = (_within(content.page, node) for node in content.nodes if node.tag in ("li", "article", "tr"))
    if content.has_box or any(node.tag == "a" for row in rows for node in row):
        return None
    # With their links, which often are the very words.
    sentences = (text_of(_within(content.page, node.parent)) for node in content.prose[:50] if node.parent)
    return next((text for text in sentences if "logInFirst" in cues_of(text)), None)


def _has_widget(content: Content) -> bool:
    return any(
        _WIDGET.search(" ".join(map(node.get, ("class", "id", "name", "src"))))
        for node in content.nodes
        if node.get("type") != "hidden"
        and "invisible" not in node.get("data-size") + node.get("src")
        and node.tag in ("div", "img", "iframe", "input")
    )


def _has_challenge_script(page: Page) -> bool:
    return any(_CHALLENGE_SCRIPT.search(script.html or "") for script in page.dom.css("script"))


def _asks_for_password(content: Content, was_turned_away: bool) -> bool:
    page = content.page
    if not any(node.tag == "input" and node.get("type").lower() == "password" for node in content.main):
        return False
    if was_turned_away and "account" in cues_in(urlsplit(page.address or "").path):
        return True
    headlines = [text_of(_within(page, node)) for node in content.main if node.tag == "h1"]
    if "account" in cues_in(*headlines, "" if content.has_box else page.title):
        return content.is_sparse or (was_turned_away and not content.answers)
    # With no heading to go by, the form must be all that there is to use.
    is_alone = (
        len(content.prose) <= 1
        and len(text_of(content.main)) < 300
        and sum(node.tag == "form" for node in page.nodes) <= 1
    )
    return content.is_sparse and is_alone and sum(map(is_text_box, page.nodes)) <= 1


def _within(page: Page, node: Node) -> list[Node]:
    return page.nodes[node.index : node.end]
