"""Turns a fuzzer's bytes into values and pages that are odd, yet near enough to real ones to get far."""

import json
import re
from functools import cache
from html import escape
from pathlib import Path

from examples.live import SITES
from tests.awkward.texts import AWKWARD

from deepweave import make_document

PIECES = [
    *re.findall(
        r"\S+",
        """0 1 2 5 12 13 24 30 31 60 99 00 000 0000 1999 2004 9999 1,5 1.234,56 1e9 1e999 NaN inf
        . , - – − + / : ; % ' ( ) ~ x $ € £ ¥ R Rs EUR USD kr zł k M bn lakh 万 億 円 元 年 月 日 時 分 令和
        h hr min d days pm am T Z P PT H June Feb set de tháng Mon today ago to from of out by and off
        free km mi kg pages stars ★ ☆ ⭐ www. :// ISBN 0441013597 9780306406157 1HGCM82633A004352 Price:
        Page Next » ٣ ٫ ３ ² ½ ① Ⅷ 〇 三 İ ß ŉ ﬁ ﷺ \u200f \u0301 \u00ad 😀 $9.99 08:45 2004-02-30 LHR""",
    ),
    *("\u00a0", "9" * 19, "9" * 40, "9" * 400, "1" * 4400, "0." + "0" * 30 + "1"),
    *[" "] * 30,
    *AWKWARD.values(),
]
LANGUAGES = [None, "en", "en-IN", "de", "de-CH", "fr", "ja", "zh", "ar", "tr", "th", "", "-", "x" * 50]
_ATTRIBUTES = re.findall(
    r"\S+",
    """href src srcset data-src class id style title alt lang colspan rowspan span hidden itemprop itemscope
    itemtype itemref content property typeof datetime rel name value type min max step maxlength size pattern
    placeholder action formaction method enctype accept-charset for form multiple selected checked disabled
    required onclick aria-label aria-labelledby aria-current role""",
)
_VALUES = [
    *re.findall(
        r"\S+",
        """//[ http://[::1 http://a.invalid:x/ http://a.invalid:99999 http://xn--.invalid http://a..invalid
        //℀.invalid ?page=2 ?page=² /page/3 # % data:, next price name date month number range radio checkbox
        submit image hidden post multipart/form-data utf-16 idna display:none text-decoration:line-through
        font-size:1e999px dd/mm/yyyy -1 0 any""",
    ),
    "",
]
_MARKUP = [
    *(f"<{tag}>" for tag in ("br", "hr", "sup", "s", "td", "tr", "table", "li", "h1", "nav", "svg", "form")),
    *("<template>", "<frameset>", "<select name=a>", "<textarea name=a>", "<!--", "<base href='{}'>"),
    *("<link rel=canonical href='{}'>", "<a rel=next href='{}'>Next</a>", "<a href='?page={0}'>{0}</a>"),
    *("<option>{}", "<input name=q value='{}'>", "<label>{} <input name=b></label>", "<style>{}</style>"),
    *("<meta property=og:price:amount content='{}'>", "<meta charset='{}'>", "<p>1-{0} of {0} results</p>"),
    *("<label>Price from <input type=number name=min min='{0}' step='{0}'></label>", "<b>{}:</b>"),
]
_KEYS = re.findall(
    r"\S+",
    """@type @id @graph @context @value name url image offers price priceCurrency author isbn itemListElement
    item position aggregateRating ratingValue bestRating datePublished numberOfPages""",
)
_TOKEN = re.compile(r"(<[^>]*>)")


class Choices:
    """Each choice uses up a byte. When none is left, every choice is the first."""

    def __init__(self, data):
        self._left = list(reversed(data))

    def __bool__(self):
        return bool(self._left)

    def below(self, limit):
        width = 1 if limit <= 256 else 2
        return int.from_bytes(self._left.pop() for _ in range(min(width, len(self._left)))) % limit

    def one_of(self, options):
        return options[self.below(len(options))]

    def text(self):
        return "".join(
            self.one_of(PIECES) if self.below(16) else chr(self.below(0x10000))
            for _ in range(1 + self.below(6))
        )

    def json(self, depth=3):
        match self.below(6) if depth else 0:
            case 0:
                return self.text()
            case 1:
                return self.one_of([None, True, -1, 1e308, float("nan"), 10**40, "Book", "Product", "#a"])
            case 2:
                return [self.json(depth - 1) for _ in range(self.below(3))]
        return {self.one_of(_KEYS): self.json(depth - 1) for _ in range(self.below(5))}

    def edited(self, html):
        """An edit goes to one place, or to the same place in every record."""
        parts = _TOKEN.split(html)  # texts, with a tag between each two
        for _ in range(1 + self.below(6)):
            tag = 1 + 2 * self.below(len(parts) // 2)
            name = parts[tag].split("=")[0]
            alike = [at for at in range(1, len(parts), 2) if parts[at].split("=")[0] == name]
            edit, text = self._edit(), escape(self.one_of(_VALUES) if self.below(3) == 1 else self.text())
            for at in alike if self.below(3) else [tag]:
                parts[at : at + 2] = edit(parts[at], parts[at + 1], text)
        return "".join(parts)

    def _edit(self):
        attribute, markup = self.one_of(_ATTRIBUTES), self.one_of(_MARKUP)
        match self.below(8):
            case 0 | 1:
                return lambda tag, old, new: (tag, new)
            case 2:
                return lambda tag, old, new: (tag, re.sub(r"\d+|$", lambda _: new, old, count=1))
            case 3 | 4:
                return lambda tag, old, new: (
                    re.sub(r"^<\w+", lambda start: f'{start[0]} {attribute}="{new}"', tag),
                    old,
                )
            case 5:
                return lambda tag, old, new: (tag, markup.format(new) + old)
            case 6:
                return lambda tag, old, new: ("", old)
        data = json.dumps({"@type": "Product", "name": self.json(1), self.one_of(_KEYS): self.json()})
        return lambda tag, old, new: (tag, f"<script type='application/ld+json'>{data}</script>{old}")


@cache
def result_pages():
    """The domain and the file of each example."""
    files = sorted((Path(__file__).parents[2] / "examples").glob("*/*/*.expected.jsonl"))
    return [(file.parts[-3], file.with_name(file.name.split(".")[0] + ".html")) for file in files]


@cache
def form_pages():
    """The domain and the text of each live example's first page."""
    sites = [site() for site in SITES.values()]
    pages = [(site.domain, site.app.test_client().get("/", follow_redirects=True).data) for site in sites]
    return [(domain, make_document(data).html) for domain, data in pages]
