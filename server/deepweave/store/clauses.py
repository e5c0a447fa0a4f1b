"""The clauses of a query's text that pyoxigraph gives no access to. No guard rests on finding them all."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Mapping

from deepweave.store.answers import Answer, lexical

Dataset = tuple[list[str], list[str]]  # the default graphs and the named ones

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
_PREFIXED = r"[\w.-]{0,200}+:(?:[\w.:%-]|\\.)*+"
_FROM = re.compile(
    rf"{_OPAQUE}|{_WORD_START}FROM(?![\w.-]){_GAP}(NAMED(?![\w.-]){_GAP})?({_IRI}|{_PREFIXED})",
    re.IGNORECASE | re.DOTALL,
)
_NAME = rf"[?$]\w++|{_IRI}|{_PREFIXED}"
_GRAPH = re.compile(
    rf"{_OPAQUE}|{_WORD_START}GRAPH(?![\w.-]){_GAP}({_NAME})({_GAP}\{{{_GAP}\}})?", re.IGNORECASE | re.DOTALL
)
_DESCRIBE = re.compile(rf"DESCRIBE((?:{_GAP}(?:\*|{_NAME}))+)(.*)", re.IGNORECASE | re.DOTALL)
_PARAMETER = re.compile(rf"{_OPAQUE}|\$(\w+)", re.DOTALL)
_SERVICE = re.compile(
    rf"{_WORD_START}SERVICE(\s*+SILENT)?(?=\s*+<(https?)://([\w.:\[\]-]++)(?:[/?][^<>\\\s]*+)?>)",
    re.IGNORECASE | re.ASCII,
)
_USUAL_PORTS = {"http": ":80", "https": ":443"}


def dataset_of(query: str, run: Callable[[str], Answer]) -> Dataset | None:
    """The graphs of the query's FROM clauses, if it has any."""
    if not (clauses := [found for found in _FROM.finditer(query) if found[2]]):
        return None
    graphs = list(zip(clauses, resolved([found[2] for found in clauses], query, run), strict=True))
    return [iri for found, iri in graphs if not found[1]], [iri for found, iri in graphs if found[1]]


def resolved(names: Iterable[str], query: str, run: Callable[[str], Answer]) -> list[str]:
    """The IRIs that relative and prefixed names stand for in the query."""
    rows = " ".join(f"({place} {name})" for place, name in enumerate(names))
    listing = f"{_prologue(query)}\nSELECT ?iri {{ VALUES (?place ?iri) {{ {rows} }} }} ORDER BY ?place"
    return [lexical(iri) for (iri,) in run(listing).table()[1]] if rows else []


def self_contained(query: str, prefixes: Iterable[str], run: Callable[[str], Answer]) -> str:
    """With one BASE, and then each prefix that it may use, whether it was predeclared or relative."""
    prologue = _prologue(query)
    own = re.findall(rf"(?i){_COMMENT}|{_IRI}|PREFIX{_GAP}([\w.-]{{0,200}}+:)", prologue)
    names = sorted(name for name in {*own, *(f"{prefix}:" for prefix in prefixes)} if name and name in query)
    base, *iris = resolved(["<>", *names], query, run)
    declarations = (f"PREFIX {name} <{iri}>" for name, iri in zip(names, iris, strict=True))
    return " ".join([f"BASE <{base}>", *declarations, "\n" * prologue.count("\n"), query[len(prologue) :]])


def without_dataset(query: str) -> str:
    return _FROM.sub(lambda found: " " if found[2] else found[0], query)


def graph_names(query: str) -> list[str]:
    """As they are written after GRAPH, without the variables."""
    return [found[1] for found in _GRAPH.finditer(query) if found[1] and found[1][0] not in "?$"]


def with_graphs(query: str, rewritten: Callable[[str, bool], str]) -> str:
    """Replace each `GRAPH name`, or all of `GRAPH name {}`, which the second argument tells apart."""
    return _GRAPH.sub(lambda found: rewritten(found[1], bool(found[2])) if found[1] else found[0], query)


def is_construct(query: str) -> bool:
    return query[len(_prologue(query)) :].upper().startswith("CONSTRUCT")


def described(query: str) -> tuple[list[str], str] | None:
    """Of a DESCRIBE: the names that it gives, and a SELECT of its variables, or "" if it has none."""
    prologue = _prologue(query)
    if not (found := _DESCRIBE.match(query, len(prologue))):
        return None
    targets = [each for each in re.findall(rf"{_COMMENT}|\*|{_NAME}", found[1]) if each[0] != "#"]
    variables = [each for each in targets if each[0] in "?$*"]
    selection = (
        f"{prologue}\nSELECT {' '.join(variables)} {found[2]}" if variables and "{" in found[2] else ""
    )
    return [each for each in targets if each not in variables], selection


def _prologue(query: str) -> str:
    return found[0] if (found := PROLOGUE.match(query)) else ""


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
