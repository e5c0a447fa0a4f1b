"""Chooses the pages of an ingest that count as evidence, and reads them without what was learned."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable

from deepweave.annotation import Analysis, Method, analyse
from deepweave.evolution.learned import learned_words, without_learned
from deepweave.evolution.learning import Observation, observe
from deepweave.integration import telling_words
from deepweave.ontology import Ontology, lexicon_of
from deepweave.pages import Origin, Page, SourceNamer
from deepweave.records import Context
from deepweave.store import Reader, version_log

# A source soon has little new to show. With each `_AMPLE_RECORDS` observed, a sixth as many of its pages are.
_AMPLE_RECORDS = 200
_THINNING = 6


class Sampler:
    """Which pages count. It depends on their order, so the one that decides sees them all."""

    def __init__(self, is_stored: Callable[[str], bool] = lambda digest: False) -> None:
        self._is_stored = is_stored
        self._namer = SourceNamer()
        self._digests: set[str] = set()
        self._records: Counter[str] = Counter()

    def takes(self, digest: str, origin: Origin, records: int) -> bool:
        """A text counts once, under whatever source or version it comes again."""
        if not records or digest in self._digests:
            return False
        source = self._namer.name(origin)
        if int(digest, 16) % _THINNING ** (self._records[source] // _AMPLE_RECORDS):
            return False
        if self._is_stored(digest):
            return False
        self._digests.add(digest)
        self._records[source] += min(records, _AMPLE_RECORDS)
        return True


class Observer:
    """Holds only data, so that it can go to a worker."""

    def __init__(self, reader: Reader, ontology: Ontology, min_confidence: float) -> None:
        learned = learned_words(version_log(reader, ontology.name), ontology)
        self._min_confidence = min_confidence
        self._taught = without_learned(ontology, learned)
        self._phrases = [telling_words(word.text) for word in learned]

    def observe(self, page: Page, words: set[str], analysis: Analysis) -> list[Observation]:
        """`words` are all those on the page, and `analysis` is with the newest version.

        The observations have no source yet: the store names it.
        """
        # A template reads the values that it knows, and no others.
        if analysis.table is None or any(phrase <= words for phrase in self._phrases):
            analysis = analyse(Context(page, lexicon_of(self._taught)), self._min_confidence, Method())
        return observe(analysis, "")
