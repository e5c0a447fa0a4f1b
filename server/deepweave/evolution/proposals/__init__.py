"""A store's evidence, the policy that says which changes are made at once, and the review of the rest."""

from deepweave.evolution.proposals.agenda import Agenda, agenda_of
from deepweave.evolution.proposals.evidence import add_evidence, stored_evidence
from deepweave.evolution.proposals.observer import Observer, Sampler
from deepweave.evolution.proposals.proposal import Proposal, decisions_of
from deepweave.evolution.proposals.review import accept, learn, previewed, redirected, reject, renamed

__all__ = [
    "Agenda",
    "Observer",
    "Proposal",
    "Sampler",
    "accept",
    "add_evidence",
    "agenda_of",
    "decisions_of",
    "learn",
    "previewed",
    "redirected",
    "reject",
    "renamed",
    "stored_evidence",
]
