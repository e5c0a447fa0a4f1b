"""Prints the tables of docs/evolution.md: python benchmarks/evolution.py [SUITE...] [--times]

Half of a suite's sites are ingested, with default settings, and the other half is scored before and after.
Each further round ingests the same sites again as new captures, as a weekly job would.
"""

from __future__ import annotations

import argparse
import time
from dataclasses import replace
from random import Random
from statistics import mean
from tempfile import TemporaryDirectory
from typing import NamedTuple

from building import Truth, example_of, measure, with_examples
from corpus import labelled_pages

from deepweave import Workspace
from deepweave.ontology import Ontology, load_ontology
from deepweave.pages import Document, read_document
from deepweave.settings import default_settings

SUITES = ("books", "automobiles", "airfares")
SPLITS = 10
ROUNDS = 10


class Stage(NamedTuple):
    field_f1: float
    words: int  # aliases, instances and markers


def halves(suite: str, split: int) -> tuple[list[Truth], list[Truth]]:
    """The pages to learn from, and those to score. The corpus's made-up copies of pages are in neither."""
    truths = [page.truth for page in labelled_pages(suite) if not page.truth.get("derived")]
    pages = [truth | {"document": read_document(truth["page"])} for truth in truths]
    sites = sorted({page["site"] for page in pages})
    Random(split).shuffle(sites)
    held_out = sites[: len(sites) // 2]
    return [p for p in pages if p["site"] not in held_out], [p for p in pages if p["site"] in held_out]


def build_on_three_sites(workspace: Workspace, pages: list[Truth], split: int) -> Ontology:
    chosen = [p for p in with_examples([p for p in pages if p["kind"] == "many"], split) if "examples" in p]
    own = [page["document"] for page in pages if page["site"] in {each["site"] for each in chosen}]
    examples = [example_of(page, row) for page in chosen for row in page["examples"]]
    return workspace.build("built", own, examples=examples).ontology


def captured_again(document: Document, round: int) -> Document:
    return replace(document, html=f"{document.html}<!-- {round} -->")


def run(suite: str, is_built: bool, split: int, rounds: int, show: bool) -> list[Stage]:
    """Before evolution, after one round, and after the last."""
    taught, scored = halves(suite, split)
    with TemporaryDirectory() as folder, Workspace(folder, settings=default_settings()) as workspace:
        versions = [build_on_three_sites(workspace, taught, split) if is_built else load_ontology(suite)]
        for round in range(rounds):
            workspace.ingest([captured_again(page["document"], round) for page in taught], versions[0].name)
            versions.append(workspace.ontology(versions[0].name))
    wanted = (*versions[:2], versions[-1])
    fields = labelled_pages(suite)[0].fields
    scores = {each: measure(each, scored, fields, show and each == wanted[-1]) for each in set(wanted)}
    return [Stage(scores[each]["field_f1"], size_of(each)) for each in wanted]


def print_times(suite: str) -> None:
    """Processor time to ingest one half of the sites into a store that has learned from the other."""
    first, second = ([page["document"] for page in half] for half in halves(suite, 0))
    print("| Ingest | Seconds | Pages annotated again |\n|---|---|---|")
    for mode in ("learn = false", "pinned", "default"):
        with TemporaryDirectory() as folder:
            Workspace(folder, settings=default_settings()).ingest(first, suite)
            workspace = Workspace(folder, settings=replace(default_settings(), learn=mode != "learn = false"))
            workspace.edits.pin(suite, mode == "pinned")
            started = time.process_time()
            pages = workspace.ingest(second, suite).evolution.pages
            print(f"| {mode} | {time.process_time() - started:.1f} | {pages} of {len(first + second)} |")


def size_of(ontology: Ontology) -> int:
    return sum(len(each.aliases) + len(each.instances) + len(each.markers) for each in ontology.attributes)


def row_of(runs: list[list[Stage]]) -> list[str]:
    stages = list(zip(*runs, strict=True))
    before, first, last = (mean(each.field_f1 for each in stage) for stage in stages)
    gains = [each.field_f1 - start.field_f1 for start, *later in runs for each in later]
    removed = (
        f"{(after - before) / (1 - before):.0%}" if before < 1 else "none left" for after in (first, last)
    )
    return [
        f"{before:.3f} / {first:.3f} / {last:.3f}",
        " / ".join(removed),
        f"{min(gains):+.3f} to {max(gains):+.3f}",
        " / ".join(f"{mean(each.words for each in stage):,.0f}" for stage in stages),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", default=SUITES)
    parser.add_argument("--splits", type=int, default=SPLITS)
    parser.add_argument("--rounds", type=int, default=ROUNDS)
    parser.add_argument("--misses", action="store_true", help="list what is still wrong, worst site first")
    parser.add_argument("--times", action="store_true", help="time an ingest instead")
    args = parser.parse_args()
    if args.times:
        print_times(args.suites[0])
        return
    print(
        "| Suite | Start | Field F1 | Errors removed | Gain in one split | Words |\n|---|---|---|---|---|---|"
    )
    for suite in args.suites:
        for start, is_built in (("built on three sites", True), ("built in", False)):
            runs = [run(suite, is_built, split, args.rounds, args.misses) for split in range(args.splits)]
            print("| " + " | ".join([suite, start, *row_of(runs)]) + " |", flush=True)


if __name__ == "__main__":
    main()
