"""When sources agree enough for a change to be made without asking."""

from __future__ import annotations

from collections.abc import Iterable

from deepweave.evolution.learning.observations import Observation, Sign

# A wrong alias misnames a whole column, and a wrong instance one value.
SURE_LABEL = 0.7
_SURE_VALUE = 0.5


def is_sure(observation: Observation) -> bool:
    return observation.confidence >= (_SURE_VALUE if observation.sign is Sign.VALUE else SURE_LABEL)


def sure_sources(group: Iterable[Observation]) -> set[str]:
    return {each.source for each in group if is_sure(each)}


def too_few(group: list[Observation], min_sources: int) -> str | None:
    count = len(sure_sources(group))
    if count >= min_sources:
        return None
    if not all(map(is_sure, group)):
        return "an unsure column"
    return "only one source" if count == 1 else f"fewer than {min_sources} sources"


def contested(group: list[Observation], rivals: list[Observation]) -> str | None:
    """Rivals put the same words to another use. It takes more than twice their sources to outvote them."""
    rivals = [each for each in rivals if is_sure(each)]
    if rivals and 2 * len(sure_sources(rivals)) >= len(sure_sources(group)):
        return f"{rivals[0].source} uses it for {rivals[0].attribute}"
    return None
