"""Derive deepweave/values/data/cldr.json from the Unicode CLDR data in babel.

Loading these locales through babel costs more than extracting a page; the derived file loads in 2 ms.
Run this after upgrading babel: python benchmarks/derive_cldr.py
"""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from babel import Locale
from babel.core import get_cldr_version, get_global
from babel.localedata import locale_identifiers
from babel.numbers import get_currency_precision

from deepweave.values.folding import fold, level

TARGET = Path(__file__).parent.parent / "server/deepweave/values/data/cldr.json"
LANGUAGES = re.findall(
    r"\w+",
    """en de fr es pt it nl ca pl cs sk sl hr sr sr_Latn bg ru uk ro hu fi sv da nb is et lv lt el tr
    he ar fa hi bn th vi id ms ja zh zh_Hant ko""",
)
REGIONAL = ["en_GB", "en_IN", "de_AT", "es_MX", "fr_CA", "pt_PT", "ar_SY"]  # these add words of their own
SECONDS = {"day": 86400, "hour": 3600, "minute": 60, "second": 1}
MEASURES = re.findall(
    r"\S+",
    """length-kilometer length-meter length-centimeter length-millimeter length-mile mass-kilogram mass-gram
    mass-pound volume-liter volume-milliliter power-kilowatt power-horsepower power-watt digital-gigabyte
    digital-megabyte area-square-meter area-square-foot""",
)
Words = dict[str, dict[str, int]]  # spelling -> language -> meaning


def locales() -> list[Locale]:
    return [Locale.parse(name) for name in LANGUAGES + REGIONAL]


def tidy(spelling: str) -> str:
    return " ".join(level(spelling).split()).removesuffix(".")


def add(words: Words, spelling: str, locale: Locale, meaning: int) -> None:
    """Keep a word as CLDR spells it and, in alphabets where people do so, without its accents."""
    word = tidy(spelling).lower()
    for variant in {word, fold(word)} if len(word) > 3 and word < "\u0400" else {word}:
        if variant:
            words.setdefault(variant, {}).setdefault(locale.language, meaning)


def unit_words(locale: Locale, unit: str) -> Iterator[str]:
    # babel formats units but has no public way to list their spellings
    for width in locale._data["unit_patterns"].get(unit, {}).values():
        for plural, pattern in width.items():
            if plural != "per" and pattern.startswith("{0}"):
                yield pattern.removeprefix("{0}")


def months() -> Words:
    words: Words = {}
    for locale in locales():
        joined = re.search(r"([^\W\x00-\x7f]?)MMMM", locale.date_formats["long"].pattern)  # Hebrew's "in"
        for context in ("format", "stand-alone"):
            for width in ("wide", "abbreviated"):
                for number, name in locale.months[context][width].items():
                    if not name[0].isdigit():
                        add(words, re.sub(r"^(de |d’)", "", name), locale, number)
                    if joined and joined[1] and locale.language == "he":
                        add(words, joined[1] + name, locale, number)
    return words


def date_joiners() -> list[str]:
    """The words inside a date, as in "5 de junio de 2001"."""
    patterns = [p for x in locales() for p in (x.date_formats["long"], x.datetime_skeletons["yMMMM"])]
    return sorted({word for p in patterns for word in re.findall(r"'(\w+)'", p.pattern)})


def durations() -> Words:
    words: Words = {}
    for locale in locales():
        for unit, seconds in SECONDS.items():
            for word in unit_words(locale, f"duration-{unit}"):
                add(words, word, locale, seconds)
    return words


def scales() -> Words:
    """Words such as "million" and "万", with their powers of ten."""
    words: Words = {}
    for locale in locales():
        for width in ("short", "long"):
            for patterns in locale.compact_decimal_formats[width].values():
                for size, pattern in patterns.items():
                    found = re.fullmatch(r"(0+)([^0;]+)", pattern.pattern)
                    if found and int(size) < 10**12:
                        add(words, found[2].replace("'", ""), locale, len(size) - len(found[1]))
    return words


def day_periods() -> dict[str, int]:
    """Words for the halves of the day, with the hours they add, from languages that use a 12-hour clock."""
    periods = {}
    for locale in locales():
        han = locale.language in ("ja", "zh", "ko")
        if han or locale.language in ("es", "vi") or "h" in locale.time_formats["short"].pattern:
            for period, name in locale.day_periods["format"]["abbreviated"].items():
                if period in ("am", "pm") or (han and period.startswith(("morning", "afternoon", "evening"))):
                    periods[tidy(name)] = 0 if period.startswith(("am", "morning")) else 12
    return periods


def currency_of(country: str) -> str | None:
    history = get_global("territory_currencies").get(country, ())
    return next((code for code, _, end, tender in history if tender and end is None), None)


