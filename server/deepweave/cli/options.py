"""The arguments and options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option

import deepweave

if TYPE_CHECKING:
    from deepweave.settings import Settings

RowFormat = StrEnum("RowFormat", "table jsonl csv")

DomainName = Annotated[str, Argument(metavar="NAME", help="The domain's name.")]
Pages = Annotated[
    list[str],
    Argument(
        metavar="PAGE", help="HTML, MHTML, WARC or .gz files, folders, globs or addresses; - for stdin."
    ),
]
Domain = Annotated[
    str | None,
    Option(
        "--domain",
        "-d",
        metavar="NAME|FILE",
        help="A stored or built-in domain, such as books, or an ontology file.",
    ),
]
Source = Annotated[
    str | None,
    Option(
        "--source", metavar="NAME", help="The pages' source. By default their host, or folder and template."
    ),
]
Render = Annotated[
    bool | None,
    Option("--render/--no-render", help="Lay the pages out in a browser first, with no network or scripts."),
]
Wrapper = Annotated[
    Path | None,
    Option(
        "--wrapper", "-w", metavar="FILE", readable=False, help="Read the pages with a wrapper from `learn`."
    ),
]
MaxPages = Annotated[
    int, Option("--pages", metavar="N", min=1, help="Follow an address's next pages, up to this many in all.")
]
Details = Annotated[
    bool, Option("--details", help="Also fetch each record's own page, and merge its fields.")
]
Jobs = Annotated[
    int | None,
    Option(
        "--jobs", "-j", metavar="N", help="Read pages in N processes. By default all cores for a big batch."
    ),
]
Scheduler = Annotated[
    str | None, Option("--scheduler", metavar="ADDRESS", help="Read the pages on this Dask cluster.")
]
Store = Annotated[
    str | None,
    Option("--store", metavar="FOLDER|URL", help="The store, or its SPARQL server. By default .deepweave."),
]
Config = Annotated[
    Path | None, Option("--config", metavar="FILE", help="Settings in TOML. By default deepweave.toml.")
]


def settings_of(context: Context, config: Path | None, **overrides: object) -> "Settings":
    return deepweave.load_settings(config or context.obj, **overrides)
