"""A new domain's ontology, from result pages, search forms and a few examples."""

from deepweave.annotation.finding import Miss
from deepweave.evolution.building.builder import ROUNDS, Built, Runner, Sample, build_ontology
from deepweave.evolution.building.header import header_of
from deepweave.evolution.building.summary import AttributeSummary, summarise

__all__ = [
    "ROUNDS",
    "AttributeSummary",
    "Built",
    "Miss",
    "Runner",
    "Sample",
    "build_ontology",
    "header_of",
    "summarise",
]
