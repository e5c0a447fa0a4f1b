"""What the commands share: arguments, options, and the settings that these give."""

from collections.abc import Callable, Iterable
from functools import reduce
from pathlib import Path
from typing import Any

from click import (
    BadParameter,
    Choice,
    Command,
    Context,
    Group,
    Parameter,
    argument,
    get_current_context,
    option,
)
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


def together(*decorators: Decorator) -> Decorator:
    """As if they stood above a command in this order."""
    return lambda command: reduce(lambda inner, decorator: decorator(inner), reversed(decorators), command)


def values_by_name(pairs: Iterable[str], example: str) -> dict[str, list[str]]:
    """From arguments of the form ATTRIBUTE=VALUE."""
    values: dict[str, list[str]] = {}
    for pair in pairs:
        name, sign, value = pair.partition("=")
        if not sign:
            raise BadParameter(f"{pair!r} is not ATTRIBUTE=VALUE, as in {example}")
        values.setdefault(name.strip(), []).append(value)
    return values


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
render_option = setting(
    "--render/--no-render", help="Lay the pages out in a browser first, with no network or scripts."
)
details_option = option(
    "--details", is_flag=True, help="Also fetch each record's own page, and merge its fields."
)
config_option = setting(
    "--config", type=Path, metavar="FILE", help="Settings in TOML. By default deepweave.toml."
)
_store_option = setting(
    "--store", metavar="FOLDER|URL", help="The store, or its SPARQL server. By default .deepweave."
)
store_options = together(_store_option, config_option)
