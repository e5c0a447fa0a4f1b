"""Rows and records on standard output, for several commands."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby

from deepweave.cli.messages import counted, say
from deepweave.ontology import Ontology
from deepweave.values import Kind
from deepweave.workspace import Record, Records, Rows, cell_text, csv_lines, json_line, one_line


def print_rows(rows: Rows, format: str) -> None:
    if format == "jsonl":
        sys.stdout.writelines(map(json_line, rows))
    elif format == "csv":
        sys.stdout.writelines(rows_as_csv(rows))
    else:
        print_counted(rows.columns, [list(map(cell_text, row.values())) for row in rows])


def rows_as_csv(rows: Rows) -> Iterator[str]:
    return csv_lines([rows.columns, *(row.values() for row in rows)])


def print_counted(columns: list[str], rows: list[list[str]]) -> None:
    from deepweave.cli.tables import Table

    Table(columns, rows).print_whole()
    sys.stdout.flush()
    say(counted(len(rows), "row"))


def print_jsonl(records: Iterable[Record]) -> None:
    lines = (json_line({name: getattr(record, name) for name in Record.__slots__}) for record in records)
    print(*lines, sep="", end="", flush=True)


def print_tables(records: Records, ontology: Ontology | None) -> None:
    """One table for a domain. Without one, each source has its own columns and so its own table."""
    if ontology:
        left_out = _print_preview(records, ontology)
    else:
        left_out = []
        by_source = groupby(sorted(records, key=lambda record: record.source), lambda record: record.source)
        for number, (source, group) in enumerate(by_source):
            print("\n" * bool(number) + one_line(source))
            left_out += _print_preview(Records(group), None)
    if left_out:
        sys.stdout.flush()
        say(f"No room for {', '.join(dict.fromkeys(left_out))}; --format csv or jsonl has every column.")


def _print_preview(records: Records, ontology: Ontology | None) -> list[str]:
    from deepweave.cli.tables import Table

    filled = Counter(name for record in records for name in record.fields)
    names = [name for name in ontology.by_name if filled[name]] if ontology else list(filled)
    links = {name for record in records for name, value in record.fields.items() if "://" in str(value)}

    def importance(name: str) -> float:
        if ontology is None:
            return 0 if name in links else filled[name]
        attribute = ontology.by_name[name]
        if attribute.kind in (Kind.LINK, Kind.IMAGE):
            return 0
        return ontology.by_name[attribute.unit_of or name].probability * filled[name]

    ranked = sorted(range(len(names)), key=lambda column: -importance(names[column]))
    rows = records.rows(names)
    page, source, *_ = rows.columns
    origin = [source, page] if ontology else [page]
    columns = [*names, *origin]
    # Where rows come from several sites, which one matters more than a rare attribute.
    early = 4 if ontology and len({record.source for record in records}) > 1 else len(names)
    order = [*ranked[:early], len(names), *ranked[early:], *range(len(names) + 1, len(columns))]
    return Table(columns, ([row[column] for column in columns] for row in rows)).print_preview(order)
