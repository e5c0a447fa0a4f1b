"""The sources that the store has records of, and the live ones that a harvest searches."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from deepweave.harvest import LiveSource, sources_file
from deepweave.integration import Removed, remove_source, source_summaries
from deepweave.workspace.adopting import version_for
from deepweave.workspace.domains import find_domain
from deepweave.workspace.results import Rows

if TYPE_CHECKING:
    from deepweave.workspace.workspace import Workspace


class Sources:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._file = workspace.settings.sources_file

    def list(self) -> Rows:
        """Those in the store."""
        with self._workspace.store.reading() as reader:
            rows = ((*counts, time.isoformat()) for *counts, time in source_summaries(reader))
            return Rows(["source", "records", "pages", "last_capture"], rows)

    def remove(self, name: str) -> Removed:
        """Delete a source's records, history and saved pages, and what users said of them."""
        return remove_source(self._workspace.store, name)

    def add(
        self,
        name: str,
        url: str,
        domain: str | Path,
        *,
        wrapper: str | Path | None = None,
        replace: bool = False,
        **options: object,
    ) -> LiveSource:
        """Write a live source to the sources file. `options` are its other keys there, such as `currency`."""
        found = find_domain(domain, self._workspace.settings)
        table: dict[str, object] = {"url": url, "domain": found.ontology.name}
        if wrapper:
            from deepweave.workspace.wrapping import wrapper_of

            wrapper_of(wrapper)  # a bad one is refused now, not at the next harvest
            table["wrapper"] = os.path.relpath(Path(wrapper).expanduser(), self._file.parent)
        table |= {key: value for key, value in options.items() if value is not None and value != {}}
        source = sources_file.add_source(self._file, name.strip(), table, replace)
        if found.is_file:
            version_for(self._workspace, domain)  # from now on its name finds it
        return source

    def drop(self, name: str) -> LiveSource:
        """Take a live source out of the sources file. What is stored of it stays."""
        return sources_file.remove_source(self._file, name)

    def live(self, domain: str | None = None) -> Sequence[LiveSource]:
        sources = sources_file.read_sources(self._file)
        return [source for source in sources if not domain or source.domain.lower() == domain.lower()]

    def live_table(self) -> Rows:
        """Without headers, proxies and passwords."""
        from deepweave.harvest.fetching import without_secrets

        rows = (
            [s.name, s.domain, without_secrets(s.url), s.wrapper and str(s.wrapper), s.language, s.currency]
            for s in self.live()
        )
        return Rows(["name", "domain", "url", "wrapper", "language", "currency"], rows)
