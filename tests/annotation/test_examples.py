"""Every page in examples/ gives the records in the .expected.jsonl beside it. A new case takes no code."""

import json
from pathlib import Path

import pytest

import deepweave
from deepweave.ontology import words_of

EXAMPLES = Path(__file__).parents[2] / "examples"
PAGES = sorted(EXAMPLES.glob("*/*/*.html"))


def expected_of(page):
    lines = page.with_suffix(".expected.jsonl").read_text("utf-8").splitlines()
    return [json.loads(line)["fields"] for line in lines]


def comparable(name, value):
    """Pages order a person's names, and space a code, as they like."""
    if name == "author":
        return [sorted(words_of(person)) for person in value]
    return list(map(words_of, value)) if name == "flightNumber" else value


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(EXAMPLES)))
def test_example(page):
    domain = page.parents[1]
    names = {name for other in domain.glob("*/*.html") for fields in expected_of(other) for name in fields}

    def compared(fields):
        return {name: comparable(name, value) for name, value in fields.items() if name in names}

    found = [compared(record.fields) for record in deepweave.extract(page, domain.name)]
    assert found == list(map(compared, expected_of(page)))
