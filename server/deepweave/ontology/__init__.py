"""The mini-ontology as plain immutable objects, to and from OWL."""

from deepweave.ontology.files import (
    OntologyFile,
    builtin_domains,
    cue_phrases,
    file_triples,
    load_cues,
    load_ontology,
    load_rules,
    read_file,
)
from deepweave.ontology.lexicon import (
    Hit,
    Known,
    Lexicon,
    Phrases,
    all_labels,
    attributes_called,
    lexicon_of,
    own_labels,
    respelled,
    split_humps,
    without_brackets,
    words_of,
)
from deepweave.ontology.model import Alias, Attribute, Instance, Ontology, Retired, Rule
from deepweave.ontology.reading import check_name, is_name, normalised, parse_ontology
from deepweave.ontology.rules import parse_rules, rules_renamed
from deepweave.ontology.terms import PREFIXES
from deepweave.ontology.updates import sparql_update
from deepweave.ontology.writing import ontology_rdfxml, ontology_triples, ontology_turtle, value_range

__all__ = [
    "PREFIXES",
    "Alias",
    "Attribute",
    "Hit",
    "Instance",
    "Known",
    "Lexicon",
    "Ontology",
    "OntologyFile",
    "Phrases",
    "Retired",
    "Rule",
    "all_labels",
    "attributes_called",
    "builtin_domains",
    "check_name",
    "cue_phrases",
    "file_triples",
    "is_name",
    "lexicon_of",
    "load_cues",
    "load_ontology",
    "load_rules",
    "normalised",
    "ontology_rdfxml",
    "ontology_triples",
    "ontology_turtle",
    "own_labels",
    "parse_ontology",
    "parse_rules",
    "read_file",
    "respelled",
    "rules_renamed",
    "sparql_update",
    "split_humps",
    "value_range",
    "without_brackets",
    "words_of",
]
