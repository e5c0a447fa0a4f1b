"""The commands that kills.py disturbs, and what each must leave."""

import gzip
import random
import re
import shutil
import zlib
from functools import cached_property
from itertools import pairwise
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from forked import Command, apart
from pyoxigraph import DefaultGraph

from deepweave import Workspace
from deepweave.integration import Ledger
from deepweave.store import Store

ROOT = Path(__file__).resolve().parents[1]
BOOKS = ROOT / "examples" / "books"
FIRST, SECOND, OTHER = (
    ["ingest", "--domain=books", "--captured=2025-03-01", *(BOOKS / site / "results.html" for site in sites)]
    for sites in (
        ("inkwell", "dustyshelf"),
        ("marginalia", "honnomori", "librairie-du-passage"),
        ("librairie-du-passage", "buecherkiste"),
    )
)
RENAME = ["ontology", "rename", "books", "price", "cost"]
ROLLBACK = ["ontology", "rollback", "books", "1"]
HARVEST = ["harvest", "--domain=books", "--query=author=dickens", "--pages=2", "--warc=pages.warc.gz"]
JOBS = {  # what comes before, and the command
    "ingest": ([FIRST], SECOND),
    "evolution": ([FIRST], RENAME),
    "rollback": ([FIRST, RENAME], ROLLBACK),
    "harvest": ([FIRST], HARVEST),
    "first ingest": ([], FIRST),
}
WITH_PROGRAMS = {
    "workers": ([FIRST], [*SECOND, "--jobs=2"]),
    "browser": ([FIRST], [*SECOND, "--render"]),
    "rendering": ([FIRST], ["extract", "--render", BOOKS / "inkwell" / "one.html"]),
}

_OF_TODAY = re.compile(r"(?!2025-03-01)\d{4}-\d\d-\d\dT[\d:.]+|capture/\w+")


class Content(NamedTuple):
    whole: set[str]  # quads without the times of runs, and saved pages
    view: set[str]
    values: set[str]


def content_of(folder: Path) -> Content:
    store = Store(Workspace(folder / ".deepweave").settings)
    with store.reading() as reader:
        quads = {_OF_TODAY.sub("", str(quad)): quad for quad in reader.scan()}
    saved = {f"{name} {zlib.crc32(store.pages.get(name))}" for name in store.pages.names()}
    view = {text for text, quad in quads.items() if quad.graph_name == DefaultGraph()}
    values = {text for text in view if quads[text].predicate.value.startswith("urn:deepweave:books:")}
    return Content({*quads, *saved}, view, values)


def faults_and_pages(folder: Path) -> tuple[list[object], set[str]]:
    """Unlike a command, this finishes nothing that was left."""
    workspace = Workspace(folder / ".deepweave")
    if not Store.exists(workspace.settings):
        return [], set()
    faults = workspace.check().faults
    with Store(workspace.settings).reading() as reader:
        return faults, {capture.file for entry in Ledger(reader).entries() for capture in entry.captures}


class Job:
    """A command, the folder as it is before, and what undisturbed runs make of it."""

    def __init__(
        self, before: list[list[object]], words: list[object], scratch: Path, folder: Path, disk: Path | None
    ) -> None:
        self.words, self.folder, self.disk, self._prepared = words, folder, disk, scratch
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        shutil.copy(scratch.parent / "sources.toml", folder)
        for earlier in before:
            self.run(earlier)
        shutil.copytree(folder, scratch)
        self._pages = self.checked_pages()
        self.marks = self.run(words).marks
        self._once = self.content()

    @cached_property
    def _twice(self) -> Content:
        """A command that is killed in its last moments has done its work."""
        self.reset()
        self.run(self.words)
        self.run(self.words)
        return self.content()

    @cached_property
    def values_with_other(self) -> list[set[str]]:
        """After the other ingest and this command, in either order."""
        values = []
        for order in ((self.words, OTHER), (OTHER, self.words)):
            self.reset()
            for words in order:
                self.run(words)
            values.append(self.content().values)
        return values

    def reset(self) -> None:
        shutil.rmtree(self.folder)
        shutil.copytree(self._prepared, self.folder)

    def run(self, words: list[object]) -> Command:
        command = Command(words, self.folder)
        assert command.status() == 0, f"{words[0]} failed: {command.errors()}"
        return command

    def content(self) -> Content:
        return apart(content_of, self.folder)

    def checked_pages(self) -> set[str]:
        faults, pages = apart(faults_and_pages, self.folder)
        assert not faults, faults[:3]
        return pages

    def under_way(self, chance: random.Random) -> Command:
        """The command at a random moment: each stretch between two marks is as likely as another."""
        while True:
            self.reset()
            mark, (start, end) = chance.choice(list(enumerate(pairwise(self.marks))))
            command = Command(self.words, self.folder)
            if command.reaches(mark, chance.uniform(0, end - start)):
                return command

    def recover(self, command: Command) -> None:
        assert "Traceback" not in command.errors() and "unexpected" not in command.errors(), command.errors()
        assert not command.strays(), f"processes are left: {command.strays()}"
        assert not (lost := (self._pages | command.acknowledged) - self.checked_pages()), f"lost: {lost}"
        self.run(self.words)
        if self.words == HARVEST:
            self.checked_pages()
            gzip.decompress((self.folder / "pages.warc.gz").read_bytes())
        # A page that is fetched again is a further capture.
        part = attrgetter("view" if self.words == HARVEST else "whole")
        if (now := part(self.content())) != part(self._once):
            assert_among(now, [part(self._once), part(self._twice)])


def assert_among(content: set[str], wanted: list[set[str]]) -> None:
    assert content in wanted, f"it differs in {sorted(min((content ^ each for each in wanted), key=len))[:4]}"
