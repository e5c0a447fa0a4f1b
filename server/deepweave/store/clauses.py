"""The clauses of a query's text that pyoxigraph gives no access to. No guard rests on finding them all."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping

PROLOGUE = re.compile(r"(?:\s+|#[^\n]*|(?:prefix[^<]*|base\s*)<[^>]*>)*+", re.IGNORECASE)

_IRI = r'<[^<>"{}|^`\x00-\x20]*+>'
_COMMENT = r"#[^\r\n]*+"
_GAP = rf"(?:\s|{_COMMENT})*+"
# What holds no keyword. A string need not end, so that no text is scanned twice.
_OPAQUE = "|".join(
    [
        *(rf"{mark * 3}(?:\\.|(?!{mark * 3}).)*+(?:{mark * 3})?" for mark in "\"'"),
        *(rf"{mark}(?:\\.|[^{mark}\r\n])*+{mark}?" for mark in "\"'"),
        *(_IRI, _COMMENT, r"\\."),
    ]
)
_WORD_START = r"(?<![\w?$:@-])"
_PREFIXED = r"[\w.-]*+:(?:[\w.:%-]|\\.)*+"
_FROM = re.compile(
    rf"{_OPAQUE}|{_WORD_START}FROM(?![\w.-]){_GAP}(NAMED(?![\w.-]){_GAP})?({_IRI}|{_PREFIXED})",
    re.IGNORECASE | re.DOTALL,
)
_PARAMETER = re.compile(rf"{_OPAQUE}|\$(\w+)", re.DOTALL)
_SERVICE = re.compile(
    rf"{_WORD_START}SERVICE(\s*+SILENT)?(?=\s*+<(https?)://([\w.:\[\]-]++)(?:[/?][^<>\\\s]*+)?>)",
    re.IGNORECASE | re.ASCII,
)
_USUAL_PORTS = {"http": ":80", "https": ":443"}


def dataset_query(query: str) -> str | None:
    """A query whose rows are the graphs of this one's FROM clauses, each with whether it is NAMED."""
    rows = [f"({found[2]} {str(bool(found[1])).lower()})" for found in _FROM.finditer(query) if found[2]]
    prologue = PROLOGUE.match(query)
    if not (rows and prologue):
        return None
    return f"{prologue[0]}\nSELECT ?graph ?named {{ VALUES (?graph ?named) {{ {' '.join(rows)} }} }}"


def without_services(query: str, hosts: Collection[str]) -> str:
    """The query with GRAPH, which has the same grammar, for each SERVICE that spells out one of the hosts."""
    allowed = {host.lower() for host in hosts}

    def replaced(found: re.Match[str]) -> str:
        usual = _USUAL_PORTS[found[2].lower()]
        host = found[3].lower().removesuffix(usual)
        if allowed.isdisjoint((host, host + usual)):
            return found[0]
        # Line breaks stay: they end comments, and errors count them.
        return "GRAPH" + re.sub(r"\S", " ", found[0][len("GRAPH") :])

    return _SERVICE.sub(replaced, query) if allowed else query


def with_terms(query: str, terms: Mapping[str, str]) -> str:
    """The query with each `$name` replaced by its term, but not in strings, IRIs and comments."""
    return _PARAMETER.sub(lambda found: terms.get(found[1], found[0]), query)
