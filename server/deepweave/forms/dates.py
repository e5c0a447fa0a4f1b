"""How a form wants a date: in one box in some spelling, or over fields for its day, month and year."""

from __future__ import annotations

import re
from collections.abc import Sequence
from datetime import date

from deepweave.forms.cues import DATE_PARTS, cues_in
from deepweave.forms.model import Field, Option
from deepweave.forms.wording import choices_of
from deepweave.values import Hints, Kind, is_year, read_column

YEAR_ONLY = "{0.year}"

_ISO = "{0:%Y-%m-%d}"
_TYPED = {"date": _ISO, "month": "{0:%Y-%m}"}
_DESCRIPTIONS = ("placeholder", "data-date-format", "data-format", "title", "aria-label", "value")
# The initials of day, month and year in many languages. "jj" is a French day, and "jjjj" a German year.
_PART = r"(?:[yajrгå]{4}|m{1,3}|мм|dd?|tt|jj|gg|дд|yy|aa|rr|гг)"
_MASK = re.compile(rf"(?<!\w)({_PART})([-./ ]?)({_PART})(?:\2({_PART}))?(?!\w)", re.IGNORECASE)
_EXAMPLE = re.compile(r"(?<!\d)(\d\d?|\d{4})([-./])(\d\d?)\2(\d{4}|\d\d?)(?!\d)")
_FROM_ZERO = list(map(str, range(12)))
_MONTH_NAMES = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


def stated_spelling(field: Field, hints: Hints) -> str | None:
    """The pattern that the field's type, a mask such as "TT.MM.JJJJ" or an example shows, for `spelled`."""
    if field.type in _TYPED:
        return _TYPED[field.type]
    texts = [field.label, field.heading, *map(field.controls[0].get, _DESCRIPTIONS)]
    for mask in (found for text in texts for found in _MASK.finditer(text.lower())):
        parts = [part for part in (mask[1], mask[3], mask[4]) if part]
        codes = [_code(part, is_german="tt" in parts or "dd" in parts) for part in parts]
        if len(set(codes)) == len(codes) and {"{0:%Y}", "{0:%y}"} & set(codes) and len(mask[0]) > 4:
            return mask[2].join(codes)
    if example := next(filter(None, map(_EXAMPLE.search, texts)), None):
        first, mark, second, last = example.groups()
        if len(first) == 4:
            return _ISO.replace("-", mark)
        is_day_first = int(first) > 12 or (int(second) <= 12 and (mark == "." or _order(hints) == "dmy"))
        return (
            "{0:"
            + mark.join([*(("%d", "%m") if is_day_first else ("%m", "%d")), "%Y" if last[2:] else "%y"])
            + "}"
        )
    return None


def spelling_of(field: Field, hints: Hints, is_whole_years: bool) -> str:
    """Where the form does not say, whole years go as years, and days as the page's country writes them."""
    if stated := stated_spelling(field, hints):
        return stated
    control = field.controls[0]
    says_date = re.search(r"dat[eauo]|fecha", f"{field.label} {field.name}", re.IGNORECASE)
    says_year = "year" in cues_in(field.label, field.heading, field.name, control.get("placeholder"))
    is_short = (
        field.type == "number" or control.get("maxlength") == "4" or is_year(control.get("placeholder"))
    )
    if says_year or is_short or (is_whole_years and not says_date):
        return YEAR_ONLY
    mark = "." if (hints.language or "")[:2] in ("de", "pl", "ru", "cs", "fi", "nb", "tr", "uk") else "/"
    return {"dmy": f"{{0:%d{mark}%m{mark}%Y}}", "mdy": "{0:%m/%d/%Y}"}.get(_order(hints), _ISO)


def spelled(day: date, spelling: str) -> str:
    return spelling.format(day, _MONTH_NAMES[day.month - 1])


def parts_asked(field: Field, hints: Hints) -> tuple[str, ...]:
    """Which of day, month and year the field holds, if it holds only some."""
    options = _offered(field)
    if not options:
        names = (field.controls[0].get("placeholder"), field.label, field.name)
        named = next(filter(None, (cues_in(name).intersection(DATE_PARTS) for name in names)), set())
        return tuple(named) if len(named) == 1 and field.type in ("text", "number", "tel") else ()
    texts = tuple(option.text for option in options[:40])
    if [text.lstrip("0") for text in texts] == [str(day) for day in range(1, 32)]:
        return ("day",)
    if len(texts) == 12 and _month_of(texts[0], hints) == 1 and _month_of(texts[-1], hints) == 12:
        return ("month",)
    if all(map(is_year, texts)):
        return ("year",)
    return ("month", "year") if all(len(_date_of(text, hints)) == 7 for text in texts[:3]) else ()


def part_value(field: Field, day: date, hints: Hints) -> str | None:
    """What to put in a field that holds part of a date; None if it does not offer that."""
    parts, options = parts_asked(field, hints), _offered(field)
    number: int = getattr(day, parts[0])
    if not options:
        return f"{number:02}"
    if parts in (("day",), ("month",)):
        return options[number - 1].value

    def is_it(option: Option) -> bool:
        return _date_of(option.text, hints) == day.isoformat()[: 4 if parts == ("year",) else 7]

    return next((option.value for option in options if is_it(option)), None)


def _offered(field: Field) -> Sequence[Option]:
    """Scripts count months from 0, which is elsewhere the value of "any"."""
    return field.options if [each.value for each in field.options] == _FROM_ZERO else choices_of(field)


def _code(part: str, is_german: bool) -> str:
    if part[0] in "mм":
        return {1: "{0.month}", 2: "{0:%m}", 3: "{1}"}[len(part)]
    if len(part) == 4:
        return "{0:%Y}"
    if part[0] in "dtgд" or (part == "jj" and not is_german):
        return "{0:%d}" if len(part) == 2 else "{0.day}"
    return "{0:%y}"


def _order(hints: Hints) -> str:
    return {"2001-02-03": "dmy", "2001-03-02": "mdy"}.get(_date_of("03/02/2001", hints), "")


def _month_of(text: str, hints: Hints) -> int | None:
    if digits := re.fullmatch(r"(\d\d?)\s?[月월]?", text):
        return int(digits[1])
    return int(_date_of(f"15 {text} 2001", hints)[5:7] or 0)


def _date_of(text: str, hints: Hints) -> str:
    reading = read_column(Kind.DATE, [text], hints)[0]
    return str(reading.value) if reading else ""
