from decimal import Decimal

import pytest

from deepweave.values import Hints, Kind, Reading, currency_code, fold, read_column

NONE = Hints()
US, GERMAN = Hints("en-US"), Hints("de")


def read(kind, texts, hints=NONE):
    """A column and its readings, each as one text parted by " | "."""
    readings = read_column(kind, texts.split(" | "), hints)
    return " | ".join(" ".join(str(part) for part in r if part is not None) if r else "-" for r in readings)


@pytest.mark.parametrize(
    ("texts", "hints", "expected"),
    [
        (
            "US$ 1.00 | CDN $30.00 | C$14.99 | $48.00 CND",
            NONE,
            "1.00 USD | 30.00 CAD | 14.99 CAD | 48.00 CAD",
        ),
        ("Rs. 200.00 | R 269 900 | ₹1,23,456.50", NONE, "200.00 INR | 269900 ZAR | 123456.50 INR"),
        ("1.135,56€ | 12,-€ | € 12,- | 12€99", NONE, "1135.56 EUR | 12 EUR | 12 EUR | 12.99 EUR"),
        (
            "1,980円 | 128万円 | 1億2,800万円 | 1万2000円",
            NONE,
            "1980 JPY | 1280000 JPY | 128000000 JPY | 12000 JPY",
        ),
        ("12.8万元 | 1.020.000 đ | 3만 5천원", NONE, "128000 CNY | 1020000 VND | 35000 KRW"),
        (
            "$1.2M | 1,2 Mio. € | ₹ 5.5 L | $10-20k",
            NONE,
            "1200000 USD | 1200000 EUR | 550000 INR | 10000 USD",
        ),
        ("Rp 1,2 M", Hints("id"), "1200000000 IDR"),
        ("−5,00 € | -$5 | $-5 | CHF-5", NONE, "-5.00 EUR | -5 USD | -5 USD | -5 CHF"),
        ("$10 - $20 | $10-20 | 10-20 € | 10 - 20", NONE, "10 USD | 10 USD | 10 EUR | 10"),
        ("$32 72 | $ 32 72 | $32 .72 | $1,299 00", NONE, "32.72 USD | 32.72 USD | 32.72 USD | 1299.00 USD"),
        ("39 89 | 1.299 00 | 110 - | 1 299", NONE, "39.89 | 1299.00 | 110 | 1299"),
        ("22.39 | 3,799", Hints(currency="GBP"), "22.39 GBP | 3799 GBP"),
        ("from $5 each | 2 for $7 | $9.99 ($0.50/oz)", NONE, "5 USD | 7 USD | 9.99 USD"),
        ("Free |  | 20% | 0441013597 | 5 June 2004 | 120 km | 99¢", NONE, "- | - | - | - | - | - | -"),
        ("Was $20 now $10", NONE, "-"),
        # Three digits after one separator
        ("12.500 € | 9.900 €", US, "12500 EUR | 9900 EUR"),
        ("VND 890,000", Hints("vi"), "890000 VND"),
        ("R1,299", Hints("en-ZA"), "1299 ZAR"),
        ("$1.299 | $12.99", NONE, "1.299 USD | 12.99 USD"),
        ("1,799 € | 1,859 €", GERMAN, "1.799 EUR | 1.859 EUR"),
        ("KWD 1.250", NONE, "1.250 KWD"),
        ("13,671 TND", Hints("fr"), "13.671 TND"),
        ("13,671 TND | 20 TND", NONE, "- | 20 TND"),
        ("46,800 dinars", NONE, "-"),
        # Hundredths after the sign
        ("12 euros 50 | 19 zł 99 gr | 100 руб. 50 коп.", NONE, "12.50 EUR | 19.99 PLN | 100.50 RUB"),
        ("12:50 kr | 12 kr 50", Hints("sv"), "12.50 SEK | 12.50 SEK"),
        ("25元5角 | 3万5元", Hints("zh"), "25.5 CNY | 35000 CNY"),
        ("£12·50 | 99 cents | 45 TEUR", NONE, "12.50 GBP | - | -"),
        # Brief words for thousands and millions
        ("800 E Ft", Hints("hu"), "800000 HUF"),
        ("RM540J", Hints("ms"), "540000000 MYR"),
        ("$4,2 K", Hints("es-AR"), "4200 ARS"),
        ("$870 M | $9.99 M | 310 t. € | 56 mijë EUR | Ksh elfu 25", NONE, "- | 9.99 USD | - | - | -"),
        # Signs that several currencies share
        ("$5", Hints("en-US", "shop.example.com.au"), "5 AUD"),
        ("$5 | 5 dólares", Hints("es-MX"), "5 MXN | 5"),
        ("$5 | US$5 | 5 €", Hints("es", "tienda.example.com"), "5 | 5 USD | 5 EUR"),
        ("5 $ | 5 dollars canadiens", Hints("fr"), "5 | 5"),
        ("$5", Hints("es", "tienda.example.es"), "5 USD"),
        ("$5 | 5元", Hints("zh-HK"), "5 HKD | 5 HKD"),
        ("$5 | 5元", Hints("zh-Hant"), "5 TWD | 5 TWD"),
        ("₺3,6 B | Rp 1,2 M | $1.2B", NONE, "- | - | 1200000000 USD"),
        ("₺3,6 B", Hints("tr"), "3600 TRY"),
        ("$5", Hints("de", "shop.example.de"), "5 USD"),
        ("$5 | £5", Hints(currency="CAD"), "5 CAD | 5 GBP"),
        ("$5", Hints(host="shop.co"), "5 USD"),
        ("$ 12.990", Hints(host="tienda.com.co"), "12990 COP"),
        ("299 kr", Hints("sv"), "299 SEK"),
        ("299 kr", Hints("no"), "299 NOK"),
        ("299 kr", NONE, "299"),
        ("¥30", Hints("zh-Hans"), "30 CNY"),
        ("¥30", NONE, "30 JPY"),
        ("Rs 500", Hints(host="shop.pk"), "500 PKR"),
    ],
)
def test_money(texts, hints, expected):
    assert read(Kind.MONEY, texts, hints) == expected


