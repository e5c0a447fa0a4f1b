"""The TOML file of live sources. An edit keeps the user's comments and layout."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import tomlkit
from filelock import SoftFileLock, Timeout
from tomlkit.exceptions import TOMLKitError

from deepweave.errors import HarvestError
from deepweave.harvest.sources import LiveSource, checked_source
from deepweave.store.disk import write_whole
from deepweave.texts import did_you_mean, naming, read_text

FORMAT_VERSION = 1
MAX_SOURCES_BYTES = 1_000_000

_LOCK_SECONDS = 30
_NEW_FILE = f"""\
# The sites that `deepweave harvest` searches. Write a secret as ${{NAME}}, an environment variable.
version = {FORMAT_VERSION}
"""


def read_sources(path: Path) -> list[LiveSource]:
    return _sources(_document(path), path)


def source_named(name: str, sources: list[LiveSource]) -> LiveSource:
    known = {source.name.lower(): source for source in sources}
    if source := known.get(name.strip().lower()):
        return source
    hint = did_you_mean(name.lower(), known, shown=lambda key: known[key].name)
    fix = hint or "`deepweave source list` lists them"
    raise HarvestError(f"there is no live source {name!r}; {fix}")


def add_source(path: Path, name: str, table: Mapping[str, object], replace: bool) -> LiveSource:
    source = checked_source(name, table, path.parent)
    with _editing(path) as (tables, sources):
        for other in sources:
            if other.name.lower() == name.lower():
                if not replace:
                    raise HarvestError(f"{path}: it has a source {other.name}; --replace replaces it")
                if other.name != name:
                    del tables[other.name]
        tables[name] = table
    return source


def remove_source(path: Path, name: str) -> LiveSource:
    with _editing(path) as (tables, sources):
        source = source_named(name, sources)
        del tables[source.name]
    return source


@contextmanager
def _editing(path: Path) -> Iterator[tuple[Any, list[LiveSource]]]:
    with _locked(path):
        document = _document(path)
        sources = _sources(document, path)
        if "sources" not in document:
            document["sources"] = tomlkit.table(is_super_table=True)
        yield document["sources"], sources
        write_whole(path, tomlkit.dumps(document).encode())


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    target = path.resolve()
    lock = target.with_name(f".{target.name}.lock")
    try:
        with SoftFileLock(lock, timeout=_LOCK_SECONDS):  # this kind leaves no file behind
            yield
    except Timeout:
        raise HarvestError(f"{path}: another command is editing it; if none is, delete {lock}") from None
    except OSError as error:
        raise HarvestError(f"{path}: cannot be written: {error.strerror}") from None


def _document(path: Path) -> tomlkit.TOMLDocument:
    with naming(path, HarvestError):
        text = path.exists() and read_text(path, MAX_SOURCES_BYTES)
    try:
        return tomlkit.parse(text or _NEW_FILE)
    except (TOMLKitError, RecursionError) as error:
        raise HarvestError(f"{path}: not valid TOML: {error}") from None


def _sources(document: tomlkit.TOMLDocument, path: Path) -> list[LiveSource]:
    content = document.unwrap()
    version, tables = content.pop("version", FORMAT_VERSION), content.pop("sources", {})
    with naming(path, HarvestError):
        if str(version) != str(FORMAT_VERSION):
            raise HarvestError(f"it has version {version}, and this release reads version {FORMAT_VERSION}")
        if content or not isinstance(tables, dict):
            key = next(iter(content), "[[sources]]")
            raise HarvestError(f"{key} has no meaning here; each source is a table [sources.NAME]")
        if len({name.lower() for name in tables}) < len(tables):
            raise HarvestError("two sources' names differ only in letter case")
        return [checked_source(name, table, path.parent) for name, table in tables.items()]
