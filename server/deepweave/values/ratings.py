"""Ratings and percentages: numbers with a scale of their own."""

from __future__ import annotations

import re
from decimal import Decimal

from deepweave.values.numerals import Number, has_minus, match_signed

STARS = r"(?:[★⭐]\ufe0f? ?){0,9}[★⭐☆]\ufe0f?(?: ?½)?(?: ?☆){0,9}"
_STAR_WORD = (
    r"(?:stars?|sterne?n?|étoiles?|estrellas?|estrelas?|stelle|sterren|stjärnor|gwiazd\w*|звезд\w*)\b"
)
_OUT_OF = re.compile(
    rf""" (?: [ ]?{_STAR_WORD})?
          (?: (?P<sure>[ ]?/[ ]?|[ ]out[ ]of[ ]) | [ ](?:of|von|sur|de|su|van|av|af|ud[ ]af|z|na|из|trên)[ ] )
          (?P<best>5|10|100) (?:[.,]0)? (?![.,/]?\d|[^\W\d分点]) (?P<stars>[ ]{_STAR_WORD})?
        | [ -]?(?:{_STAR_WORD}|[★⭐](?![★⭐☆]))""",
    re.VERBOSE | re.IGNORECASE,
)
_BEST_FIRST = re.compile(r"5つ星のうち ?(?=\d)")
_is_score = re.compile(r"\d{1,3}(?:[.,]\d\d?)?").fullmatch
_PERCENT = re.compile(r" {0,2}%| (?:percent|per cent|prozent)\b", re.IGNORECASE)


def match_rating(text: str, position: int, floor: int) -> Number | None:
    """The score of the rating that begins at a position, spanning the whole rating."""
    if best := _BEST_FIRST.match(text, position):
        score = match_signed(text, best.end(), floor)
        return score and score._replace(start=position)
    score = match_signed(text, position, floor)
    found = score and _OUT_OF.match(text, score.end)
    if not score or not found or not _is_score(text[score.start : score.end]):
        return None
    highest = int(found["best"] or 5)
    if text[position - 1 : position] == "/" or Decimal(score.digits.replace(",", ".")) > highest:
        return None
    if found["best"] and not (found["sure"] or found["stars"] or not score.digits.isdecimal()):
        # "Page 2 of 5" and "1 of 5" are no ratings.
        is_alone = position == 0 and found.end() == len(text) and " of " not in found[0].lower()
        if not is_alone:
            return None
    return score._replace(end=found.end())


def count_stars(stars: str) -> Decimal:
    return Decimal(stars.count("★") + stars.count("⭐")) + (Decimal("0.5") if "½" in stars else 0)


def is_star_rating(stars: str, text: str) -> bool:
    """Stars also decorate: a rating shows a whole scale, or stands alone."""
    size = sum(stars.count(star) for star in "★⭐☆½")
    return size in (5, 10) or (1 < size < 5 and (stars == text or "☆" in stars.lstrip("☆")))


def match_percent(text: str, position: int, floor: int) -> Number | None:
    number = match_signed(text, position, floor)
    if not number:
        return None
    if sign := _PERCENT.match(text, number.end):
        return number._replace(end=sign.end())
    if position > floor and text[position - 1] == "%" and not text[position - 2 : position - 1].isalnum():
        negative = has_minus(text, position - 1, floor)  # Turkish puts the sign first
        return number._replace(start=position - 1 - negative, negative=negative)
    return None
