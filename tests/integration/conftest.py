"""Pages that spell out their own annotation, so that these tests do not depend on the extractor."""

import itertools
import json
from dataclasses import replace
from decimal import Decimal
from html import escape

import pytest

from deepweave import Workspace
from deepweave.annotation import Analysis, AnnotatedRecord, Annotation, Value
from deepweave.pages import text_of
from deepweave.settings import default_settings


def annotate_as_spelled(page, ontology, min_confidence):
    records = []
    for node in page.nodes:
        if spelled := node.get("data-record"):
            values = {
                name: tuple(
                    Value(one, str(one), 0.9) for one in (value if isinstance(value, list) else [value])
                )
                for name, value in json.loads(spelled, parse_float=Decimal).items()
            }
            text = text_of(page.nodes[node.index : node.end])
            records.append(AnnotatedRecord((node.index, node.end), text, values))
    return Annotation(tuple(records), None if records else "there is no list")


def analyse_as_spelled(context, min_confidence, method):
    return Analysis(annotate_as_spelled(context.page, None, min_confidence), [])


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    monkeypatch.setattr("deepweave.annotation.templates.known.analyse", analyse_as_spelled)
    monkeypatch.setattr("deepweave.integration.rereading.annotate_page", annotate_as_spelled)
    monkeypatch.setattr("deepweave.evolution.checks.consistency._has_java", lambda: False)  # for speed
    monkeypatch.chdir(tmp_path)
    with Workspace(tmp_path / "store", settings=replace(default_settings(), learn=False)) as opened:
        yield opened


@pytest.fixture
def save(tmp_path):
    """Write a page. A record is a dictionary of values, or a title and a price."""

    def write(name, records, head="", above="", below=""):
        rows = [each if isinstance(each, dict) else {"title": each[0], "price": each[1]} for each in records]
        items = "".join(
            f'<li data-record="{escape(json.dumps(row))}">{escape(json.dumps(list(row.values())))}</li>'
            for row in rows
        )
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(
            f"<html><head>{head}</head><body><p>Shop</p>{above}<ul>{items}</ul>{below}</body></html>"
        )
        return path

    return write


@pytest.fixture
def list_in(workspace, save):
    """Ingest one page of a source. Its address names the query, so a later one replaces it."""
    numbers = itertools.count()

    def ingest(source, *records, domain="books", day=1, query="all"):
        head = f'<base href="https://{source}.example/?q={query}">'
        page = save(
            f"{next(numbers)}.html", records, head=head, above=f"<h1>{source}</h1><input value={query}>"
        )
        workspace.ingest(page, domain, source=source, captured=f"2025-03-{day:02}")

    return ingest
