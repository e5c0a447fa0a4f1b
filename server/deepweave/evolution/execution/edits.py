"""What a person asks for, as changes. Asking again for what is done changes nothing."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from deepweave.errors import OntologyError
from deepweave.evolution.changes import (
    AddAttribute,
    AddRule,
    Change,
    RemoveAlias,
    RemoveInstance,
    RemoveRule,
    RemoveSpelling,
    SetFacet,
    apply,
)
from deepweave.integration import is_numeric
from deepweave.ontology import Attribute, Instance, Ontology, Rule, words_of
from deepweave.values import Kind


def adding(current: Ontology, attribute: Attribute) -> list[Change]:
    """An amount brings the attribute for its currency or unit along, if the domain has none for it."""
    name = attribute.name
    as_added = apply(replace(current, attributes=()), [AddAttribute(attribute)]).by_name[name]
    if current.by_name.get(name) == as_added:
        return []
    changes: list[Change] = [AddAttribute(attribute)]
    has_currency = any(
        each.unit_of and current.by_name[each.unit_of].kind is Kind.MONEY for each in current.attributes
    )
    unit = f"{name}Unit" if attribute.units else None
    if attribute.kind is Kind.MONEY and not has_currency:
        unit = "currency"
    if unit and unit not in current.by_name:
        changes.append(AddAttribute(Attribute(unit, Kind.UNIT, unit_of=name)))
    return changes


def unless_retired(current: Ontology, change: Change, successor: str | None) -> list[Change]:
    is_done = any((term.name, term.successor) == (change.attribute, successor) for term in current.retired)
    return [] if is_done else [change]


def retyping(name: str, facets: Mapping[str, object]) -> list[Change]:
    """What only a number can have goes when the attribute stops being one."""
    if isinstance(kind := facets.get("kind"), Kind) and not is_numeric(kind):
        facets = {"minimum": None, "maximum": None, "exceeds": None, "units": (), **facets}
    return [SetFacet(name, facet, value) for facet, value in facets.items()]


def removing_aliases(attribute: Attribute, texts: Iterable[str]) -> list[Change]:
    """In any language, letter case or punctuation, as pages are matched."""
    changes: list[Change] = []
    for text in texts:
        if not (found := [alias for alias in attribute.aliases if _is_same(alias.text, text)]):
            raise OntologyError(f"{attribute.name} has no alias {text!r}")
        changes += [RemoveAlias(attribute.name, alias) for alias in found]
    return changes


def removing_instances(attribute: Attribute, texts: Iterable[str]) -> list[Change]:
    """A text that only spells an instance removes that spelling."""
    changes: list[Change] = []
    for text in texts:
        found: list[Change] = [
            RemoveInstance(attribute.name, each) for each in attribute.instances if _is_same(each.value, text)
        ]
        found = found or [
            RemoveSpelling(attribute.name, Instance(each.value, spellings, each.broader))
            for each in attribute.instances
            if (spellings := tuple(spelling for spelling in each.spellings if _is_same(spelling, text)))
        ]
        if not found:
            raise OntologyError(f"{attribute.name} has no instance {text!r}")
        changes += found
    return changes


def setting_rules(current: Ontology, added: Collection[Rule], removed: Collection[str]) -> list[Change]:
    """A rule takes the place of one with its name."""
    names = [rule.name for rule in current.rules]
    if unknown := [name for name in removed if name not in names]:
        raise OntologyError(f"{current.name} has no rule {unknown[0]!r}; it has {', '.join(names) or 'none'}")
    gone = {*removed, *(rule.name for rule in added)}
    return [*(RemoveRule(rule) for rule in current.rules if rule.name in gone), *map(AddRule, added)]


def _is_same(one: str, other: str) -> bool:
    return (words_of(one) or one) == (words_of(other) or other)
