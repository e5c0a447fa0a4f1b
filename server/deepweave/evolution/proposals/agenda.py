"""What a store's evidence asks of a domain: the changes that are due, and those that wait.

Proposals are worked out afresh each time, so none outlives the version or the evidence that it came from.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import replace
from typing import Any, NamedTuple

from deepweave.evolution.changes import AddAttribute, Change
from deepweave.evolution.learned import Word, learned_words, without_learned
from deepweave.evolution.learning import Suggestion, express
from deepweave.evolution.proposals.corrected import corrected_proposals
from deepweave.evolution.proposals.evidence import stored_evidence
from deepweave.evolution.proposals.proposal import Decision, Proposal, decisions_of
from deepweave.evolution.proposals.release import release_proposal
from deepweave.integration import corrections_of, short_hash
from deepweave.ontology import Ontology, words_of
from deepweave.settings import Settings
from deepweave.store import Reader, is_pinned, undone_keys, version_log

_WORD_KINDS = ("instance", "alias", "marker")
_FEWEST_RECORDS = 3  # for a doubtful change to be worth a person's time
_MOST_DOUBTFUL = 20  # new attributes, or words of one kind for one attribute


class Agenda(NamedTuple):
    due: list[Proposal]  # well supported, in a domain that is not pinned
    waiting: list[Proposal]  # a release, corrections and new attributes first, then the best supported
    decided: list[Proposal]


def agenda_of(reader: Reader, ontology: Ontology, settings: Settings) -> Agenda:
    """`ontology` is the domain's newest version."""
    domain = ontology.name
    log, decisions = version_log(reader, domain), decisions_of(reader, domain)
    learned, undone = learned_words(log, ontology), undone_keys(reader, domain)
    taught = without_learned(ontology, learned)
    corrections = corrections_of(reader, domain)
    misread = {(each.source, each.attribute) for each in corrections}
    evidence = (
        each for each in stored_evidence(reader, domain) if (each.source, each.attribute) not in misread
    )
    suggestions = express(evidence, taught, settings.min_sources)
    room = _Room(learned, suggestions, settings.max_learned_terms)
    held = {word.addition.key for word in learned}
    notable = (each for each in suggestions if not each.doubt or each.evidence.records >= _FEWEST_RECORDS)
    proposals = [
        *release_proposal(reader, ontology, is_a_copy=log[0].cause != "built-in"),
        *corrected_proposals(corrections, ontology),
        *(_proposal(each, ontology, undone) for each in notable if each.change.key not in held),
    ]
    agenda, shown = Agenda([], [], []), Counter[tuple[str, str]]()
    supported = agenda.waiting if is_pinned(reader, domain) else agenda.due
    for proposal in (_decided(each, ontology, decisions) for each in proposals):
        if proposal.state != "waiting":
            agenda.decided.append(proposal)
        elif not proposal.doubt and (changes := room.admit(proposal)):
            supported.append(replace(proposal, changes=changes))
        else:
            group = proposal.kind, "" if proposal.kind == "attribute" else proposal.changes[0].attribute
            shown[group] += 1
            if shown[group] <= _MOST_DOUBTFUL:
                agenda.waiting.append(replace(proposal, doubt=proposal.doubt or "past max_learned_terms"))
    agenda.waiting.sort(key=lambda proposal: proposal.kind in _WORD_KINDS)
    return agenda


def _proposal(suggestion: Suggestion, ontology: Ontology, undone: set[str]) -> Proposal:
    change = suggestion.change
    return Proposal(
        _id_of(change, ontology.name),
        ontology.name,
        change.action.removeprefix("add-"),
        change.describe(),
        (change,),
        suggestion.evidence,
        suggestion.doubt,
        "undone" if change.key in undone and not isinstance(change, AddAttribute) else "waiting",
    )


def _id_of(change: Change, domain: str) -> str:
    """A new attribute is known by its label, since its name may be taken meanwhile."""
    identity = words_of(change.definition.aliases[0].text) if isinstance(change, AddAttribute) else change.key
    return short_hash(domain, identity)[:8]


def _decided(proposal: Proposal, ontology: Ontology, decisions: dict[str, Decision]) -> Proposal:
    """A decision outlasts a new name for the attribute."""
    ids = [proposal.id]
    if proposal.kind in _WORD_KINDS:
        change: Any = proposal.changes[0]
        former = (term.name for term in ontology.retired if term.successor == change.attribute)
        ids += (_id_of(replace(change, attribute=name), ontology.name) for name in former)
    state, refusal = next((decisions[each] for each in ids if each in decisions), Decision(proposal.state))
    return replace(proposal, state=state, doubt=refusal or proposal.doubt)


class _Room:
    """Bounds the learned instances, aliases and markers of each attribute."""

    def __init__(self, learned: list[Word], suggestions: list[Suggestion], most: int) -> None:
        sources = Counter({each.change.key: len(each.evidence.sources) for each in suggestions})
        self._most = most
        self._held: dict[tuple[str, str], list[tuple[int, Change | None]]] = defaultdict(list)
        for _, addition, removal in sorted(learned, key=lambda word: sources[word.addition.key]):
            self._held[addition.action, addition.attribute].append((sources[addition.key], removal))

    def admit(self, proposal: Proposal) -> tuple[Change, ...]:
        """Its change, or nothing. In a full list it takes twice the sources to displace the weakest."""
        change, sources = proposal.changes[0], len(proposal.evidence.sources)
        held = self._held[change.action, change.attribute]
        changes = [change]
        if len(held) >= self._most:
            weakest, removal = held[0]
            if removal is None or sources < 2 * weakest:
                return ()
            changes.append(removal)
            del held[0]
        held.append((sources, None))
        return tuple(changes)
