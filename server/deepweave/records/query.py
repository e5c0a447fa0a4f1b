"""The words that were searched for."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping
from urllib.parse import parse_qsl, unquote_plus

from deepweave.ontology import cue_phrases, words_of
from deepweave.records.outline import Outline

_QUERY_NAME = re.compile(r"^(q|k|s|kw|qt|st|text)$|query|keyword|search|term|title", re.IGNORECASE)
_CARRIED_QUERY = re.compile(
    r"[?&](?:q|k|s|\w{0,12}(?:query|keywords?|search|term|title|text)\w{0,8})=([^&#]{3,60})", re.IGNORECASE
)
_QUOTED = re.compile(r"[\"“„«「']\s?([^\"“”„«»「」']{2,40})[\"”“»」']")


def query_words(outline: Outline, cues: Mapping[str, list[int]]) -> frozenset[str]:
    """From search boxes, the address, links, and quotes in the title or the headings of results."""
    phrases = [
        node.get("value")
        for node in outline.page.nodes
        if node.tag == "input" and node.get("type").lower() in ("", "text", "search")
    ]
    parameters = parse_qsl((outline.page.address or "").partition("?")[2])
    phrases += [value for name, value in parameters if _QUERY_NAME.search(name)]
    carried = Counter(
        value
        for node in outline.page.nodes
        if node.tag == "a" and "=" in (link := node.get("href"))
        for value in _CARRIED_QUERY.findall(link[:500])
    )  # links that page, sort or filter the results all repeat the query
    phrases += [unquote_plus(value) for value, count in carried.most_common(1) if count > 1]
    texts = outline.texts
    for place in [*cues.get("results", ()), *cues.get("noResults", ())][:6]:
        phrases += _QUOTED.findall(" ".join(node.text[:200] for node in texts[place : place + 3]))
    phrases += _QUOTED.findall(outline.page.title[:200])
    queries = [words for phrase in phrases if len(words := words_of(phrase[:200])) <= 5]
    plain = (words for words in queries if not cue_phrases().among(words))
    return frozenset(
        word
        for words in plain
        for word in words
        if (len(word) > 2 and not word.isdigit()) or not word.isascii()
    )
