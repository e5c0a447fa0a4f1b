"""Applies changes to an ontology."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby
from operator import attrgetter
from typing import Any

from deepweave.errors import OntologyError
from deepweave.evolution.changes import terms, words
from deepweave.evolution.changes.base import Change
from deepweave.ontology import Alias, Attribute, Instance, Ontology, Retired, check_name, rules_renamed

_REFERENCES = ("unit_of", "exceeds", "follows")
_WORD_CHANGES = (
    words.AddMarker,
    words.RemoveMarker,
    words.AddAlias,
    words.RemoveAlias,
    words.AddInstance,
    words.RemoveInstance,
    words.AddSpelling,
    words.RemoveSpelling,
)


def apply(ontology: Ontology, changes: Iterable[Change]) -> Ontology:
    """Adding what is there, or removing what is not, does nothing. `normalised` judges the result."""
    for are_words, run in groupby(changes, lambda change: isinstance(change, _WORD_CHANGES)):
        if are_words:  # together, so that long lists are sorted once
            by_attribute = attrgetter("attribute")
            for name, own in groupby(sorted(run, key=by_attribute), by_attribute):
                ontology = _with(ontology, _reworded(ontology.attribute(name), own))
        else:
            for change in run:
                ontology = _applied(ontology, change)
    return ontology


def _applied(ontology: Ontology, change: Change) -> Ontology:
    name = change.attribute
    match change:
        case terms.AddAttribute(definition):
            ontology = _freeing(ontology, name)
            return replace(ontology, attributes=(*ontology.attributes, _reworded(definition, ())))
        case terms.RenameAttribute(_, to):
            old, ontology = ontology.attribute(name), _freeing(ontology, to)
            place = ontology.attributes.index(old)
            both = (*ontology.attributes[:place], replace(old, name=to), *ontology.attributes[place:])
            return _retiring(replace(ontology, attributes=both), name, to)
        case terms.MergeAttribute(_, into):
            if name == into:
                raise OntologyError(f"{name} cannot be merged into itself; name another attribute")
            merged = _merged(ontology.attribute(name), ontology.attribute(into))
            return _retiring(_with(ontology, merged), name, into)
        case terms.RetireAttribute():
            return _retiring(ontology, name, None)
        case terms.RemoveAttribute():
            return _without_term(_retiring(ontology, name, None), name)
        case terms.DeprecateTerm(term):
            return replace(ontology, retired=tuple(sorted((*_freeing(ontology, name).retired, term))))
        case terms.ForgetTerm():
            return _without_term(ontology, name)
        case terms.SetFacet(_, facet, value):
            return _with(ontology, replace(ontology.attribute(name), **{facet: value}))
        case terms.SetHeader(facet, value):
            return replace(ontology, **{facet: value})
        case terms.Reorder(names):
            ordered = dict.fromkeys((*names, *ontology.by_name))
            return replace(ontology, attributes=tuple(ontology.attribute(each) for each in ordered))
        case terms.AddRule(rule):
            return replace(ontology, rules=tuple(sorted({*ontology.rules, rule})))
        case terms.RemoveRule(rule):
            return replace(ontology, rules=tuple(each for each in ontology.rules if each != rule))
    raise TypeError(change)


def _with(ontology: Ontology, attribute: Attribute) -> Ontology:
    return replace(ontology, attributes=tuple((ontology.by_name | {attribute.name: attribute}).values()))


def _without_term(ontology: Ontology, name: str) -> Ontology:
    return replace(ontology, retired=tuple(term for term in ontology.retired if term.name != name))


def _freeing(ontology: Ontology, name: str) -> Ontology:
    check_name(name)
    if name in ontology.by_name:
        raise OntologyError(f"{ontology.name} already has an attribute {name}; merge, or use another name")
    return _without_term(ontology, name)


def _retiring(ontology: Ontology, name: str, successor: str | None) -> Ontology:
    """Whatever pointed to the attribute now points to its successor, or to nothing."""

    def repointed(other: Attribute) -> Attribute:
        target = None if other.name == successor else successor
        moved: dict[str, Any] = {facet: target for facet in _REFERENCES if getattr(other, facet) == name}
        return replace(other, **moved)

    gone = Retired(name, ontology.attribute(name).kind, successor)
    earlier = (t._replace(successor=successor) if t.successor == name else t for t in ontology.retired)
    units = [other.name for other in ontology.attributes if other.unit_of == name and not successor]
    ontology = replace(
        ontology,
        attributes=tuple(repointed(other) for other in ontology.attributes if other.name != name),
        retired=tuple(sorted((*earlier, gone))),
        rules=rules_renamed(ontology.rules, ontology.namespace, name, successor or name),
    )
    for unit in units:
        if unit in ontology.by_name:
            ontology = _retiring(ontology, unit, None)
    return ontology


def _merged(source: Attribute, target: Attribute) -> Attribute:
    return replace(
        target,
        aliases=_in_order({*target.aliases, *source.aliases}),
        instances=_united((*target.instances, *source.instances)),
        units=_united((*target.units, *source.units)),
        markers=tuple(sorted({*target.markers, *source.markers})),
        patterns=tuple(sorted({*target.patterns, *source.patterns})),
        probability=max(target.probability, source.probability),
    )


def _reworded(attribute: Attribute, changes: Iterable[Change]) -> Attribute:
    aliases, markers = set(attribute.aliases), set(attribute.markers)
    instances = {instance.key: instance for instance in _united(attribute.instances)}
    for change in changes:
        match change:
            case words.AddAlias(_, alias):
                aliases.add(Alias(alias.text.strip(), alias.language.lower()))
            case words.RemoveAlias(_, alias):
                aliases.discard(alias)
            case words.AddMarker(_, marker):
                markers.add(marker)
            case words.RemoveMarker(_, marker):
                markers.discard(marker)
            case words.AddInstance(_, new) | words.AddSpelling(_, new):
                instances[new.key] = _joined(instances.get(new.key, new), new)
            case words.RemoveInstance(_, old):
                instances.pop(old.key, None)
            case words.RemoveSpelling(_, old) if known := instances.get(old.key):
                kept = tuple(spelling for spelling in known.spellings if spelling not in old.spellings)
                instances[old.key] = replace(known, spellings=kept)
    return replace(
        attribute,
        aliases=_in_order(aliases),
        instances=_united(instances.values()),
        markers=tuple(sorted(markers)),
    )


def _in_order(aliases: set[Alias]) -> tuple[Alias, ...]:
    return tuple(sorted(aliases, key=lambda alias: (alias.language, alias.text)))


def _united(instances: Iterable[Instance]) -> tuple[Instance, ...]:
    found: dict[tuple[str, str], Instance] = {}
    for instance in instances:
        key = instance.key
        found[key] = _joined(found[key], instance) if key in found else instance
    return tuple(found[key] for key in sorted(found))


def _joined(one: Instance, other: Instance) -> Instance:
    return replace(one, spellings=tuple(sorted({*one.spellings, *other.spellings} - {one.value})))
