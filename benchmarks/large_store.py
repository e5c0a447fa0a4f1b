"""Fills a store with invented books from 20 shops. It skips extraction and validation, and saves no pages.

python benchmarks/large_store.py STORE RECORDS    prints what it has cost after each tenth
"""

from __future__ import annotations

import random
import resource
import sys
import time
from collections.abc import Callable
from datetime import UTC, datetime
from decimal import Decimal

from stdnum import ean

from deepweave import Workspace
from deepweave.annotation import AnnotatedRecord, Annotation, Value
from deepweave.integration import (
    Capture,
    CapturedPage,
    Ledger,
    Likeness,
    Verdict,
    Written,
    link_pages,
    short_hash,
    statements_of,
    store_page,
)

SHOPS = 20
PAGE_SIZE = 25
_BATCH = 200  # pages
_OFFERS_OF_A_BOOK = 3  # on average
_SYLLABLES = [start + end for start in "bdfghklmnprstvz" for end in ("a", "el", "in", "or", "u")]
WORDS = [first + second for first in _SYLLABLES for second in _SYLLABLES]


def book(number: int) -> dict[str, str]:
    chance = random.Random(number)
    stem = f"9780{number:08}"
    return {
        "title": " ".join(chance.sample(WORDS, 3)).title(),
        "author": f"{chance.choice(WORDS[:40])} {chance.choice(WORDS[-400:])}".title(),
        "publisher": f"{chance.choice(WORDS[:300]).title()} Press",
        "published": f"{chance.randrange(1950, 2025)}-{chance.randrange(1, 13):02}",
        "format": chance.choice(("Paperback", "Hardcover", "Audiobook")),
        "isbn": stem + ean.calc_check_digit(stem),
    }


def fill(workspace: Workspace, records: int, progress: Callable[[int], None] | None = None) -> None:
    """Pages that the store has are skipped, so an interrupted run goes on."""
    workspace.edits.unpin("books")  # which stores the built-in domain
    version, store = workspace.versions.get("books"), workspace.store
    with store.reading() as reader:
        known = {entry.digest for entry in Ledger(reader).entries()}
    wanted = [number for number in range(records // PAGE_SIZE) if short_hash(number) not in known]
    with store.staying_open():  # as an ingest does
        for start in range(0, len(wanted), _BATCH):
            with store.writing() as writer:
                written: Written = {}
                for page in (_page(number, records) for number in wanted[start : start + _BATCH]):
                    verdicts = list(map(Verdict, statements_of(page, version, store.names)))
                    store_page(writer, page, verdicts, version, written)
                link_pages(writer, version, written)
            if progress:
                progress(PAGE_SIZE * (len(known) + min(start + _BATCH, len(wanted))))


def _page(number: int, records: int) -> CapturedPage:
    chance, shop = random.Random(number), number % SHOPS
    source, listed = f"shop{shop}.example", []
    for place in range(PAGE_SIZE):
        fields = book(chance.randrange(records // _OFFERS_OF_A_BOOK)) | {
            "price": Decimal(chance.randrange(199, 9999)) / 100,
            "currency": ("USD", "USD", "EUR", "GBP")[shop % 4],
            "condition": chance.choice(("New", "New", "New", "Used")),
            "url": f"https://{source}/item/{number}/{place}",
        }
        values = {name: (Value(value, str(value), 0.9),) for name, value in fields.items()}
        listed.append(AnnotatedRecord((place, place + 1), " ".join(map(str, fields.values())), values))
    address = f"https://{source}/search?q={number}"
    capture = Capture(datetime(2025, 1, 1, tzinfo=UTC), False, f"{number}.html", None, address, True)
    likeness = Likeness(str(number), ("", ""), [short_hash(record.text) for record in listed], True)
    return CapturedPage(short_hash(number), source, True, capture, likeness, Annotation(tuple(listed)))


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def main(store: str, records: int) -> None:
    def report(stored: int) -> None:
        if stored * 10 % records < 10 * PAGE_SIZE * _BATCH:
            print(
                f"{stored:,} records: {time.monotonic() - start:.0f} s, {time.process_time():.0f} CPU s "
                f"({time.thread_time():.0f} s outside RocksDB's threads), {peak_megabytes():.0f} MB",
                flush=True,
            )

    start = time.monotonic()
    with Workspace(store) as workspace:
        fill(workspace, records, report)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
