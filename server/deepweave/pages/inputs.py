"""Command-line arguments to the names of pages."""

from __future__ import annotations

import glob
import gzip
import os
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from pathlib import Path

from deepweave.errors import PageError
from deepweave.pages.mhtml import is_mhtml
from deepweave.pages.reading import GZIP_MAGIC, STANDARD_INPUT, WARC_MAGIC, record_named
from deepweave.pages.remote import RemoteFile, file_at, is_remote
from deepweave.pages.saved import first_folder, named_after, page_of_resource_folder
from deepweave.settings import without_login

_PAGE_SUFFIX = re.compile(r"\.(?:[sx]?html?|mht(?:ml)?)(?:\.gz)?$", re.IGNORECASE)
_WARC_SUFFIX = re.compile(r"\.warc(?:\.gz)?$", re.IGNORECASE)
_STRAY_SUFFIX = re.compile(r"\.(?:pdf|png|jpe?g|gif|webp|avif|heic|bmp|tiff?|svg)$", re.IGNORECASE)
_HTML_START = re.compile(
    rb"[\s\xef\xbb\xbf\xfe\xff]*(?:<[!?].*?)?<(?:!doctype\s+html|html|head|body|meta|div|table)[\s>]",
    re.IGNORECASE | re.DOTALL,
)
_EMBEDDED = re.compile(
    r"""\bsrc\s*=\s*["']([^"'<>]+)|<link\b[^<>]*\bhref\s*=\s*["']([^"'<>]+)""", re.IGNORECASE
)
_WILDCARD = re.compile(r"[*?[]")


ArchiveLister = Callable[[list[str]], Iterable[list[str | PageError]]]


def in_turn(archives: list[str]) -> Iterable[list[str | PageError]]:
    return map(pages_in_warc, archives)


def find_inputs(
    arguments: Iterable[str | Path], list_archives: ArchiveLister = in_turn
) -> list[str | PageError]:
    """Expand files, folders, globs and "-", each file once. An argument that gives no page is an error."""
    names = [str(argument) for argument in arguments]
    search = _Search(names)
    found: dict[object, str | PageError] = {}
    for name in names:
        for item in search.expand(name):
            key = str(item) if isinstance(item, PageError) or is_remote(item) else os.path.realpath(item)
            found.setdefault(key, item)
    archives = [item for item in found.values() if isinstance(item, str) and _is_warc(item)]
    listed: dict[object, list[str | PageError]] = dict(zip(archives, list_archives(archives), strict=True))
    return [page for item in found.values() for page in listed.get(item) or [item]]


def _is_warc(name: str) -> bool:
    """Its name counts too, since its first record may be damaged."""
    if name == STANDARD_INPUT or _PAGE_SUFFIX.search(name):
        return False
    return bool(_WARC_SUFFIX.search(name)) or starts_as_warc(file_at(name))


def pages_in_warc(item: str) -> list[str | PageError]:
    from deepweave.pages.warc import warc_pages  # slow to import

    try:
        return list(warc_pages(item)) or [PageError(item, "is a WARC file with no HTML pages in it")]
    except OSError as error:
        return [PageError(item, f"cannot be read: {error.strerror}")]


def starts_as_warc(path: Path | RemoteFile) -> bool:
    return _start_of(path, len(WARC_MAGIC)) == WARC_MAGIC


class _Folder:
    """One folder's pages and subfolders."""

    def __init__(self, path: str) -> None:
        with os.scandir(path or ".") as entries:
            visible = [entry for entry in entries if not entry.name.startswith(".")]
        self.path = Path(path)
        self.folders = {entry.name for entry in visible if os.path.isdir(entry)}  # noqa: PTH112
        self.pages = {entry.name for entry in visible if entry.name not in self.folders and _is_page(entry)}
        # Among pages, these may have been meant as pages. Reading them says what they are.
        self.strays = {entry.name for entry in visible if self.pages and _is_stray(entry)}
        self._stems = {_PAGE_SUFFIX.sub("", page): page for page in self.pages}

    def holds_resources(self, folder: str) -> bool:
        """Whether a subfolder was saved with a page. A name alone is not proof: "html_files" may be pages."""
        if stem := page_of_resource_folder(folder):
            return stem in self._stems or folder in self._embedded_by_any  # the page may have been renamed
        stem = re.sub(r"[_.-][^_.-]*$", "", folder)
        page = self._stems.get(stem)
        return page is not None and named_after(folder, stem) and folder in self._embedded_by(page)

    @cached_property
    def _embedded_by_any(self) -> set[str]:
        return {folder for page in self.pages for folder in self._embedded_by(page)}

    def _embedded_by(self, page: str) -> set[str]:
        text = _start_of(self.path / page, 1 << 20).decode("utf-8", "replace")
        return {first_folder(source or link) for source, link in _EMBEDDED.findall(text)}


