"""Classifiers of nodes. scikit-learn fits them; they are kept as JSON and applied without it."""

from deepweave.wrappers.learners.catalogue import LEARNERS, fit, load_model
from deepweave.wrappers.learners.choosing import Trial, choose, compare
from deepweave.wrappers.learners.model import Model
from deepweave.wrappers.learners.training import NA, Features, Sample

__all__ = [
    "LEARNERS",
    "NA",
    "Features",
    "Model",
    "Sample",
    "Trial",
    "choose",
    "compare",
    "fit",
    "load_model",
]
