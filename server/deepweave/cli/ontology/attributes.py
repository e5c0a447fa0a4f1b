"""The commands that change one attribute."""

from typing import TYPE_CHECKING

from click import argument, option

from deepweave.cli.ontology.editing import change_options, run_change
from deepweave.cli.options import Commands, Decorator, domain_name_argument

if TYPE_CHECKING:
    from deepweave.evolution.execution import Outcome
    from deepweave.workspace.editing import Edits

app = Commands()

name_argument = argument("attribute", help="The attribute's name.")
remove_option = option("--remove", is_flag=True, help="Remove them. They are then not learned again.")


def _texts(flag: str, name: str, help: str) -> Decorator:
    return option(flag, name, multiple=True, metavar="TEXT", help=f"{help} It can be repeated.")


@app.command()
@domain_name_argument
@name_argument
@option(
    "--kind",
    default="text",
    show_default=True,
    metavar="KIND",
    help="Such as person, choice, money, integer or date.",
)
@_texts("--alias", "aliases", "A label that pages give it.")
@_texts("--instance", "instances", "A known value.")
@_texts("--unit", "units", "A unit of a quantity.")
@_texts("--pattern", "patterns", "A regular expression for its values.")
@option("--required", is_flag=True, help="A record without it is invalid.")
@option("--many", is_flag=True, help="A record may have several values.")
@option("--description", default="", metavar="TEXT", help="What it means.")
@change_options
def add(
    name: str,
    attribute: str,
    kind: str,
    aliases: tuple[str, ...],
    instances: tuple[str, ...],
    units: tuple[str, ...],
    patterns: tuple[str, ...],
    required: bool,
    many: bool,
    description: str,
    despite: tuple[str, ...],
    dry_run: bool,
) -> None:
    """Add an attribute, and fill it in for the stored records."""

    def edit(edits: "Edits") -> "Outcome":
        return edits.add(
            name,
            attribute,
            kind,
            aliases=aliases,
            instances=instances,
            units=units,
            patterns=patterns,
            required=required,
            many=many,
            description=description,
        )

    run_change(despite, dry_run, edit)


@app.command()
@domain_name_argument
@name_argument
@argument("to", metavar="NEW", help="Its new name.")
@change_options
def rename(name: str, attribute: str, to: str, despite: tuple[str, ...], dry_run: bool) -> None:
    """Rename an attribute. The old term stays, deprecated."""
    run_change(despite, dry_run, lambda edits: edits.rename(name, attribute, to))


@app.command()
@domain_name_argument
@name_argument
@argument("into", help="The attribute that takes its words and values.")
@change_options
def merge(name: str, attribute: str, into: str, despite: tuple[str, ...], dry_run: bool) -> None:
    """Merge an attribute into another. Its term stays, deprecated."""
    run_change(despite, dry_run, lambda edits: edits.merge(name, attribute, into))


@app.command()
@domain_name_argument
@name_argument
@argument("kind", required=False, help="Its new kind of value.")
@option("--required/--optional", default=None, help="Whether a record must have it.")
@option("--many/--single", default=None, help="Whether a record may have several.")
@option("--minimum", metavar="NUMBER|none", help="The lowest valid value.")
@option("--maximum", metavar="NUMBER|none", help="The highest valid value.")
@change_options
def retype(
    name: str,
    attribute: str,
    kind: str | None,
    required: bool | None,
    many: bool | None,
    minimum: str | None,
    maximum: str | None,
    despite: tuple[str, ...],
    dry_run: bool,
) -> None:
    """Change an attribute's kind of value, or its constraints."""

    def edit(edits: "Edits") -> "Outcome":
        return edits.retype(
            name, attribute, kind, required=required, many=many, minimum=minimum, maximum=maximum
        )

    run_change(despite, dry_run, edit)


@app.command()
@domain_name_argument
@name_argument
@change_options
def retire(name: str, attribute: str, despite: tuple[str, ...], dry_run: bool) -> None:
    """Take an attribute out of the records. Its term stays, deprecated."""
    run_change(despite, dry_run, lambda edits: edits.retire(name, attribute))


@app.command()
@domain_name_argument
@name_argument
@argument("texts", nargs=-1, required=True, metavar="TEXT...", help="Labels that pages give the attribute.")
@option("--language", default="", metavar="TAG", help="Their language, such as de.")
@remove_option
@change_options
def alias(
    name: str,
    attribute: str,
    texts: tuple[str, ...],
    language: str,
    remove: bool,
    despite: tuple[str, ...],
    dry_run: bool,
) -> None:
    """Add or remove an attribute's aliases."""

    def edit(edits: "Edits") -> "Outcome":
        if remove:
            return edits.remove_aliases(name, attribute, texts)
        return edits.add_aliases(name, attribute, texts, language)

    run_change(despite, dry_run, edit)


@app.command()
@domain_name_argument
@name_argument
@argument("values", nargs=-1, required=True, metavar="VALUE...", help="Known values of the attribute.")
@_texts("--spelling", "spellings", "Another way to write the value.")
@option("--broader", metavar="VALUE", help="What they come under: a model's make.")
@remove_option
@change_options
def instance(
    name: str,
    attribute: str,
    values: tuple[str, ...],
    spellings: tuple[str, ...],
    broader: str | None,
    remove: bool,
    despite: tuple[str, ...],
    dry_run: bool,
) -> None:
    """Add or remove an attribute's instances."""

    def edit(edits: "Edits") -> "Outcome":
        if remove:
            return edits.remove_instances(name, attribute, spellings or values)
        return edits.add_instances(name, attribute, values, spellings=spellings, broader=broader)

    run_change(despite, dry_run, edit)
