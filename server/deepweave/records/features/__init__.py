"""Describes each reading of a page by numbers that mean the same on any site and in any domain."""

from __future__ import annotations

from deepweave.records.context import Context
from deepweave.records.features.content import content_features, relevancy_features, size_features
from deepweave.records.features.headline import headline_features
from deepweave.records.features.measures import Features
from deepweave.records.features.place import place_features
from deepweave.records.features.structure import (
    edge_features,
    regularity_features,
    rivalry_features,
    twin_features,
)
from deepweave.records.outline import Span
from deepweave.records.reading import Form, Reading

__all__ = ["Features", "describe_readings"]
# These weigh differently for one record than for a list.
_DIFFER_FOR_ONE = (
    *("size", "share of page", "share of plain text", "share of links", "many texts", "long records"),
    *("Corr values", "Corr likeliest lacking", "Corr share", "Corr coverage", "Corr of records"),
    *("with query", "after results", "holds results", "part of a list"),
    *("amounts only in sentences", "holds recommendation"),
)


def describe_readings(readings: list[Reading], context: Context) -> list[Features]:
    area = context.outline.text_range(context.evidence.data_area()) if context.lexicon else (0, 0)
    blocks = [reading for reading in readings if reading.form in (Form.LIST, Form.SINGLE)]
    of_blocks = [_of_block(reading, context, area) for reading in blocks]
    rivalry = rivalry_features(blocks, of_blocks)
    own = {reading: a | b for reading, a, b in zip(blocks, of_blocks, rivalry, strict=True)}
    of_page = _of_page(context)
    of_forms = {
        form: {f"is {other}": float(other is form) for other in Form}
        | of_page
        | {f"{name}, {form}": 2.0 * value - 1 for name, value in of_page.items()}
        for form in Form
    }
    described, lists = [], [reading for reading in blocks if reading.form is Form.LIST]
    for reading in readings:
        features = headline_features(context, blocks) if reading.form is Form.DETAIL else own.get(reading, {})
        if reading.form is Form.SINGLE:
            features |= twin_features(reading, lists, context)
            features |= {f"{name}, single": features[name] for name in _DIFFER_FOR_ONE if name in features}
        described.append(features | of_forms[reading.form])
    return described


def _of_block(reading: Reading, context: Context, area: Span) -> Features:
    features = size_features(reading) | content_features(reading, context) | place_features(reading, context)
    features |= relevancy_features(reading, context, area)
    if reading.form is Form.LIST:
        features |= regularity_features(reading, context) | edge_features(reading, context)
    return features


def _of_page(context: Context) -> Features:
    return {
        "page has domain": context.lexicon is not None,
        "page says no results": "noResults" in context.cues,
        "page says results": "results" in context.cues,
        "page has query": bool(context.query_words),
        "page is paged": bool(context.cues["pager"]) or "count" in context.cues,
    }
