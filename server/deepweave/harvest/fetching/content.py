"""What a page has to say outside its menus and side forms, and whether that is next to nothing."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cached_property

from deepweave.ontology import cue_phrases, words_of
from deepweave.pages import Node, Page
from deepweave.records import Context

_MOST_TEXTS = 14
_MOST_CHARACTERS = 700
_MOST_PROSE_ANYWHERE = 1200  # since markup may call the whole page a menu
_PERSONAL_TYPES = ("email", "password", "tel", "file")
_PERSONAL_NAME = re.compile(r"mail|subscri|newsletter|message|comment", re.IGNORECASE)
_MOUNT = re.compile(
    r"(?<![a-z])(?:app|root|main|content|next|nuxt)(?![a-z])|result|list|product|item|hits|catalog",
    re.IGNORECASE,
)


def cues_of(text: str) -> set[str]:
    """Of ontology/harvest/cues.ttl, and of those that any page is read with."""
    words = words_of(text[:400])
    hits = cue_phrases("harvest/cues").among(words) + cue_phrases().among(words)
    return {cue for hit in hits for cue in hit.meanings}


class Content:
    def __init__(self, page: Page) -> None:
        self.page = page
        self._context = context = Context(page, None)
        self.main = [
            node
            for node in page.nodes
            if not node.hidden and {"chrome", "aside"}.isdisjoint(context.region(node).levels)
        ]
        left_out = {
            index
            for node in page.nodes
            if node.tag == "noscript"
            or (node.tag == "form" and _is_personal(page.nodes[node.index : node.end]))
            for index in range(node.index, node.end)
        }
        self.nodes = [node for node in self.main if node.index not in left_out]
        self.texts = [node for node in self.nodes if node.text]
        self.prose = [node for node in self.texts if not context.outline.links[node.index]]

    @cached_property
    def answers(self) -> bool:
        """Whether the page counts results, says that there are none, or shows a price or a table of facts."""
        return (
            any(self._context.cues.get(cue) for cue in ("noResults", "count"))
            or any(self._context.is_priced(node) for node in self.main if node.text)
            or any(node.tag in ("dt", "th") for node in self.nodes)
        )

    @cached_property
    def is_short(self) -> bool:
        outline = self._context.outline
        unlinked = (node for node in outline.texts if not node.hidden and not outline.links[node.index])
        return (
            len(self.prose) <= _MOST_TEXTS
            and _size(self.texts) <= _MOST_CHARACTERS
            and _size(unlinked) <= _MOST_PROSE_ANYWHERE
        )

    @cached_property
    def has_box(self) -> bool:
        """Whether there is something to type a search in, below the page's header."""
        boxes = filter(is_text_box, self.nodes)
        return any(all(outer.tag != "header" for outer in box.ancestors()) for box in boxes)

    @property
    def is_sparse(self) -> bool:
        return self.is_short and not self.answers

    @cached_property
    def is_shell(self) -> bool:
        if not has_scripts(self.page) or not self.is_sparse:
            return False
        notices = [
            *(each.text() for each in self.page.dom.css("noscript")),
            *(node.text for node in self.prose),
        ]
        # A class is weaker evidence than an id: it counts where headings are all that the page has.
        is_bare = not self.has_box and all(self._context.outline.headings[node.index] for node in self.prose)
        marks = ("id", "class") if is_bare else ("id",)
        return (
            not any(node.text or node.tag == "input" for node in self.nodes)
            or any(cues_of(text) & {"loading", "needsBrowser"} for text in notices)
            or any(_is_empty_mount(node, marks) for node in self.nodes)
        )


def is_shell(page: Page) -> bool:
    """Whether the page leaves its content to a script."""
    return Content(page).is_shell


def has_scripts(page: Page) -> bool:
    return page.dom.css_first("script:not([type*=json i])") is not None


def is_text_box(node: Node) -> bool:
    return node.tag == "input" and node.get("type").lower() in ("", "text", "search")


def _size(texts: Iterable[Node]) -> int:
    return sum(len(node.text) for node in texts)


def _is_personal(form: list[Node]) -> bool:
    """Whether a form asks about the visitor: a log-in box, a newsletter, a comment."""
    return any(
        node.get("type").lower() in _PERSONAL_TYPES
        or _PERSONAL_NAME.search(node.get("name"))
        or (node.tag == "textarea" and "captcha" not in node.get("name"))
        for node in form
        if node.tag in ("input", "textarea") and node.get("type").lower() != "hidden"
    )


def _is_empty_mount(node: Node, marks: tuple[str, ...]) -> bool:
    if node.children or not (node.tag in ("div", "main", "section", "ul", "ol", "tbody") or "-" in node.tag):
        return False
    return node.tag in ("main", "tbody") or bool(_MOUNT.search(" ".join((node.tag, *map(node.get, marks)))))
