"""Examples in, a wrapper out."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from deepweave.errors import ExamplesError
from deepweave.examples import Example
from deepweave.ontology import Ontology, lexicon_of
from deepweave.pages import Page
from deepweave.wrappers.meanings import attribute_called
from deepweave.wrappers.settling import settle
from deepweave.wrappers.training import Lesson, train

_MOST_QUOTED = 5


def learn(
    pages: Sequence[tuple[Page, Sequence[Example]]],
    ontology: Ontology | None = None,
    *,
    compare: bool = False,
) -> Lesson:
    """With `compare`, every learner is tried on every field."""
    if ontology:
        pages = [(page, [_in_domain(example, ontology) for example in examples]) for page, examples in pages]
    records, misses = settle(pages, lexicon_of(ontology) if ontology else None)
    if not any(record.given for record in records):
        quoted = "".join(f"\n{miss}" for miss in misses[:_MOST_QUOTED])
        raise ExamplesError(f"none of the examples' values is on its page{quoted}")
    return replace(train(records, ontology, compare=compare), misses=misses)


def _in_domain(example: Example, ontology: Ontology) -> Example:
    """Under the attributes' own names. A currency or unit comes with its amount, so it is not looked for."""
    attributes = {name: attribute_called(name, ontology) for name in example.fields}
    names = {name: attribute.name for name, attribute in attributes.items() if not attribute.unit_of}
    return replace(
        example,
        fields={names[name]: example.fields[name] for name in names},
        nodes={names[name]: example.nodes[name] for name in names if name in example.nodes},
    )
