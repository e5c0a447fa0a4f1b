"""What the commands share: arguments, options, and the settings that these give."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from click import Choice, Command, Context, Group, IntRange, Parameter, argument, get_current_context, option
from click.exceptions import Exit

import deepweave

Function = Callable[..., None]
Decorator = Callable[[Function], Function]


class Commands(Group):
    """Lists its commands in the order of their definition."""

    def add_command(self, cmd: Command, name: str | None = None) -> None:
        cmd.short_help = (cmd.help or "").partition("\n")[0]  # click would cut it short rather than wrap it
        super().add_command(cmd, name)

    def include(self, other: Group) -> None:
        self.commands.update(other.commands)

    def list_commands(self, ctx: Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:  # for which click's status is 1
            raise Exit(130) from None


def format_option(names: str, help: str, default: bool = True) -> Decorator:
    """The default, if there is one, is the first of the names."""
    choices = names.split()
    first = choices[0] if default else None
    return option("--format", "-f", type=Choice(choices), default=first, show_default=default, help=help)


def setting(*names: str, **attributes: Any) -> Decorator:
    """An option that overrides the setting of its name. The command gets it through `current_settings`."""

    def keep(context: Context, parameter: Parameter, value: object) -> None:
        if value is not None:
            given_settings()[parameter.name] = value

    return option(*names, default=None, expose_value=False, callback=keep, **attributes)


def given_settings() -> dict[str, Any]:
    return get_current_context().ensure_object(dict)


def current_settings() -> "deepweave.Settings":
    overrides = given_settings().copy()
    return deepweave.load_settings(overrides.pop("config", None), **overrides)


def current_workspace() -> "deepweave.Workspace":
    return deepweave.Workspace(settings=current_settings())


def store_options(command: Function) -> Function:
    return _store_option(config_option(command))


domain_name_argument = argument("name", help="The domain's name.")
pages_argument = argument(
    "pages",
    nargs=-1,
    required=True,
    metavar="PAGE...",
    help="HTML, MHTML, WARC or .gz files, folders, globs or addresses; - for stdin.",
)
domain_option = option(
    "--domain",
    "-d",
    metavar="NAME|FILE",
    help="A stored or built-in domain, such as books, or an ontology file.",
)
source_option = option(
    "--source", metavar="NAME", help="The pages' source. By default their host, or folder and template."
)
render_option = setting(
    "--render/--no-render", help="Lay the pages out in a browser first, with no network or scripts."
)
wrapper_option = option(
    "--wrapper", "-w", type=Path, metavar="FILE", help="Read the pages with a wrapper from `learn`."
)
max_pages_option = option(
    "--pages",
    "max_pages",
    type=IntRange(min=1),
    default=1,
    show_default=True,
    metavar="N",
    help="Follow an address's next pages, up to this many in all.",
)
details_option = option(
    "--details", is_flag=True, help="Also fetch each record's own page, and merge its fields."
)
jobs_option = setting(
    "--jobs",
    "-j",
    type=int,
    metavar="N",
    help="Read pages in N processes. By default all cores for a big batch.",
)
scheduler_option = setting("--scheduler", metavar="ADDRESS", help="Read the pages on this Dask cluster.")
config_option = setting(
    "--config", type=Path, metavar="FILE", help="Settings in TOML. By default deepweave.toml."
)
_store_option = setting(
    "--store", metavar="FOLDER|URL", help="The store, or its SPARQL server. By default .deepweave."
)
