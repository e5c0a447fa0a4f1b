"""Whether the ontology is consistent in OWL 2, and whether a record can have each of its attributes."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil
from pyoxigraph import RdfFormat, Triple, parse, serialize

from deepweave.evolution.checks.report import Check, Conflict, Report
from deepweave.evolution.checks.transition import without_words
from deepweave.integration import is_numeric
from deepweave.ontology import PREFIXES, Attribute, Ontology, ontology_triples
from deepweave.store import term

_SECONDS = 60
_PROBE = "urn:deepweave:probe#"
_LOGICAL = tuple(PREFIXES[prefix] for prefix in ("rdf", "rdfs", "owl", "xsd"))
_NOT_AXIOMS = {
    *(term("owl", name) for name in ("imports", "versionIRI", "priorVersion", "versionInfo", "deprecated")),
    *(term("rdfs", name) for name in ("label", "comment", "seeAlso", "isDefinedBy")),
}
_HEADER = "".join(f"@prefix {name}: <{PREFIXES[name]}> .\n" for name in ("owl", "rdfs", "xsd"))


def consistency(ontology: Ontology, axioms: Sequence[Triple] = ()) -> Report:
    """`axioms` are those of a file, which may say more than an `Ontology` keeps."""
    if not _has_java():
        return Report(skipped=("consistency, since HermiT needs Java and none is on PATH",))
    triples = [
        *_logical([*ontology_triples(without_words(ontology)), *axioms], ontology),
        *_implied(ontology),
    ]
    answer = _reasoned(triples)
    if "error" in answer:
        messages = [f"HermiT could not decide: {answer['error']}"]
    elif answer["inconsistent"]:
        messages = ["the ontology contradicts itself: an individual in it breaks its axioms"]
    else:
        messages = list(_explained(answer["empty"], ontology))
    return Report(tuple(Conflict(Check.CONSISTENCY, message) for message in messages))


def _has_java() -> bool:
    """macOS has a java that only offers to install one."""
    java = shutil.which("java")
    return java is not None and not subprocess.run([java, "-version"], capture_output=True).returncode


def _logical(triples: Iterable[Triple], ontology: Ontology) -> Iterator[Triple]:
    """Without annotations: for some of them, owlready2 fetches a file or imports a Python module."""
    for triple in triples:
        name = triple.predicate.value
        is_logical = name.startswith(_LOGICAL) or name.removeprefix(ontology.namespace) in ontology.by_name
        is_header = triple.object == term("owl", "Ontology")
        if (
            is_logical
            and not is_header
            and triple.predicate not in _NOT_AXIOMS
            and not isinstance(triple.object, Triple)
        ):
            yield triple


def _implied(ontology: Ontology) -> Iterator[Triple]:
    """What dw: terms say, as axioms, and for each attribute a class of the things that have it."""
    record = f"<{ontology.namespace}{ontology.class_name}>"
    lines = []
    for number, attribute in enumerate(ontology.attributes):
        iri = f"<{ontology.namespace}{attribute.name}>"
        has_one = (
            f'[ a owl:Restriction ; owl:onProperty {iri} ; owl:minCardinality "1"^^xsd:nonNegativeInteger ]'
        )
        lines.append(f"<{_PROBE}has{number}> a owl:Class ; rdfs:subClassOf {has_one} .")
        if attribute.required:
            lines.append(f"{record} rdfs:subClassOf {has_one} .")
        if bounds := _bounds(attribute):
            lines.append(f"{iri} rdfs:range {bounds} .")
        own = (
            each for each in attribute.maps_to if each.removeprefix(ontology.namespace) in ontology.by_name
        )
        lines += [f"{iri} rdfs:subPropertyOf <{broader}> ." for broader in own]
    return (quad.triple for quad in parse(_HEADER + "\n".join(lines), RdfFormat.TURTLE))


def _bounds(attribute: Attribute) -> str | None:
    bounds = {"minInclusive": attribute.minimum, "maxInclusive": attribute.maximum}
    facets = " ".join(
        f'[ xsd:{name} "{bound:f}"^^xsd:decimal ]' for name, bound in bounds.items() if bound is not None
    )
    if facets and is_numeric(attribute.kind):
        return f"[ a rdfs:Datatype ; owl:onDatatype xsd:decimal ; owl:withRestrictions ( {facets} ) ]"
    return None


def _reasoned(triples: list[Triple]) -> dict[str, Any]:
    """In a process of its own: owlready2 cannot stop HermiT, and leaves files behind on an error."""
    command = [sys.executable, "-P", str(Path(__file__).with_name("reasoner.py"))]
    document, pipe = serialize(triples, format=RdfFormat.N_TRIPLES), subprocess.PIPE
    with (
        tempfile.TemporaryDirectory() as folder,
        psutil.Popen(
            command, stdin=pipe, stdout=pipe, stderr=pipe, env=os.environ | {"TMPDIR": folder}
        ) as process,
    ):
        try:
            answer, complaint = process.communicate(document, timeout=_SECONDS)
        except subprocess.TimeoutExpired:
            return {"error": f"it took over {_SECONDS} s; simplify the axioms"}
        finally:
            with suppress(psutil.Error):  # it has ended by itself
                for running in (*process.children(recursive=True), process):
                    running.kill()
    if not answer:
        return {"error": complaint.decode(errors="replace")[-200:].strip()}
    return dict(json.loads(answer))


def _explained(empty: list[str], ontology: Ontology) -> Iterator[str]:
    """An impossible record class makes every attribute impossible, so it is named alone."""
    if ontology.namespace + ontology.class_name in empty:
        required = ", ".join(attribute.name for attribute in ontology.attributes if attribute.required)
        places = f"its parents and restrictions{f', and what it requires: {required}' if required else ''}"
        yield f"no {ontology.class_name} can exist; look at {places}"
        return
    for iri in empty:
        if iri.startswith(_PROBE):
            name = ontology.attributes[int(iri.removeprefix(f"{_PROBE}has"))].name
            yield f"no record can have a value for {name}: its ranges, bounds or restrictions exclude all"
        else:
            yield f"the class <{iri}> can have no member"