@pytest.mark.parametrize(
    ("texts", "hints", "expected"),
    [
        ("Jul-01-1984 | June 5th, 2001 | 15. März 2004", NONE, "1984-07-01 | 2001-06-05 | 2004-03-15"),
        ("2004年6月30日 | 平成16年6月 | 30 มิถุนายน 2547", NONE, "2004-06-30 | 2004-06 | 2004-06-30"),
        (
            "30-Jun-04 | Jun '98 | 04/2005 | 2004.06 | 20040630",
            NONE,
            "2004-06-30 | 1998-06 | 2005-04 | 2004-06 | 2004-06-30",
        ),
        (
            "1999 | c1999 | ©1999 | Ace, 1999. | [1999] | 1999年",
            NONE,
            "1999 | 1999 | 1999 | 1999 | 1999 | 1999",
        ),
        (
            "15 March | 6月30日 | 4.5 | 528 pages | $1999 | 30 Feb 2004 | A1999",
            NONE,
            "- | - | - | - | - | - | -",
        ),
        ("01/09/1996 | 05/05/1996", NONE, "1996 | 1996-05-05"),
        ("01/09/1996", Hints("en", "shop.example.com"), "1996"),
        ("01/09/1996 | 27/06/2003", US, "1996-09-01 | 2003-06-27"),
        ("01/09/1996 | 06/27/2003", GERMAN, "1996-01-09 | 2003-06-27"),
        ("01/09/1996 | 06/27/2003 | 27/06/2003", NONE, "1996 | 2003-06-27 | 2003-06-27"),
        ("01/09/1996", US, "1996-01-09"),
        ("01/09/1996", Hints("en-US", "shop.co.uk"), "1996-09-01"),
        ("01/09/1996", Hints(host="loja.com.br"), "1996-09-01"),
        ("01/09/1996", Hints("en-CA"), "1996"),
        ("01.09.1996", NONE, "1996-09-01"),
        ("04/06/30", Hints("ja"), "2004-06-30"),
        ("26/6/21", Hints("eu", "denda.example.es"), "2026-06-21"),
        ("26/6/21", NONE, "-"),
        ("6/30/04 | 1/2/98", NONE, "2004-06-30 | 1998-01-02"),
        ("02/00 | 03/12", NONE, "2000-02 | 2012-03"),
        ("03/12", NONE, "-"),
        ("Jun-98 | Jun-04", NONE, "1998-06 | 2004-06"),
        ("5 listopada 2004", Hints("hr"), "2004-10-05"),
        ("5 listopada 2004", Hints("pl"), "2004-11-05"),
        ("5 listopada 2004", NONE, "2004"),
    ],
)
def test_dates(texts, hints, expected):
    assert read(Kind.DATE, texts, hints) == expected