class _Search:
    def __init__(self, arguments: list[str]) -> None:
        self._folders: dict[str, _Folder] = {}
        self._with_named_pages = {Path(name).parent for name in arguments if _PAGE_SUFFIX.search(name)}

    def expand(self, name: str) -> list[str | PageError]:
        if name == STANDARD_INPUT:
            return [name]
        try:
            if is_remote(name) and not record_named(name):
                return [*_remote_pages(name)] or [PageError(name, "has no pages in it")]
            if os.path.isdir(name):  # noqa: PTH112
                # The shell expands "pages/*" to the resource folders too.
                if Path(name).parent in self._with_named_pages and self._holds_resources(Path(name)):
                    return []
                return list(self._walk(name, set())) or [PageError(name, "is a folder with no pages in it")]
            if os.path.lexists(name) or record_named(name):
                return [name]
            if re.match(r"https?://", name, re.IGNORECASE):
                return [PageError(name, "is an address, not a file; save the page and name the saved file")]
            if _WILDCARD.search(name):
                return list(self._glob(name)) or [PageError(name, "matches no pages")]
        except OSError as error:
            return [PageError(without_login(name), f"cannot be read: {error.strerror}")]
        return [PageError(name, "no such file or folder")]

    def _walk(self, path: str, visited: set[str]) -> Iterator[str | PageError]:
        if (real := os.path.realpath(path)) in visited:
            return
        visited.add(real)
        try:
            folder = self._folder(path)
        except OSError as error:
            yield PageError(path, f"cannot be read: {error.strerror}")
            return
        for name in sorted(folder.pages | folder.strays | folder.folders, key=_natural):
            inner = os.path.join(path, name)  # noqa: PTH118 - Path would drop the "./" that the user typed
            if name not in folder.folders:
                yield inner
            elif not folder.holds_resources(name):
                yield from self._walk(inner, visited)

    def _glob(self, pattern: str) -> Iterator[str | PageError]:
        parts = Path(pattern).expanduser().parts if pattern.startswith("~/") else Path(pattern).parts
        literal = next(index for index, part in enumerate(parts) if _WILDCARD.search(part))
        visited: set[str] = set()
        for match in sorted(glob.glob(os.path.expanduser(pattern), recursive=True), key=_natural):  # noqa: PTH111, PTH207
            path = Path(match)
            matched = (step for step in (path, *path.parents) if len(step.parts) > literal)
            if any(step.is_dir() and self._holds_resources(step) for step in matched):
                continue
            if path.is_dir():
                yield from self._walk(match, visited)
            elif _is_page(path) or path.name in self._folder(str(path.parent)).strays:
                yield match

    def _holds_resources(self, path: Path) -> bool:
        return self._folder(str(path.parent)).holds_resources(path.name)

    def _folder(self, path: str) -> _Folder:
        if path not in self._folders:
            self._folders[path] = _Folder(path)
        return self._folders[path]


def _remote_pages(address: str) -> Iterator[str]:
    """From one listing, since an object store has no folders to walk."""
    files = RemoteFile(address).files(bool(_WILDCARD.search(address)))
    stems = {_PAGE_SUFFIX.sub("", name) for name in files if _PAGE_SUFFIX.search(name)}
    for name in sorted(files, key=lambda name: list(map(_natural, files[name]))):
        steps = files[name]
        folders = (name.rsplit("/", depth)[0] for depth in range(1, len(steps)))
        is_resource = any(page_of_resource_folder(folder) in stems for folder in folders)
        is_hidden = any(step.startswith(".") for step in steps)
        if not steps or not (is_resource or is_hidden or not _is_page(RemoteFile(name))):
            yield name


def _is_page(file: os.DirEntry[str] | Path | RemoteFile) -> bool:
    """By its name, or by its start: crawlers save pages as "search.php?q=dune" or with no extension."""
    if _PAGE_SUFFIX.search(file.name) or _WARC_SUFFIX.search(file.name):
        return True
    start = _start_of(file if isinstance(file, RemoteFile) else Path(file), 2048)
    return is_mhtml(start) or (b"<svg" not in start[:512].partition(b"<html")[0] and _starts_as_html(start))


def _is_stray(file: os.DirEntry[str]) -> bool:
    """A PDF, an image or an empty file with no ending. An empty out.csv may be about to take the records."""
    if "." in file.name:
        return bool(_STRAY_SUFFIX.search(file.name)) and file.is_file()
    return file.is_file() and not file.stat().st_size


def _starts_as_html(start: bytes) -> bool:
    return bool(_HTML_START.match(start.replace(b"\0", b"")))  # the zeros are those of UTF-16


def _start_of(path: Path | RemoteFile, size: int) -> bytes:
    try:
        if not path.is_file():
            return b""
        with path.open("rb") as file:
            is_packed = file.read(2) == GZIP_MAGIC
            file.seek(0)
            return gzip.open(file).read(size) if is_packed else file.read(size)
    except (OSError, EOFError, zlib.error):
        return b""


def _natural(name: str) -> tuple[list[str | int], str]:
    """Page 2 before page 10."""
    pieces = re.split(r"([0-9]+)", name.casefold())
    return [int(piece) if index % 2 else piece for index, piece in enumerate(pieces)], name
