import csv
import json

import pytest

from deepweave.workspace import csv_lines, json_line, one_line

HOSTILE = "a\x1b[2J\x9b31m\u202e\r\udc80b"


@pytest.mark.parametrize("formula", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", "\r=1", " =1", ["=1", "x"]])
def test_no_cell_is_a_formula(formula):
    ((cell,),) = csv.reader(csv_lines([[formula]]))
    assert cell.startswith("'")


def test_numbers_and_text_are_left_alone():
    row = [-2.5, "-3", None, 'say "a, b"', ["Ann", "Bo"]]
    assert list(csv.reader(csv_lines([row]))) == [["-2.5", "-3", "", 'say "a, b"', "Ann; Bo"]]


def test_no_format_carries_a_terminal_escape():
    for line in (one_line(HOSTILE), json_line(HOSTILE), *csv_lines([[HOSTILE]])):
        assert line.rstrip("\r\n").isprintable()
    assert json.loads(json_line(HOSTILE)) == HOSTILE
