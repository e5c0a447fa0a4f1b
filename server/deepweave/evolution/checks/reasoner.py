"""A program that gives N-Triples on standard input to HermiT, and prints its verdict as JSON."""

from __future__ import annotations

import json
import re
import sys
from io import BytesIO


def verdict(document: bytes) -> dict[str, object]:
    import owlready2  # type: ignore[import-untyped]

    world = owlready2.World()
    try:
        world.get_ontology("urn:deepweave:checked#").load(fileobj=BytesIO(document), format="ntriples")
        # OWL 2 has no xsd:date.
        owlready2.sync_reasoner_hermit(world, debug=0, ignore_unsupported_datatypes=True)
    except owlready2.OwlReadyInconsistentOntologyError:
        return {"inconsistent": True}
    except owlready2.OwlReadyJavaError as error:
        cause = re.search(r"(?:Exception|Error): (.*)", str(error))
        return {"error": (cause[1] if cause else " ".join(str(error).split()))[:300]}
    empty = {each.iri for each in world.inconsistent_classes() if each is not owlready2.Nothing}
    return {"inconsistent": False, "empty": sorted(empty)}


if __name__ == "__main__":
    print(json.dumps(verdict(sys.stdin.buffer.read())))
