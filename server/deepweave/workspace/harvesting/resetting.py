"""When a source's run makes Query Reset's probes, and what the store keeps of them."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from deepweave.errors import BlockedError, FetchError
from deepweave.evolution.execution import finish
from deepweave.forms import Query
from deepweave.harvest.doubts import doubts_of
from deepweave.harvest.listing import ResultPage
from deepweave.harvest.notes import read_note, write_note
from deepweave.harvest.reset import QueryReset
from deepweave.integration import Correction, corrections_of, write_corrections
from deepweave.records import Form

if TYPE_CHECKING:
    from deepweave.workspace.harvesting.source_run import SourceRun

_TOPIC = "query reset"
_SAMPLE = "sample"  # among the things tried


class Resetting:
    """Each probe is made once in the life of a source."""

    def __init__(self, run: SourceRun) -> None:
        self._run, self._ontology, self._store = run, run.version.ontology, run.workspace.store
        self._where = self._ontology.name, run.source.name
        self._budget = run.workspace.settings.reset_requests
        self._sample: ResultPage | None = None

    def learns_from_sample(self, result: ResultPage, notes: list[str]) -> bool:
        """A new source's first results may be too few to read. An empty search then shows a whole list."""
        site = self._run.site
        if site.record_shape or self._budget <= 0 or not self._is_too_short(result):
            return False
        if _SAMPLE in self._tried():
            return False
        before = site.session.requests
        with suppress(FetchError):  # a site may well refuse it
            if not site.form(Query()).translate(Query()).missing:
                notes.append("made one empty search, to learn its lists; reset_requests = 0 prevents that")
                self._sample = site.probe(Query())
        self._budget -= site.session.requests - before
        if not self._run.stopped.is_set():
            self._run.scribe.submit(self._keep, [], [_SAMPLE]).result()
        self._sample = self._sample if site.record_shape else None
        return self._sample is not None

    def name_columns(self, query: Query, result: ResultPage, notes: list[str]) -> None:
        if self._budget <= 0:
            return
        reset = QueryReset(self._run.site, self._ontology, query, self._sample or result, self._budget)
        findings, self._sample = reset.run(self._standing(), self._tried()), None
        self._budget -= findings.requests
        if findings.tried:
            self._run.scribe.submit(self._keep, findings.named, findings.tried).result()
        if named := [f'{each.to} (such as "{each.examples[0]}")' for each in findings.named]:
            notes.append(f"Query Reset named {', '.join(named)}, in {findings.requests} requests")
        if findings.is_cut_short:
            notes.append("Query Reset has spent the setting reset_requests; the next harvest goes on with it")
        if isinstance(findings.error, BlockedError) and findings.error.kind != "robots":
            raise findings.error
        if findings.error:
            notes.append(f"Query Reset stopped: {findings.error}")

    def _is_too_short(self, result: ResultPage) -> bool:
        analysis = result.analysis
        if not analysis or result.number > 1 or result.total == 0 or len(result.annotation.records) > 2:
            return False
        if analysis.readings[0].reading.form in (Form.DETAIL, Form.EMPTY):
            return True
        doubts = doubts_of(result.page, analysis, self._run.source.name, self._standing(), self._ontology)
        return any(column.attribute for column in doubts.columns)

    def _standing(self) -> list[Correction]:
        with self._store.reading() as reader:
            return corrections_of(reader, *self._where)

    def _tried(self) -> list[str]:
        with self._store.reading() as reader:
            note = read_note(reader, *self._where, _TOPIC)
        return list(note["tried"]) if note else []

    def _keep(self, named: list[Correction], tried: list[str]) -> None:
        if named:
            write_corrections(self._store, [], named)
        note = {"tried": self._tried() + tried}
        with self._store.writing() as writer:
            write_note(writer, *self._where, _TOPIC, note)
        finish(self._store, None)
