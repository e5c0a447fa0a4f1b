"""Finds the changes between two ontologies."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import fields, replace

from deepweave.evolution.changes import terms, words
from deepweave.evolution.changes.applying import apply
from deepweave.evolution.changes.base import Change
from deepweave.ontology import Attribute, Ontology, Retired

_FACETS = [
    each.name for each in fields(Attribute) if each.name not in ("name", "aliases", "instances", "markers")
]
_HEADER = [each.name for each in fields(Ontology) if each.name not in ("attributes", "retired", "rules")]


def diff(a: Ontology, b: Ontology) -> list[Change]:
    """Changes that turn `a` into `b`."""
    changes: list[Change] = []
    # Each step sees what the earlier ones leave, so a rename's effects are not listed again.
    for step in (_header, _successions, _attributes, _departures, _rest):
        found = list(step(a, b))
        a = apply(a, found)
        changes += found
    return changes


def keeping_terms(current: Ontology, candidate: Ontology) -> Ontology:
    """The candidate, with each term of the current ontology that it lacks as a retired one."""
    moved = _successors(current, candidate) | {name: name for name in candidate.by_name}
    listed = [Retired(old.name, old.kind, old.name) for old in current.attributes] + list(current.retired)
    known = {*candidate.by_name, *(term.name for term in candidate.retired), candidate.class_name}
    kept = [
        term._replace(successor=moved.get(term.successor or "")) for term in listed if term.name not in known
    ]
    return replace(candidate, retired=tuple(sorted((*candidate.retired, *kept))))


def _successors(a: Ontology, b: Ontology) -> dict[str, str]:
    """For the attributes that only `a` has, the ones that hold their values in `b`."""
    stated = {term.name: term.successor for term in b.retired}
    new = [attribute for attribute in b.attributes if attribute.name not in a.by_name]
    found: dict[str, str] = {}
    for old in a.attributes:
        if old.name in b.by_name:
            continue
        if old.name in stated:
            successor = stated[old.name]
        else:
            former = {term.name for term in a.retired if term.successor == old.name}
            twins = (each for each in new if each.name in former or _is_twin(old, each))
            successor = next((each.name for each in twins if each.name not in found.values()), None)
        if successor:
            found[old.name] = successor
    return found


def _is_twin(old: Attribute, new: Attribute) -> bool:
    """An editor renames a term without leaving a trace, but its words give it away."""
    said = (old.aliases, old.instances, old.description)
    return any(said) and old.kind is new.kind and said == (new.aliases, new.instances, new.description)


def _header(a: Ontology, b: Ontology) -> Iterator[Change]:
    for facet in _HEADER:
        if getattr(a, facet) != getattr(b, facet):
            yield terms.SetHeader(facet, getattr(b, facet), getattr(a, facet))


def _successions(a: Ontology, b: Ontology) -> Iterator[Change]:
    present = set(a.by_name)
    for old, new in _successors(a, b).items():
        yield terms.MergeAttribute(old, new) if new in present else terms.RenameAttribute(old, new)
        present.add(new)


def _attributes(a: Ontology, b: Ontology) -> Iterator[Change]:
    for new in b.attributes:
        old = a.by_name.get(new.name)
        if old is None:
            yield terms.AddAttribute(new)
        elif old != new:
            for facet in _FACETS:
                if getattr(old, facet) != getattr(new, facet):
                    yield terms.SetFacet(new.name, facet, getattr(new, facet), getattr(old, facet))
            yield from _words(old, new)
            yield from _instances(old, new)


def _words(old: Attribute, new: Attribute) -> Iterator[Change]:
    before, after = set(old.aliases), set(new.aliases)
    yield from (words.RemoveAlias(new.name, alias) for alias in old.aliases if alias not in after)
    yield from (words.AddAlias(new.name, alias) for alias in new.aliases if alias not in before)
    yield from (words.RemoveMarker(new.name, marker) for marker in sorted({*old.markers} - {*new.markers}))
    yield from (words.AddMarker(new.name, marker) for marker in sorted({*new.markers} - {*old.markers}))


def _instances(old: Attribute, new: Attribute) -> Iterator[Change]:
    before, after = ({instance.key: instance for instance in each.instances} for each in (old, new))
    yield from (
        words.RemoveInstance(new.name, instance) for key, instance in before.items() if key not in after
    )
    for key, instance in after.items():
        if key not in before:
            yield words.AddInstance(new.name, instance)
        elif before[key] != instance:
            had, has = set(before[key].spellings), set(instance.spellings)
            for kind, spellings in ((words.RemoveSpelling, had - has), (words.AddSpelling, has - had)):
                if spellings:
                    yield kind(new.name, replace(instance, spellings=tuple(sorted(spellings))))


def _departures(a: Ontology, b: Ontology) -> Iterator[Change]:
    retired = {term.name for term in b.retired}
    # Units first, or they would go unlisted with their amounts.
    for old in sorted(a.attributes, key=lambda attribute: attribute.unit_of is None):
        if old.name in a.by_name and old.name not in b.by_name:
            change = (terms.RetireAttribute if old.name in retired else terms.RemoveAttribute)(old.name)
            yield change
            a = apply(a, [change])


def _rest(a: Ontology, b: Ontology) -> Iterator[Change]:
    retired = {term.name for term in b.retired}
    yield from (terms.ForgetTerm(term.name) for term in a.retired if term.name not in retired)
    yield from (terms.DeprecateTerm(term) for term in b.retired if term not in a.retired)
    yield from (terms.RemoveRule(rule) for rule in a.rules if rule not in b.rules)
    yield from (terms.AddRule(rule) for rule in b.rules if rule not in a.rules)
    if list(a.by_name) != list(b.by_name):
        yield terms.Reorder(tuple(b.by_name))
