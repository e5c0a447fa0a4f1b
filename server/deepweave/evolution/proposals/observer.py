"""Chooses the pages of an ingest that count as evidence, and reads them without what was learned."""

from __future__ import annotations

from collections import Counter

from deepweave.annotation import Analysis, Method, analyse
from deepweave.evolution.changes import apply
from deepweave.evolution.learned import learned_words
from deepweave.evolution.learning import Observation, observe
from deepweave.integration import Ledger, telling_words
from deepweave.ontology import Ontology, lexicon_of
from deepweave.pages import Origin, Page, SourceNamer
from deepweave.records import Context
from deepweave.store import Reader, version_log

# A source soon has little new to show, so past this many records only some of its pages are observed.
_AMPLE_RECORDS = 200
_THINNING = 10


class Observer:
    def __init__(self, reader: Reader, ontology: Ontology, min_confidence: float) -> None:
        learned = learned_words(version_log(reader, ontology.name), ontology)
        self._reader, self._min_confidence = reader, min_confidence
        self._taught = apply(ontology, (word.removal for word in learned))
        self._phrases = [telling_words(word.text) for word in learned]
        self._namer = SourceNamer()
        self._digests: set[str] = set()
        self._records: Counter[str] = Counter()
        self._pages: Counter[str] = Counter()

    def observe(self, page: Page, origin: Origin, words: set[str], analysis: Analysis) -> list[Observation]:
        """`words` are all those on the page, and `analysis` is with the newest version."""
        records = len(analysis.annotation.records)
        if not records or not self._is_new(page.document.digest):
            return []
        source = self._namer.name(origin)
        self._pages[source] += 1
        if self._records[source] >= _AMPLE_RECORDS and self._pages[source] % _THINNING:
            return []
        self._records[source] += records
        # A template reads the values that it knows, and no others.
        if analysis.table is None or any(phrase <= words for phrase in self._phrases):
            analysis = analyse(Context(page, lexicon_of(self._taught)), self._min_confidence, Method())
        return observe(analysis, source)

    def _is_new(self, digest: str) -> bool:
        """A text counts once, under whatever source or version it comes again."""
        is_known = digest in self._digests or Ledger(self._reader).with_text(digest, self._taught.name)
        self._digests.add(digest)
        return not is_known
