"""The place of the saved pages. Each has a name such as `3f/3f9c….html.gz`."""

from __future__ import annotations

from pathlib import Path

from deepweave.store.disk import write_whole


class PageFolder:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def put(self, name: str, content: bytes) -> None:
        path = self._folder / name
        if not path.exists() or path.read_bytes() != content:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_whole(path, content)

    def get(self, name: str) -> bytes:
        return (self._folder / name).read_bytes()

    def delete(self, name: str) -> None:
        (self._folder / name).unlink(missing_ok=True)

    def names(self) -> set[str]:
        return {f"{path.parent.name}/{path.name}" for path in self._folder.glob("*/*.gz")}


def page_name(digest: str, suffix: str) -> str:
    return f"{digest[:2]}/{digest}.{suffix}.gz"
