"""What a corrected column suggests for the ontology, so that other sources gain from it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator

from deepweave.evolution.changes import AddAlias, AddInstance, Change, RemoveAlias
from deepweave.evolution.learning import Evidence, is_listed
from deepweave.evolution.proposals.proposal import Proposal
from deepweave.integration import Correction, short_hash
from deepweave.integration.corrections import current
from deepweave.ontology import Alias, Attribute, Instance, Ontology, lexicon_of, split_humps, words_of

_MOST_SHOWN = 3


def corrected_proposals(corrections: Iterable[Correction], ontology: Ontology) -> list[Proposal]:
    """They always wait: one source's word is no reason to read all others differently."""
    alike: dict[tuple[Change, ...], list[Correction]] = defaultdict(list)
    for correction in corrections:
        if changes := tuple(_changes(correction, ontology)):
            alike[changes].append(correction)
    return [
        Proposal(
            short_hash(ontology.name, "correction", [change.key for change in changes])[:8],
            ontology.name,
            "correction",
            "; ".join(change.describe() for change in changes[:_MOST_SHOWN])
            + f"; and {len(changes) - _MOST_SHOWN} more" * (len(changes) > _MOST_SHOWN),
            changes,
            Evidence(
                tuple(sorted({each.source for each in group})),
                sum(each.records for each in group),
                examples=tuple(group[0].examples[:_MOST_SHOWN]),
            ),
            "from a corrected column",
        )
        for changes, group in alike.items()
    ]


def _changes(correction: Correction, ontology: Ontology) -> Iterator[Change]:
    """Its label tells most, then its values if they recur from site to site, then its class name."""
    wrong, right = current(correction.attribute, ontology), current(correction.to, ontology)
    if wrong is right:
        return
    if label := correction.label.strip():
        if right and not _called(right, label):
            yield AddAlias(right.name, Alias(label))
        if wrong:
            yield from (RemoveAlias(wrong.name, alias) for alias in _called(wrong, label))
    elif right and is_listed(right):
        known = lexicon_of(ontology).instances.exact
        unknown = (
            text for text in correction.examples if all(k.attribute != right.name for k in known(text))
        )
        yield from (AddInstance(right.name, Instance(text)) for text in unknown)
    elif right:
        classes = correction.path.rpartition(" ")[2].partition(".")[2]
        name = " ".join(words_of(split_humps(classes)))
        if name and not lexicon_of(ontology).aliases.exact(name):
            yield AddAlias(right.name, Alias(name))


def _called(attribute: Attribute, label: str) -> list[Alias]:
    return [alias for alias in attribute.aliases if words_of(alias.text) == words_of(label)]
