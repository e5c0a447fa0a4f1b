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
    """Sketches every list and block that it is shown, and describes a reading in full on request."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._area = context.outline.text_range(context.evidence.data_area()) if context.lexicon else (0, 0)
        self.sketches: dict[Reading, Features] = {}
        self._own: dict[Reading, Features] = {}  # all but those that depend on rivals
        self._lists: list[Reading] = []
        self._rivals = Rivals({})
        self.of_page = of_page = _of_page(context)
        self._of_forms = {
            form: {f"is {other}": float(other is form) for other in Form}
            | of_page
            | {f"{name}, {form}": 2.0 * value - 1 for name, value in of_page.items()}
            for form in Form
        }

    def consider(self, readings: list[Reading]) -> None:
        """They become rivals of each other, and of those considered before."""
        for reading in readings:
            if reading.form in (Form.LIST, Form.SINGLE) and reading not in self.sketches:
                self.sketches[reading] = sketch_features(reading, self._context)
        self._lists = [reading for reading in self.sketches if reading.form is Form.LIST]
        self._rivals = Rivals(self.sketches)

    def describe(self, reading: Reading) -> Features:
        context, features = self._context, dict(self._of_forms[reading.form])
        if reading.form is Form.DETAIL:
            features |= headline_features(context, self._lists)
        elif reading.form is not Form.EMPTY:
            if reading not in self._own:
                self._own[reading] = self._by_itself(reading)
            features |= self._own[reading]
            features |= self._rivals.features(reading)
        if reading.form is Form.SINGLE:
            features |= twin_features(reading, self._lists, context)
            features |= {f"{name}, single": features[name] for name in _DIFFER_FOR_ONE if name in features}
        return features

    def _by_itself(self, reading: Reading) -> Features:
        context = self._context
        features = self.sketches[reading] | content_features(reading, context)
        features |= place_features(reading, features, context)
        features |= relevancy_features(reading, context, self._area)
        if reading.form is Form.LIST:
            features |= regularity_features(reading, context)
            features |= edge_features(reading, context)
        return features


def _of_page(context: Context) -> Features:
    return {
        "page has domain": context.lexicon is not None,
        "page says no results": "noResults" in context.cues,
        "page says results": "results" in context.cues,
        "page has query": bool(context.query_words),
        "page is paged": bool(context.cues["pager"]) or "count" in context.cues,
    }
