"""The mini-ontology as plain immutable objects, to and from OWL."""

from deepweave.ontology.files import builtin_domains, load_cues, load_ontology
from deepweave.ontology.lexicon import Hit, Known, Lexicon, Phrases, lexicon_of, split_humps, words_of
from deepweave.ontology.model import Alias, Attribute, Instance, Ontology
from deepweave.ontology.reading import parse_ontology
from deepweave.ontology.terms import PREFIXES
from deepweave.ontology.writing import ontology_triples, ontology_turtle

__all__ = [
    "PREFIXES",
    "Alias",
    "Attribute",
    "Hit",
    "Instance",
    "Known",
    "Lexicon",
    "Ontology",
    "Phrases",
    "builtin_domains",
    "lexicon_of",
    "load_cues",
    "load_ontology",
    "ontology_triples",
    "ontology_turtle",
    "parse_ontology",
    "split_humps",
    "words_of",
]
