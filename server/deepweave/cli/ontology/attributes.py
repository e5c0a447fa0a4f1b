"""The commands that change one attribute."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option, Typer

from deepweave.cli.ontology.editing import Despite, DryRun, run_change, workspace_of
from deepweave.cli.options import Config, DomainName, Store

if TYPE_CHECKING:
    from deepweave.evolution.execution import Outcome
    from deepweave.workspace.editing import Edits

app = Typer()

Name = Annotated[str, Argument(metavar="ATTRIBUTE", help="The attribute's name.")]
Remove = Annotated[bool, Option("--remove", help="Remove them. They are then not learned again.")]


def _texts(name: str, help: str) -> object:
    return Option(name, metavar="TEXT", help=f"{help} It can be repeated.")


@app.command()
def add(
    context: Context,
    name: DomainName,
    attribute: Name,
    kind: Annotated[
        str, Option("--kind", metavar="KIND", help="Such as person, choice, money, integer or date.")
    ] = "text",
    aliases: Annotated[list[str] | None, _texts("--alias", "A label that pages give it.")] = None,
    instances: Annotated[list[str] | None, _texts("--instance", "A known value.")] = None,
    units: Annotated[list[str] | None, _texts("--unit", "A unit of a quantity.")] = None,
    patterns: Annotated[list[str] | None, _texts("--pattern", "A regular expression for its values.")] = None,
    required: Annotated[bool, Option("--required", help="A record without it is invalid.")] = False,
    many: Annotated[bool, Option("--many", help="A record may have several values.")] = False,
    description: Annotated[str, Option(metavar="TEXT", help="What it means.")] = "",
    despite: Despite = None,
    dry_run: DryRun = False,
    store: Store = None,
    config: Config = None,
) -> None:
    """Add an attribute, and fill it in for the stored records."""

    def edit(edits: "Edits") -> "Outcome":
        return edits.add(
            name,
            attribute,
            kind,
            aliases=aliases or (),
            instances=instances or (),
            units=units or (),
            patterns=patterns or (),
            required=required,
            many=many,
            description=description,
        )

    run_change(workspace_of(context, config, store), despite, dry_run, edit)


@app.command()
def rename(
    context: Context,
    name: DomainName,
    attribute: Name,
    to: Annotated[str, Argument(metavar="NEW", help="Its new name.")],
    despite: Despite = None,
    dry_run: DryRun = False,
    store: Store = None,
    config: Config = None,
) -> None:
    """Rename an attribute. The old term stays, deprecated."""
    run_change(
        workspace_of(context, config, store),
        despite,
        dry_run,
        lambda edits: edits.rename(name, attribute, to),
    )


@app.command()
def merge(
    context: Context,
    name: DomainName,
    attribute: Name,
    into: Annotated[str, Argument(metavar="INTO", help="The attribute that takes its words and values.")],
    despite: Despite = None,
    dry_run: DryRun = False,
    store: Store = None,
    config: Config = None,
) -> None:
    """Merge an attribute into another. Its term stays, deprecated."""
    run_change(
        workspace_of(context, config, store),
        despite,
        dry_run,
        lambda edits: edits.merge(name, attribute, into),
    )


@app.command()
def retype(
    context: Context,
    name: DomainName,
    attribute: Name,
    kind: Annotated[str | None, Argument(metavar="[KIND]", help="Its new kind of value.")] = None,
    required: Annotated[
        bool | None, Option("--required/--optional", help="Whether a record must have it.")
    ] = None,
    many: Annotated[bool | None, Option("--many/--single", help="Whether a record may have several.")] = None,
    minimum: Annotated[str | None, Option(metavar="NUMBER|none", help="The lowest valid value.")] = None,
    maximum: Annotated[str | None, Option(metavar="NUMBER|none", help="The highest valid value.")] = None,
    despite: Despite = None,
    dry_run: DryRun = False,
    store: Store = None,
    config: Config = None,
) -> None:
    """Change an attribute's kind of value, or its constraints."""

    def edit(edits: "Edits") -> "Outcome":
        return edits.retype(
            name, attribute, kind, required=required, many=many, minimum=minimum, maximum=maximum
        )

    run_change(workspace_of(context, config, store), despite, dry_run, edit)


@app.command()
def retire(
    context: Context,
    name: DomainName,
    attribute: Name,
    despite: Despite = None,
    dry_run: DryRun = False,
    store: Store = None,
    config: Config = None,
) -> None:
    """Take an attribute out of the records. Its term stays, deprecated."""
    run_change(
        workspace_of(context, config, store), despite, dry_run, lambda edits: edits.retire(name, attribute)
    )


@app.command()
def alias(
    context: Context,
    name: DomainName,
    attribute: Name,
    texts: Annotated[list[str], Argument(metavar="TEXT...", help="Labels that pages give the attribute.")],
    language: Annotated[str, Option(metavar="TAG", help="Their language, such as de.")] = "",
    remove: Remove = False,
    despite: Despite = None,
    dry_run: DryRun = False,
    store: Store = None,
    config: Config = None,
) -> None:
    """Add or remove an attribute's aliases."""

    def edit(edits: "Edits") -> "Outcome":
        if remove:
            return edits.remove_aliases(name, attribute, texts)
        return edits.add_aliases(name, attribute, texts, language)

    run_change(workspace_of(context, config, store), despite, dry_run, edit)


@app.command()
def instance(
    context: Context,
    name: DomainName,
    attribute: Name,
    values: Annotated[list[str], Argument(metavar="VALUE...", help="Known values of the attribute.")],
    spellings: Annotated[list[str] | None, _texts("--spelling", "Another way to write the value.")] = None,
    broader: Annotated[
        str | None, Option(metavar="VALUE", help="What they come under: a model's make.")
    ] = None,
    remove: Remove = False,
    despite: Despite = None,
    dry_run: DryRun = False,
    store: Store = None,
    config: Config = None,
) -> None:
    """Add or remove an attribute's instances."""

    def edit(edits: "Edits") -> "Outcome":
        if remove:
            return edits.remove_instances(name, attribute, spellings or values)
        return edits.add_instances(name, attribute, values, spellings=spellings or (), broader=broader)

    run_change(workspace_of(context, config, store), despite, dry_run, edit)
