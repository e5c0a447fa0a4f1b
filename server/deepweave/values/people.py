"""Splitting a credit into the people it names."""

from __future__ import annotations

import re
from functools import lru_cache

from deepweave.values.lexicon import is_unspaced
from deepweave.values.locales import CLDR
from deepweave.values.name_words import is_given_name, is_initials, is_listed

_ROLE = r"(?:eds?|edt|editors?|authors?|translators?|illustrators?|trans|hrsg|hg)"
_NOT_NAMES = re.compile(
    rf"""[(\[（【〔][^()\[\]（）【】〔〕]*[)\]）】〕]
      | \b(?:et[.]?[ ]al(?:ii)?\b[.]?|u[.][ ]?a[.]|(?:and|&)[ ](?:others|\d+[ ](?:more|others?))\b|и[ ]др[.]?)
      | (?:\b(?:b|d|ca|fl)[.][ ]?)?\b\d{{4}}\??(?:[ ]?[-–][ ]?(?:\d{{4}}\??)?)?[.]?
      | ^(?:(?:edited|written|translated|illustrated)[ ])?by\b:?
      | ,[ ]?{_ROLE}\b[.]?(?=[ ]?(?:[,;]|$)) | [ ]eds?[.]$
      | (?<=[ /／])(?:[编編]?著|主?[编編]|[訳译譯]|他|ほか|等|지음|옮김|외)(?!\w) | [.]{{3}} | …""",
    re.VERBOSE | re.IGNORECASE,
)
_SEPARATOR = re.compile(
    r"[;/|、；／，،•]| [·+] |&(?! ?(?:associates|sons|co|company|partners)\b)", re.IGNORECASE
)
_is_bare_words = re.compile(r"[A-Za-z]+\.?(?: [A-Za-z]+\.?)*(?<!\.)").fullmatch
# "in" and "a" join lists in Slovene and Czech, but far more often stand in a title.
_CONJUNCTIONS = frozenset(CLDR["conjunctions"]) - {"in", "un"} | {"with", "AND", "And", "UND"}
_MARKERS = frozenset([word.lower() for word in _CONJUNCTIONS] + ["by", "et.", "u."])


def split_people(text: str) -> list[str]:
    """The people in a credit, as it spells them, without roles, life dates and "et al."."""
    if _is_bare_words(text) and _MARKERS.isdisjoint(text.lower().split()):
        return [text]
    return list(_split(text))


@lru_cache(maxsize=4096)  # a credit is judged, and then read
def _split(text: str) -> list[str]:
    text = " ".join(_NOT_NAMES.sub(" ", " ".join(text.split())).split())
    people = []
    for listed in _SEPARATOR.split(text):
        groups = _split_at_conjunctions(listed)
        # In "Aho, Sethi and Ullman" the comma is one of the list's.
        in_list = len(groups) > 1 and "," not in groups[-1].strip(" ,")
        for group in groups:
            # Semicolons part people so that commas can stand inside their names.
            is_one = ";" in text and group.count(",") == 1 and not is_given_name(group.split()[0])
            people += [group] if is_one and not in_list else _split_at_commas(group, in_list)
    return [name for person in people if (name := _trim(person))]


def _split_at_conjunctions(text: str) -> list[str]:
    words = text.split()
    groups: list[list[str]] = [[]]
    for i, word in enumerate(words):
        if word not in _CONJUNCTIONS:
            groups[-1].append(word)
        elif len(word) == 1 and not is_unspaced(word) and not _joins_people(groups[-1], words[i + 1 : i + 3]):
            groups[-1].append(word)  # "Ortega y Gasset"
        else:
            groups.append([])
    return [" ".join(group) for group in groups if group]


def _joins_people(before: list[str], after: list[str]) -> bool:
    if len(before) < 2 or len(after) < 2:
        return False
    return not after[0].endswith(",") or before[-2].endswith(",")


def _split_at_commas(text: str, in_list: bool) -> list[str]:
    """Commas part people, except in "Schildt, Herbert" and before "Jr."."""
    parts: list[list[str]] = []  # each with the suffixes that follow it
    for part in filter(None, map(str.strip, text.split(","))):
        if parts and all(is_listed(word, "suffixes") for word in part.split()):
            parts[-1].append(part)
        else:
            parts.append([part])
    bare = [part[0].split() for part in parts]
    is_pair = len(parts) == 2 and not in_list
    people = []
    i = 0
    while i < len(parts):
        size = 2 if i + 1 < len(parts) and _is_inverted(bare[i], bare[i + 1], is_pair) else 1
        people.append(", ".join(piece for part in parts[i : i + size] for piece in part))
        i += size
    return people


def _is_inverted(first: list[str], second: list[str], is_pair: bool) -> bool:
    """Whether two parts are one person's surname and given names."""
    surname, given = (
        [word for word in words if not is_listed(word, "particles") and not is_listed(word, "suffixes")]
        or words
        for words in (first, second)
    )
    if any(map(is_initials, surname)):
        return False
    if all(map(is_initials, given)):
        return True
    starts_given = is_given_name(given[0]) or is_initials(given[0]) or is_listed(given[0], "titles")
    if len(surname) == 1:
        is_han = is_unspaced(surname[0][0]) and len(surname[0]) + len(given[0]) > 4
        return (is_pair and not is_han) or starts_given or is_initials(given[-1])
    if is_given_name(surname[0]) and not is_given_name(given[-1]):
        return False
    if len(given) == 1:
        return is_pair or (starts_given and not is_given_name(surname[0]))
    return is_initials(given[-1]) or (all(map(is_given_name, given)) and not is_given_name(surname[0]))


def _trim(name: str) -> str:
    name = name.strip(" ,:-–")
    last = name.rpartition(" ")[2]
    if last.endswith(".") and len(last) > 3 and not is_initials(last) and not is_listed(last, "suffixes"):
        name = name.rstrip(" .")  # the full stop of a sentence
    return name if any(map(str.isalpha, name)) else ""
