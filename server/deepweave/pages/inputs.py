"""Command-line arguments to the names of pages."""

from __future__ import annotations

import glob
import os
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from pathlib import Path

from deepweave.errors import PageError
from deepweave.pages.addresses import is_on_the_web
from deepweave.pages.reading import STANDARD_INPUT, record_named, unreadable
from deepweave.pages.remote import RemoteFile, is_remote
from deepweave.pages.saved import first_folder, named_after, page_of_resource_folder
from deepweave.pages.sniffing import PAGE_SUFFIX, is_page, is_stray, is_warc, start_of
from deepweave.settings import without_login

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
    archives = [item for item in found.values() if isinstance(item, str) and is_warc(item)]
    listed: dict[object, list[str | PageError]] = dict(zip(archives, list_archives(archives), strict=True))
    return [page for item in found.values() for page in listed.get(item) or [item]]


def pages_in_warc(item: str) -> list[str | PageError]:
    from deepweave.pages.warc import warc_pages  # slow to import

    try:
        return warc_pages(item) or [PageError(item, "is a WARC file with no HTML pages in it")]
    except OSError as error:
        return [unreadable(item, error)]


class _Folder:
    """One folder's pages and subfolders."""

    def __init__(self, path: str) -> None:
        with os.scandir(path or ".") as entries:
            visible = [entry for entry in entries if not entry.name.startswith(".")]
        self.path = Path(path)
        self.folders = {entry.name for entry in visible if os.path.isdir(entry)}  # noqa: PTH112
        self.pages = {entry.name for entry in visible if entry.name not in self.folders and is_page(entry)}
        # Among pages, these may have been meant as pages. Reading them says what they are.
        self.strays = {entry.name for entry in visible if self.pages and is_stray(entry)}
        self._stems = {PAGE_SUFFIX.sub("", page): page for page in self.pages}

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
        text = start_of(self.path / page, 1 << 20).decode("utf-8", "replace")
        return {first_folder(source or link) for source, link in _EMBEDDED.findall(text)}


class _Search:
    def __init__(self, arguments: list[str]) -> None:
        self._folders: dict[str, _Folder] = {}
        self._with_named_pages = {Path(name).parent for name in arguments if PAGE_SUFFIX.search(name)}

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
            if is_on_the_web(name):
                return [PageError(name, "is an address, not a file; save the page and name the saved file")]
            if _WILDCARD.search(name):
                return list(self._glob(name)) or [PageError(name, "matches no pages")]
        except OSError as error:
            return [unreadable(without_login(name), error)]
        return [PageError(name, "no such file or folder")]

    def _walk(self, path: str, visited: set[str]) -> Iterator[str | PageError]:
        if (real := os.path.realpath(path)) in visited:
            return
        visited.add(real)
        try:
            folder = self._folder(path)
        except OSError as error:
            yield unreadable(path, error)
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
            elif is_page(path) or path.name in self._folder(str(path.parent)).strays:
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
    stems = {PAGE_SUFFIX.sub("", name) for name in files if PAGE_SUFFIX.search(name)}
    for name in sorted(files, key=lambda name: list(map(_natural, files[name]))):
        steps = files[name]
        folders = (name.rsplit("/", depth)[0] for depth in range(1, len(steps)))
        is_resource = any(page_of_resource_folder(folder) in stems for folder in folders)
        is_hidden = any(step.startswith(".") for step in steps)
        if not steps or not (is_resource or is_hidden or not is_page(RemoteFile(name))):
            yield name


def _natural(name: str) -> tuple[list[str | int], str]:
    """Page 2 before page 10."""
    pieces = re.split(r"([0-9]+)", name.casefold())
    return [int(piece) if index % 2 else piece for index, piece in enumerate(pieces)], name
