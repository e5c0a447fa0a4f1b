"""Queries that deepweave makes up by itself, for Query Reset and for coverage."""

from __future__ import annotations

from deepweave.errors import ConditionError
from deepweave.forms import Query, Search, parse_query


def attributes_asked(search: Search) -> list[str]:
    """Those that the form can search alone: in a field of their own, or by a menu beside the box."""
    names = (name for slot in search.slots for name in (slot.attribute, *dict(slot.scopes)))
    return list(dict.fromkeys(filter(None, names)))


def query_for(search: Search, attribute: str, value: str, model: Query) -> Query | None:
    """One value, or keyword if the attribute is "". None if the form cannot ask exactly that.

    A form with required fields gets the other conditions of the user's query too.
    """
    try:
        query = parse_query(f"{attribute}={value}" if attribute else value, search.ontology)
    except ConditionError:
        return None
    if [each.name for each in query.conditions] != [attribute]:  # a keyword that reads as a condition
        return None
    asked = query.conditions[0]
    if search.translate(query).missing:
        query = Query((asked, *(each for each in model.conditions if each.name != attribute)))
    translation = search.translate(query)
    return query if translation.taken[asked] == "exactly" and not translation.missing else None
