"""Which queries go to which sources."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

from deepweave.errors import ConditionError, HarvestError
from deepweave.forms import Query, is_attribute, parse_query
from deepweave.harvest import LiveSource
from deepweave.harvest.sources_file import read_sources, source_named
from deepweave.harvest.watchlist import Wanted, condition_text, read_watchlist
from deepweave.ontology import Ontology
from deepweave.settings import Settings
from deepweave.workspace.domains import find_domain

OneQuery: TypeAlias = "str | Mapping[str, object] | Query"
Queries: TypeAlias = "OneQuery | Path | Iterable[OneQuery | Sequence[str]]"


def plan(
    domain: str | Path | None, queries: Queries, names: Iterable[str] | None, settings: Settings
) -> list[tuple[LiveSource, list[Query]]]:
    """Without a domain, a query goes to each domain that has its attributes."""
    sources = read_sources(settings.sources_file)
    chosen = [source_named(name, sources) for name in ([names] if isinstance(names, str) else names or ())]
    sources = [source for source in sources if source in chosen or not chosen]
    domains = [domain] if domain else list(dict.fromkeys(source.domain.lower() for source in sources))
    ontologies = {(found := find_domain(each, settings).ontology).name.lower(): found for each in domains}
    if strays := [source for source in chosen if source.domain.lower() not in ontologies]:
        raise HarvestError(f"{strays[0].name} is a source of {strays[0].domain}, not of {domain}")
    if not (sources := [source for source in sources if source.domain.lower() in ontologies]):
        name = next(iter(ontologies), "DOMAIN")
        raise HarvestError(
            f"{settings.sources_file}: no source{f' of {name}' * bool(domain)} is listed; "
            f"add one with `deepweave source add NAME ADDRESS --domain {name}`"
        )
    by_domain: dict[str, dict[str, Query]] = {name: {} for name in ontologies}
    for wanted in _wanted(queries, ontologies):
        is_left_out = wanted.domain.lower() not in ("", *ontologies) and bool(domain or chosen)
        for name, query in () if is_left_out else _parsed(wanted, ontologies):
            by_domain[name][str(query)] = query
    if not any(by_domain.values()):
        raise HarvestError(f"there is no query for {' or '.join(ontologies)}")
    return [(each, list(own.values())) for each in sources if (own := by_domain[each.domain.lower()])]


def _wanted(queries: Queries, ontologies: Mapping[str, Ontology]) -> list[Wanted]:
    if isinstance(queries, Path):
        return read_watchlist(
            queries.expanduser(),
            lambda name: any(is_attribute(name, each) for each in ontologies.values()),
        )
    listed = [queries] if isinstance(queries, str | Mapping | Query) else queries
    return [Wanted(_conditions(query)) for query in listed]


def _conditions(query: OneQuery | Sequence[str]) -> list[str]:
    if isinstance(query, Mapping):
        return [condition_text(name, value) for name, value in query.items()]
    return list(query.texts if isinstance(query, Query) else [query] if isinstance(query, str) else query)


def _parsed(wanted: Wanted, ontologies: Mapping[str, Ontology]) -> list[tuple[str, Query]]:
    parsed, faults = [], []
    for name, ontology in ontologies.items():
        if wanted.domain.lower() in ("", name):
            try:
                parsed.append((name, parse_query(wanted.conditions, ontology)))
            except ConditionError as error:
                faults.append(str(error))
    if not parsed:
        cause = "; ".join(dict.fromkeys(faults)) or f"no source is of the domain {wanted.domain!r}"
        raise ConditionError(f"{wanted.place}: {cause}" if wanted.place else cause)
    return parsed
