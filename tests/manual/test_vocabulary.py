"""The tables in docs/vocabulary.md come from the ontology's own files. Run this file to write them anew."""

import re
from pathlib import Path

from pyoxigraph import parse

from deepweave.ontology.terms import DW

ROOT = Path(__file__).parents[2]
MANUAL = ROOT / "docs/vocabulary.md"
FILES = {"Stored data": "ontology/records.ttl", "Ontologies": "ontology/dw.ttl"}
COLUMNS = {"type": "Is a", "domain": "Of", "range": "Value", "comment": "Means"}
TERM = re.compile(r"\bdw(?::|\(\")([A-Za-z]+)")


def terms(file):
    """In the file's order, each with its columns."""
    found = {}
    for subject, predicate, value, _ in parse(path=ROOT / file):
        if subject.value.startswith(DW):
            text = value.value.replace(DW, "dw:").replace("http://www.w3.org/2001/XMLSchema#", "xsd:")
            found.setdefault(subject.value.removeprefix(DW), {})[predicate.value.rpartition("#")[2]] = text
    for columns in found.values():
        columns["type"] = "class" if columns["type"].endswith("#Class") else "property"
    return found


def table(heading, file):
    found = terms(file)
    keys = [key for key in COLUMNS if len({columns.get(key) for columns in found.values()}) > 1]
    rows = [["Term", *(COLUMNS[key] for key in keys)], ["---"] * (len(keys) + 1)]
    rows += [[f"`dw:{name}`", *(columns.get(key, "") for key in keys)] for name, columns in found.items()]
    lines = "".join(f"| {' | '.join(row)} |\n" for row in rows)
    return f"\n## {heading}\n\nFrom [{file}](../{file}).\n\n{lines}"


def current():
    introduction = MANUAL.read_text("utf-8").partition("\n## Stored data\n")[0]
    return introduction + "".join(table(*each) for each in FILES.items())


def test_the_tables_are_current():
    assert MANUAL.read_text("utf-8") == current(), f"run: python {__file__}"


def test_every_term_that_is_used_is_in_the_manual():
    patterns = (
        "server/**/*.py",
        "server/**/*.js",
        "ontology/**/*.ttl",
        "shapes/*",
        "sparql/*",
        "docs/**/*.md",
    )
    used = {
        name
        for pattern in patterns
        for file in ROOT.glob(pattern)
        for name in TERM.findall(file.read_text("utf-8"))
    }
    assert used == set(re.findall(r"^\| `dw:(\w+)`", MANUAL.read_text("utf-8"), re.MULTILINE))


if __name__ == "__main__":
    MANUAL.write_text(current(), "utf-8")
