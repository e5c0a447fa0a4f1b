"""Texts that mean something to a parser, a spreadsheet, a browser or a terminal. None names a host."""

from html import escape

AWKWARD = {
    "quotes": "a\"b'c\"\"\"d'''e`f\\u0022 g\\",
    "markup": "</title></style></script>\"'><img id=pwn src=x onerror=alert(1)>]]>--><!--&amp;",
    "sparql": 'x" } ; DROP ALL ; INSERT DATA { <urn:pwn> <urn:pwn> 1 } # > ?s $this',
    "formula": "=1+cmd|'/c calc'!A0,@SUM(1);-2",
    "link": "javascript:alert(1)//",
    "terminal": "a\x1b[31mb\x1b]0;c\x07\x9b2Jd\x08\x7f\u202ee",
    "controls": "a\x00b\x01c\x0b\ufffe\uffffd",
    "lines": "a\r\nSet-Cookie: pwn=1\n\n=b\t=c\x85d\u2028e",
    "surrogates": "a\udcffb\udc80",
    "templates": "[/bold] [link=x]{0} {{7*7}} ${x} %s %(a)s %zz |*_ (?P<[\\1",
    "path": "../../a/..\\b?c#d",
}

# For slow paths. These three are apart because a refusal of one would hide what the others do.
MIXED = {
    "printable": "".join(AWKWARD[name] for name in ("formula", "quotes", "markup", "sparql")),
    "controls": AWKWARD["terminal"] + AWKWARD["lines"] + AWKWARD["controls"],
    "surrogates": AWKWARD["surrogates"],
}


def shop(texts=None, label="Shelf"):
    """A list of books, with each text as a title, a link, a picture, a publisher and a labelled value."""
    items = "".join(
        f'<li><img src="{text}" alt="{text}"><h3><a href="{text}">{text} Volume {number}</a></h3>'
        f"<p>by Helen Marsh</p><p>Publisher: {text}</p><p><b>{escape(label)}:</b> {text} {number}</p>"
        f"<p class=price>${number + 10}.50</p></li>"
        for number, text in enumerate(map(escape, texts or AWKWARD.values()))
    )
    head = f"<meta charset=utf-8><title>{escape(label)}</title><base href='https://shop.example/'>"
    return f"{head}<h1>Search results</h1><ul>{items}</ul>"
