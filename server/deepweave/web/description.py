"""The SPARQL 1.1 Service Description, as a query, so that it lists only the graphs its reader may see."""

from pyoxigraph import NamedNode

_DESCRIPTION = """
PREFIX sd: <http://www.w3.org/ns/sparql-service-description#>
PREFIX formats: <http://www.w3.org/ns/formats/>
BASE %s
CONSTRUCT {
  <#service> a sd:Service ;
    sd:endpoint <> ;
    sd:supportedLanguage sd:SPARQL11Query ;
    sd:resultFormat formats:SPARQL_Results_JSON, formats:SPARQL_Results_XML, formats:SPARQL_Results_CSV,
      formats:SPARQL_Results_TSV, formats:Turtle, formats:N-Triples, formats:RDF_XML, formats:JSON-LD ;
    sd:defaultEntailmentRegime <http://www.w3.org/ns/entailment/Simple> ;
    sd:feature ?feature ;
    sd:defaultDataset <#dataset> .
  <#dataset> a sd:Dataset ; sd:defaultGraph <#default> ; sd:namedGraph ?named .
  <#default> a sd:Graph ; rdfs:comment "The current integrated view."@en .
  ?named a sd:NamedGraph ; sd:name ?graph .
} {
  { VALUES ?feature { %s } }
  UNION { GRAPH ?graph {} BIND (IRI(CONCAT(STR(<#>), ENCODE_FOR_URI(STR(?graph)))) AS ?named) }
}
"""


def description_query(endpoint: str, is_federated: bool) -> str:
    return _DESCRIPTION % (NamedNode(endpoint), "sd:BasicFederatedQuery" if is_federated else "UNDEF")
