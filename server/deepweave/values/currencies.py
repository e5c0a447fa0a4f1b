"""Currency signs, codes and names, and the ISO 4217 code that each stands for on a page."""

from __future__ import annotations

from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from deepweave.values.folding import level
from deepweave.values.kinds import Hints
from deepweave.values.lexicon import Lexicon, ends_text
from deepweave.values.locales import CLDR, country_of_host, locale_of


class Trust(StrEnum):
    """How much a sign proves about the number beside it."""

    SURE = "sure"
    NAME = "name"  # follows its amount: "5 euros", but not "Euro 5"
    OPENING = "opening"  # only first in a text: "CA $10", but not "Fresno, CA $10"
    DOUBTFUL = "doubtful"  # has other common meanings: "R 350", "PHP 5"
    WORD = "word"  # nearly always means something else: "TOP 10", "AMD 5600"


class Sign(NamedTuple):
    codes: tuple[str, ...]  # the currencies that use it
    default: str | None  # the one meant where the page does not tell
    trust: Trust

    @property
    def leads(self) -> bool:
        """Whether it usually stands before the amount."""
        return (self.default or self.codes[-1]) in CLDR["leading_currencies"]


# Common spellings that CLDR lacks. Lower case matches any case.
_INFORMAL_SIGNS = {
    "AED": "Dhs, aed",
    "BDT": "Tk",
    "BGN": "BGN, лв",
    "CAD": "C$, CDN, CND, CDN$, CDN $, Cdn$, Cdn $, Can$, CAN$, $ CA, $CAN, $ CAN",
    "CHF": "chf, Fr, SFr, sFr",
    "CNY": "RMB, 元",
    "CZK": "kč, Kc, czk",
    "DKK": "dkk, Dkr",
    "EGP": "E£",
    "EUR": "eur",
    "GBP": "gbp, GB£, UK£, ₤",
    "HRK": "HRK",
    "IDR": "rp",
    "INR": "Rs, rs., RS., ₨, inr, रु",
    "KES": "KSh, KSH",
    "KRW": "원",
    "KWD": "KD",
    "LKR": "Rs, ₨",
    "NOK": "nok, Nkr",
    "NPR": "Rs, ₨",
    "PEN": "S/.",
    "PHP": "Php",
    "PKR": "Rs, ₨",
    "PLN": "zł, zl, pln",
    "RON": "lei",
    "RSD": "din, дин, рсд",
    "RUB": "руб, р",
    "SAR": "SR",
    "SEK": "Skr",
    "SGD": "S$",
    "THB": "บาท",
    "TND": "DT",
    "TRY": "TL",
    "TWD": "元",
    "UAH": "грн",
    "USD": "usd, US $, $ US, U$S, U$",
    "VND": "đ, vnđ, vnd",
    "ILS": 'NIS, ש"ח, ש״ח',
    "AUD": "AU $",
    "NZD": "NZ $",
    "HKD": "HK $, $, 元",
    "MOP": "$, 元",
    "NAD": "$",
    "DOP": "$",
}
_INFORMAL_NAMES = {
    "AED MAD": "dirham, dirhams, درهم",
    "BHD DZD IQD JOD KWD LYD RSD TND": "dinar, dinars, دينار",
    "BRL": "reais",
    "CHF": "franken",
    "CNY": "yuan",
    "DKK ISK NOK SEK": "kroner",
    "INR LKR NPR PKR": "rupees, रुपये",
    "JPY": "yen",
    "ARS CLP COP MXN PHP UYU": "pesos",
    "RUB": "рублей, рубля",
    "SAR QAR OMR": "ريال",
    "SEK": "kronor",
    "THB": "baht",
    "VND": "đồng",
}
_DEFAULTS = {"$": "USD", "£": "GBP", "¥": "JPY", "C$": "CAD", "Rs": "INR", "₨": "INR", "元": "CNY"}
_SURE_LETTERS = frozenset(["kr", "Rs", "RM", "Rp", "rp", "TL", "Tk", "Kc", "zl"])
_DOUBTFUL = frozenset(
    ["R", "Ft", "Fr", "SR", "р", "din", "CAD", "COP", "MAD", "PEN", "PHP", "Php", "RON", "RUB", "SAR", "TRY"]
)
_WORDS = frozenset(
    ["ALL", "AMD", "BAM", "BOB", "BSD", "BTN", "CUP", "CVE", "DOP", "GEL", "MOP", "SCR", "SOS", "STN", "TOP"]
)
_UNITS = frozenset(["KM", "КМ", "KGS", "AWG"])


