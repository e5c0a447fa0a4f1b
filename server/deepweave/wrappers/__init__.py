"""Extractors learned from examples."""

from deepweave.annotation.finding import Miss
from deepweave.wrappers.applying import apply_wrapper
from deepweave.wrappers.files import load_wrapper, save_wrapper, wrapper_from_json, wrapper_to_json
from deepweave.wrappers.learning import learn
from deepweave.wrappers.model import Field, Labelled, Wrapper
from deepweave.wrappers.training import Lesson, train

__all__ = [
    "Field",
    "Labelled",
    "Lesson",
    "Miss",
    "Wrapper",
    "apply_wrapper",
    "learn",
    "load_wrapper",
    "save_wrapper",
    "train",
    "wrapper_from_json",
    "wrapper_to_json",
]
