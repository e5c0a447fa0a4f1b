"""The first columns of the tables in docs/python.md, against the code."""

import re
from inspect import signature
from pathlib import Path

import pytest

import deepweave

MANUAL = (Path(__file__).parents[2] / "docs/python.md").read_text("utf-8")


def listed(heading):
    """Each name in the section's first table, with its parameters if it is shown as a call."""
    table = re.search(rf"(?s)^## {heading}\n.*?\n(\|.*?)(\n\n|\Z)", MANUAL, re.MULTILINE)[1]
    cells = " ".join(row.split("|")[1] for row in table.splitlines())
    return dict(re.findall(r"`(\w+)(\([^`]*\))?`", cells))


def test_every_member_of_a_workspace_is_listed():
    public = {name for name in vars(deepweave.Workspace) if not name.startswith("_")}
    assert set(listed("Workspace")) == public - {"store"}  # which is for the package's own parts


@pytest.mark.parametrize(("heading", "owner"), [("Workspace", deepweave.Workspace), ("Names", deepweave)])
def test_calls_are_shown_with_their_parameters(heading, owner):
    shown = {name: re.findall(r"\w+", call) for name, call in listed(heading).items() if call}
    real = {
        name: [each for each in signature(getattr(owner, name)).parameters if each != "self"]
        for name in shown
    }
    assert shown
    assert shown == real
