"""What the public graphs would tell of the publisher's own disk: the names of sources without an address."""

from __future__ import annotations

from pyoxigraph import DefaultGraph

from deepweave.errors import SettingsError
from deepweave.integration.entities.offers import id_of
from deepweave.integration.ledger import Ledger
from deepweave.pages.sources import NO_FOLDER
from deepweave.store import TYPE, Reader, dw
from deepweave.workspace.workspace import Workspace

_ANY_PAGE = """
SELECT ?page {{
  {{ ?capture dw:capturedFrom {source} }}
  UNION {{ GRAPH dwg:history {{ ?capture dw:capturedFrom {source} }} }}
  GRAPH dwg:details {{ ?capture dw:page ?page }}
}} LIMIT 1
"""
_ANY_ADDRESS = """
SELECT ?address {{
  {{ ?capture dw:capturedFrom {source} ; dw:address ?address }}
  UNION {{ GRAPH dwg:history {{ ?capture dw:capturedFrom {source} ; dw:address ?address }} }}
}} LIMIT 1
"""
_MOST_SHOWN = 5


class SourceNames:
    """A source's name is in its IRI, so it cannot be hidden from visitors; it can only be chosen."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._cleared: set[object] = set()

    def check(self) -> None:
        """Refuse if a source is named after a folder, unless the settings allow that."""
        if self._workspace.settings.publish_folder_names:
            return
        with self._workspace.store.reading() as reader:
            typed = reader.match(None, TYPE, dw("Source"), DefaultGraph())
            fresh = {quad.subject for quad in typed} - self._cleared
            names = sorted(name for source in fresh if (name := _folder_name(reader, source)))
        if names:
            shown = ", ".join(names[:_MOST_SHOWN]) + ", ..." * (len(names) > _MOST_SHOWN)
            raise SettingsError(
                f"the public would see sources that are named after your folders and files: {shown}; ingest "
                "their pages again with --source NAME, or allow these names with --publish-folder-names"
            )
        self._cleared |= fresh


def _folder_name(reader: Reader, source: object) -> str | None:
    if reader.select(_ANY_ADDRESS.format(source=source))[1]:
        return None
    for (page,) in reader.select(_ANY_PAGE.format(source=source))[1]:
        entry = Ledger(reader).with_key(id_of(page))
        if entry and not entry.source_is_given and entry.source.partition("~")[0] != NO_FOLDER:
            return entry.source
    return None
