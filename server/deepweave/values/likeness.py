"""How much a short text looks like people's names."""

from __future__ import annotations

import math
import re
from functools import lru_cache
from typing import NamedTuple

from deepweave.values.lexicon import is_unspaced
from deepweave.values.name_words import is_given_name, is_initials, is_listed, lists_of, word_list
from deepweave.values.people import split_people

_LONGEST = 400
_MOST_WORDS = 6
_SURNAME_ENDINGS = (
    *("son", "sen", "ski", "sky", "ska", "wicz", "mann", "berg", "stein", "ov", "ova", "ez", "ini"),
    *("ов", "ова", "ский", "ин"),
)
_DOT_BEFORE_WORD = re.compile(r"\.(?=[^\W\d_]{2})")
_is_name_word = re.compile(r"[^\W\d_]+(?:[-'’.][^\W\d_]+)*\.?").fullmatch
_is_gaelic = re.compile("Ma?c[A-Z]|O['’][A-Z]").match
# Before any bracket, a sign that no name has and that is neither a year nor the "2" of "and 2 more".
_shows_no_credit = re.compile(
    r"[^(\[（【〔]*?(?:[!$€£%#@=_*™®©]|:(?<![Bb]y:) \w|\d(?<!\d\d)\d?\d?(?!\d| more| other))"
).match
_has_foreign_sign = re.compile(r"[\d:!?$€£%#@=_*+™®©]").search


def person_likeness(text: str) -> float:
    """Near 1 for one or more people's names, near 0 for a title, a company or a phrase."""
    return _likeness(text) if len(text) <= _LONGEST else 0.0


@lru_cache(maxsize=1 << 14)
def _likeness(text: str) -> float:
    people = () if _shows_no_credit(text) else split_people(text)
    if not people or any(map(_has_foreign_sign, people)):
        return 0.0
    # A geometric mean, because one part that is no name spoils the whole: "John Wiley & Sons".
    return float(math.prod(map(_name_likeness, people)) ** (1 / len(people)))


def _name_likeness(name: str) -> float:
    odds = _east_asian_odds(name) if is_unspaced(name[0]) else _odds(name)
    return 1 / (1 + math.exp(-odds))


class _Word(NamedTuple):
    is_initials: bool
    is_particle: bool
    is_honorific: bool  # a title or a suffix
    is_given: bool
    is_known: bool  # as a given name or a surname
    ends_like_surname: bool
    oddness: float  # how much it speaks against a name, in log odds


@lru_cache(maxsize=1 << 14)
def _word(word: str) -> _Word:
    lists, initials, given = lists_of(word), is_initials(word), is_given_name(word)
    known = given or is_listed(word.rpartition("-")[2], "surnames")
    oddness = 3.0 * (word.isascii() and not _is_name_word(word))
    if not known:
        oddness += 3.5 * ("ordinary" in lists) + 1.0 * _ends_like_noun(word)
    is_particle = "particles" in lists and not given and not initials
    is_honorific = not initials and ("titles" in lists or "suffixes" in lists)
    ending = not known and _ends_like_surname(word)
    return _Word(initials, is_particle, is_honorific, given, known, ending, oddness)


def _odds(name: str) -> float:
    """Log odds, from the shape of a name and the words in it."""
    spelled = _DOT_BEFORE_WORD.sub(". ", name).replace(",", " ").split()  # "J.K.Rowling"
    if len(spelled) > _MOST_WORDS + 2:
        return -6.0
    is_inverted = "," in name
    last = 0 if is_inverted else len(spelled) - 1
    full: list[_Word] = []
    initials, has_particle, has_honorific = [], False, False
    odds = -1.0 * name.islower()
    for place, text in enumerate(spelled):
        word = _word(text)
        if word.is_particle and (place != last or text.islower()):
            has_particle = True
        elif word.is_honorific:
            has_honorific = True
        elif word.is_initials:
            initials.append(text)
        else:
            full.append(word)
            odds -= word.oddness + 2.5 * (text.islower() and not name.islower())
            odds -= 1.0 * (text.isupper() and len(text) > 2 and not word.is_known and not name.isupper())
    if not full:
        return -3.0
    *_, given, known, endings, _ = zip(*full, strict=True)
    odds += {1: -2.0, 2: -0.5, 3: -0.9, 4: -1.8}.get(len(full) + len(initials), -3.0)
    odds += 2.4 if given[0] or (is_inverted and any(given)) else 0.8 * any(given)
    odds += 1.3 * (sum(known) > any(given) or any(endings))
    if initials:
        odds += 2.4 if "." in "".join(initials) else 0.7 * any(text not in "AI" for text in initials)
    odds += 0.8 * is_inverted + 1.2 * has_honorific + 0.4 * has_particle
    return odds - 2.0 * (_word(spelled[0]).is_particle and not is_inverted)  # or an article: "Der", "La"


def _ends_like_surname(word: str) -> bool:
    return bool(_is_gaelic(word)) or word.lower().endswith(_SURNAME_ENDINGS)


def _ends_like_noun(word: str) -> bool:
    return word.lower().endswith(("tion", "tions", "ing", "ment", "ics", "ity", "ware", "ology", "'s", "’s"))


def _east_asian_odds(name: str) -> float:
    """A listed surname and a given name of up to three characters, or a foreign name with its dot."""
    letters = name.replace(" ", "")
    if re.fullmatch(r"\w{1,8}(?:[・·]\w{1,9}){1,2}", letters):
        return 0.8
    surname = next((n for n in (3, 2, 1) if letters[:n] in word_list("surnames") and len(letters) > n), 0)
    if surname and len(letters) - surname <= min(surname + 1, 3) and letters[-1] not in "社店局司館馆":
        return 2.0
    return 0.0 if re.fullmatch(r"\w{1,3} \w{1,3}", name) else -2.5
