"""What must hold for any input. Hypothesis runs these in the tests, and atheris in benchmarks/fuzz.py."""

import json
import re
from contextlib import suppress
from functools import cache
from io import BytesIO
from itertools import pairwise

from pyoxigraph import RdfFormat, parse
from tests.awkward.inputs import LANGUAGES, form_pages, result_pages

import deepweave
from deepweave.errors import ConditionError, ExamplesError, PageError
from deepweave.examples import Example
from deepweave.forms import Search, load_more, next_page, parse_query, search_forms, submit
from deepweave.ontology import builtin_domains, load_ontology
from deepweave.pages import make_document, parse_page
from deepweave.pages.picking import pickable
from deepweave.values import Hints, Kind, find_mentions, person_likeness, read_column, split_people
from deepweave.workspace.turtle import write_turtle
from deepweave.wrappers import learn, wrapper_from_json, wrapper_to_json

_ADDRESS = "https://shop.example/search?q=sea&page=1"
_ontology = cache(load_ontology)


def values(choices):
    hints = Hints(choices.one_of(LANGUAGES), choices.one_of([None, "a.de", "a.co.uk"]))
    texts = [choices.text() for _ in range(1 + choices.below(3))]
    for text in texts:
        assert all(first.end <= second.start for first, second in pairwise(find_mentions(text)))
        assert 0 <= person_likeness(text) <= 1
        split_people(text)
    for kind in Kind:
        for reading, _ in zip(read_column(kind, texts, hints), texts, strict=True):
            assert not reading or isinstance(reading.value, str) or abs(reading.value) < 2**63


def records(choices):
    domain, file = choices.one_of(result_pages())
    domain = choices.one_of([domain, domain, None, choices.one_of(builtin_domains())])
    ontology = _ontology(domain) if domain else None  # a name would mean that of a store in this folder
    document = _document(choices.edited(_text(file)))
    _check(deepweave.extract_pages(document, ontology), ontology)
    if not choices.below(4):
        for inspection in _unless_refused(deepweave.inspect_pages(document, ontology)):
            json.dumps(inspection.as_dict(), allow_nan=False)
            inspection.html().encode()
            pickable(parse_page(document)).encode()


def forms(choices):
    domain, html = choices.one_of(form_pages())
    if not choices.below(3):  # for its pager
        domain, file = choices.one_of(result_pages())
        html = _text(file)
    page, ontology = parse_page(_document(choices.edited(html))), _ontology(domain)
    next_page(page)
    load_more(page)
    requests = [submit(form) for form in search_forms(page)]
    name, operator = choices.one_of(list(ontology.by_name)), choices.one_of(["=", "<=", ">", "!="])
    for conditions in (["sea", "price<=20"], [name + operator + choices.text()], [choices.text()]):
        with suppress(ConditionError):
            query = parse_query(conditions, ontology)
            if search := Search.on(page, ontology, query):
                requests.append(search.translate(query).request)
    for request in filter(None, requests):
        assert request.address.startswith(("http://", "https://")) and not re.search(
            "[\0- ]", request.address
        )


def wrappers(choices):
    """A wrapper is learned from an odd page, or meets one."""
    domain, file = choices.one_of([each for each in result_pages() if each[1].stem == "results"][::4])
    ontology, document = choices.one_of([_ontology(domain), None]), _document(choices.edited(_text(file)))
    wrapper = _wrapper(file)
    if not choices.below(8):
        with suppress(ExamplesError):
            wrapper = _learned(document, ontology)
    _check(deepweave.extract_pages(document, ontology, wrapper=wrapper), ontology)


TARGETS = {target.__name__: target for target in (values, records, forms, wrappers)}


@cache
def _text(file):
    return deepweave.make_document(file.read_bytes()).html


def _document(html):
    return make_document(html, "page.html", address=_ADDRESS)


@cache
def _wrapper(file):
    return _learned(_document(_text(file)), _ontology(file.parts[-3]))


def _learned(document, ontology):
    examples = [
        Example(
            document.name, {name: (text,) for name, text in record.shown.items() if isinstance(text, str)}
        )
        for result in _unless_refused(deepweave.extract_pages(document, ontology))
        for record in result.records[:2]
    ]
    lesson = learn([(parse_page(document), examples)], ontology)
    return wrapper_from_json(wrapper_to_json(lesson.wrapper))


def _unless_refused(results):
    """A page may be refused, but not because of an exception that a batch has caught."""
    for result in results:
        if not isinstance(result, PageError):
            yield result
        elif "deepweave failed" in result.cause:
            raise result.__cause__


def _check(results, ontology):
    results = list(_unless_refused(results))
    for record in (record for result in results for record in result.records):
        json.dumps(
            [record.fields, record.shown, record.confidence], allow_nan=False, ensure_ascii=False
        ).encode()
    write_turtle(results, ontology, turtle := BytesIO())
    list(parse(turtle.getvalue(), RdfFormat.TURTLE))
