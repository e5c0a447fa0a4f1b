"""Text to typed values."""

from deepweave.values.kinds import Hints, Kind, Mention, Reading, Scalar

__all__ = ["Hints", "Kind", "Mention", "Reading", "Scalar"]
