"""An attribute's name, from a label that pages or users give it."""

from __future__ import annotations

import re
from collections.abc import Container
from itertools import count

from deepweave.ontology import split_humps

_WORD = re.compile(r"[^\W_]+")
_MOST_WORDS = 4


def attribute_name(label: str) -> str:
    """ "Date of issue" gives `dateOfIssue`. A label without a letter gives `value`."""
    words = _WORD.findall(split_humps(label.replace("#", " number")))
    while words and not words[0][0].isalpha():
        words.pop(0)
    first, *rest = words[:_MOST_WORDS] or ["value"]
    return "".join(_WORD.findall(first.lower() + "".join(word.capitalize() for word in rest)))


def free_name(name: str, taken: Container[str]) -> str:
    """The name, numbered if it is taken."""
    return next(free for n in count(1) if (free := f"{name}{n}" if n > 1 else name) not in taken)
