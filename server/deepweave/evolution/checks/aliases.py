"""An alias that two attributes claim. Some are shared on purpose, so only a new claim is a conflict."""

from __future__ import annotations

from collections import defaultdict
from functools import cache

from deepweave.evolution.checks.report import Check, Conflict
from deepweave.evolution.checks.transition import Transition
from deepweave.ontology import Ontology, all_labels, builtin_domains, load_ontology, words_of

_Claims = dict[tuple[str, ...], dict[str, str]]  # by the words: each attribute's own spelling of them


def shared_aliases(current: Ontology | None, candidate: Ontology) -> list[Conflict]:
    """With no current ontology, what the built-in domains share counts as meant."""
    if current and all_labels(current) == all_labels(candidate):
        return []
    shared = _shared(candidate)
    if current is None:
        return [_conflict(claims) for words, claims in shared.items() if words not in _shared_by_builtins()]
    successors, before = Transition(current, candidate).successors, _claims(current)
    conflicts = []
    for words, claims in shared.items():
        owners = {successors.get(name) for name in before.get(words, ())}
        if not claims.keys() <= owners:
            conflicts.append(
                _conflict(dict(sorted(claims.items(), key=lambda claim: claim[0] not in owners)))
            )
    return conflicts


def _claims(ontology: Ontology) -> _Claims:
    claims: _Claims = defaultdict(dict)
    for text, name in all_labels(ontology):
        claims[words_of(text)].setdefault(name, text)
    return claims


def _shared(ontology: Ontology) -> _Claims:
    return {words: claims for words, claims in _claims(ontology).items() if words and len(claims) > 1}


@cache
def _shared_by_builtins() -> frozenset[tuple[str, ...]]:
    return frozenset(words for name in builtin_domains() for words in _shared(load_ontology(name)))


def _conflict(claims: dict[str, str]) -> Conflict:
    *others, last = claims
    return Conflict(
        Check.ALIASES,
        f'"{claims[last].lower()}" would name {"both " * (len(others) == 1)}{", ".join(others)} and {last}',
    )