def home_of(language: str) -> str:
    likely = get_global("likely_subtags")
    return str((likely.get(language) or likely[language.split("_")[0]]).split("_")[-1])


def national_locales() -> Iterator[Locale]:
    """Each listed language in each country that has it, and every other country in its main language."""
    known = set(locale_identifiers())
    wanted = {language.split("_")[0] for language in LANGUAGES}
    for name in sorted(known):
        language, country = name.split("_")[0], name.split("_")[-1]
        if re.fullmatch("[A-Z]{2}", country) and (language in wanted or language == language_of(country)):
            yield Locale.parse(name)


def language_of(country: str) -> str:
    return str(get_global("likely_subtags").get(f"und_{country}", "en").split("_")[0])


def habits(locale: Locale) -> list[str | None]:
    """The decimal mark and the order of a date's parts."""
    mark = locale.number_symbols["latn"]["decimal"]
    order = "".join(dict.fromkeys(re.findall("[dMy]", locale.date_formats["short"].pattern))).lower()
    # English pages in countries with a decimal comma use either mark
    return [None if locale.language == "en" and mark == "," else mark, order]


def year_first_languages() -> list[str]:
    """Those whose short dates start with a year of two digits, which could pass for a day."""
    languages = (name for name in locale_identifiers() if "_" not in name)
    return sorted(
        name for name in languages if re.match("yy[^y]", Locale(name).date_formats["short"].pattern)
    )


def currencies() -> dict[str, Any]:
    countries = sorted(get_global("territory_currencies"))
    by_country = {country: code for country in countries if (code := currency_of(country))}
    codes = sorted(set(by_country.values()))
    signs, names, leading = defaultdict(set), defaultdict(set), set()
    english = Locale("en").currency_symbols
    for code in codes:
        signs[tidy(english.get(code, code))].add(code)
    for locale in national_locales():
        if code := currency_of(locale.territory or ""):
            signs[tidy(locale.currency_symbols.get(code, code))].add(code)
            pattern = tidy(locale.currency_formats["standard"].pattern)
            if pattern.startswith("¤") and locale.language == language_of(locale.territory or ""):
                leading.add(code)
    for name in LANGUAGES:
        locale = Locale.parse(name)
        for code in {by_country[home_of(name)], "USD", "EUR"}:
            for word in locale._data["currency_names_plural"].get(code, {}).values():
                names[tidy(word).lower()].add(code)
        for code in codes:  # foreign dollars as each language marks them: "$US", "AU$"
            if "$" in (sign := tidy(locale.currency_symbols.get(code, ""))) and len(sign) > 2:
                signs[sign].add(code)
    return {
        "currency_by_country": by_country,
        "currency_digits": {code: get_currency_precision(code) for code in codes},
        "currency_signs": {
            sign: sorted(found) for sign, found in signs.items() if sign and sign not in codes
        },
        "currency_names": {name: sorted(found) for name, found in names.items()},
        "leading_currencies": sorted(leading - {"EUR"}),  # most of the euro's countries put it last
    }


def derive() -> dict[str, Any]:
    national = list(national_locales())
    conjunctions = {
        re.sub(r"\{\d\}|,", "", locale.list_patterns["standard"]["end"]).strip() for locale in locales()
    }
    measures = {tidy(w).lower() for x in locales() for unit in MEASURES for w in unit_words(x, unit)}
    return {
        "source": f"Derived from Unicode CLDR {get_cldr_version()}, © Unicode, Inc. See cldr-license.txt.",
        "months": months(),
        "date_joiners": date_joiners(),
        "durations": durations(),
        "scales": scales(),
        "day_periods": day_periods(),
        "measures": sorted(word for word in measures if 0 < len(word) <= 10),
        "conjunctions": sorted(conjunctions - {""}),
        "habits": {f"{x.language}-{x.territory}": habits(x) for x in national},
        "country_by_language": {x.language: home_of(x.language) for x in national},
        "language_by_country": {x.territory: language_of(x.territory or "") for x in national},
        "year_first_languages": year_first_languages(),
        **currencies(),
    }


def render() -> str:
    """JSON with one entry a line, so that a new CLDR release makes a readable diff."""

    def dump(value: Any) -> str:
        return json.dumps(value, ensure_ascii=False, sort_keys=True, separators=(",", ":"))

    def table(value: Any) -> str:
        if not isinstance(value, dict):
            return dump(value)
        return "{\n" + ",\n".join(f"{dump(key)}:{dump(value[key])}" for key in sorted(value)) + "\n}"

    return "{\n" + ",\n".join(f"{dump(name)}:{table(value)}" for name, value in derive().items()) + "\n}\n"


if __name__ == "__main__":
    TARGET.write_text(render(), encoding="utf-8")
