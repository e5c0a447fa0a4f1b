"""The saved pages of a store in a server, which may be at an fsspec address."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from deepweave.errors import StoreError
from deepweave.settings import Settings, without_login
from deepweave.store.pages import PageFolder

MARK = "store.txt"  # among the pages, to tell their place from another machine's folder of the same name


def given_place(settings: Settings) -> str:
    place = settings.saved_pages
    return str(place.absolute()) if isinstance(place, Path) else place


class RemotePages(PageFolder):
    def __init__(self, address: str) -> None:
        import fsspec  # slow to import

        self._shown = without_login(address)
        with self._explained():
            self._files, self._root = fsspec.url_to_fs(address, use_listings_cache=False)

    def put(self, name: str, content: bytes) -> None:
        """A page is saved before any quad names it, so one that was cut off is written again."""
        path = f"{self._root}/{name}"
        with self._explained():
            with suppress(FileNotFoundError):
                if self._files.size(path) == len(content):
                    return
            self._files.makedirs(path.rpartition("/")[0], exist_ok=True)
            self._files.pipe_file(path, content)

    def get(self, name: str) -> bytes:
        with self._explained():
            return bytes(self._files.cat_file(f"{self._root}/{name}"))

    def delete(self, name: str) -> None:
        with self._explained(), suppress(FileNotFoundError):
            self._files.rm_file(f"{self._root}/{name}")

    def names(self) -> set[str]:
        with self._explained():
            paths = self._files.find(self._root)
        return {"/".join(path.split("/")[-2:]) for path in paths if path.endswith(".gz")}

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except FileNotFoundError:
            raise
        except Exception as error:  # each file system has exceptions of its own
            raise StoreError(
                f"{self._shown}: cannot use the saved pages: {without_login(str(error))}"
            ) from None
