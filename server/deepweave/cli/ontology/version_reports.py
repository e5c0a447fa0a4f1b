"""What the log, show, diff and export commands print."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from deepweave.cli.messages import say
from deepweave.errors import DeepweaveError
from deepweave.evolution.changes import to_plain
from deepweave.ontology import Attribute, Ontology, ontology_turtle
from deepweave.settings import Settings
from deepweave.store import LogEntry, LoggedChange, write_whole
from deepweave.workspace import Workspace, json_line, one_line

_MOST_CHANGES = 8
_XML_SUFFIXES = (".owl", ".rdf", ".xml")


def run_log(name: str, full: bool, format: str, settings: Settings) -> None:
    for entry in reversed(Workspace(settings=settings).versions.log(name)):
        if format == "jsonl":
            about = {
                "version": entry.number,
                "time": entry.time,
                "cause": entry.cause,
                "reason": entry.reason,
            }
            print(json_line(about | {"changes": list(map(_change_data, entry.changes))}), end="")
        else:
            print(*map(one_line, _log_lines(entry, full)), sep="\n")


def _change_data(change: LoggedChange) -> dict[str, Any]:
    data: dict[str, Any] = json.loads(change.json)
    return data | {name: value for name, value in change._asdict().items() if name != "json"}


def _log_lines(entry: LogEntry, full: bool) -> Iterator[str]:
    yield f"version {entry.number}  {entry.time:%Y-%m-%d %H:%M} UTC  {entry.reason or entry.cause}"
    breaking_first = sorted(entry.changes, key=lambda each: not (each.breaks_data or each.breaks_queries))
    for change in entry.changes if full else breaking_first[:_MOST_CHANGES]:
        yield f"  {'!' if change.breaks_data or change.breaks_queries else ' '} {change.summary}"
        if full and change.evidence:
            yield f"      {change.evidence}"
    if not full and len(entry.changes) > _MOST_CHANGES:
        yield f"    and {len(entry.changes) - _MOST_CHANGES:,} more; --full lists them"


def run_show(name: str, version: int | None, format: str, settings: Settings) -> None:
    ontology, number = Workspace(settings=settings).versions.find(name, version)
    if format == "json":
        print(json_line({"version": number, **to_plain(ontology)}), end="")
    elif format == "turtle":
        print(ontology_turtle(ontology), end="")
    else:
        _print_ontology(ontology, number)


def _print_ontology(ontology: Ontology, number: int | None) -> None:
    from deepweave.cli.tables import Table

    version = f"version {number}" if number else "not from the store"
    print(one_line(f"{ontology.name}, {version}: class {ontology.class_name} in <{ontology.namespace}>"))
    if ontology.description:
        print(one_line(ontology.description))
    print()
    columns = ["attribute", "kind", "share", "constraints", "aliases", "instances"]
    Table(columns, map(_row, ontology.attributes)).print_whole()
    if ontology.retired:
        terms = (term.name + f" (now {term.successor})" * bool(term.successor) for term in ontology.retired)
        print(f"\nRetired: {', '.join(terms)}")
    if ontology.rules:
        print("\nRules:", one_line(", ".join(rule.name for rule in ontology.rules)))


def _row(attribute: Attribute) -> list[object]:
    flags = [flag for flag in ("required", "many", "identifies") if getattr(attribute, flag)]
    flags += ["identifies jointly"] * attribute.identifies_jointly
    stated = {
        "from": attribute.minimum,
        "to": attribute.maximum,
        "of": attribute.unit_of,
        "above": attribute.exceeds,
        "key": attribute.key,
    }
    flags += [f"{word} {to_plain(value)}" for word, value in stated.items() if value is not None]
    # The aliases that pages taught have no language, and say most about a store.
    aliases = sorted(attribute.aliases, key=lambda alias: alias.language not in ("", "en"))
    words = [alias.text for alias in aliases], [instance.value for instance in attribute.instances]
    return [
        attribute.name,
        attribute.kind,
        round(attribute.probability, 2),
        ", ".join(flags),
        *map(_few, words),
    ]


def _few(texts: list[str], most: int = 3) -> str:
    return ", ".join(texts[:most]) + f" +{len(texts) - most:,}" * (len(texts) > most)


def run_diff(name: str, a: str | None, b: str | None, format: str, settings: Settings) -> bool:
    """Whether any change is breaking."""
    versions = Workspace(settings=settings).versions
    if a is None or b is not None or a.lower().removeprefix("v").isdecimal():
        diff = versions.diff(name, a, b)
    elif Path(name).name != name or Path(name).suffix or Path(name).is_file():
        diff = versions.diff_files(name, a)
    else:
        diff = versions.diff(name, None, a)
    print(json_line(diff.as_dict()) if format == "json" else getattr(diff, format)(), end="")
    return bool(diff.breaking)


def run_export(
    name: str, version: int | None, output: Path | None, format: str | None, force: bool, settings: Settings
) -> None:
    is_xml = format == "rdfxml" if format else output is not None and output.suffix.lower() in _XML_SUFFIXES
    text = Workspace(settings=settings).versions.export(name, version, "rdfxml" if is_xml else "turtle")
    if output is None or str(output) == "-":
        sys.stdout.write(text)
        return
    try:
        if output.exists() and not output.is_file():
            raise DeepweaveError(f"{output}: --output takes the name of a file to write")
        if not force and output.exists() and output.read_bytes() not in (b"", text.encode()):
            raise DeepweaveError(f"{output}: exists, and may hold edits; add --force to replace it")
        write_whole(output, text.encode())
    except OSError as error:
        raise DeepweaveError(f"{output}: cannot be written: {error.strerror}") from None
    say(f"Wrote {output}.")
