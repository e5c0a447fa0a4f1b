"""The reference in docs/commands.md is the commands' own help. Run this file to write it anew."""

from pathlib import Path

from click.testing import CliRunner

from deepweave.cli import app

MANUAL = Path(__file__).parents[2] / "docs" / "commands.md"
HEADING = "## Reference\n"


def commands(group):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from ([name, *words] for words in commands(command))
        else:
            yield [name]


def reference():
    blocks = []
    for words in commands(app):
        result = CliRunner().invoke(app, [*words, "--help"], prog_name="deepweave", terminal_width=100)
        blocks.append(f"\n### {' '.join(words)}\n\n```text\n{result.output}```\n")
    return "".join(blocks)


def test_the_reference_is_current():
    assert MANUAL.read_text("utf-8").partition(HEADING)[2] == reference(), f"run: python {__file__}"


if __name__ == "__main__":
    MANUAL.write_text(MANUAL.read_text("utf-8").partition(HEADING)[0] + HEADING + reference(), "utf-8")
