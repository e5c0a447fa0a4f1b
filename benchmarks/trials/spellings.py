"""Prices and dates as babel spells them in many locales: read rightly, left untyped or misread?"""

from __future__ import annotations

import datetime
import random
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import partial
from itertools import product

from babel import Locale
from babel.dates import format_date, format_skeleton
from babel.numbers import (
    format_compact_currency,
    format_currency,
    format_decimal,
    get_currency_precision,
    get_territory_currencies,
)

import deepweave
from deepweave.values import Hints, Kind, Reading, read_column
from trials.shapes import TITLES

# The languages of the last line are not built in.
LOCALES = re.findall(
    r"\w+",
    """en_US en_GB en_IN en_AU en_CA en_NZ en_IE en_ZA en_SG en_PH en_NG en_KE en_PK de_DE de_AT de_CH fr_FR
    fr_CA fr_BE fr_CH fr_MA es_ES es_MX es_AR es_CL es_CO es_PE es_US pt_BR pt_PT it_IT nl_NL nl_BE ca_ES
    pl_PL cs_CZ sk_SK sl_SI hr_HR sr_RS sr_Latn_RS bg_BG ru_RU uk_UA ro_RO hu_HU fi_FI sv_SE da_DK nb_NO
    is_IS et_EE lv_LV lt_LT el_GR tr_TR he_IL ar_EG ar_SA ar_AE ar_KW ar_TN fa_IR hi_IN bn_BD th_TH vi_VN
    id_ID ms_MY ja_JP zh_CN zh_Hant_TW zh_Hant_HK ko_KR
    fil_PH sw_KE ta_IN ur_PK kk_KZ ka_GE sq_AL af_ZA az_AZ eu_ES""",
)
COLUMN = 8
Case = tuple[str, Reading]
Style = Callable[[Locale, random.Random], Case]


def _money(
    spell: Callable[..., str],
    locale: Locale,
    chance: random.Random,
    code: str = "",
    places: int | None = None,
) -> Case:
    code = code or get_territory_currencies(str(locale.territory))[-1]
    places = get_currency_precision(code) if places is None else places
    amount = Decimal(int(10 ** chance.uniform(places + 0.3, places + 6.5))).scaleb(-places)
    return spell(amount, code, locale=locale), Reading(amount, code)


def _whole(amount: Decimal, code: str, locale: Locale) -> str:
    pattern = locale.currency_formats["standard"].pattern.replace(".00", "")
    return format_currency(amount, code, pattern, locale, currency_digits=False)


def _coded(amount: Decimal, code: str, locale: Locale) -> str:
    return f"{format_decimal(amount, locale=locale)} {code}"


def _negative(locale: Locale, chance: random.Random) -> Case:
    _, (amount, code) = _money(format_currency, locale, chance)
    return format_currency(-Decimal(amount), str(code), locale=locale), Reading(-Decimal(amount), code)


def _compact(locale: Locale, chance: random.Random) -> Case:
    amount = Decimal(chance.randrange(11, 99) * 10 ** chance.randrange(2, 8))
    code = get_territory_currencies(str(locale.territory))[-1]
    return format_compact_currency(amount, code, locale=locale, fraction_digits=1), Reading(amount, code)


def _date(style: str, locale: Locale, chance: random.Random) -> Case:
    day = datetime.date(1990, 1, 1) + datetime.timedelta(chance.randrange(14_000))
    if not style.startswith("y"):
        return format_date(day, style, locale), Reading(day.isoformat())
    return format_skeleton(style, day, locale=locale), Reading(day.isoformat()[: 10 if "d" in style else 7])


STYLES: dict[Kind, dict[str, Style]] = {
    Kind.MONEY: {
        "standard": partial(_money, format_currency),
        "euros": partial(_money, format_currency, code="EUR"),
        "dollars": partial(_money, format_currency, code="USD"),
        "own digits": partial(_money, partial(format_currency, numbering_system="default")),
        "named": partial(_money, partial(format_currency, format_type="name")),
        "whole": partial(_money, _whole, places=0),
        "coded": partial(_money, _coded),
        "negative": _negative,
        "compact": _compact,
    },
    Kind.DATE: {
        style: partial(_date, style)
        for style in (
            "short",
            "medium",
            "long",
            "full",
            "yMd",
            "yMEd",
            "yMMMd",
            "yMMMEd",
            "yM",
            "yMMM",
            "yMMMM",
        )
    },
}


def verdict(read: Reading | None, meant: Reading) -> str:
    """A date cut to what is certain, or an amount with no currency, is partly typed."""
    if read is None or read == meant:
        return "right" if read else "untyped"
    if isinstance(meant.value, str):
        return "partly" if meant.value.startswith(str(read.value)) else "wrong"
    if read.value != meant.value:
        return "wrong"
    return "other currency" if read.unit else "partly"


def _on_a_page(kind: Kind, texts: Sequence[str], language: str | None) -> list[Reading | None]:
    """Through the whole of extraction, which may cut a text before it is read."""
    name = "price" if kind is Kind.MONEY else "published"
    rows = "".join(
        f'<li><h3><a href="/b/{at}">{TITLES[at % len(TITLES)]}</a></h3><p class="author">Ann Lee</p>'
        f'<p class="{name}">{text}</p></li>'
        for at, text in enumerate(texts)
    )
    document = deepweave.make_document(f'<html lang="{language or ""}"><h1>Results</h1><ul>{rows}</ul>')
    found = {record.fields.get("url"): record.fields for record in deepweave.extract(document, "books")}
    records = [found.get(f"/b/{at}", {}) for at in range(len(texts))]
    typed = Decimal if kind is Kind.MONEY else str
    return [
        Reading(typed(str(each[name])), each.get("currency")) if name in each else None for each in records
    ]


def trials() -> Iterator[tuple[tuple[str, str, str], str, str]]:
    """Each trial's kind, setting and knowledge, its verdict, and what was read from what."""
    styles = [(kind, style, spell) for kind, each in STYLES.items() for style, spell in each.items()]
    for name, (kind, style, spell) in product(LOCALES, styles):
        locale, chance = Locale.parse(name), random.Random(name + style)
        texts, meant = zip(*(spell(locale, chance) for _ in range(COLUMN)), strict=True)
        for known, language in (("locale", name), ("language", locale.language), ("nothing", None)):
            settings = {
                "alone": [read_column(kind, [text], Hints(language))[0] for text in texts],
                "column": read_column(kind, texts, Hints(language)),
            }
            if known == "locale":
                settings["page"] = _on_a_page(kind, texts, name.replace("_", "-"))
            for setting, readings in settings.items():
                for text, read, truth in zip(texts, readings, meant, strict=True):
                    yield (kind, setting, known), verdict(read, truth), f"{name} {style} {text!r} {read}"


def main(verbose: bool = False) -> int:
    counts: dict[tuple[str, str, str], Counter[str]] = {}
    for row, outcome, detail in trials():
        counts.setdefault(row, Counter())[outcome] += 1
        if verbose and outcome in ("wrong", "other currency"):
            print(outcome, *row, detail)
    outcomes = ("right", "partly", "untyped", "other currency", "wrong")
    print("| Kind | Read | The page states |", " | ".join(map(str.capitalize, outcomes)), "|")
    print("|---" * 8 + "|")
    for row, count in counts.items():
        print("|", " | ".join([*row, *(f"{count[outcome]:,}" for outcome in outcomes)]), "|")
    return sum(count["wrong"] for count in counts.values())
