"""What both kinds of explanation are made of."""

from dataclasses import dataclass

MOST_REASONS = 4
LONGEST_TEXT = 200
NEGLIGIBLE = 0.1


@dataclass(frozen=True)
class Reason:
    feature: str
    weight: float  # in log odds
