"""Keeps a built ontology from expecting so much of a record that it overlooks its own sparsest sites."""

from __future__ import annotations

from dataclasses import replace

from deepweave.annotation import Analysis, Method, analyse
from deepweave.evolution.building.columns import SURE
from deepweave.ontology import Attribute, Ontology, lexicon_of
from deepweave.pages import Page
from deepweave.records import Context, Form
from deepweave.values import Kind

_FACTORS = (1.0, 0.8, 0.6, 0.4)
_CERTAIN = 0.9
_LIKELY = 0.6
_UNLABELLED = 0.3  # the least probability of an attribute that annotation names without a clue


def is_overlooked(page: Page, analysis: Analysis) -> bool:
    """Whether an ontology casts doubt on a list that is plain to see without one."""
    return _list_probability(analysis) < _CERTAIN <= _list_probability(_analysed(page, None))


def tempered(ontology: Ontology, overlooked: list[Page]) -> Ontology:
    """With its probabilities lowered as little as finds the most of those lists."""

    def found(candidate: Ontology) -> int:
        return sum(_list_probability(_analysed(page, candidate)) >= _LIKELY for page in overlooked)

    lowered = (tuple(_lowered(each, factor) for each in ontology.attributes) for factor in _FACTORS)
    return max((replace(ontology, attributes=attributes) for attributes in lowered), key=found)


def _lowered(attribute: Attribute, factor: float) -> Attribute:
    if attribute.kind is Kind.NAME:
        return attribute
    least = _UNLABELLED if attribute.probability >= _UNLABELLED else 0.01
    return replace(attribute, probability=round(max(least, factor * attribute.probability), 2))


def _analysed(page: Page, ontology: Ontology | None) -> Analysis:
    return analyse(Context(page, lexicon_of(ontology) if ontology else None), SURE, Method())


def _list_probability(analysis: Analysis) -> float:
    return sum(rated.probability for rated in analysis.readings if rated.reading.form is Form.LIST)
