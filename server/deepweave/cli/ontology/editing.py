"""The commands that change an ontology, and the one that only checks it."""

from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Exit, Option, Typer

import deepweave
from deepweave.cli.options import Config, DomainName, Store, settings_of

if TYPE_CHECKING:
    from deepweave.evolution.execution import Outcome
    from deepweave.workspace.editing import Edits

app = Typer()

Waivable = StrEnum("Waivable", "aliases synonymy dependence records")
VerdictFormat = StrEnum("VerdictFormat", "text json")

Name = Annotated[str, Argument(metavar="ATTRIBUTE", help="The attribute's name.")]
File = Annotated[str, Argument(metavar="FILE", help="An ontology in Turtle or RDF/XML.")]
Despite = Annotated[
    list[Waivable] | None, Option("--despite", help="Go ahead although this check fails. It can be repeated.")
]
DryRun = Annotated[bool, Option("--dry-run", help="Only run the checks, and show what would change.")]
Remove = Annotated[bool, Option("--remove", help="Remove them. They are then not learned again.")]


def _texts(name: str, help: str) -> object:
    return Option(name, metavar="TEXT", help=f"{help} It can be repeated.")


def _workspace(context: Context, config: Path | None, store: Path | None) -> "deepweave.Workspace":
    return deepweave.Workspace(settings=settings_of(context, config, store=store))


def _run(
    workspace: "deepweave.Workspace",
    despite: list[Waivable] | None,
    dry_run: bool,
    edit: Callable[["Edits"], "Outcome"],
) -> None:
    from deepweave.cli.ontology.verdicts import run_edit

    raise Exit(run_edit(workspace, despite or [], dry_run, edit))


@app.command("import")
def import_(
    context: Context,
    file: File,
    despite: Despite = None,
    dry_run: DryRun = False,
    store: Store = None,
    config: Config = None,
) -> None:
    """Make a file the next version of its domain, or the first."""
    _run(_workspace(context, config, store), despite, dry_run, lambda edits: edits.import_file(file))


@app.command()
def check(
    context: Context,
    file: File,
    against: Annotated[
        str | None,
        Option(metavar="FILE", help="The version before it. By default the store's, or the built-in one."),
    ] = None,
    despite: Despite = None,
    strict: Annotated[
        bool, Option("--strict", help="Fail also if a check cannot run, as without Java.")
    ] = False,
    format: Annotated[
        VerdictFormat, Option("--format", "-f", help="How to print the report.")
    ] = VerdictFormat.text,
    store: Store = None,
    config: Config = None,
) -> None:
    """Run the checks on a file, and change nothing.

    The exit status is 0 if it passes, 1 if it does not, and 2 if it cannot be checked.
    """
    from deepweave.cli.ontology.verdicts import run_check

    raise Exit(run_check(_workspace(context, config, store), file, against, despite or [], strict, format))


@app.command()
def rollback(
    context: Context,
    name: DomainName,
    version: Annotated[int, Argument(metavar="VERSION", help="The number of the version to go back to.")],
    dry_run: DryRun = False,
    store: Store = None,
    config: Config = None,
) -> None:
    """Add a version equal to an earlier one, and restore its annotations."""
    _run(_workspace(context, config, store), None, dry_run, lambda edits: edits.rollback(name, version))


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

    _run(_workspace(context, config, store), despite, dry_run, edit)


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
    _run(
        _workspace(context, config, store), despite, dry_run, lambda edits: edits.rename(name, attribute, to)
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
    _run(
        _workspace(context, config, store), despite, dry_run, lambda edits: edits.merge(name, attribute, into)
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

    _run(_workspace(context, config, store), despite, dry_run, edit)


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
    _run(_workspace(context, config, store), despite, dry_run, lambda edits: edits.retire(name, attribute))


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

    _run(_workspace(context, config, store), despite, dry_run, edit)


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

    _run(_workspace(context, config, store), despite, dry_run, edit)


@app.command()
def rules(
    context: Context,
    name: DomainName,
    file: Annotated[str | None, Argument(metavar="[FILE]", help="SHACL shapes to add.")] = None,
    remove: Annotated[
        list[str] | None, Option("--remove", metavar="RULE", help="The name of a rule to remove.")
    ] = None,
    despite: Despite = None,
    dry_run: DryRun = False,
    store: Store = None,
    config: Config = None,
) -> None:
    """Add or remove SHACL rules of your own, or print them."""
    workspace = _workspace(context, config, store)
    if file or remove:
        _run(workspace, despite, dry_run, lambda edits: edits.set_rules(name, file, remove=remove or ()))
    from deepweave.cli.ontology.verdicts import print_rules

    print_rules(workspace.ontology(name))


@app.command()
def pin(context: Context, name: DomainName, store: Store = None, config: Config = None) -> None:
    """Make every change that ingest learns wait for approval."""
    from deepweave.cli.messages import say

    _workspace(context, config, store).edits.pin(name)
    say(f"{name} is pinned: what ingest learns now waits in `deepweave ontology proposals`.")


@app.command()
def unpin(context: Context, name: DomainName, store: Store = None, config: Config = None) -> None:
    """Let ingest apply well-supported changes again."""
    from deepweave.cli.messages import say

    _workspace(context, config, store).edits.unpin(name)
    say(f"{name} is not pinned: ingest applies well-supported aliases and instances.")
