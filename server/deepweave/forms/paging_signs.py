"""What a control's words, picture and markup say about where it leads."""

from __future__ import annotations

import re
from collections import Counter
from itertools import islice

from deepweave.forms.cues import phrases_of
from deepweave.ontology import split_humps, words_of
from deepweave.pages import Node, Page, text_of

Signs = dict[str, float]  # kinds of evidence, and their weights

_MOST_NODES = 12
_LEAST_RECORDS = 3
_LONGEST = 50
_ARROW = re.compile(r"[-=]{0,2}[>›→⟩〉❯▶►▸➔➜➡⇒⇨＞⟶❭˃]\ufe0f?")
_DOUBLE_ARROW = re.compile(r"»|[>›＞▶►]{2,3}|[≫》⟫]")  # as often the last page
_NEXT = re.compile(
    r"(?<![a-z])(?:page?|btn|nav|arrow|link|go)?(?:next|nxt|forward|fwd)"
    r"(?:page|link|btn|button|posts?link)?(?![a-z])"
)
_RIGHT = re.compile(r"(?:arrow|arr|chevron|angle|caret)[-_ ]?r(?:ight)?\b|right[-_ ]?arrow")
_MORE = re.compile(r"load[-_ ]?more|more[-_ ]?results|infinite")
_BACK = re.compile(r"(?<![a-z])(?:prev|previous|last|first)(?![a-z])")
_PAGER = re.compile(
    r"pagin|pager|paging|page[-_ ]?(?:nav|num|link|list|bar|control)|nav[-_ ]?page"
    r"|(?<![a-z])pages(?![a-z])"
)
_ELSEWHERE = re.compile(
    r"carou?sel|slide(?:r|show|s\b|\b)|slick|swiper|owl-|bx-|lightbox|fancybox"
    r"|calendar|date[-_ ]?picker|wizard|post[-_ ]navigation|ticker|rotator|player|thumbnails"
)
_OFF = re.compile(r"disabled?\b|inactive|unavailable")
_MARKUP = ("class", "id", "name", "data-testid", "data-action", "data-role")


def signs_of(page: Page, node: Node) -> Signs:
    if node.end - node.index > _MOST_NODES:
        return {}
    inside = page.nodes[node.index : node.end]
    text = text_of(inside) or (node.get("value") if node.tag == "input" else "")
    described = [
        each.get(name) for each in inside for name in ("aria-label", "title", "alt") if each.get(name)
    ]
    is_stated = "next" in node.get("rel").lower().split()
    if len(text) > _LONGEST:
        return {}
    wrapper = [node.parent] if node.parent and len(node.parent.children) == 1 else []
    markup = " ".join(map(markup_of, [each for each in (*inside, *wrapper) if each.attrs]))
    said = [_read(each) for each in (text, *described) if each]
    if None in said and "words" not in (said[0] or ()):
        return {}
    signs = {sign: weight for each in reversed(said) for sign, weight in (each or {}).items()}
    has_own_words = any(map(str.isalpha, text)) and not said[0]
    if is_stated:
        signs["rel"] = 1.5 if has_own_words else 3.0
    if _NEXT.search(markup):
        signs["markup"] = 0.5 if has_own_words else 2.0
    elif _MORE.search(markup):
        signs |= {"markup": 2.0, "more": signs.get("more", 0)}
    elif _RIGHT.search(markup) and not text:
        signs["arrow"] = 1.5
    if _BACK.search(markup) and signs.keys().isdisjoint(("words", "rel", "markup")):
        return {}
    return signs


def _read(text: str) -> Signs | None:
    """None for a text that leads somewhere else."""
    text = text[: 2 * _LONGEST]
    bare = re.sub(r"[\s\[\]()]", "", text)
    if _ARROW.fullmatch(bare) or _DOUBLE_ARROW.fullmatch(bare):
        return {"arrow": 2.0 if _ARROW.fullmatch(bare) else 1.5}
    words = words_of(split_humps(text) if text[:1].islower() else text)  # "nextPage", but not "SunPlus"
    hits = phrases_of("paging").among(words)
    cues = {cue for hit in hits for cue in hit.meanings}
    if cues.isdisjoint(("next", "more")):
        return None if "back" in cues and len(words) < 4 else {}
    if "back" in cues or ("other" in cues and "page" not in cues):
        return None
    counts = sum(map(str.isdigit, words))
    unknown = len(words) - counts - sum(hit.end - hit.start for hit in hits)
    is_of_pages = "page" in cues or counts > 0
    if "next" in cues:
        return {"words": 2.5 + is_of_pages - (0 if counts else unknown)} if unknown < 2 else {}
    if unknown > (2 if hits[0].start == 0 else 0):  # "More used cars", but not "Read more"
        return {}
    says_load = any("load" in phrases_of("paging").exact(word) for word in words)
    return {"more": 3.0 - unknown / 2 if is_of_pages or says_load else 1.5 if len(words) > 1 else 1.0}


def markup_of(node: Node) -> str:
    picture = node.get("src").partition("?")[0].rpartition("/")[2]
    return split_humps(" ".join(filter(None, (*map(node.get, _MARKUP), picture)))[:300]).lower()


def is_in_pager(node: Node) -> bool:
    around = (node, *islice(node.ancestors(), 4))
    return any(
        _PAGER.search(f"{markup_of(each)} {each.get('aria-label').lower()}") for each in around if each.depth
    )


def follows_a_list(page: Page, node: Node) -> bool:
    """Whether the control comes right after several alike blocks that hold more than a filter's options."""
    if any(each.tag in ("aside", "header") for each in node.ancestors()):
        return False
    before = page.nodes[max(0, node.index - _MOST_NODES) : node.index]
    for holder in dict.fromkeys(outer for each in before for outer in islice(each.ancestors(), 8)):
        done = [child for child in holder.children[-8:] if child.end <= node.index]
        full = [
            child for child in done if _has_texts(page, child) and node.index - done[-1].end < _MOST_NODES
        ]
        if (
            max(Counter((child.tag, child.get("class")) for child in full).values(), default=0)
            >= _LEAST_RECORDS
        ):
            return True
    return False


def _has_texts(page: Page, block: Node) -> bool:
    inside = page.nodes[block.index : min(block.end, block.index + 60)]
    return block.tag != "p" and sum(bool(each.text) for each in inside) >= 3


def is_elsewhere(node: Node) -> bool:
    """Whether the control is switched off, or belongs to a carousel, a calendar or the like."""
    around = [each for each in (node, *islice(node.ancestors(), 4)) if each.depth]
    is_off = any(
        "disabled" in each.attrs
        or each.get("aria-disabled") == "true"
        or _OFF.search(each.get("class").lower())
        for each in around[:2]
    )
    is_carousel = "data-slide" in node.attrs or "data-bs-slide" in node.attrs
    return is_off or is_carousel or any(_ELSEWHERE.search(markup_of(each)) for each in around)
