"""Describes each reading of a page by numbers that mean the same on any site and in any domain."""

from __future__ import annotations

from deepweave.records.context import Context
from deepweave.records.features.content import content_features, relevancy_features
from deepweave.records.features.headline import headline_features
from deepweave.records.features.measures import Features
from deepweave.records.features.place import place_features
from deepweave.records.features.rivals import Rivals, twin_features
from deepweave.records.features.sketch import sketch_features
from deepweave.records.features.structure import edge_features, regularity_features
from deepweave.records.reading import Form, Reading

__all__ = ["Describer", "Features"]
# These weigh differently for one record than for a list.
_DIFFER_FOR_ONE = (
    *("size", "share of page", "share of plain text", "share of links", "many texts", "long records"),
    *("Corr values", "Corr likeliest lacking", "Corr share", "Corr coverage", "Corr of records"),
    *("with query", "after results", "holds results", "part of a list"),
    *("amounts only in sentences", "holds recommendation"),
)


class Describer:
    """Sketches every list and block of a page, and describes a reading in full on request."""

    def __init__(self, readings: list[Reading], context: Context) -> None:
        self._context = context
        self._area = context.outline.text_range(context.evidence.data_area()) if context.lexicon else (0, 0)
        self._blocks = [reading for reading in readings if reading.form in (Form.LIST, Form.SINGLE)]
        self._lists = [reading for reading in readings if reading.form is Form.LIST]
        self.sketches = {reading: sketch_features(reading, context) for reading in self._blocks}
        self._rivals = Rivals(self.sketches)
        self.of_page = of_page = _of_page(context)
        self._of_forms = {
            form: {f"is {other}": float(other is form) for other in Form}
            | of_page
            | {f"{name}, {form}": 2.0 * value - 1 for name, value in of_page.items()}
            for form in Form
        }

    def describe(self, reading: Reading) -> Features:
        context, features = self._context, dict(self._of_forms[reading.form])
        if reading.form is Form.DETAIL:
            features |= headline_features(context, self._blocks)
        elif reading.form is not Form.EMPTY:
            features |= self.sketches[reading]
            features |= content_features(reading, context)
            features |= place_features(reading, context)
            features |= relevancy_features(reading, context, self._area)
            features |= self._rivals.features(reading)
        if reading.form is Form.LIST:
            features |= regularity_features(reading, context)
            features |= edge_features(reading, context)
        elif reading.form is Form.SINGLE:
            features |= twin_features(reading, self._lists, context)
            features |= {f"{name}, single": features[name] for name in _DIFFER_FOR_ONE if name in features}
        return features


def _of_page(context: Context) -> Features:
    return {
        "page has domain": context.lexicon is not None,
        "page says no results": "noResults" in context.cues,
        "page says results": "results" in context.cues,
        "page has query": bool(context.query_words),
        "page is paged": bool(context.cues["pager"]) or "count" in context.cues,
    }
