"""Ready-made attributes and units of measure, which a domain takes where its pages show them."""

from __future__ import annotations

from functools import cache

from deepweave.ontology import Attribute, Ontology, lexicon_of, load_ontology, split_humps
from deepweave.resources import ONTOLOGY


@cache
def stock() -> Ontology:
    return load_ontology(ONTOLOGY / "building" / "stock.ttl")


def stock_called(label: str) -> list[Attribute]:
    """The stock attributes that go by a label or a field's name."""
    return [stock().by_name[name] for name in lexicon_of(stock()).aliases.exact(split_humps(label))]


def measure_of(text: str) -> Attribute | None:
    """The measure whose unit a text opens with: area for "m² garden"."""
    hits = lexicon_of(stock()).units.find(text.strip())
    return stock().by_name[hits[0].meanings[0].attribute] if hits and hits[0].start == 0 else None
