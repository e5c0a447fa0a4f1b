"""A copy of a saved page with every class and id renamed, and with elements wrapped in new ones."""

from __future__ import annotations

import hashlib
import re
import string
from pathlib import Path

from selectolax.lexbor import LexborHTMLParser, LexborNode

from deepweave.pages import read_document

WRAPPED_ONE_IN = 4
_BLOCKS = "div p ul ol li dl h1 h2 h3 h4 h5 h6 section article header footer table form".split()  # noqa: SIM905
_INLINES = "a span b i em strong small s del strike sup img".split()  # noqa: SIM905
# Letter for letter, so that selectors such as [class^=col-] can be renamed too.
_RENAMED = str.maketrans(
    string.ascii_letters + string.digits,
    "".join(row[7:] + row[:7] for row in (string.ascii_lowercase, string.ascii_uppercase, string.digits)),
)
_NAME = re.compile(r"""(\[\s*(?:class|id)\s*[~|^$*]?=)([^\]]*)|\[[^\]]*\]|([.#](?!\d))((?:[\w-]|\\.)+)""")


def write_redesigned(page: Path, folder: Path, seed: int = 0) -> Path:
    """Copies the page and the style sheets beside it into the folder."""
    folder.mkdir(parents=True, exist_ok=True)
    for sheet in page.parent.rglob("*"):
        if sheet.is_file() and sheet.parent != page.parent:
            copy = folder / sheet.relative_to(page.parent)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(renamed_sheet(sheet.read_bytes().decode("latin-1")).encode("latin-1"))
    (folder / page.name).write_text(redesigned(read_document(str(page)).html, seed), "utf-8-sig")
    return folder / page.name


def redesigned(html: str, seed: int = 0) -> str:
    """The same places of the template are wrapped in every record, as a new template would have it."""
    dom = LexborHTMLParser(html)
    for element in [e for e in dom.css(f"body :is({', '.join(_BLOCKS + _INLINES)})") if _is_wrapped(e, seed)]:
        tag = "div" if element.tag in _BLOCKS else "span"
        element.insert_before(f"\U000f0000{tag}\U000f0001")
        element.insert_after(f"\U000f0000/{tag}\U000f0001")
    for element in dom.css(":is([class], [id], [for])"):
        for attribute in ("class", "id", "for"):
            if names := element.attributes.get(attribute):
                element.attrs[attribute] = names.translate(_RENAMED)
    html = (dom.html or "").replace("\U000f0000", "<").replace("\U000f0001", ">")
    return re.sub(r"(?s)(<style[^>]*>)(.*?)(?=</style>)", lambda m: m[1] + renamed_sheet(m[2]), html)


def renamed_sheet(sheet: str) -> str:
    pieces = re.split(r"([{};])", re.sub(r"(?s)/\*.*?\*/", "", sheet))
    for place in range(0, len(pieces) - 1, 2):
        if pieces[place + 1] == "{" and not pieces[place].lstrip().startswith("@"):
            pieces[place] = _NAME.sub(_renamed, pieces[place])
    return "".join(pieces)


def _renamed(match: re.Match[str]) -> str:
    start, name = match[1] or match[3], match[2] or match[4] or ""
    return start + name.translate(_RENAMED) if start else match[0]


def _is_wrapped(element: LexborNode, seed: int) -> bool:
    first_classes = [(e.attributes.get("class") or "").split()[:1] for e in (element, element.parent) if e]
    place = (seed, element.tag, first_classes[0] or first_classes)
    return hashlib.sha256(repr(place).encode()).digest()[0] % WRAPPED_ONE_IN == 0
