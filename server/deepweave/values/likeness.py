"""How much a short text looks like people's names."""

from __future__ import annotations

import math
import re
from functools import lru_cache

from deepweave.values.lexicon import is_unspaced
from deepweave.values.name_words import is_given_name, is_initials, is_listed, word_list
from deepweave.values.people import split_people

_LONGEST = 400
_MOST_WORDS = 6
_SURNAME_ENDINGS = (
    *("son", "sen", "ski", "sky", "ska", "wicz", "mann", "berg", "stein", "ov", "ova", "ez", "ini"),
    *("ов", "ова", "ский", "ин"),
)
_DOT_BEFORE_WORD = re.compile(r"\.(?=[^\W\d_]{2})")
_is_name_word = re.compile(r"[^\W\d_]+(?:[-'’.][^\W\d_]+)*\.?").fullmatch
_has_foreign_sign = re.compile(r"[\d:!?$€£%#@=_*+™®©]").search


def person_likeness(text: str) -> float:
    """Near 1 for one or more people's names, near 0 for a title, a company or a phrase."""
    return _likeness(text) if len(text) <= _LONGEST else 0.0


@lru_cache(maxsize=1 << 14)
def _likeness(text: str) -> float:
    people = split_people(text)
    if not people or any(map(_has_foreign_sign, people)):
        return 0.0
    # A geometric mean, because one part that is no name spoils the whole: "John Wiley & Sons".
    return float(math.prod(map(_name_likeness, people)) ** (1 / len(people)))


def _name_likeness(name: str) -> float:
    odds = _east_asian_odds(name) if is_unspaced(name[0]) else _odds(name)
    return 1 / (1 + math.exp(-odds))


def _odds(name: str) -> float:
    """Log odds, from the shape of a name and the words in it."""
    spelled = _DOT_BEFORE_WORD.sub(". ", name).replace(",", " ").split()  # "J.K.Rowling"
    if len(spelled) > _MOST_WORDS + 2:
        return -6.0
    is_inverted = "," in name
    last = 0 if is_inverted else len(spelled) - 1
    inner = [w for i, w in enumerate(spelled) if not _is_particle(w) or (i == last and not w.islower())]
    words = [w for w in inner if is_initials(w) or not (is_listed(w, "titles") or is_listed(w, "suffixes"))]
    initials = [word for word in words if is_initials(word)]
    full = [word for word in words if not is_initials(word)]
    if not full:
        return -3.0
    given = [is_given_name(word) for word in full]
    known = [g or is_listed(word.rpartition("-")[2], "surnames") for g, word in zip(given, full, strict=True)]
    unknown = [word for word, is_known in zip(full, known, strict=True) if not is_known]

    odds = {1: -2.0, 2: -0.5, 3: -0.9, 4: -1.8}.get(len(words), -3.0)
    odds += 2.4 if given[0] or (is_inverted and any(given)) else 0.8 * any(given)
    odds += 1.3 * (sum(known) > any(given) or any(map(_ends_like_surname, unknown)))
    odds += 2.4 if any("." in word for word in initials) else 0.7 * any(w not in "AI" for w in initials)
    odds += 0.8 * is_inverted + 1.2 * (len(words) < len(inner)) + 0.4 * (len(inner) < len(spelled))
    odds -= 2.0 * (_is_particle(spelled[0]) and not is_inverted)  # or an article: "Der", "La"
    odds -= 3.5 * sum(is_listed(word, "ordinary") for word in unknown)
    odds -= 3.0 * sum(not _is_name_word(word) for word in full if word.isascii())
    odds -= 1.0 * sum(map(_ends_like_noun, unknown))
    odds -= 1.0 if name.islower() else 2.5 * sum(word.islower() for word in full)
    odds -= 0.0 if name.isupper() else 1.0 * sum(word.isupper() and len(word) > 2 for word in unknown)
    return odds


@lru_cache(maxsize=1 << 13)
def _is_particle(word: str) -> bool:
    return is_listed(word, "particles") and not is_given_name(word) and not is_initials(word)


def _ends_like_surname(word: str) -> bool:
    return bool(re.match("Ma?c[A-Z]|O['’][A-Z]", word)) or word.lower().endswith(_SURNAME_ENDINGS)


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
