"""The locale data, and what a page's hints say about its spelling habits."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from deepweave.values.kinds import Hints

DATA = Path(__file__).parent / "data"
CLDR: dict[str, Any] = json.loads((DATA / "cldr.json").read_bytes())

Meanings = Mapping[str, int]  # what one word means, by language

# Country domains that are sold to anyone, and so say nothing unless used as in "shop.com.co".
_VANITY_DOMAINS = frozenset(["AI", "CC", "CO", "FM", "GG", "IO", "LY", "ME", "SH", "TO", "TV", "WS"])
_LANGUAGE_ALIASES = {"no": "nb", "nn": "nb", "iw": "he", "in": "id"}


class Locale(NamedTuple):
    language: str | None
    countries: tuple[str, ...]  # where the page may be from, likeliest first
    decimal_mark: str | None
    date_order: str | None  # "dmy", "mdy" or "ymd"

    def choose(self, meanings: Meanings) -> int | None:
        """What a word means here: in the page's language, else in English, else in all that have it."""
        for language in (self.language or "en", "en"):
            if language in meanings:
                return meanings[language]
        values = set(meanings.values())
        return values.pop() if len(values) == 1 else None


@lru_cache(maxsize=256)
def locale_of(hints: Hints) -> Locale:
    language, region = _parse_tag(hints.language or "")
    host_country = country_of_host(hints.host or "")
    language = language or CLDR["language_by_country"].get(host_country)
    # English is spelled in too many ways to stand for one country.
    home = None if language == "en" else CLDR["country_by_language"].get(language)
    if "hant" in (hints.language or "").lower():
        home = "TW"  # traditional characters are not the mainland's
    countries = tuple(country for country in (host_country, region, home) if country)
    known = (CLDR["habits"].get(f"{language}-{country}") for country in countries)
    mark, order = next(filter(None, known), ("." if language == "en" else None, None))
    if language == "en" and host_country and f"en-{host_country}" not in CLDR["habits"]:
        mark = order = None  # "en-US" is many a template's default, wherever the shop is
    if re.split("[-_]", (hints.language or "").lower())[0] in CLDR["year_first_languages"]:
        order = "ymd"  # also where the country's main language differs, as Basque does
    return Locale(language, countries, mark, order)


def home_of(currency: str) -> Locale:
    """An ISO 4217 code starts with its country's."""
    return locale_of(Hints(host=f"home.{currency[:2]}"))


def _parse_tag(tag: str) -> tuple[str | None, str | None]:
    language, *rest = re.split("[-_]", tag.strip().lower())
    language = _LANGUAGE_ALIASES.get(language, language)
    region = next((_country(part) for part in rest if len(part) == 2), None)
    return (language if language in CLDR["country_by_language"] else None), region


def country_of_host(host: str) -> str | None:
    *labels, last = host.partition(":")[0].rstrip(".").split(".")
    country = _country(last) if labels else None
    return None if country in _VANITY_DOMAINS and labels[-1] != "com" else country


def _country(code: str) -> str | None:
    code = "GB" if code.lower() == "uk" else code.upper()
    return code if code in CLDR["currency_by_country"] else None
