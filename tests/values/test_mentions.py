import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deepweave.values import Hints, Kind, find_mentions, read_column

# Texts that are one mention from end to end, parted by " | ".
WHOLE = {
    "money": """
        US$ 1.00 | CDN $30.00 | CDN$ 21.99 | C$14.99 | C $12.50 | US $5.99 | Rs. 200.00 | Rs.200 | Rs. 200/-
        R 269 900 | R199 | R 50 | 1.135,56€ | $48600.00 USD | $40000.00 CND | 12,-€ | € 12,- | 12€99 | 12€ 99
        29,99 zł | 1,980円 | ¥１，９８０ | 128万円 | 12.8万元 | 1億2800万円 | 3만 5천원 | 1.020.000 đ
        $1.2M | £1.5m | $3 million | 1,2 Mio. € | ₹1,23,456.50 | ₹ 5.5 Lakh | Rs 1.2 Cr | −5,00 € | -$5.00
        $10 - $20 | $10-20 | 10-20 € | 10 € - 20 € | $10 to $20 | $10-20k | $.99 | $32 72 | $ 32 72 | $32 .72
        39 89 € | EUR 5.25 | EUR5 | 5 euros | Euro 12,50 | CHF 1'299.– | Fr. 12.50 | 4 990 Ft | 1 299 kr.
        kr 299,- | 1 500 руб. | 1500 р. | 250 грн | R$ 1.299,90 | Rp150.000 | RM 25 | 12,99 $ | 12,99 $ CA
        TRY 250 | PHP 1,299 | AMD 25,000 | S/ 45.00 | 1.299,00 TL | ١٢٥ ر.س | 199 บาท | 25 lei | 349 Kč
        1234567890 đ | USD $10 | 299:- kr | 890.000đ""",
    "date": """
        Jul-01-1984 | June 5th, 2001 | 01 september 2010 | 04/2005 | 02/00 | 15. März 2004 | 15 Maerz 2004
        5 de junio de 2001 | junio de 2001 | 2004年6月30日 | 2004年6月 | 6月30日 | 2004년 6월 30일
        2004-06-30 | 2004/06 | 2004-06 | 30.06.2004 | 30. 6. 2004 | 6/30/04 | 30-Jun-04 | 30JUN2004 | Jun '04
        Sept. 2001 | 1er février 2004 | 1 fevrier 2004 | 5th of June, 2001 | 15 March | March 15 | 15 Okt
        30 июня 2004 | июнь 2004 | 2004. június 30 | 2004 Jun 30 | 30 tháng 6, 2004 | tháng 12 năm 2004
        5 set 2004 | out. de 2004 | 3 ago 2010 | 24/12 | 15.03. | 30 มิถุนายน 2547 | ٣٠ يونيو ٢٠٠٤ | 04.2005
        平成16年6月""",
    "time": """
        8:45 | 08:45:30 | 3:30 pm | 3:30PM | 3:30 p.m. | 3:30p | 3pm | 11 a.m. | 08.45 Uhr | 20 Uhr | kl. 8.45
        14h30 | 14 h 30 | 午後3:30 | 14時30分 | 오후 3시 30분 | 8.45pm | 14:30 h | 24:00 | 7:30 CH""",
    "duration": """
        12h45min | 19h 10m | 2 Std. 5 Min. | 1 hr 5 mins | 2時間5分 | 125 min | 2giờ5phút | 2 giờ 5 phút | 2h
        1 hour and 5 minutes | 1.5 hours | 1d 2h 5m | 2 ч 5 мин | 2小时5分 | 2시간 5분 | 2u 5m | 26h30 | 1h 30
        25:30 | 2:05 Std | 3:45 min | 3 days | 2 sa 5 dk""",
    "isbn": "0441013597 | 156592262X | 0-7817-4900-X | 978-0-7817-4373-0 | 978 0 7817 4373 0 | 9781841593326",
    "gtin": "036000291452 | 4006381333931 | 10036000291459",
    "vin": "1HGCM82633A004352 | WVWZZZ1JZXW000001",
    "percent": "20% | 12,5 % | -25% | %20",
    "rating": """
        4.5 out of 5 | 4 out of 5 stars | 4,5/5 | 4,5 von 5 | 4 von 5 Sternen | 8.7 / 10 | 10/10 | ★★★★☆ | ★★★
        4.5 stars | 4.5★ | 5つ星のうち4.3 | 4,2 sur 5 étoiles""",
    "link": "https://shop.example/item/0441013597?p=1 | www.shop.example",
    "decimal": """
        1999 | 154 000 | 90k | 1.2万 | 1.2M | 22.39 | 1999.10 | 3,799 | -4 | .5
        0441013598 | 4006381333932""",
}


