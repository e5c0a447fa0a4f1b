"""Examples in, a wrapper out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from deepweave.annotation.finding import Miss, squashed
from deepweave.errors import ExamplesError
from deepweave.examples import Example
from deepweave.ontology import Ontology, lexicon_of
from deepweave.pages import Page
from deepweave.pages.tree import tidy
from deepweave.values import Kind
from deepweave.wrappers.applying import rows_by_structure
from deepweave.wrappers.meanings import attribute_called
from deepweave.wrappers.model import Labelled, Wrapper, pages_of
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
    lesson = train(_with_links(records, ontology) if ontology else records, ontology, compare=compare)
    return replace(lesson, misses=misses, unlearned=list(_unlearned(lesson.wrapper, records)))


def _with_links(records: list[Labelled], ontology: Ontology) -> list[Labelled]:
    """The link on a result's name is what tells it again in a later capture, so it is learned unasked."""
    name = next((each.name for each in ontology.attributes if each.kind is Kind.LINK), None)
    if not name or not ontology.headline or any(name in record.values for record in records):
        return records

    def linked(record: Labelled, headline: str) -> Labelled:
        above = (node for text in record.values.get(headline, ())[:1] for node in text.ancestors())
        link = next((node for node in above if node.tag == "a" and node.get("href")[:1] not in "#"), None)
        if link is None or record.nodes[0].parent is None:
            return record
        shown = {**record.shown, name: [tidy(link.get("href"))]}
        return replace(record, values={**record.values, name: [link]}, shown=shown)

    return [linked(record, ontology.headline.name) for record in records]


def _is_same(value: str, text: str) -> bool:
    """An amount comes with its currency, though the example may be a bare number."""
    wanted, given = squashed(value), squashed(text)
    return wanted == given or (wanted.isdigit() and wanted in given)


def _unlearned(wrapper: Wrapper, records: list[Labelled]) -> Iterator[Miss]:
    """With what the wrapper gives in their place."""
    for page in pages_of(records):
        rows = [(page.node_of(row.nodes[0]), row) for row in rows_by_structure(wrapper, page)]
        for record in (each for each in records if each.page is page and each.given):
            own = [
                row for top, row in rows if top in record.nodes or (top and record.nodes[0] in top.children)
            ]
            for name, values in record.shown.items():
                given = [text for row in own for found in row.found.get(name, ()) for text in found.texts]
                for value in values:
                    if not any(_is_same(value, text) for text in given):
                        yield Miss(name, value, page.document.name, "; ".join(given))


def _in_domain(example: Example, ontology: Ontology) -> Example:
    """Under the attributes' own names. A currency or unit comes with its amount, so it is not looked for."""
    attributes = {name: attribute_called(name, ontology) for name in example.fields}
    names = {name: attribute.name for name, attribute in attributes.items() if not attribute.unit_of}
    return replace(
        example,
        fields={names[name]: example.fields[name] for name in names},
        nodes={names[name]: example.nodes[name] for name in names if name in example.nodes},
    )
