"""A change that makes confirmed records wrong."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from deepweave.evolution.checks.report import BrokenRecord, Check, Conflict
from deepweave.evolution.checks.transition import Transition
from deepweave.evolution.checks.trials import Trials
from deepweave.integration import (
    CapturedPage,
    Confirmation,
    confirmation_faults,
    confirmations_of,
    same_values,
)
from deepweave.ontology import Ontology


def wronged_records(step: Transition, trials: Trials, misreadings: bool = True) -> list[Conflict]:
    """Confirmed values that would be invalid or, though read rightly today, would be misread.

    They would stay in any case. But what misreads them misreads their neighbours and later captures too.
    """
    found: dict[str, dict[BrokenRecord, None]] = defaultdict(dict)
    for entry in step.reach(trials.store, trials.reader):
        if not (confirmations := confirmations_of(trials.reader, entry.domain, entry.digest)):
            continue
        before, after = trials.read(entry, step.current), trials.read(entry, step.candidate)
        if before and after:
            reasons = [*_invalidated(confirmations, before, after, step, trials)]
            if misreadings and not reasons:
                reasons += _misread(confirmations, before, after, step)
            for confirmation, reason in reasons:
                found[reason][trials.broken(entry, confirmation.record_id, step.current)] = None
    return [Conflict(Check.CONFIRMED, reason, tuple(records)) for reason, records in found.items()]


def _invalidated(
    confirmations: Sequence[Confirmation],
    before: CapturedPage,
    after: CapturedPage,
    step: Transition,
    trials: Trials,
) -> Iterator[tuple[Confirmation, str]]:
    names = trials.reader.names
    known = {each for each, _ in confirmation_faults(before, confirmations, step.current, names)}
    for confirmation, reason in confirmation_faults(after, confirmations, step.candidate, names):
        if confirmation not in known:
            yield confirmation, f"a confirmed record would be invalid: {reason}"


def _misread(
    confirmations: Sequence[Confirmation], before: CapturedPage, after: CapturedPage, step: Transition
) -> Iterator[tuple[Confirmation, str]]:
    for confirmation in confirmations:
        attribute = confirmation.attribute_in(step.candidate)
        if (
            attribute
            and _is_read(confirmation, before, step.current)
            and not _is_read(confirmation, after, step.candidate)
        ):
            yield confirmation, f"a confirmed {attribute.name} would be misread"


def _is_read(confirmation: Confirmation, page: CapturedPage, ontology: Ontology) -> bool:
    """Whether annotation by itself gives the confirmed values."""
    records = page.annotation.records
    attribute, index = confirmation.attribute_in(ontology), confirmation.place_among(records)
    if attribute is None or index is None:
        return False
    return same_values(records[index].values.get(attribute.name, ()), confirmation.values_as(attribute))
