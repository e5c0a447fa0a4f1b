"""Whether a currency sign belongs to the number beside it."""

from __future__ import annotations

import re

from deepweave.values.currencies import SIGNS, Sign, Trust
from deepweave.values.lexicon import Word, digit_follows, ends_text
from deepweave.values.numerals import MEASURES, Number, is_recent_year, match_number

NO_CENTS = re.compile(r" ?[.,:] ?[-–—]{1,2}(?!\d)|/-")
# Hundredths, and thousands, that stand where a currency would.
OTHER_UNIT = re.compile(r" ?(?:¢|(?:cents?|centimes?|ct|pence|gr|коп|øre|öre|TEUR|TCHF)\b)", re.IGNORECASE)
has_fraction = re.compile(r"[.,]\d\d?$").search
has_cents = re.compile(r"[.,]\d\d$").search
_looks_like_price = re.compile(r"\d[.,]\d\d$|\d[ ,.']\d{3}").search


def confirms(opening: Word[Sign], closing: Word[Sign]) -> bool:
    """Whether a second sign only says which currency the first was: "$10 USD"."""
    shared = not set(opening.meaning.codes).isdisjoint(closing.meaning.codes)
    return shared and closing.spelling != opening.spelling and closing.spelling[-1].isalpha()


def opens_next(text: str, number: Number, word: Word[Sign]) -> bool:
    """Whether a sign between two numbers belongs to the second."""
    end = word.end + (text.startswith(".", word.end) and word.spelling.isalpha())
    if not digit_follows(text, end):
        return False
    following = match_number(text, end + (text[end] == " "))
    if not following:
        return False
    if word.meaning.trust == Trust.NAME:
        return is_recent_year(number.digits) and word.start > number.end  # "2012 Euro 5"
    if (following.start == end) != (word.start == number.end):
        return following.start == end
    again = SIGNS.after(text, following.end)
    if again and again.spelling == word.spelling and not digit_follows(text, again.end):
        return False
    if has_fraction(number.digits) or text[number.end - 1] in "-–—":
        return False
    if is_recent_year(number.digits) and len(following.digits) > 2:
        return True
    return not _looks_like_price(number.digits) and (word.meaning.leads or _is_priced(text, following))


def _is_priced(text: str, number: Number) -> bool:
    has_own_unit = SIGNS.after(text, number.end) or MEASURES.after(text, number.end)
    return bool(_looks_like_price(number.digits)) and not has_own_unit


def is_convincing(text: str, word: Word[Sign], number: Number) -> bool:
    """Whether a sign that has other meanings is a currency here."""
    trust, leads = word.meaning.trust, word.start < number.start
    if trust in (Trust.SURE, Trust.OPENING) or (trust == Trust.NAME and not leads):
        return True
    shaped = bool(_looks_like_price(number.digits) or NO_CENTS.match(text, number.end))
    is_code = len(word.spelling) == 3
    if trust == Trust.NAME or (not is_code and leads != word.meaning.leads):
        return shaped and trust == Trust.NAME
    opens = min(word.start, number.start) == text.startswith("-")
    alone = opens and ends_text(text, max(word.end, number.end))
    if trust == Trust.WORD:
        return shaped and alone
    size = len(number.digits)
    if word.end == number.start and number.digits[1:2] == " " and not alone:
        return False  # two parts of a model's name: "R9 390"
    if shaped or number.terms[0].scale:
        return not (leads and MEASURES.after(text, number.end))
    if alone:
        return size >= (3 if word.end == number.start else 2)
    return is_code and size >= 3 and not is_recent_year(number.digits)
