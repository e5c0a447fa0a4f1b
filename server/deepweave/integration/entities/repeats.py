"""Keeps one record of an offer in the current view, however many searches have shown it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace

from deepweave.integration.entities.offers import Offer
from deepweave.integration.ledger import Ledger
from deepweave.integration.moving import change_entries
from deepweave.store import Writer


def hide_repeats(
    writer: Writer, offers: Iterable[tuple[Offer, Offer]], written: Collection[str], ledger: Ledger
) -> bool:
    """Each offer comes as it was and as it is. The result says whether the ledger has changed."""
    hidden, shown = defaultdict[str, set[str]](set), defaultdict[str, set[str]](set)
    for then, now in offers:
        before, after = repeats_of(then), repeats_of(now)
        for page, record in after:
            if page in written or (page, record) not in before:
                hidden[page].add(record)
        for page, record in before - after:
            shown[page].add(record)
    changes = []
    for entry in filter(None, map(ledger.with_key, {*written, *hidden, *shown})):
        key = entry.key
        repeated = hidden[key].union(() if key in written else entry.repeated - shown[key])
        if repeated != entry.repeated:
            changes.append((entry, replace(entry, repeated=frozenset(repeated))))
    if changes:
        change_entries(writer, changes)
    return bool(changes)


def repeats_of(offer: Offer) -> set[tuple[str, str]]:
    if len(offer.sightings) < 2:
        return set()
    newest = {each.variant: each for each in offer.sightings}
    return {(each.page, each.record) for each in offer.sightings if each is not newest[each.variant]}
