"""A publisher's own SHACL rules: which are accepted, and what a record fails."""

from __future__ import annotations

from collections.abc import Iterator, Sequence, Set

from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, parse

from deepweave.errors import OntologyError
from deepweave.integration.literals import canonical, rdf_value
from deepweave.integration.probes import Statement, Violation, violations_in, violations_of
from deepweave.ontology import PREFIXES, Ontology
from deepweave.ontology.terms import split_iri
from deepweave.store import TYPE, Node, dw, lexical, term
from deepweave.texts import did_you_mean

_SH = PREFIXES["sh"]
_FIRST, _DECIMAL = term("rdf", "first"), term("xsd", "decimal")
_TARGETS = ("targetClass", "targetSubjectsOf")
_NAMING_ATTRIBUTES = ("targetSubjectsOf", "path", "equals", "disjoint", "lessThan", "lessThanOrEquals")
# SHACL Core, without what looks beyond one record. SPARQL and JavaScript could fetch or run anything.
_ACCEPTED = frozenset(
    (
        *_TARGETS,
        *_NAMING_ATTRIBUTES,
        *("property", "alternativePath", "class", "datatype", "nodeKind", "minCount", "maxCount"),
        *("minExclusive", "minInclusive", "maxExclusive", "maxInclusive", "minLength", "maxLength"),
        *("pattern", "flags", "languageIn", "uniqueLang", "not", "and", "or", "xone", "node"),
        *("qualifiedValueShape", "qualifiedMinCount", "qualifiedMaxCount", "qualifiedValueShapesDisjoint"),
        *("closed", "ignoredProperties", "hasValue", "in", "message", "severity", "deactivated"),
        *("name", "description", "order", "group", "defaultValue"),
    )
)


def rules_turtle(ontology: Ontology) -> str:
    return "\n".join(rule.shacl for rule in ontology.rules)


class Rules:
    """A rule may look at any of a record's values together, so each record is validated as a whole."""

    def __init__(self, ontology: Ontology) -> None:
        if flaws := _flaws(ontology):
            raise OntologyError(f"{ontology.name}: {flaws[0]}")
        self._turtle = rules_turtle(ontology)
        quads = list(parse(self._turtle, RdfFormat.TURTLE))
        self._seen = {NamedNode(ontology.namespace + name) for name in ontology.by_name}
        if not any(quad.predicate == term("sh", "closed") for quad in quads):
            self._seen &= {quad.object for quad in quads}
        self._seen.add(TYPE)

    def violations(self, records: Sequence[Sequence[Statement]]) -> list[list[tuple[str, Statement | None]]]:
        """For each record, the reasons why it fails, each with the value at fault if there is one."""
        # Records that agree in all that the rules mention get the same result.
        views = [tuple(_as_stored(each) for each in record if each[0] in self._seen) for record in records]
        found = violations_of(self._turtle, {view: view for view in views})
        return [
            [(_reason(violation), _culprit(violation, record)) for violation in found.get(view, ())]
            for view, record in zip(views, records, strict=True)
        ]


def rule_flaws(ontology: Ontology) -> list[str]:
    """Why the rules cannot be enforced as they are written."""
    if (flaws := _flaws(ontology)) or not ontology.rules:
        return flaws
    record = NamedNode("urn:deepweave:example")
    statements: list[Statement] = [(TYPE, NamedNode(iri)) for iri in _classes(ontology)]
    statements += [
        (NamedNode(ontology.namespace + a.name), rdf_value("1", a.kind)) for a in ontology.attributes
    ]
    try:
        violations_in(rules_turtle(ontology), ((record, *each) for each in statements), check_shapes=True)
    except Exception as error:  # pyshacl reports a malformed shape with exceptions of many classes
        lines = [line.strip() for line in str(error).splitlines()]
        telling = [line.partition(": ")[2] for line in lines if line.startswith(("Result Path:", "Message:"))]
        return [f"the rules are not well-formed SHACL: {': '.join(telling[:2] or lines[:1])[:300]}"]
    return []


def _flaws(ontology: Ontology) -> list[str]:
    parsed = [(rule.name, list(parse(rule.shacl, RdfFormat.TURTLE))) for rule in ontology.rules]
    used = {quad.object for _, quads in parsed for quad in quads}
    defined = {quad.subject for _, quads in parsed for quad in quads}
    flaws = []
    for name, quads in parsed:
        found = [flaw for quad in quads for flaw in _statement_flaws(quad, quads, defined, ontology)]
        roots = {quad.subject for quad in quads} - used
        targeted = {quad.subject for quad in quads if quad.predicate.value.removeprefix(_SH) in _TARGETS}
        if roots - targeted and not found:
            found = [f"it applies to nothing; add sh:targetClass {ontology.name}:{ontology.class_name}"]
        flaws += [f"rule {name}: {flaw}" for flaw in dict.fromkeys(found)]
    return flaws


def _statement_flaws(quad: Quad, rule: list[Quad], defined: Set[Node], ontology: Ontology) -> Iterator[str]:
    predicate, value = quad.predicate.value, quad.object
    name, text = predicate.removeprefix(_SH), lexical(value)
    is_own = isinstance(value, NamedNode) and text.startswith(ontology.namespace)
    is_attribute = is_own and text.removeprefix(ontology.namespace) in ontology.by_name
    if predicate.startswith(_SH) and name not in _ACCEPTED:
        hint = did_you_mean(name, _ACCEPTED, 0.85, "sh:{}".format)
        fix = hint or "a rule is SHACL Core on one record's own values"
        yield f"sh:{name} is not accepted; {fix}"
    elif name == "targetClass":
        if text not in _classes(ontology):
            yield f"no record is a {value}; target <{ontology.namespace}{ontology.class_name}>"
    elif name == "path" and any(other.subject == value and other.predicate == _FIRST for other in rule):
        yield "a sequence path is not accepted; a rule sees one record's own values"
    elif isinstance(value, NamedNode) and value not in defined:
        if name in ("node", "property", "not", "qualifiedValueShape"):
            yield f"the shape {value} is not defined"
        elif not is_attribute and (name in _NAMING_ATTRIBUTES or (is_own and quad.predicate == _FIRST)):
            yield f"{value} is no attribute of {ontology.name}; change or remove the rule"


def _classes(ontology: Ontology) -> tuple[str, str]:
    return ontology.namespace + ontology.class_name, dw("Record").value


def _as_stored(statement: Statement) -> Statement:
    """The store makes 19.90 into 19.9, and a rule's pattern or list would tell them apart."""
    name, value = statement
    if isinstance(value, Literal) and value.datatype == _DECIMAL:
        return name, Literal(canonical(value.value), datatype=_DECIMAL)
    return statement


def _reason(violation: Violation) -> str:
    if violation.message:
        return violation.message
    subject = split_iri(violation.path)[1] if violation.path else "the record"
    return f"{subject} fails the rule {violation.constraint}"


def _culprit(violation: Violation, record: Sequence[Statement]) -> Statement | None:
    own = [each for each in record if each[0].value == violation.path and each[0] != TYPE]
    if violation.is_surplus and own:
        return own[-1]
    return next((each for each in own if _as_stored(each)[1].value == violation.value), None)
