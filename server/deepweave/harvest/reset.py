"""Query Reset: a column's values go into each field of the form, and the one that finds them names it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import cached_property

from deepweave.errors import FetchError
from deepweave.forms import Query, Search
from deepweave.harvest.asking import attributes_asked, query_for
from deepweave.harvest.doubts import Listed, doubts_of, listed_on, values_of
from deepweave.harvest.listing import ResultPage
from deepweave.harvest.site import Site
from deepweave.integration import Correction, short_hash
from deepweave.ontology import Ontology, words_of

_VALUES_TRIED = 2  # one may come back by chance, from a field that the site ignores
_MOST_EXAMPLES = 12


class _BudgetSpent(Exception):
    pass


@dataclass
class Findings:
    named: list[Correction] = field(default_factory=list)
    tried: list[str] = field(default_factory=list)  # the keys of the columns that need no more probes
    requests: int = 0
    is_cut_short: bool = False  # by the budget
    error: FetchError | None = None


def key_of(column: Correction) -> str:
    """The same whichever attribute annotation gives a whole column on this page or the next."""
    return short_hash(column.path, column.lead, column.rank, "" if column.is_whole else column.attribute)


class QueryReset:
    """The probes for one page of results. Their own results are not stored."""

    def __init__(self, site: Site, ontology: Ontology, query: Query, result: ResultPage, budget: int) -> None:
        self._site, self._ontology, self._query, self._result = site, ontology, query, result
        self._start = site.session.requests
        self._end = self._start + budget
        self._listed: list[Listed] = []

    def run(self, standing: Sequence[Correction], tried: Collection[str]) -> Findings:
        page, analysis, findings = self._result.page, self._result.analysis, Findings()
        if not analysis:  # a wrapper's columns are the user's word
            return findings
        self._listed = listed_on(page, analysis.annotation.records)
        columns, settled = doubts_of(page, analysis, self._site.source.name, standing, self._ontology)
        waiting = [column for column in columns if key_of(column) not in tried]
        try:
            while column := self._next(waiting):
                waiting.remove(column)
                fields = [name for name in attributes_asked(self._form) if name not in settled]
                findings.named += self._probed(column, fields)
                findings.tried.append(key_of(column))
        except _BudgetSpent:
            findings.is_cut_short = True
        except FetchError as error:
            findings.error = error
        # A field that finds two columns' values searches more than its label says.
        claims = Counter(column.to for column in findings.named)
        findings.named = [column for column in findings.named if claims[column.to] == 1]
        findings.requests = self._site.session.requests - self._start
        return findings

    @cached_property
    def _form(self) -> Search:
        return self._site.form(self._query)

    def _next(self, waiting: list[Correction]) -> Correction | None:
        """A column of one value waits for a probe to show another. A misread one harms most, and is first."""
        ready = [column for column in waiting if len(self._values(column)) >= _VALUES_TRIED]
        return min(ready, key=lambda column: not column.attribute, default=None)

    def _values(self, column: Correction) -> list[str]:
        return values_of(column, self._listed, self._ontology)

    def _probed(self, column: Correction, fields: list[str]) -> list[Correction]:
        for value in self._values(column)[:_VALUES_TRIED]:
            fields = [name for name in fields if self._brings_back(name, value, column)]
        if len(fields) != 1:
            return []
        named = replace(column, to=fields[0], time=datetime.now(UTC))
        return [replace(named, examples=self._values(named)[:_MOST_EXAMPLES])]

    def _brings_back(self, attribute: str, value: str, column: Correction) -> bool:
        if not (query := query_for(self._form, attribute, value, self._query)):
            return False
        if self._site.session.requests >= self._end:
            raise _BudgetSpent
        result = self._site.probe(query)
        if result is None:
            return False
        listed = listed_on(result.page, result.annotation.records)
        if len(listed) <= 1:
            return self._shows_one(result, value, column)
        self._listed += listed
        return 2 * sum(self._has(each, column, value) for each in listed) > len(listed)

    def _has(self, listed: Listed, column: Correction, value: str) -> bool:
        wanted = set(words_of(value))
        return any(wanted <= set(words_of(text)) for text in values_of(column, [listed], self._ontology))

    def _shows_one(self, result: ResultPage, value: str, column: Correction) -> bool:
        """A lone result often has a page of another design, so its record is known by its values."""
        text = " ".join(node.text for node in result.page.nodes if node.text)
        for listed in self._listed:
            others = {each.shown for own in listed.record.values.values() for each in own} - {value}
            is_shown = value in text and 2 * sum(other in text for other in others) > len(others)
            if is_shown and self._has(listed, column, value):
                return True
        return False
