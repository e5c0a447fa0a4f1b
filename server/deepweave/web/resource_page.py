"""A resource, laid out for a person to read."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple
from urllib.parse import unquote

from flask import request, url_for
from pyoxigraph import BlankNode, NamedNode

from deepweave.store import dw, lexical, term
from deepweave.web.context import current_workspace
from deepweave.workspace.publishing.resources import Resource

KINDS = ("record", "entity", "offer", "capture", "source", "wrapper", "ontology")

_MOST_VALUES = 60
_TYPE = term("rdf", "type")
_TITLES = (term("dcterms", "title"), term("rdfs", "label"))
_FOR_MACHINES = (_TYPE, dw("json"), *_TITLES)


class Shown(NamedTuple):
    text: str
    address: str | None = None


class Fact(NamedTuple):
    name: Shown
    values: list[Shown]
    more: int  # values that are not shown


def address_of(iri: str, prefixes: Mapping[str, str], **parameters: Any) -> str:
    """Where this server describes an IRI, whatever the base IRI and the proxy."""
    base = current_workspace().store.names.base
    kind, _, path = iri.removeprefix(base).partition("/")
    if iri.startswith(base) and kind in KINDS and path and "#" not in path:
        return url_for("linked.resource", kind=kind, path=unquote(path), **parameters)
    prefix, name = _split(iri, prefixes)
    if prefix and name:
        return url_for("linked.resource", kind="ontology", path=f"{prefix}/{name}", **parameters)
    return url_for("linked.lookup", iri=iri, **parameters)


class ResourcePage:
    def __init__(self, resource: Resource) -> None:
        self.resource = resource
        workspace, own = current_workspace(), NamedNode(resource.iri)
        self._base = workspace.store.names.base
        self._said: dict[Any, dict[Any, list[Any]]] = defaultdict(lambda: defaultdict(list))
        for triple in resource.triples:
            self._said[triple.subject][triple.predicate].append(triple.object)
        said = self._said[own]
        near = [own, *(node for nodes in said.values() for node in nodes[:_MOST_VALUES])]
        near += [triple.subject for triple in resource.mentions]
        self._summaries = workspace.linked.summaries(
            {node.value for node in near if isinstance(node, NamedNode)}
        )
        self.title = next((said[name][0].value for name in _TITLES if name in said), self._shown(own).text)
        self.classes = [self._shown(node) for node in said.get(_TYPE, ())]
        facts = [self._fact(name, nodes) for name, nodes in said.items() if name not in _FOR_MACHINES]
        self.facts = sorted(
            facts, key=lambda fact: (fact.name.text.startswith(("dw:", "prov:")), fact.name.text)
        )

    def attributes(self) -> list[tuple[Shown, str, str]]:
        """For a version or a domain: each attribute, its kind and its description."""
        found = [(node, said) for node, said in self._said.items() if dw("position") in said]
        found.sort(key=lambda pair: int(pair[1][dw("position")][0].value))
        return [
            (
                self._shown(node),
                said[dw("kind")][0].value,
                " ".join(map(lexical, said[term("rdfs", "comment")])),
            )
            for node, said in found
            if node.value != self.resource.iri
        ]

    def mentions(self) -> list[tuple[Shown, dict[str, str], Shown]]:
        """What points to the resource, with its summary and the property."""
        rows = [
            (
                self._shown(each.subject),
                self._summaries.get(lexical(each.subject), {}),
                self._shown(each.predicate),
            )
            for each in self.resource.mentions
        ]
        return sorted(rows, key=lambda row: (row[2].text, row[1].get("source", ""), row[1].get("time", "")))

    def as_format(self, name: str) -> str:
        arguments: dict[str, Any] = {**(request.view_args or {}), "iri": request.args.get("iri")}
        return url_for(request.endpoint or "", format=name, **arguments)

    def _fact(self, name: NamedNode, nodes: list[Any]) -> Fact:
        values = sorted(dict.fromkeys(map(self._shown, nodes[:_MOST_VALUES])), key=lambda each: each.text)
        return Fact(self._shown(name), values, max(0, len(nodes) - _MOST_VALUES))

    def _shown(self, node: Any) -> Shown:
        if isinstance(node, BlankNode):  # an instance with its spellings, or a part of the dataset
            said = sorted(self._said.get(node, {}).items(), key=lambda pair: pair[0] != dw("value"))
            parts = [self._shown(each).text for name, some in said if name != _TYPE for each in some[:5]]
            return Shown(parts[0] + (f" ({', '.join(parts[1:])})" if parts[1:] else "") if parts else "")
        if not isinstance(node, NamedNode):
            return Shown(node.value)
        iri, prefixes = node.value, self.resource.prefixes
        prefix, name = _split(iri, prefixes)
        kind, _, path = iri.removeprefix(self._base).partition("/")
        if iri.startswith(self._base) and kind in KINDS and not prefix:
            label = self._summaries.get(iri, {}).get("name") or f"{kind} {unquote(path)}"
            return Shown(label, address_of(iri, prefixes))
        text = f"{prefix}:{name}" if prefix and name else iri
        if iri.startswith("urn:deepweave:") or (prefix and prefix in self._domains()):
            return Shown(text, address_of(iri, prefixes) if name else None)
        return Shown(text, iri if iri.lower().startswith(("http://", "https://")) else None)

    def _domains(self) -> set[str]:
        return set(self.resource.prefixes) - {*current_workspace().store.names.prefixes, "void", "foaf"}


def _split(iri: str, prefixes: Mapping[str, str]) -> tuple[str, str]:
    """The prefix and the name, or two empty strings."""
    for prefix, namespace in prefixes.items():
        name = iri.removeprefix(namespace)
        if name != iri and name[:1].isalpha() and not set(name) & set("/?#"):
            return prefix, name
    return "", ""
