"""Which site a page is from: its host, else its folder and template."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import count, islice
from pathlib import Path
from typing import Any

from deepweave.pages.page import Page
from deepweave.pages.templates import Signature, SignatureIndex, signature_of

NO_FOLDER = "input"  # names the pages that came from no file
# Names that tell no site from another: "2", "2025-03-01", "page-2".
_UNTELLING = re.compile(r"(?:p|page|index|search|results?|[\W\d_])*", re.IGNORECASE)
_FILE_ENDING = re.compile(r"(?:\.\w{1,5})?(?:\.gz)?$", re.IGNORECASE)
_LONGEST_LABEL = 60
_FEW_TEMPLATES = 4  # of a folder: trying each is quicker than an index


@dataclass(frozen=True)
class Origin:
    """What a source is named from. Small, so that it can come back from a worker process."""

    host: str | None
    folder: str  # one name, never a path, so that moving the pages changes no source
    template: Signature
    file: str = ""  # names a template when it is first seen


def origin_of(page: Page, known: Signature | None = None) -> Origin:
    path = page.document.path
    file = _FILE_ENDING.sub("", path.name, count=1) if path else ""
    return Origin(
        page.host,
        folder_of(path and path.parent),
        known or signature_of(page),
        "" if _UNTELLING.fullmatch(file) else _label(file),
    )


def site_of(page: Page) -> str:
    """Its host, or else its folder: all that names a source without a look at its template."""
    path = page.document.path
    return page.host or folder_of(path and path.parent)


@lru_cache(maxsize=256)
def _telling_name(absolute: Path) -> str:
    return _folder_name(absolute.resolve())


def folder_of(folder: Path | None) -> str:
    """What a source is called after the folder of its pages."""
    return (_telling_name(folder.absolute()) if folder else "") or NO_FOLDER


def _folder_name(folder: Path) -> str:
    """The nearest telling name. The search stops at the home folder, which has the user's name."""
    for step in (folder, *folder.parents):
        if str(step) == os.path.expanduser("~"):  # noqa: PTH111 - Path.home raises for a user without one
            break
        if not _UNTELLING.fullmatch(step.name):
            return _label(step.name)
    return ""


def _label(name: str) -> str:
    return re.sub(r"[^\w.]+", "-", name)[:_LONGEST_LABEL].strip("-.")


class SourceNamer:
    """Names sources. Given an earlier run's templates, it gives that run's pages the same names again."""

    def __init__(self, known: Iterable[Mapping[str, Any]] = ()) -> None:
        self._templates: defaultdict[str, dict[str, Signature]] = defaultdict(dict)  # by folder, then source
        self._indexes = defaultdict[str, tuple[SignatureIndex, list[str]]](lambda: (SignatureIndex(), []))
        self._numbers = defaultdict[str, Iterator[int]](lambda: count(2))
        self._new: list[tuple[str, Origin]] = []
        for entry in known:
            signature = Signature(frozenset(entry["shapes"]), tuple(entry["header"]), tuple(entry["footer"]))
            self._templates[entry["folder"]][entry["source"]] = signature

    def take_new(self) -> list[dict[str, Any]]:
        """The templates seen since the last call, as JSON data. Their order matters."""
        new, self._new = self._new, []
        return [
            {
                "source": source,
                "folder": origin.folder,
                "shapes": sorted(origin.template.shapes),
                "header": list(origin.template.header),
                "footer": list(origin.template.footer),
            }
            for source, origin in new
        ]

    def name(self, origin: Origin) -> str:
        # A host's template is kept too: its page without results often lacks the canonical link.
        source = origin.host or self._match(origin) or self._new_name(origin)
        if source not in self._templates[origin.folder]:
            self._templates[origin.folder][source] = origin.template
            self._new.append((source, origin))
        return source

    def _match(self, origin: Origin) -> str | None:
        """The oldest match and not the best, so that a later template cannot take a page from its source."""
        templates = self._templates[origin.folder]
        if len(templates) <= _FEW_TEMPLATES:
            return next((source for source, each in templates.items() if each.matches(origin.template)), None)
        index, sources = self._indexes[origin.folder]
        for source in reversed([*islice(reversed(templates), len(templates) - len(sources))]):
            index.add(templates[source])
            sources.append(source)
        number = index.first_match(origin.template)
        return None if number is None else sources[number]

    def _new_name(self, origin: Origin) -> str:
        """Always under the folder's name, so no two folders can claim it."""
        taken = self._templates[origin.folder]
        plain = f"{origin.folder}/{origin.file}" if origin.file else origin.folder
        numbered = (f"{plain}~{number}" for number in self._numbers[plain])
        return plain if plain not in taken else next(name for name in numbered if name not in taken)
