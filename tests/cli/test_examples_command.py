from click.testing import CliRunner

from deepweave.cli import app


def test_a_folder_that_is_there_is_left_alone(tmp_path):
    readme = tmp_path / "samples/README.md"
    assert CliRunner().invoke(app, ["examples", str(readme.parent)]).exit_code == 0
    readme.write_text("my notes")
    assert "is already there" in str(CliRunner().invoke(app, ["examples", str(readme.parent)]).exception)
    assert readme.read_text() == "my notes"
