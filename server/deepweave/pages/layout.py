"""Boxes and computed styles, from the browser's tree onto the page's nodes."""

from __future__ import annotations

import json
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from deepweave.pages.tree import INVISIBLE, NO_CONTENT, OPAQUE, STRUCK_TAGS, TEXT, Box, Node

_SIDES = ("top", "right", "bottom", "left")
# Table I of Fernández et al., with the longhands that a browser computes.
STYLE_PROPERTIES = (
    "color", "font-size", "font-weight", "font-family", "font-style", "font-variant", "text-decoration-line",
    "text-transform", "text-align", "text-indent", "line-height", "word-spacing", "letter-spacing",
    "white-space", "vertical-align", "display", "float", "clear", "background-color", "background-image",
    "background-repeat", "background-attachment", "background-position-x", "background-position-y",
    "list-style-image", "list-style-type", "list-style-position",
    *(f"{space}-{side}" for space in ("margin", "padding") for side in _SIDES),
    *(f"border-{side}-{part}" for part in ("style", "width", "color") for side in _SIDES),
    "width", "height",
)  # fmt: skip
MEASURE_ARGUMENT = {
    "text": TEXT,
    "invisible": INVISIBLE,
    "noContent": sorted(NO_CONTENT),
    "opaque": sorted(OPAQUE),
    "struckTags": sorted(STRUCK_TAGS),
}
# Walks the tree as build_nodes does. One JSON string comes back eight times faster than objects do.
MEASURE = r"""({text, invisible, noContent, opaque, struckTags, properties}) => {
  // Through the prototypes, because a form's fields and a page's names shadow properties.
  const getter = (type, name) => {
    const get = Object.getOwnPropertyDescriptor(type.prototype, name).get;
    return node => get.call(node);
  };
  const childrenOf = getter(Node, "childNodes"), tagOf = getter(Element, "localName");
  const styleOf = getter(HTMLElement, "style");
  const root = getter(Document, "documentElement")(document);
  const body = getter(Document, "body")(document) || root;
  const {checkVisibility, getBoundingClientRect} = Element.prototype;
  const content = new RegExp(`[^\\s\\x1c-\\x1f\\x85${invisible}]`);
  const range = new Range(), rows = [];

  // Some pages stay blank until a script shows them.
  for (const element of [root, body]) {
    const force = (name, value) => styleOf(element).setProperty(name, value, "important");
    force("visibility", "visible");
    if (getComputedStyle(element).display === "none") force("display", "block");
  }

  // A colour that is written in another space, such as oklch(), is computed in that space.
  const inRgb = colour => {
    const pen = new OffscreenCanvas(1, 1).getContext("2d", {willReadFrequently: true});
    pen.fillStyle = colour;
    pen.fillRect(0, 0, 1, 1);
    const [red, green, blue, alpha] = pen.getImageData(0, 0, 1, 1).data;
    return `rgba(${red}, ${green}, ${blue}, ${(alpha / 255).toFixed(2)})`;
  };
  const styles = [], places = new Map();
  const placeOf = style => {
    const values = properties.map(name => style.getPropertyValue(name)), key = values.join(";");
    if (!places.has(key)) {
      places.set(key, styles.length);
      styles.push(properties.map((name, i) =>
        [name, name.endsWith("color") && !values[i].startsWith("rgb") ? inRgb(values[i]) : values[i]]));
    }
    return places.get(key);
  };

  const add = (tag, rect, hidden, struck, look) => {
    const box = rect && [rect.left + scrollX, rect.top + scrollY, rect.width, rect.height];
    const offPage = !!box && (box[0] + box[2] < -1000 || box[1] + box[3] < -1000);
    const rounded = box?.map(n => Math.round(n * 10) / 10);
    const row = [tag, rows.length + 1, hidden || offPage, struck, rounded, look];
    rows.push(row);
    return row;
  };

  const visit = (element, gone, lined, deleted) => {
    const tag = tagOf(element), style = getComputedStyle(element);
    const boxed = checkVisibility.call(element);
    const rect = boxed ? getBoundingClientRect.call(element) : null;
    const outOfFlow = style.position === "absolute" || style.position === "fixed";
    // Text for screen readers alone is clipped to a pixel.
    const clipped = boxed && outOfFlow && (/^rect\(([01]px,? ?){4}\)$/.test(style.clip)
      || (rect.width <= 1 && rect.height <= 1 && style.overflow === "hidden"));
    gone ||= clipped || (!boxed && style.display !== "contents");
    const hidden = gone || style.visibility !== "visible";
    // An ancestor's line is not drawn through floats, inline blocks or what is out of the flow.
    lined &&= !outOfFlow && style.float === "none" && !style.display.startsWith("inline-");
    lined ||= style.textDecorationLine.includes("line-through");
    deleted ||= struckTags.includes(tag);
    const look = placeOf(style), row = add(tag, rect, hidden, lined || deleted, look);
    for (const child of opaque.includes(tag) ? [] : childrenOf(element)) {
      if (child instanceof Element) {
        if (!noContent.includes(tagOf(child))) visit(child, gone, lined, deleted);
      } else if (child instanceof Text && content.test(child.data)) {
        range.selectNodeContents(child);
        const place = range.getBoundingClientRect(), shown = place.width > 0 || place.height > 0;
        add(text, shown ? place : null, hidden || !shown, lined || deleted, look);
      }
    }
    row[1] = rows.length;
  };

  visit(body, false, false, false);
  return JSON.stringify({rows, styles});
}"""


class _Row(NamedTuple):
    tag: str
    end: int
    hidden: bool
    struck: bool
    box: list[float] | None
    style: int


def apply_layout(nodes: list[Node], layout: str) -> None:
    """Where the two parsers disagree, nodes with no counterpart keep what parsing gave them."""
    measured = json.loads(layout)
    rows = [_Row(*row) for row in measured["rows"]]
    styles = [tuple(map(tuple, style)) for style in measured["styles"]]
    pairs = [(nodes[0], 0)]
    while pairs:
        node, index = pairs.pop()
        row = rows[index]
        node.hidden, node.struck, node.box = row.hidden, row.struck, Box(*row.box) if row.box else None
        node.style = styles[row.style]
        children = list(_children(rows, index))
        ours, theirs = [child.tag for child in node.children], [rows[child].tag for child in children]
        if ours == theirs:
            pairs += zip(node.children, children, strict=True)
        else:
            for here, there, size in SequenceMatcher(None, ours, theirs).get_matching_blocks():
                pairs += zip(node.children[here : here + size], children[there : there + size], strict=True)


def _children(rows: list[_Row], parent: int) -> Iterator[int]:
    index = parent + 1
    while index < rows[parent].end:
        yield index
        index = rows[index].end
