"""Pairwise precision and recall of linking by likeness, on the books corpus with its ISBNs hidden.

    python benchmarks/entities.py [--errors]

Pages are extracted as at ingest. Two records are one thing if their labels have the same ISBN, so only
pairs in which both have one are judged. The records without one still take part in the linking.
"""

from __future__ import annotations

import argparse
from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations
from pathlib import Path

from corpus import labelled_pages, matching
from stdnum.isbn import compact

import deepweave
from deepweave.integration import spelled
from deepweave.integration.entities import Keys, clusters_of
from deepweave.ontology import load_ontology

LEAST_PRECISION = 0.97

Pair = tuple[str, str]


def pairs_of(groups: Iterable[Iterable[str]]) -> set[Pair]:
    return {pair for group in groups for pair in combinations(sorted(group), 2)}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--errors", action="store_true", help="list the wrong, missed and unjudged pairs")
    arguments = parser.parse_args()
    keys = Keys(load_ontology("books"))
    profiles, isbns = {}, {}
    for page in labelled_pages("books"):
        if Path(page.path).stem.startswith("cut"):  # made from another page of the corpus
            continue
        [result] = deepweave.extract_pages(page.path, "books")
        records = result.annotation.records
        values = [
            {
                name: [spelled(each.typed) for each in own]
                for name, own in record.values.items()
                if name != "isbn"
            }
            for record in records
        ]
        names = [f"{page.site}/{Path(page.path).parent.name}/{place}" for place in range(len(records))]
        profiles.update(zip(names, keys.profiles(values), strict=True))
        for true, found in matching.pair_records(page.records, [{"text": each.text} for each in records]):
            for isbn in page.records[true]["fields"].get("isbn", [])[:1]:
                isbns[names[found]] = compact(str(isbn), convert=True)
    by_isbn = defaultdict(list)
    for name, isbn in isbns.items():
        by_isbn[isbn].append(name)
    true_pairs = pairs_of(by_isbn.values())
    all_pairs = pairs_of(clusters_of(profiles, {}))
    judged = {pair for pair in all_pairs if isbns.keys() >= set(pair)}
    if arguments.errors:
        for verdict, pairs in (
            ("wrong", judged - true_pairs),
            ("missed", true_pairs - judged),
            ("unjudged", all_pairs - judged),
        ):
            for pair in sorted(pairs):
                print(verdict)
                for name in pair:
                    print(f"  {name:24}", " | ".join("; ".join(t.values) for t in profiles[name].traits))
    right = len(judged & true_pairs)
    print(
        f"{len(profiles)} records, {len(isbns)} with an ISBN in their labels; {len(all_pairs)} pairs linked"
    )
    print(f"precision {right / len(judged):.3f} ({right} of {len(judged)} judged pairs)")
    print(f"recall    {right / len(true_pairs):.3f} ({right} of {len(true_pairs)} true pairs)")
    return right < LEAST_PRECISION * len(judged)


if __name__ == "__main__":
    raise SystemExit(main())
