"""The namespaces in which ontologies are written. ontology/dw.ttl defines the dw: terms."""

from collections.abc import Mapping
from types import MappingProxyType

FORMAT_VERSION = 1

DW = "urn:deepweave:vocab:"
COMMON = "urn:deepweave:common:"
DCTERMS = "http://purl.org/dc/terms/"
OWL = "http://www.w3.org/2002/07/owl#"
RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
SH = "http://www.w3.org/ns/shacl#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
XSD = "http://www.w3.org/2001/XMLSchema#"

REPLACED_BY = DCTERMS + "isReplacedBy"

PREFIXES: Mapping[str, str] = MappingProxyType(
    {
        "dw": DW,
        "schema": "https://schema.org/",
        "prov": "http://www.w3.org/ns/prov#",
        "rdf": RDF,
        "rdfs": RDFS,
        "owl": OWL,
        "xsd": XSD,
        "skos": SKOS,
        "sh": SH,
        "dcterms": DCTERMS,
    }
)


def split_iri(iri: str) -> tuple[str, str]:
    """An IRI's namespace and local name."""
    cut = max(iri.rfind(separator) for separator in "#/:") + 1
    return iri[:cut], iri[cut:]


def short(iri: str) -> str:
    """An IRI as a message shows it."""
    namespace, local = split_iri(iri)
    return next((f"{prefix}:{local}" for prefix, known in PREFIXES.items() if known == namespace), local)
