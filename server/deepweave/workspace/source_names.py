"""Names the sources of an ingest's pages by the store's templates, and adds the new ones to those."""

from __future__ import annotations

from collections.abc import Iterable

from deepweave.pages import Origin, SourceNamer
from deepweave.store import Writer, add_templates, known_templates, template_numbers


class StoredNamer:
    """It reads the templates again only if another command has changed them between two batches."""

    def __init__(self) -> None:
        self._namer = SourceNamer()
        self._numbers: set[int] = set()

    def names(self, origins: Iterable[Origin], writer: Writer) -> list[str]:
        if (numbers := template_numbers(writer)) != self._numbers:
            self._namer, self._numbers = SourceNamer(known_templates(writer)), numbers
        names = [self._namer.name(origin) for origin in origins]
        last = max(numbers, default=0)  # removed sources leave gaps
        added = dict(enumerate(self._namer.take_new(), last + 1))
        add_templates(writer, added)
        self._numbers.update(added)
        return names
