from click.testing import CliRunner

from deepweave.cli import app


def test_a_folder_that_is_there_is_left_alone(tmp_path):
    readme = tmp_path / "samples/README.md"
    assert CliRunner().invoke(app, ["examples", str(readme.parent)]).exit_code == 0
    readme.write_text("my notes")
    assert "is already there" in str(CliRunner().invoke(app, ["examples", str(readme.parent)]).exception)
    assert readme.read_text() == "my notes"


def test_the_help_leads_to_the_examples_and_cuts_no_summary():
    commands = CliRunner().invoke(app, ["--help"]).output.partition("Commands:")[2]
    assert "run: deepweave examples" in commands
    assert "..." not in commands