def _trust(spelling: str) -> Trust:
    if spelling in _DOUBTFUL:
        return Trust.DOUBTFUL
    is_brief = len(spelling) <= 2 and spelling.isascii() and spelling.isalpha()
    return Trust.WORD if spelling in _WORDS or (is_brief and spelling not in _SURE_LETTERS) else Trust.SURE


def _signs() -> dict[str, Sign]:
    users: dict[str, list[str]] = {code: [code] for code in CLDR["currency_digits"]}
    users |= {spelling: list(codes) for spelling, codes in CLDR["currency_signs"].items()}
    for code, spellings in _INFORMAL_SIGNS.items():
        for spelling in spellings.split(", "):
            users.setdefault(spelling, []).append(code)
    for symbol in "$£€¥":
        for code in users[symbol]:
            users |= {f"{code}{space}{symbol}": [code] for space in ("", " ") if _trust(code) != Trust.WORD}
    dollars = [code for code in users["$"] if code.endswith("D")]  # the others are pesos and the like
    names = CLDR["currency_names"] | dict.fromkeys(("dollar", "dollars", "dólares"), dollars)
    names |= {name: codes.split() for codes, each in _INFORMAL_NAMES.items() for name in each.split(", ")}

    def sign(spelling: str, codes: list[str], trust: Trust) -> Sign:
        unique = tuple(dict.fromkeys(codes))
        default = _DEFAULTS.get("$" if codes is dollars else spelling)
        return Sign(unique, unique[0] if len(unique) == 1 else default, trust)

    signs = {name: sign(name, codes, Trust.NAME) for name, codes in names.items()}
    for spelling, codes in users.items():
        is_letter = len(spelling) == 1 and spelling.isascii() and spelling.isalpha() and spelling != "R"
        if not is_letter and spelling not in _UNITS:
            signs[spelling] = sign(spelling, codes, _trust(spelling))
    for spelling, code in (("C $", "CAD"), ("CA $", "CAD"), ("R $", "BRL"), ("MX $", "MXN")):
        signs[spelling] = Sign((code,), code, Trust.OPENING)
    return signs


_NO_HINTS = Hints()
SIGN_TABLE = _signs()
SIGNS = Lexicon(SIGN_TABLE)


@lru_cache(maxsize=256)
def code_of(sign: Sign, hints: Hints) -> str | None:
    """Of the currencies that share a sign: the page's own, else its country's, else the best known."""
    locale, by_country = locale_of(hints), CLDR["currency_by_country"]
    for code in (hints.currency, *map(by_country.get, locale.countries)):
        if code in sign.codes:
            return code
    if locale.language == "en" or country_of_host(hints.host or ""):
        return sign.default
    # "$" on a Spanish page is as likely a peso, and on a French one Canadian.
    spoken_in = (tag[-2:] for tag in CLDR["habits"] if tag[:-3] == locale.language)
    rivals = set(map(by_country.get, spoken_in)).intersection(sign.codes) - {sign.default}
    return None if rivals and len(sign.codes) > 1 else sign.default


def currency_code(text: str, hints: Hints = _NO_HINTS) -> str | None:
    """The ISO 4217 code for a text that is only a currency's sign, code or name."""
    text = level(text).strip()
    word = SIGNS.after(text, 0)
    if not word or not ends_text(text, word.end):
        return None
    sign = word.meaning
    # A lone "ALL" or "TOP" is a currency only in its own country.
    return code_of(sign._replace(default=None) if sign.trust == Trust.WORD else sign, hints)
