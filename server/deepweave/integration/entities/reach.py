"""Finds the offers that a change can regroup, and reads as few others as it can."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice

from pyoxigraph import Literal

from deepweave.integration.entities.offers import Offer, Offers, id_of
from deepweave.integration.entities.profiles import LARGEST_BLOCK
from deepweave.store import Reader, dw

_SAMPLE = 16  # offers of a block, among which a new offer looks for its like
_CROWD = 10 * LARGEST_BLOCK  # offers of a block, which may show that it tells nothing


class Reach:
    def __init__(self, offers: Offers, reader: Reader) -> None:
        self._offers, self._reader = offers, reader
        self._blocks: dict[str, tuple[list[str], bool]] = {}  # its offers as far as read, and whether all
        self.crowded: set[str] = set()  # the blocks that are too large to tie offers, before and after
        seeds, models = self._seeds()
        self.regrouped = self._neighbourhood(seeds)
        self.regrouped |= {offer for offer, model in models.items() if model.id in self.regrouped}
        # New offers that only follow a stored one of their profile.
        self.models = {offer: model for offer, model in models.items() if offer not in self.regrouped}

    def _seeds(self) -> tuple[set[str], dict[str, Offer]]:
        seeds, models, changed = set(), {}, self._offers.changed.values()
        self._expect_blocks(block for offer in changed for block in offer.blocks)
        first_blocks = (min(offer.blocks) for offer in changed if offer.blocks)
        self._offers.expect(each for block in first_blocks for each in self._members(block, _SAMPLE))
        inherited = {entity for now in changed for entity in now.inherited}
        for now in changed:
            then = self._offers.stored(now.id)
            is_known = now.sightings and then.sightings and not now.inherited and now.entity not in inherited
            if is_known and (now.profile, now.decisions) == (then.profile, then.decisions):
                continue
            is_new = not (now.entity or now.inherited or now.decisions)
            if is_new and (model := self._model_for(now)):
                models[now.id] = model
            else:
                seeds.add(now.id)
        return seeds, models

    def _model_for(self, offer: Offer) -> Offer | None:
        """A third offer of one profile regroups no other, nor does a second that has an identifier."""
        if not (block := min(offer.blocks, default="")):
            return None
        profile = offer.profile
        needed = 1 if profile.identifiers else 2
        for limit in (needed, _SAMPLE):  # the first usually fit, and each is costly in a large store
            stored = map(self._offers.stored, self._members(block, limit))
            same = (each for each in stored if not each.decisions and each.profile == profile)
            if model := next(islice(same, needed - 1, None), None):
                return model
        return None

    def _neighbourhood(self, seeds: set[str]) -> set[str]:
        """With all the offers that a chain of blocks or decisions ties, or tied, to them."""
        offers = self._offers
        searched: set[str] = set()
        found, waiting = set(seeds), seeds
        while waiting:  # in waves, so that a server is asked for many at once
            offers.expect(waiting)
            wave = [*map(offers.now, waiting), *map(offers.stored, waiting & offers.changed.keys())]
            blocks = {block: offer for offer in wave for block in offer.blocks if block not in searched}
            searched.update(blocks)
            self._expect_blocks(blocks)
            waiting = {each for block, offer in blocks.items() for each in self._tied(block, offer)}
            if decisions := {decision for offer in wave for decision in offer.decisions}:
                waiting.update(each for each, said in offers.decisions.items() if said & decisions)
            waiting -= found
            found |= waiting
        return found

    def _tied(self, block: str, member: Offer) -> list[str]:
        first = self._members(block, _CROWD)
        if len(first) > LARGEST_BLOCK and block in member.likeness_blocks and self._is_crowd(first):
            self.crowded.add(block)
            return []
        return first if len(first) < _CROWD else self._members(block, None)

    def _is_crowd(self, members: list[str]) -> bool:
        self._offers.expect(members)
        profiles = set()
        for offer in map(self._offers.stored, members):
            if not offer.decisions and offer.id not in self._offers.changed:
                profiles.add(offer.profile)
            if len(profiles) > LARGEST_BLOCK:
                return True
        return False

    def _expect_blocks(self, blocks: Iterable[str]) -> None:
        self._reader.expect_values(dw("block"), map(Literal, blocks), self._reader.names.details)

    def _members(self, block: str, limit: int | None) -> list[str]:
        members, is_whole = self._blocks.get(block, ([], False))
        if not is_whole and (limit is None or len(members) < limit):
            quads = self._reader.match(None, dw("block"), Literal(block), self._reader.names.details, limit)
            members = [id_of(quad.subject) for quad in quads]
            self._blocks[block] = members, len(members) != limit
        return members[:limit]
