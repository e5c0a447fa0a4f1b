"""The table of things by sources, with each source's lowest price."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping

from deepweave.ontology import Ontology
from deepweave.values import Kind
from deepweave.workspace.formats import cell_text
from deepweave.workspace.harvesting.reports import Match, SearchReport
from deepweave.workspace.results import Rows


def title_of(match: Match, ontology: Ontology) -> str:
    """A thing without a name, such as a flight, goes by its main keys."""
    keys = [each for each in ontology.attributes if each.key == "main"]
    if ontology.headline and ontology.headline.name in match.record.fields:
        keys = [ontology.headline]
    words = [cell_text(match.record.fields.get(attribute.name)) for attribute in keys]
    return " ".join(filter(None, words)) or match.record.text


def price_in(match: Match, ontology: Ontology) -> tuple[float | None, str | None]:
    price, fields = ontology.price, match.record.fields
    if not price or not isinstance(amount := fields.get(price.name), int | float):
        return None, None
    unit = ontology.unit(price.name)
    return amount, fields.get(unit.name) if unit else None


def link_in(match: Match, ontology: Ontology) -> object:
    return next((match.record.fields.get(a.name) for a in ontology.attributes if a.kind is Kind.LINK), None)


def price_table(searches: Iterable[SearchReport], ontologies: Mapping[str, Ontology]) -> Rows:
    """Nothing is converted, so a column is one source in one currency. A marked price counts last."""
    offers: dict[str, dict[str, list[tuple[bool, float, Match]]]] = defaultdict(lambda: defaultdict(list))
    names: dict[str, str] = {}
    columns: dict[str, None] = {}
    for search in searches:
        for match in search.matches:
            price, currency = price_in(match, ontology := ontologies[search.domain])
            if price is not None:
                columns[column := f"{search.source} ({currency or '?'})"] = None
                names.setdefault(match.entity, title_of(match, ontology))
                offers[match.entity][column].append((bool(match.marks), price, match))
    rows = []
    for entity in sorted(names, key=lambda entity: names[entity].casefold()):
        lowest = {column: min(found, key=lambda each: each[:2]) for column, found in offers[entity].items()}
        marks = [f"{m.record.source}: {', '.join(m.marks)}" for _, _, m in lowest.values() if m.marks]
        prices = (lowest[column][1] if column in lowest else None for column in columns)
        rows.append([names[entity], *prices, "; ".join(marks) or None, entity])
    return Rows(["name", *columns, "marks", "entity"], rows)