@pytest.mark.parametrize(
    ("kind", "texts", "hints", "expected"),
    [
        (
            Kind.YEAR,
            "2012 | 03/2012 | 03/12 | 2012 Civic | '98 | 154 000",
            NONE,
            "2012 | 2012 | 2012 | 2012 | 1998 | -",
        ),
        (
            Kind.QUANTITY,
            "122,147 miles | 81 973 km | 90k | 1.2万km | 0 km",
            NONE,
            "122147 | 81973 | 90000 | 12000 | 0",
        ),
        (Kind.QUANTITY, "110 kW (150 PS) | 2012 154 000 km | $5 | 125 min", NONE, "110 | - | - | 125"),
        (Kind.QUANTITY, "55.000 km | 122.147 km", US, "55000 | 122147"),
        (Kind.QUANTITY, "122.147 km", GERMAN, "122147"),
        (Kind.QUANTITY, "122.147 km", NONE, "-"),
        (Kind.QUANTITY, "1.250 kg | 0.5 kg", GERMAN, "1.250 | 0.5"),
        (Kind.QUANTITY, "45 mil km", Hints("pt-BR"), "45000"),
        (Kind.QUANTITY, "850 mil | 12 000 mil", Hints("sv"), "850 | 12000"),
        (
            Kind.INTEGER,
            "(37) | 1.2k ratings | 69,447 | 1.234 | 4.5 | none",
            NONE,
            "37 | 1200 | 69447 | 1234 | - | -",
        ),
        (Kind.DECIMAL, "1,234 | 2,5", NONE, "1.234 | 2.5"),
        (Kind.DECIMAL, "1,234 | −3 | ١٢٫٥", NONE, "1234 | -3 | 12.5"),
        (Kind.DECIMAL, "1.234", GERMAN, "1234"),
        (Kind.PERCENT, "20% | Save $5 (12.5%) | -25 % | 7", NONE, "20 | 12.5 | -25 | 7"),
        (
            Kind.RATING,
            "4.5 out of 5 | 4,5/5 | ★★★★☆ | ★★★½☆ | 4.6 | 80%",
            NONE,
            "4.5 | 4.5 | 4 | 3.5 | 4.6 | -",
        ),
        (
            Kind.RATING,
            "5つ星のうち4.3 | 4.5 (37) | ★★★★☆ (37) | ★★★★★ 4.7 | ★ 4",
            NONE,
            "4.3 | 4.5 | 4 | 4.7 | 4",
        ),
        (
            Kind.TIME,
            "8:45 | 3:30p | 12:05 am | 12:05 pm | 08.45",
            NONE,
            "08:45:00 | 15:30:00 | 00:05:00 | 12:05:00 | 08:45:00",
        ),
        (
            Kind.TIME,
            "14h30 | 14h | 午後3:30 | 0845 | 0:10 (+1)",
            NONE,
            "14:30:00 | 14:00:00 | 15:30:00 | 08:45:00 | 00:10:00",
        ),
        (Kind.TIME, "25:00 | 8:75 | 8 | 2h 5m | 3:30 - 5:45 pm", NONE, "- | - | - | - | -"),
        (
            Kind.DURATION,
            "2 Std. 5 Min. | 125 min | 2:05 | 2h05 | 2時間5分 | PT125M",
            NONE,
            " | ".join(["PT2H5M"] * 6),
        ),
        (
            Kind.DURATION,
            "14h30 | 45m | 1.5 hours | 1d 2h | 3:45 min",
            NONE,
            "PT14H30M | PT45M | PT1H30M | PT26H | PT3M45S",
        ),
        (Kind.DURATION, "2giờ5phút | 2j 5h | 2 Stopps | 125 | 3:30 pm", NONE, "PT2H5M | PT53H | - | - | -"),
        (Kind.DURATION, "2j 5m", Hints("id"), "PT2H5M"),
        (Kind.DURATION, "2s 5d", Hints("tr"), "PT2H5M"),
        (
            Kind.ISBN,
            "ISBN0441013597 | 0-441-01359-7 (pbk.) | 0441013598",
            NONE,
            "9780441013593 | 9780441013593 | -",
        ),
        (Kind.GTIN, "EAN 4006381333931 | 96385074 | 4006381333932", NONE, "4006381333931 | 96385074 | -"),
        (Kind.VIN, "VIN: 1hgcm82633a004352 | 12345678901234567", NONE, "1HGCM82633A004352 | -"),
        (Kind.CODE, " IB 541  |  ", NONE, "IB 541 | -"),
    ],
)
def test_other_kinds(kind, texts, hints, expected):
    assert read(kind, texts, hints) == expected


