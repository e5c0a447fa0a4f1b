"""Prints the table of docs/building.md: python benchmarks/building.py [SUITE...] [--misses]

Each domain is built from three records of each of three sites and from all its pages, unlabelled, and is
scored on the other sites. The built-in ontologies take no part.
"""

from __future__ import annotations

import argparse
import json
from collections.abc import Iterator
from random import Random
from statistics import mean
from types import SimpleNamespace

from corpus import SHARED, labelled_pages, matching, score
from invented_sites import DOMAINS, SITES, invented_site

from deepweave import extract_pages, make_document
from deepweave.evolution.building import Sample, build_ontology, header_of
from deepweave.examples import Example
from deepweave.ontology import Ontology
from deepweave.pages import parse_page, read_document

NEW_DOMAINS = [  # the corpus's suites that come with their examples
    path.parent.name
    for path in sorted(SHARED.glob("corpus/*/suite.json"))
    if json.loads(path.read_bytes())["task"] == "new-domain"
]
CORPUS_SUITES = (*NEW_DOMAINS, "books", "automobiles", "airfares", "products")
SPLITS = 3
EXAMPLES = 3  # sites, and records of each
Truth = dict  # a line of the corpus's truth.jsonl, and its page as "document"


def pages_of(suite: str) -> tuple[list[Truth], list[str]]:
    """The pages that list several results, and the fields that are scored."""
    if suite in DOMAINS:
        sites = [(f"{suite}{number}", *invented_site(suite, number)) for number in range(SITES)]
        pages = [
            {
                "page": name,
                "site": name,
                "kind": "many",
                "records": rows,
                "document": make_document(html, name=name),
            }
            for name, html, rows in sites
        ]
        return pages, [field.name for field in DOMAINS[suite][1] if field.name]
    labelled = [page for page in labelled_pages(suite) if page.truth["kind"] == "many"]
    return [page.truth | {"document": read_document(page.path)} for page in labelled], labelled[0].fields


def with_examples(pages: list[Truth], split: int) -> list[Truth]:
    """Sites are drawn as a user would choose them: each adds the most fields that are still missing."""
    firsts = list({page["site"]: page for page in reversed(pages)}.values())
    Random(split).shuffle(firsts)
    examples = {page["page"]: [_as_read(record) for record in page["records"][:EXAMPLES]] for page in firsts}
    chosen: dict[str, Truth] = {}
    seen: set[str] = set()
    for turn in range(EXAMPLES):
        rest = [page for page in firsts if page["site"] not in chosen]
        best = max(rest if turn else rest[:1], key=lambda p: len(seen.union(*examples[p["page"]])))
        chosen[best["site"]] = best | {"examples": examples[best["page"]]}
        seen = seen.union(*examples[best["page"]])
    return [*chosen.values(), *(page for page in pages if page["site"] not in chosen)]


def _as_read(record: dict) -> dict[str, str]:
    return {name: str(shown[0]) for name, shown in record["shown"].items()}


def splits_of(pages: list[Truth]) -> Iterator[list[Truth]]:
    if any("examples" in page for page in pages):
        yield pages
    else:
        yield from (with_examples(pages, split) for split in range(SPLITS))


def built_from(pages: list[Truth]) -> Ontology:
    samples = [
        Sample(
            parse_page(page["document"]),
            page["site"],
            [example_of(page, row) for row in page.get("examples", ())],
        )
        for page in pages
    ]
    return build_ontology(header_of("built"), samples).ontology


def example_of(page: Truth, row: dict) -> Example:
    return Example(page["page"], {name: tuple(matching.as_list(value)) for name, value in row.items()})


def measure(ontology: Ontology, pages: list[Truth], fields: list[str], show: bool) -> dict:
    results = extract_pages([page["document"] for page in pages], ontology)
    found = {
        page["page"]: [{"text": r.text, "fields": r.fields, "shown": r.shown} for r in result.records]
        for page, result in zip(pages, results, strict=True)
    }
    return score.score_records(SimpleNamespace(pages=pages, spec={"fields": fields}), found, show)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", default=[*CORPUS_SUITES, *DOMAINS])
    parser.add_argument("--misses", action="store_true", help="list what was wrong, worst site first")
    args = parser.parse_args()
    print("| Domain | Sites | Record F1 | Field F1 | Worst split |\n|---|---|---|---|---|")
    for suite in args.suites:
        pages, fields = pages_of(suite)
        runs = [measure(built_from(split), split, fields, args.misses) for split in splits_of(pages)]
        records, values = ([run[name] for run in runs] for name in ("record_f1", "field_f1"))
        sites = len({page["site"] for page in pages})
        print(
            f"| {suite} | {sites} | {mean(records):.3f} | {mean(values):.3f} | {min(values):.3f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
