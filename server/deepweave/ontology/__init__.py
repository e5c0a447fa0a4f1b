"""The mini-ontology as plain immutable objects, to and from OWL."""

from deepweave.ontology.model import Alias, Attribute, Instance, Ontology

__all__ = ["Alias", "Attribute", "Instance", "Ontology"]
