"""The evidence that two captures are of one page, and not of two queries or two pages of results.

An address cannot settle that: a site may give every search the same one. What a page asks and what it lists
must agree too. In doubt both captures stay current, since a stale record is a smaller fault than a lost one.
"""

from __future__ import annotations

import hashlib
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import parse_qsl

from deepweave.annotation import AnnotatedRecord
from deepweave.ontology import Ontology
from deepweave.pages import Node, Page, text_of
from deepweave.values import CHECKED_CODES, Kind, find_mentions

LASTING = frozenset((Kind.NAME, Kind.PERSON, Kind.ORGANIZATION, Kind.PLACE, Kind.CODE, *CHECKED_CODES)) | {
    Kind.YEAR,
    Kind.DATE,
    Kind.TIME,
}
_NOT_ASKED = frozenset(("hidden", "submit", "button", "image", "reset", "password"))
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
# Parameters that say how a visitor came to a link, on any site.
_TRACKING = re.compile(
    r"(?<=[?&])(?:utm_\w+|ref_|referr?er|pos|position|rank|qid|(?:search|query|tracking|click)_?id|[gf]b?clid)"
    r"=[^&#]*&?",
    re.IGNORECASE,
)
_NUMBERED_PATH = re.compile(r"[^/]/(?:\d+|[^/]*\d{3}[^/]*)/?$")
_WORD = re.compile(r"\w+")


class Likeness(NamedTuple):
    """Hashes of a page's parts. They are stored, so a release that computes them anew must migrate them."""

    question: str  # its title, main heading and filled-in form fields
    frames: Sequence[str]  # all text around its records: as it is, and with the number of records masked
    things: Sequence[str]  # for each record, the values that do not change from one day to the next
    address_names_query: bool


def short_hash(*parts: object) -> str:
    return hashlib.sha256("\x1f".join(map(str, parts)).encode("utf-8", "replace")).hexdigest()[:20]


def likeness_of(page: Page, records: Sequence[AnnotatedRecord], ontology: Ontology) -> Likeness:
    start = min((record.place[0] for record in records), default=0)
    end = max((record.place[1] for record in records), default=0)
    around = [*page.nodes[:start], *page.nodes[end:]]
    headings = [text_of(page.nodes[node.index : node.end]) for node in around if node.tag == "h1"]
    heading = " ".join([page.title, *headings])
    dates = [heading[begin:stop] for kind, begin, stop in find_mentions(heading) if kind is Kind.DATE]
    fields = sorted({state for node in around if node.tag == "input" and (state := _state(node))})
    chosen = sorted({option.text(strip=True) for option in page.dom.css("option[selected]")})
    # The tag tells the number of the current page from the links to the others.
    texts = (f"{node.parent.tag} {node.text}" for node in around if node.text and node.parent)
    frame = "\n".join([page.title, *texts])
    return Likeness(
        question=short_hash(_NUMBER.sub("#", heading), *dates, *fields, *chosen),
        frames=(short_hash(frame), short_hash(re.sub(rf"\b{len(records)}\b", "#", frame))),
        things=_things(records, ontology),
        address_names_query=_names_query(page.address or "", [*fields, *(record.text for record in records)]),
    )


def superseded(older: Likeness, newer: Likeness, address_is_exact: bool) -> set[int]:
    """Of two captures with one location and question, the older one's records that the newer replaces."""
    shared = len(set(older.things) & set(newer.things))
    fewer, more = sorted((len(older.things), len(newer.things)))
    same_frame = any(one == other for one, other in zip(older.frames, newer.frames, strict=True))
    everything = set(range(len(older.things)))
    if not (older.address_names_query and newer.address_names_query):
        return everything if same_frame and 2 * shared > more else set()
    if not shared or 2 * shared < fewer:
        return set()
    if same_frame or address_is_exact:
        return everything
    # A canonical address is often shared by a query's filtered views, so a missing record may not be gone.
    before, now = Counter(older.things), Counter(newer.things)
    return {index for index, thing in enumerate(older.things) if now[thing] >= before[thing]}


def untracked(links: list[str]) -> list[str]:
    """Where the paths tell a page's links apart, their parameters only track the visit."""
    links = [_TRACKING.sub("", link).rstrip("?&") if "?" in link else link for link in links]
    paths = [link.partition("?")[0] for link in links]
    if len(links) == 1:  # it must be the same link as on a longer page
        return paths if _NUMBERED_PATH.search(paths[0]) else links
    return paths if len(set(paths)) == len(set(links)) > 1 else links


def _state(field: Node) -> str:
    kind = field.get("type").lower()
    if kind in ("checkbox", "radio"):
        return f"{field.get('name')}={field.get('value')}" if "checked" in field.attrs else ""
    return "" if kind in _NOT_ASKED else field.get("value")


def _names_query(address: str, texts: list[str]) -> bool:
    """Whether a parameter's words come back in the form or the results, as those of `?lang=en` do not."""
    values = (value.casefold() for _, value in parse_qsl(address.partition("?")[2]))
    asked = [set(_WORD.findall(value)) for value in values if len(value) > 2]
    if not asked:
        return False
    answered = set(_WORD.findall(" ".join(texts).casefold()))
    return any(words and words <= answered for words in asked)


def _things(records: Sequence[AnnotatedRecord], ontology: Ontology) -> list[str]:
    def values(record: AnnotatedRecord, names: list[str]) -> list[str]:
        return [str(value.typed) for name in names for value in record.values.get(name, ())]

    lasting = sorted(attribute.name for attribute in ontology.attributes if attribute.kind in LASTING)
    linking = [attribute.name for attribute in ontology.attributes if attribute.kind is Kind.LINK][:1]
    links = untracked(["".join(values(record, linking)) for record in records])
    return [
        short_hash(link, *(values(record, lasting) or [_NUMBER.sub("#", record.text)]))
        for record, link in zip(records, links, strict=True)
    ]
