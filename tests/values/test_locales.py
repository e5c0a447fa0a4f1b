"""What babel formats, in any listed language, is found and read back."""

import datetime
import runpy
from decimal import Decimal
from pathlib import Path

from babel import Locale
from babel.dates import format_date, format_time
from babel.numbers import format_currency, format_decimal
from babel.units import format_unit
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from deepweave.values import Hints, Kind, Reading, find_mentions, read_column

DERIVE = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/derive_cldr.py"))
TAGS = [f"{name}_{DERIVE['home_of'](name)}" for name in DERIVE["LANGUAGES"] if name != "sr_Latn"]
TAGS += ["sr_Latn_RS", "en_GB", "en_IN", "en_AU", "de_CH", "de_AT", "fr_CA", "es_MX", "es_CL", "pt_PT"]
locales = st.sampled_from(TAGS)
seeded = settings(derandomize=True, max_examples=300, deadline=None)


def read_back(kind, text, tag):
    text = " ".join(text.split())
    assert [mention.kind for mention in find_mentions(text)] == [kind], text
    return read_column(kind, [text], Hints(tag.replace("_", "-")))[0]


def test_the_derived_file_is_current():
    assert DERIVE["TARGET"].read_text(encoding="utf-8") == DERIVE["render"](), "run benchmarks/derive_cldr.py"


@seeded
@given(locales, st.integers(100, 99_999_999), st.sampled_from([None, "EUR", "GBP"]))
def test_prices(tag, amount, code):
    code = code or DERIVE["currency_of"](Locale.parse(tag).territory)
    value = Decimal(amount).scaleb(-DERIVE["get_currency_precision"](code))
    assert read_back(Kind.MONEY, format_currency(value, code, locale=tag), tag) == Reading(value, code)


@seeded
@given(locales, st.decimals(-(10**7), 10**7, places=3))
def test_numbers(tag, value):
    text = format_decimal(value, locale=tag, numbering_system="default")
    assert read_back(Kind.DECIMAL, text, tag) == Reading(value)


@seeded
@given(
    locales,
    st.dates(datetime.date(1950, 1, 1), datetime.date(2035, 1, 1)),
    st.sampled_from(["short", "medium", "long"]),
)
def test_dates(tag, date, width):
    assume((tag, width) != ("th_TH", "short") or date.year >= 2000)  # "66" is mostly Buddhist there
    assert read_back(Kind.DATE, format_date(date, width, locale=tag), tag) == Reading(date.isoformat())


@seeded
@given(locales, st.times())
def test_times(tag, time):
    text = format_time(time, "short", locale=tag)
    assert read_column(Kind.TIME, [text], Hints(tag)) == [Reading(f"{time:%H:%M}:00")], text


@seeded
@given(locales, st.integers(3, 40), st.integers(3, 59), st.sampled_from(["long", "short"]))
def test_durations(tag, hours, minutes, width):
    parts = ((hours, "duration-hour"), (minutes, "duration-minute"))
    text = " ".join(format_unit(count, unit, width, locale=tag) for count, unit in parts)
    assert read_back(Kind.DURATION, text, tag) == Reading(f"PT{hours}H{minutes}M")
