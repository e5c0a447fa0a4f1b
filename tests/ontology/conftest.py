"""Teaches hypothesis to make ontologies: `st.from_type(Ontology)`."""

from decimal import Decimal

from hypothesis import strategies as st

from deepweave.ontology import Alias, Attribute, Instance, Ontology, Retired, parse_rules
from deepweave.values import Kind

NAMES = ["z", "a", "größe", "b-2", "e"]
SHAPES = [
    ':Short sh:targetClass :Thing ; sh:property [ sh:path :a ; sh:maxLength 9 ; sh:pattern "\\\\d\\"" ] .',
    '[] sh:targetSubjectsOf :z ; sh:path :z ; sh:in ( "x" 1.5 :a ) ; sh:message "nein\\n"@de .',
]


def sorted_tuples(elements, key=None):
    return st.lists(elements, max_size=3, unique_by=key or (lambda element: element)).map(
        lambda found: tuple(sorted(found, key=key))
    )


letters = st.sampled_from([*'ab1 /%"\\\n\r\t<&é語\u202e', "\\u0022"])
words = st.lists(letters, min_size=1, max_size=3).map("".join).filter(lambda text: text == text.strip())
bounds = st.none() | st.decimals(-1000, 1000, places=2)
instances = sorted_tuples(
    st.builds(Instance, words, sorted_tuples(words), st.none() | words).filter(
        lambda instance: instance.value not in instance.spellings
    ),
    key=lambda instance: (instance.value, instance.broader or ""),
)


@st.composite
def ontologies(draw):
    names = draw(st.lists(st.sampled_from(NAMES), min_size=1, max_size=4, unique=True))
    shared = draw(instances)
    attributes = []
    for name in names:
        other = st.sampled_from([None, *(other for other in names if other != name)])
        unit_of = draw(other)
        minimum = draw(bounds)
        attributes.append(
            Attribute(
                name,
                Kind.UNIT if unit_of else draw(st.sampled_from([k for k in Kind if k is not Kind.UNIT])),
                description=draw(st.just("") | words),
                aliases=draw(
                    sorted_tuples(
                        st.builds(Alias, words, st.sampled_from(["", "en", "pt-br"])),
                        key=lambda alias: (alias.language, alias.text),
                    )
                ),
                probability=draw(st.floats(0, 1)),
                required=draw(st.booleans()),
                many=draw(st.booleans()),
                identifies=draw(st.booleans()),
                identifies_jointly=draw(st.booleans()),
                key=draw(st.sampled_from([None, "main", "supporting"])),
                instances=draw(st.just(shared) | instances),
                markers=draw(sorted_tuples(words)),
                patterns=draw(sorted_tuples(st.sampled_from([r"\d{2}", r'"(\w)"']))),
                units=draw(instances),
                minimum=minimum,
                maximum=draw(st.sampled_from([None, (minimum or 0) + Decimal("19.90")])),
                unit_of=unit_of,
                exceeds=draw(other),
                follows=draw(other),
                pick=draw(st.sampled_from(["first", "last", "only"])),
                maps_to=draw(sorted_tuples(st.sampled_from(["https://schema.org/name", "urn:x:y"]))),
            )
        )
    namespace = draw(st.sampled_from(["urn:x:", "https://example.org/x#", "https://example.org/x/"]))
    retired = tuple(
        Retired(name, draw(st.sampled_from(Kind)), draw(st.sampled_from([None, *names])))
        for name in sorted(set(NAMES) - set(names))
        if draw(st.booleans())
    )
    shapes = "".join(draw(st.sets(st.sampled_from(SHAPES))))
    rules = parse_rules(
        f"@prefix : <{namespace}> . @prefix sh: <http://www.w3.org/ns/shacl#> . {shapes}", namespace
    )
    description = draw(words) + draw(st.sampled_from(["", "\n", " "]))
    return Ontology(
        "things", namespace[:-1], namespace, "Thing", tuple(attributes), description, (), retired, rules
    )


st.register_type_strategy(Ontology, ontologies())
