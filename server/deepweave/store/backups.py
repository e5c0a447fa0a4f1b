"""A whole store as one ZIP file: a manifest, the quads as N-Quads, and the files that cannot be rebuilt."""

from __future__ import annotations

import json
import os
import re
import shutil
import zlib
from dataclasses import replace
from datetime import UTC, datetime
from json import JSONDecodeError
from pathlib import Path
from typing import IO, NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from pyoxigraph import RdfFormat, parse, serialize

from deepweave.errors import StoreError
from deepweave.pages.reading import UNPACKS_TOO_FAR, unpacks_too_far
from deepweave.settings import Settings
from deepweave.store.disk import PARTIAL, whole_file
from deepweave.store.rebasing import REBASED
from deepweave.store.store import FORMAT_VERSION, Store

BACKUP_VERSION = 1

_MANIFEST, _QUADS, _FILES = "deepweave-backup.json", "quads.nq", "files/"
_LONGEST_MANIFEST = 100_000
_PAGES = "pages"
# What a store makes again by itself, and its token, which is a secret.
_NOT_KEPT = re.compile(
    rf"quads.*|snapshots|cache|{REBASED}.*|store\.json|words\.sqlite.*|token|(.*\.)?lock", re.IGNORECASE
)
_DAMAGE = (BadZipFile, zlib.error, EOFError, SyntaxError, KeyError, TypeError, RuntimeError, JSONDecodeError)


class Backup(NamedTuple):
    base: str
    time: str
    files: int


def write_backup(store: Store, output: IO[bytes]) -> Backup:
    """The store at one moment, whatever is written meanwhile."""
    # A page is saved before the quads that name it and deleted after them, so these two lists hold each.
    pages = store.pages.names()
    with (
        store.at_one_moment(may_lock=True) as reader,
        ZipFile(output, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive,
    ):
        pages, files = pages | store.pages.names(), _files(store.path)
        time = datetime.now(UTC).isoformat(timespec="seconds")
        backup = Backup(store.names.base, time, len(pages) + len(files))
        try:
            for page in sorted(pages):
                archive.writestr(f"{_FILES}{_PAGES}/{page}", store.pages.get(page), ZIP_STORED)
            for file in sorted(files):
                archive.write(file, _FILES + file.relative_to(store.path).as_posix())
        except FileNotFoundError as error:
            raise StoreError(
                f"{error.filename or error} was removed during the backup; run it again"
            ) from None
        with archive.open(_QUADS, "w", force_zip64=True) as quads:
            serialize(reader.scan(), quads, RdfFormat.N_QUADS)
        # Last, so that a backup that failed halfway has none.
        manifest = {"backup": BACKUP_VERSION, "format": FORMAT_VERSION, **backup._asdict()}
        archive.writestr(_MANIFEST, json.dumps(manifest))
    return backup


def restore(file: Path, settings: Settings) -> Backup:
    """Make the store from a backup. It appears whole or not at all."""
    try:
        with ZipFile(file) as archive:
            backup = _manifest(archive)
            if unpacks_too_far(sum(each.file_size for each in archive.infolist()), file.stat().st_size):
                raise ValueError(f"{UNPACKS_TOO_FAR}, which no backup does")
            with Store.restoring(replace(settings, base_iri=backup.base)) as store:
                _unpack(archive, backup, store)
    except _DAMAGE as error:
        raise StoreError(f"{file}: not a whole deepweave backup: {error}") from None
    except ValueError as error:
        raise StoreError(f"{file}: {error}") from None
    except OSError as error:
        raise StoreError(
            f"{file}: cannot restore it to {settings.store_name}: {error.strerror or error}"
        ) from None
    return backup


def _files(folder: Path) -> set[Path]:
    kept = [
        entry for entry in folder.iterdir() if entry.name != _PAGES and not _NOT_KEPT.fullmatch(entry.name)
    ]
    inside = [Path(parent, name) for entry in kept for parent, _, names in os.walk(entry) for name in names]
    return {file for file in (*filter(Path.is_file, kept), *inside) if file.suffix != PARTIAL}


def _manifest(archive: ZipFile) -> Backup:
    with archive.open(_MANIFEST) as file:
        manifest = json.loads(file.read(_LONGEST_MANIFEST))
    if manifest["backup"] > BACKUP_VERSION or manifest["format"] > FORMAT_VERSION:
        raise ValueError("a newer release made this backup; upgrade deepweave")
    return Backup(str(manifest["base"]), str(manifest["time"]), manifest["files"])


def _unpack(archive: ZipFile, backup: Backup, store: Store) -> None:
    members = [each for each in archive.infolist() if each.filename.startswith(_FILES) and not each.is_dir()]
    if len(members) != backup.files:
        raise BadZipFile(f"it holds {len(members)} of its {backup.files} files")
    if (size := sum(each.file_size for each in members)) > shutil.disk_usage(store.path).free:
        raise ValueError(f"its files take {size:,} bytes, which is more than the disk has free")
    folder = store.path.resolve()
    for member in members:
        path = (folder / member.filename.removeprefix(_FILES)).resolve()
        if folder not in path.parents or _NOT_KEPT.fullmatch(path.relative_to(folder).parts[0]):
            raise ValueError(f"it holds {member.filename!r}, which is no file of a store")
        if path.parent.parent == folder / _PAGES:
            store.pages.put(f"{path.parent.name}/{path.name}", archive.read(member))
            continue
        path.parent.mkdir(parents=True, exist_ok=True)
        with archive.open(member) as packed, whole_file(path) as unpacked:
            shutil.copyfileobj(packed, unpacked)
    with archive.open(_QUADS) as quads:
        store.fill(parse(quads, RdfFormat.N_QUADS))
