"""What a corrected column suggests for the ontology, so that other sources gain from it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from deepweave.evolution.changes import AddAlias, AddInstance, Change, RemoveAlias
from deepweave.evolution.learning import Evidence, is_listed
from deepweave.evolution.proposals.proposal import Proposal
from deepweave.integration import Correction, short_hash
from deepweave.integration.corrections import current
from deepweave.ontology import Alias, Attribute, Instance, Ontology, lexicon_of, split_humps, words_of
from deepweave.values import Kind

_MOST_SHOWN = 2
_WORDED = (Kind.TEXT, Kind.PERSON, Kind.ORGANIZATION, Kind.PLACE, Kind.CHOICE)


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
            "from Query Reset" if all(each.is_probed for each in group) else "from a corrected column",
        )
        for changes, group in alike.items()
    ]


def _changes(correction: Correction, ontology: Ontology) -> list[Change]:
    """Its label tells most, then values that recur from site to site, its class name, and any names."""
    wrong, right = current(correction.attribute, ontology), current(correction.to, ontology)
    label, lexicon = correction.label.strip(), lexicon_of(ontology)
    if wrong is right:
        return []
    if label:
        added = [AddAlias(right.name, Alias(label))] if right and not _called(right, label) else []
        removed = [RemoveAlias(wrong.name, alias) for alias in _called(wrong, label)] if wrong else []
        return [*added, *removed]
    if not right:
        return []
    classes = " ".join(words_of(split_humps(correction.path.rpartition(" ")[2].partition(".")[2])))
    is_taken = not classes or any(_called(each, classes) for each in ontology.attributes if each is not right)
    if not is_listed(right) and not is_taken:
        return [] if _called(right, classes) else [AddAlias(right.name, Alias(classes))]
    return [
        AddInstance(right.name, Instance(text))
        for text in (correction.examples if right.kind in _WORDED else ())
        if all(known.attribute != right.name for known in lexicon.instances.exact(text))
    ]


def _called(attribute: Attribute, label: str) -> list[Alias]:
    return [alias for alias in attribute.aliases if words_of(alias.text) == words_of(label)]