def test_each_kind_has_its_python_type():
    assert read_column(Kind.MONEY, ["$5"], NONE) == [Reading(Decimal(5), "USD")]
    types = {Kind.MONEY: Decimal, Kind.QUANTITY: Decimal, Kind.INTEGER: int, Kind.YEAR: int, Kind.DATE: str}
    assert {kind: type(read_column(kind, ["2012"], NONE)[0].value) for kind in types} == types


@pytest.mark.parametrize(
    ("text", "code"),
    [("€", "EUR"), (" AED ", "AED"), ("US$", "USD"), ("$", "CAD"), ("Rs.", "INR"), ("$5", None), ("", None),
     ("ALL", None), ("Euro zone", None), ("kr", None)],
)  # fmt: skip
def test_currency_code(text, code):
    assert currency_code(text, Hints(host="shop.ca")) == code


@pytest.mark.parametrize(
    ("text", "folded"),
    [("Our PRICE", "our price"), ("Größe", "grosse"), ("Łódź", "lodz"), ("ＩＳＢＮ", "isbn"),
     ("ｶﾞｲﾄﾞ", "ガイド"), ("Điểm dừng", "diem dung"), ("İzmir", "izmir"), ("가격", "가격"),
     ("Ver\u00adlag", "verlag"), ("मूल्य", "मूल्य")],
)  # fmt: skip
def test_fold(text, folded):
    assert fold(text) == folded


def test_dates_that_may_be_in_another_calendar_or_order_are_not_guessed():
    assert read(Kind.DATE, "1402/05/12 | 12/05/1445 | 1493") == "- | - | 1493"
    assert read(Kind.DATE, "12/05/66 | 12/05/2540", Hints("th")) == "- | 1997-05-12"
    assert read(Kind.DATE, "March 12-15, 2020 | 12-15 March 2020") == "2020-03-12 | 2020-03"
    assert read(Kind.YEAR, "1402", Hints("fa")) == "-"
    assert read(Kind.DATE, "12. 4. 23.") == "-"
    assert read(Kind.DATE, "12. 4. 23.", Hints("ko")) == "2012-04-23"
