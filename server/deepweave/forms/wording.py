"""What labels, names and options say, without the words around it."""

from __future__ import annotations

import re
from collections.abc import Callable

from deepweave.forms.cues import cues_in, is_only, opens_with, trimmed
from deepweave.forms.model import Field, Option
from deepweave.forms.viewpoints import name_parts

AROUND = ("search", "filler", "any", "limit")
_MOST_WORDS = 4
_COUNT = re.compile(r"\s?[(\[][\d.,\s]+[)\]]$")  # of the results that an option would leave
# A label's number, a hint in brackets, or an alternative.
_ASIDE = re.compile(r"^\d+[.)] | ?[(\[][^)\]]*[)\]]?|/.*| or .*", re.IGNORECASE)
_ORNAMENT = re.compile(r"^(?:[-–—»·.: ]|>(?! ?\W?\d))+|(?<![-–—>»·.: ])[-–—>»·.: ]+$")

IsKnown = Callable[[str], bool]


def names_attributes(field: Field, is_known: IsKnown, is_one_box: bool) -> bool:
    """As in "Search by: Keyword, Title, Author"."""
    texts = [option.text for option in field.options]
    known = sum(
        is_known(bare_label(text)) or (is_only(text, *AROUND) and "search" in cues_in(text)) for text in texts
    )
    return known >= max(1 if is_one_box else 2, len(texts) / 3)


def unhedged(option: str) -> str:
    """Without the "only" of "In stock only"."""
    return " ".join(word for word in option.split() if "only" not in cues_in(word))


def choices_of(field: Field) -> list[Option]:
    """The options that choose something, without their counts and ornaments."""
    return [option for place, option in enumerate(_tidied(field)) if not _is_prompt(option, place)]


def blank_of(field: Field) -> Option | None:
    """The option that chooses nothing."""
    return next((option for place, option in enumerate(_tidied(field)) if _is_prompt(option, place)), None)


def _tidied(field: Field) -> list[Option]:
    return [each._replace(text=_ORNAMENT.sub("", _COUNT.sub("", each.text))) for each in field.options]


def _is_prompt(option: Option, place: int) -> bool:
    """Only the first may merely open with "all" or the like: "All-wheel drive" does choose."""
    text, is_number = option.text, any(map(str.isdigit, option.text))
    is_first = place == 0 and (opens_with(text, "any") or (option.value in ("0", "-1") and not is_number))
    return not option.value or is_first or (not is_number and is_only(text, "any"))


def bare_label(text: str) -> str:
    """Nothing for a sentence, or for a list of things that one may type."""
    label = trimmed(_ASIDE.sub("", text), *AROUND)
    is_short = len(label.split()) <= _MOST_WORDS and "," not in label and any(map(str.isalpha, label))
    return label if is_short else ""


def name_words(field: Field, keywords: frozenset[str]) -> list[str]:
    """Frameworks put the path of a field's containers before its name."""
    own = re.split(r"[$:](?!.{0,200}\])", field.name or field.controls[0].get("id"))[-1]
    return [word for part in name_parts(own, keywords) for word in re.findall(r"[^\W\d]{2,}", part.lower())]
