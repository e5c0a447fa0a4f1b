"""The reference in docs/commands.md is the commands' own help. Run this file to write it anew."""

from pathlib import Path

from typer.main import get_command
from typer.testing import CliRunner

from deepweave.cli import app

MANUAL = Path(__file__).parents[2] / "docs" / "commands.md"
HEADING = "## Reference\n"


def reference():
    blocks = []
    for name in get_command(app).commands:
        result = CliRunner().invoke(app, [name, "--help"], prog_name="deepweave", terminal_width=100)
        blocks.append(f"\n### {name}\n\n```text\n{result.output}```\n")
    return "".join(blocks)


def test_the_reference_is_current():
    assert MANUAL.read_text("utf-8").partition(HEADING)[2] == reference(), f"run: python {__file__}"


if __name__ == "__main__":
    MANUAL.write_text(MANUAL.read_text("utf-8").partition(HEADING)[0] + HEADING + reference(), "utf-8")
