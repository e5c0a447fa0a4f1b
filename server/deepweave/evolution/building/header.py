"""A new domain's names."""

from __future__ import annotations

import re

from deepweave.errors import OntologyError
from deepweave.evolution.naming import attribute_name
from deepweave.ontology import PREFIXES, Ontology, builtin_domains, is_name

_LONGEST_NAME = 60
_ENGLISH_PLURAL = re.compile(r"(?<=\w[^su])s$|(?<=ss|sh)es$")


def header_of(name: str) -> Ontology:
    """A domain without attributes. Its IRIs stand in for those that a store will give it."""
    name = name.strip()
    if name.lower() in builtin_domains():
        raise OntologyError(
            f"{name} is built in: use it with --domain {name.lower()}, or build under another name, "
            f"such as my-{name.lower()}"
        )
    if not is_name(name) or len(name) > _LONGEST_NAME or name.lower() in (*PREFIXES, "dwg"):
        raise OntologyError(
            f"{name!r} cannot name a domain; the name comes before the pages, starts with a letter, has up "
            f"to {_LONGEST_NAME} letters, digits, - and _, and is none of {', '.join(PREFIXES)}, dwg"
        )
    noun = _ENGLISH_PLURAL.sub("", re.sub(r"(?<=[rt])ies$", "y", attribute_name(name)))
    iri = f"urn:deepweave:user:{name}"
    return Ontology(name, iri, f"{iri}:", noun[0].upper() + noun[1:], ())
