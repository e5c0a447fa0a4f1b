"""The examples command."""

from pathlib import Path

from click import argument

from deepweave.cli.options import Commands

app = Commands()


@app.command()
@argument("folder", type=Path, default="examples", help="Where to put them. By default examples.")
def examples(folder: Path) -> None:
    """Copy the example pages and sites into a folder, to try deepweave on."""
    from shutil import copytree, ignore_patterns

    from deepweave.cli.messages import say
    from deepweave.errors import SettingsError
    from deepweave.resources import EXAMPLES

    if folder.exists():
        raise SettingsError(f"{folder} is already there, and is left as it is. Name a new folder")
    copytree(EXAMPLES, folder, ignore=ignore_patterns("__pycache__"))
    say(f"The examples are in {folder}. Try: deepweave extract {folder / 'books'} --domain books")
