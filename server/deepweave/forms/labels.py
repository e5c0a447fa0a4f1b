"""Pairs each field with its label: by the markup where it says so, and else as a reader does."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import groupby, pairwise

from deepweave.forms.controls import CONTROL_TAGS, Placed
from deepweave.forms.cues import opens_with
from deepweave.forms.model import BUTTONS, TICKED, Field, Option
from deepweave.pages import INLINE, Node, Page, text_of

_LONGEST_LABEL = 60
_REACH = 40  # nodes between a field and a text that may be its label


class Labeller:
    def __init__(self, page: Page) -> None:
        self._nodes = page.nodes
        self._by_id = {node.get("id"): node for node in reversed(page.nodes) if node.get("id")}
        self._stated: dict[Node, Node] = {}
        for label in reversed([node for node in page.nodes if node.tag == "label"]):
            inner = (node for node in self._inside(label) if _is_field(node))
            if target := self._by_id.get(label.get("for")) or next(inner, None):
                self._stated[target] = label

    def fields(self, form: Node, placed: Sequence[Placed]) -> tuple[Field, ...]:
        groups: dict[object, list[Placed]] = defaultdict(list)
        for each in placed:
            control = each.control
            if _is_field(each.node):
                groups[control.name if control.type in TICKED and control.name else each.node].append(each)
        return tuple(self._field(form, group) for group in groups.values())

    def _field(self, form: Node, group: list[Placed]) -> Field:
        (node, control), controls = group[0], tuple(each.control for each in group)
        if control.type not in TICKED:
            options = control.options
            prompt = options[0].text if options and _may_be_a_label(options[0]) else ""
            label = (
                self._named(node)
                or self._above(node)
                or self._before(node, form)
                or node.get("placeholder")
                or node.get("title")
                or prompt
                or self._legend(node)
            )
            return Field(
                _tidy(label), controls, options, _tidy(self._before(node, form) or self._legend(node))
            )
        # A button's text follows it, unless the last one has none.
        is_text_after = bool(self._after(group[-1].node))
        texts = [
            self._named(each) or (self._after(each) if is_text_after else self._before(each, form))
            for each, _ in group
        ]
        options = tuple(
            Option(_tidy(text), each.value, "checked" in each.attrs, disabled=each.disabled)
            for text, each in zip(texts, controls, strict=True)
        )
        if len(group) == 1:
            return Field(options[0].text, controls, options)
        heading = self._before(node, form) if is_text_after or node in self._stated else ""
        return Field(_tidy(heading or self._legend(node)), controls, options)

    def _named(self, node: Node) -> str:
        sources = [self._by_id[id] for id in node.get("aria-labelledby").split()[:5] if id in self._by_id]
        sources = sources or ([self._stated[node]] if node in self._stated else [])
        return " ".join(text_of(self._inside(each)) for each in sources).strip() or node.get("aria-label")

    def _before(self, node: Node, form: Node) -> str:
        """The nearest text that is no hint, no other field's label and no button's text."""
        start = max(form.index if form.index < node.index else 0, node.index - _REACH)
        stretch = self._nodes[start : node.index]
        previous = next((each for each in reversed(stretch) if _is_field(each)), None)
        lines = self._lines(stretch[previous.index - start + 1 :] if previous else stretch)
        if previous and _is_ticked(previous) and previous not in self._stated and self._after(previous):
            lines = lines[1:]
        return next((line for line in reversed(lines) if not line.startswith("(")), "")

    def _after(self, node: Node) -> str:
        stretch = []
        row = next((each for each in node.ancestors() if each.tag not in (*INLINE, "td")), node)
        for each in self._nodes[node.end : min(row.end, node.end + _REACH)]:
            if _is_field(each) or each.tag == "br":
                break
            stretch.append(each)
        return next(iter(self._lines(stretch)), "")

    def _above(self, node: Node) -> str:
        """In a table, a row of fields alone is labelled by the row of texts over it."""
        cell = next((each for each in node.ancestors() if each.tag in ("td", "th")), None)
        return self._headers.get(cell, "") if cell else ""

    @cached_property
    def _headers(self) -> dict[Node, str]:
        headers: dict[Node, str] = {}
        for body in (node for node in self._nodes if node.tag in ("tbody", "thead")):
            rows = [child for child in body.children if child.tag == "tr"]
            for above, row in pairwise(rows):
                if len(row.children) < 2 or row.end - above.index > 10 * _REACH:
                    continue
                if not any(map(_is_field, self._inside(above))) and not self._lines(self._inside(row)):
                    texts = {column: text_of(self._inside(cell)) for cell, column in _columns(above).items()}
                    headers |= {cell: texts.get(column, "") for cell, column in _columns(row).items()}
        return headers

    def _legend(self, node: Node) -> str:
        box = next((each for each in node.ancestors() if each.tag == "fieldset"), None)
        legend = box and next((child for child in box.children[:3] if child.tag == "legend"), None)
        return text_of(self._inside(legend)) if legend else ""

    def _lines(self, stretch: Sequence[Node]) -> list[str]:
        """The short texts that are free to label something, a line each."""
        lines, line, block = [], 0, None
        for node in stretch:
            line += node.tag == "br"
            if node.text and not self._is_taken(node):
                own = next((each for each in node.ancestors() if each.tag not in INLINE), None)
                line, block = line + (own is not block), own
                lines.append((line, node))
        texts = (text_of([node for _, node in run]) for _, run in groupby(lines, lambda each: each[0]))
        return [text for text in texts if len(text) <= _LONGEST_LABEL and any(map(str.isalnum, text))]

    def _is_taken(self, text: Node) -> bool:
        return any(
            each.tag == "button" or each in self._claimed or (each.tag == "a" and each.get("href"))
            for each in text.ancestors()
        )

    @cached_property
    def _claimed(self) -> set[Node]:
        return set(self._stated.values())

    def _inside(self, node: Node) -> list[Node]:
        return self._nodes[node.index : min(node.end, node.index + 10 * _REACH)]


def _columns(row: Node) -> dict[Node, int]:
    columns, column = {}, 0
    for cell in row.children:
        if cell.tag in ("td", "th"):
            columns[cell] = column
            span = cell.get("colspan").strip()
            column += int(span) if span.isdecimal() and len(span) < 4 else 1
    return columns


def _is_field(node: Node) -> bool:
    is_control = node.tag in CONTROL_TAGS and node.tag != "button"
    return is_control and node.get("type").strip().lower() not in (*BUTTONS, "hidden")


def _is_ticked(node: Node) -> bool:
    return node.get("type").strip().lower() in TICKED


def _may_be_a_label(option: Option) -> bool:
    return not option.value or opens_with(option.text, "any")


def _tidy(label: str) -> str:
    return " ".join(label.split())[: 2 * _LONGEST_LABEL].strip(" :：*.…-–")
