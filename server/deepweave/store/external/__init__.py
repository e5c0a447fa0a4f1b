"""A store whose graphs are in a SPARQL 1.1 server. docs/external-store.md describes it."""
