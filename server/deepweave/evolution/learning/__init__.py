"""Capture and Express, the first two stages of evolution, as pure functions."""

from deepweave.evolution.learning.capture import is_listed, observe
from deepweave.evolution.learning.expression import express
from deepweave.evolution.learning.observations import Observation, Sign, grouped, pooled
from deepweave.evolution.learning.suggestions import Evidence, Suggestion

__all__ = [
    "Evidence",
    "Observation",
    "Sign",
    "Suggestion",
    "express",
    "grouped",
    "is_listed",
    "observe",
    "pooled",
]