def cases(table):
    return [(key, text.strip()) for key, rows in table.items() for row in rows.strip().splitlines()
            for text in row.split(" | ")]  # fmt: skip


def shown(text):
    return "; ".join(f"{m.kind} {text[m.start : m.end]}" for m in find_mentions(text))


@pytest.mark.parametrize(("kind", "text"), cases(WHOLE))
def test_a_whole_text_is_one_mention(kind, text):
    assert shown(text) == f"{kind} {text}"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Add to cart", ""),
        ("Audi A4 4x4 F-150 MP3 R8", ""),
        ("version 1.2.10", ""),
        ("55000km 2.0L 85m2", "decimal 55000; decimal 2.0; decimal 85"),
        ("2012 154 000 km", "decimal 2012; decimal 154 000"),
        ("308 120 000 km", "decimal 308; decimal 120 000"),
        ("$10 100 km", "money $10; decimal 100"),
        ("$25 300 pages", "money $25; decimal 300"),
        ("$12 000 negotiable", "money $12 000"),
        ("R 269 900 165 210 km", "money R 269 900; decimal 165 210"),
        ("R 269 900 81 973 km", "money R 269 900; decimal 81 973"),
        ("2012 $10,000", "decimal 2012; money $10,000"),
        ("2012 € 12.500", "decimal 2012; money € 12.500"),
        ("12 500 € 2012", "money 12 500 €; decimal 2012"),
        ("2 EUR 10.95", "decimal 2; money EUR 10.95"),
        ("12,99 € 15,99 €", "money 12,99 €; money 15,99 €"),
        ("10 € 20 € 30 €", "money 10 €; money 20 €; money 30 €"),
        ("€ 10 € 20 € 30", "money € 10; money € 20; money € 30"),
        ("$10 USD 12.50", "money $10; money USD 12.50"),
        ("$86.95 $69.56", "money $86.95; money $69.56"),
        ("$86.95$69.56", "money $86.95; money $69.56"),
        ("12,99€15,99€", "money 12,99€; money 15,99€"),
        ("$9.99 - $5.99", "money $9.99; money $5.99"),
        ("$20 -25%", "money $20; percent -25%"),
        ("$10 20% off", "money $10; percent 20%"),
        ("$32 72 reviews", "money $32; decimal 72"),
        ("$ 32 72 $37.50", "money $ 32 72; money $37.50"),
        ("$10 - 2012 Honda", "money $10; decimal 2012"),
        ("Golf 5 - 9 500 €", "decimal 5; money 9 500 €"),
        ("Dune - $9.99.", "money $9.99"),
        ("Dune-$9.99", "money $9.99"),
        ("Fresno, CA $10,000", "money $10,000"),
        ("Type R $30,000", "money $30,000"),
        ("$5 min order", "money $5"),
        ("$9.99 M", "money $9.99"),
        ("$12,000 ALL OFFERS", "money $12,000"),
        ("2 in 1 $ 10", "decimal 2; decimal 1; money $ 10"),
        ("価格1,980円(税込)", "money 1,980円"),
        ("AMD 5600", "decimal 5600"),
        ("TOP 100", "decimal 100"),
        ("PHP 5", "decimal 5"),
        ("CAD 2004 Bible", "decimal 2004"),
        ("Mercedes R 350", "decimal 350"),
        ("6 Ft cable", "decimal 6"),
        ("120.000 KM", "decimal 120.000"),
        ("2012 Euro 5", "decimal 2012; decimal 5"),
        ("1.2 pounds", "decimal 1.2"),
        ("45 mi", "decimal 45"),
        ("5千克", "decimal 5"),
        ("ISBN0441013597", "isbn 0441013597"),
        ("ISBN-13: 978-0-7817-4373-0.", "isbn 978-0-7817-4373-0"),
        ("0596009208 9780596009205", "isbn 0596009208; isbn 9780596009205"),
        ("044-101-3597", "decimal 044; decimal 101; decimal 3597"),
        ("Ace, June 2004, 528 pages", "date June 2004; decimal 528"),
        ("Part 2 June 5, 2001", "decimal 2; date June 5, 2001"),
        ("15 Mar 10:30", "date 15 Mar; time 10:30"),
        ("June 2004 € 12,00", "date June 2004; money € 12,00"),
        ("2004-06-30T08:45:00Z", "date 2004-06-30; time 08:45:00"),
        ("2 set of 3 out 5 ago", "decimal 2; decimal 3; decimal 5"),
        ("MacBook Pro 2019", "decimal 2019"),
        ("Nissan 2012 March 1.2", "decimal 2012; decimal 1.2"),
        ("up to 5 may apply", "decimal 5"),
        ("1999-2004", "decimal 1999; decimal 2004"),
        ("Showing 1", "decimal 1"),
        ("Java 2D and 3D", "decimal 2; decimal 3"),
        ("Lexus LX 700h", "decimal 700"),
        ("Radeon R9 390", "decimal 390"),
        ("RM-16", ""),
        ("24/7", "decimal 24; decimal 7"),
        ("16:9", "decimal 16; decimal 9"),
        ("3 am Lager", "decimal 3"),
        ("08:45-16:30", "time 08:45; time 16:30"),
        ("8:45 SA 203", "time 8:45; decimal 203"),
        ("10:30 a Madrid", "time 10:30"),
        ("08:45 12h45min 16:30", "time 08:45; duration 12h45min; time 16:30"),
        ("2h 5m 1 stop", "duration 2h 5m; decimal 1"),
        ("2h 14:30", "duration 2h; time 14:30"),
        ("5 m 3 g 2 SATA", "decimal 5; decimal 3; decimal 2"),
        ("Page 2 of 5", "decimal 2; decimal 5"),
        ("★ SALE ★", ""),
        ("★★★★☆ (37)", "rating ★★★★☆; decimal 37"),
        ("See https://shop.example/1, from $5", "link https://shop.example/1; money $5"),
    ],
)
def test_mentions_among_other_text(text, expected):
    assert shown(text) == expected


def test_a_long_text_is_read_to_its_end():
    assert len(find_mentions("2 books, $5.99 on 5 June 2004; " * 2000)) == 6000


PIECES = re.findall(
    r"\S+",
    """0 1 5 12 30 99 100 000 2004 1,5 . , - / : % ' ( $ € R Rs EUR kr k M 万 円 年 月 日 時 分 h min pm am T
    June set de tháng ★ ☆ www. 0441013597 ISBN ٣ ² ½ İ ß of \u200f""",
)
noise = st.lists(st.sampled_from(PIECES + [" "] * 15), max_size=12).map("".join) | st.text(max_size=20)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(noise)
def test_any_text_gives_ordered_mentions_and_one_reading(text):
    end = 0
    for mention in find_mentions(text):
        assert end <= mention.start < mention.end <= len(text)
        end = mention.end
    for kind in Kind:
        assert len(read_column(kind, [text], Hints())) == 1
