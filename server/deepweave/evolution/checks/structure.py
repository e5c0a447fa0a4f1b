"""SHACL on the ontology itself, and whether its rules can be enforced."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from deepweave.errors import OntologyError
from deepweave.evolution.checks.report import Check, Conflict
from deepweave.evolution.checks.transition import Transition, without_words
from deepweave.integration import rule_flaws, violations_in
from deepweave.ontology import Attribute, Instance, Ontology, normalised, ontology_triples
from deepweave.resources import SHAPES
from deepweave.values import Kind


def whole_structure(ontology: Ontology) -> list[Conflict]:
    return _conflicts([*(_violations(ontology) or _unreadable(ontology)), *rule_flaws(ontology)])


def changed_structure(step: Transition) -> list[Conflict]:
    """Only new words are looked at, and a flaw that the current ontology has is not held against a change."""
    known = step.current.by_name
    attributes = [_new_words(each, known.get(each.name)) for each in step.candidate.attributes]
    if step.is_wording:
        # Plain attributes carry the words: the rest cannot have changed.
        bare = (
            Attribute(a.name, Kind.TEXT, "", a.aliases, instances=a.instances, markers=a.markers)
            for a in attributes
        )
        worded = tuple(each for each in bare if each.aliases or each.instances or each.markers)
        return _conflicts(_violations(replace(step.candidate, attributes=worded, retired=(), rules=())))
    changed = replace(step.candidate, attributes=tuple(attributes))
    if flaws := _violations(changed):
        old = _violations(without_words(step.current))
        flaws = [flaw for flaw in flaws if flaw not in old]
    return _conflicts([*(flaws or _unreadable(changed)), *rule_flaws(changed)])


def _new_words(new: Attribute, old: Attribute | None) -> Attribute:
    if old is None:
        return new
    if old == new:
        return replace(new, aliases=(), instances=(), markers=())
    aliases, instances = set(old.aliases), set(old.instances)
    return replace(
        new,
        aliases=tuple(each for each in new.aliases if each not in aliases),
        instances=tuple(each for each in new.instances if each not in instances),
        markers=tuple(each for each in new.markers if each not in old.markers),
    )


def _violations(ontology: Ontology) -> list[str]:
    flat = tuple(replace(each, instances=_each_spelling(each.instances)) for each in ontology.attributes)
    try:
        triples = list(ontology_triples(replace(ontology, attributes=flat)))
    except ValueError:  # a name or a language that RDF cannot hold
        return list(_unreadable(ontology))
    flaws = []
    for violation in violations_in(_shapes(), triples):
        name = violation.focus.removeprefix(ontology.namespace).partition("/")[0]
        is_phrase = violation.value is not None and "phrase" in violation.reason
        flaws.append(f"{name}: {violation.reason}" + f", unlike {violation.value!r:.60}" * is_phrase)
    return list(dict.fromkeys(flaws))


def _each_spelling(instances: tuple[Instance, ...]) -> tuple[Instance, ...]:
    """A shape that also allows nested instances takes pyshacl ten times as long."""
    return tuple(Instance(text) for each in instances for text in each.texts)


def _unreadable(ontology: Ontology) -> Iterator[str]:
    try:
        normalised(ontology)
    except OntologyError as error:
        yield str(error)


def _conflicts(flaws: list[str]) -> list[Conflict]:
    return [Conflict(Check.SHAPES, flaw) for flaw in flaws]


@cache
def _shapes() -> str:
    return (SHAPES / "ontology.ttl").read_text("utf-8")
