"""What a browser saves beside a page: its resource folder, or the parts of its archive."""

from __future__ import annotations

import os
import posixpath
import re
from urllib.parse import unquote

from deepweave.pages.addresses import is_relative, web_address
from deepweave.pages.document import Document
from deepweave.pages.remote import RemoteFile, is_remote

# Browsers name the folder after the page, with "files" in the user's language.
_RESOURCE_FOLDER = re.compile(
    r"(.+)[_.-](?:files?|archivos|arquivos|bestanden|bylos|dateien|datoteke|dosyalar|elemei|failid|fails"
    r"|fajlovi|ficheiros|fichiers|filer|fitxategiak|fitxers|pliki|soubory|súbory|tiedostot|файлы|文件)",
    re.IGNORECASE | re.DOTALL,
)


def page_of_resource_folder(folder: str) -> str | None:
    """The name, without its extension, of the page that a folder of this name would belong to."""
    match = _RESOURCE_FOLDER.fullmatch(folder)
    return match[1] if match else None


def named_after(folder: str, page_stem: str) -> bool:
    """Whether a folder has a page's name and one more word, as a resource folder has in any language."""
    return folder.startswith(page_stem) and bool(re.fullmatch(r"[_.-][^\W\d_]+", folder[len(page_stem) :]))


def first_folder(reference: str) -> str:
    """The folder that a relative reference starts with, or ""."""
    folder, slash, _ = reference.replace("\\", "/").removeprefix("./").partition("/")
    return unquote(folder) if slash and not re.search(r"[:?#]", folder) else ""


def is_saved_copy(document: Document, reference: str) -> bool:
    """Whether a reference is one that the browser rewrote to point into the page's resource folder."""
    if not (folder := first_folder(reference)):
        return False
    path = document.path
    return bool(
        page_of_resource_folder(folder)
        or (path and named_after(folder, path.stem) and (path.parent / folder).is_dir())
    )


def archive_address(document: Document) -> str | None:
    return web_address(document.address or "") if document.parts else None


def saved_resource(document: Document, reference: str, limit: int) -> bytes | None:
    """A part of the page's archive, or a file in or below the page's own folder; never anything else."""
    if document.parts or document.path is None:
        return document.parts.get(reference) or document.parts.get(
            web_address(reference, archive_address(document)) or ""
        )
    if not is_relative(reference):
        return None
    relative = unquote(re.split(r"[?#]", reference, maxsplit=1)[0]).replace("\\", "/")
    try:
        if is_remote(document.name):
            return _remote_resource(document.name, posixpath.normpath(relative), limit)
        if not os.path.exists(os.path.normpath(document.path.parent / relative)):  # noqa: PTH110
            return None  # as for most pages, and far quicker to tell than where links lead
        folder = document.path.parent.resolve()
        file = (folder / relative).resolve()
        if file.is_relative_to(folder) and file.is_file() and file.stat().st_size <= limit:
            return file.read_bytes()
    except (OSError, ValueError, RuntimeError):  # a name too long, a null byte, a loop of links
        pass
    return None


def _remote_resource(page: str, relative: str, limit: int) -> bytes | None:
    file = RemoteFile(f"{page.rpartition('/')[0]}/{relative}")
    if relative.partition("/")[0] in ("", "..") or file.stat().st_size > limit:
        return None
    with file.open("rb") as opened:
        return opened.read()
