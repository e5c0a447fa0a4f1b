"""Pages that are wide, deep or have one huge part: does the time grow faster than the page?"""

from __future__ import annotations

import shutil
from collections.abc import Callable, Collection
from pathlib import Path

from trials.capped import Outcome, run

SIZE = 4000
_ITEM = '{"@type": "Book", "name": "B#"},'
TITLES = ("Moss and Stone", "The Salt Road", "Winter Bees", "A Map of Rain", "Low Tide", "Harbour Lights")


def many(pattern: str, count: int) -> str:
    return "".join(pattern.replace("#", str(number)) for number in range(count))


def page(inside: str = "", after: str = "", title: str = "", attributes: str = "", head: str = "") -> str:
    """A list of books. `inside`, `title` and `attributes` go into its first three records."""
    records = "".join(
        f'<li class="book"><h3><a {attributes * (at < 3)} href="/b/{at}">'
        f"{name}{title * (0 < at < 3)}</a></h3>"
        f'<span class="by">by Ann Lee</span> <b class="price">${at + 10}.99</b>{inside * (at < 3)}</li>'
        for at, name in enumerate(TITLES)
    )
    return f"<html lang=en><head>{head}</head><body><h1>Results</h1><ul>{records}</ul>{after}"


SHAPES: dict[str, Callable[[int], str]] = {
    "cells in a record": lambda n: page(many("<span>note #</span>", n // 3)),
    "classes of cell": lambda n: page(many('<div class="c#">Label #: v#</div>', n // 3)),
    "prices in a record": lambda n: page(many("<i>$#.50</i>", n // 3)),
    "lines in a record": lambda n: page(many("Line #<br>", n // 3)),
    "definitions": lambda n: page(f"<dl>{many('<dt>Key #<dd>#', n // 6)}</dl>"),
    "highlights": lambda n: page(title=many(" <mark>sea</mark> w#", n // 4)),
    "empty siblings": lambda n: page(after=many("<div></div><hr>", n)),
    "kinds of sibling": lambda n: page(
        after=many('<x-# class="c#"><a href="/#">Item #</a> $#</x-#>', n // 2)
    ),
    "short lists": lambda n: page(after=many('<h2>Part #</h2><ul class="l#"><li>A $1<li>B $2</ul>', n // 4)),
    "deep branches": lambda n: page(after=("<div>x " * 400 + "</div>" * 400) * (n // 800)),
    "deep records": lambda n: page("<div><b>$5</b>" * (n // 40) + "</div>" * (n // 40)),
    "table rows": lambda n: page(after=f"<table>{many('<tr><td>Book #<td>$#.99', n // 2)}</table>"),
    "table columns": lambda n: page(
        after=f"<table><tr>{many('<th>H#', n // 5)}{('<tr>' + many('<td>$#', n // 5)) * 4}"
    ),
    "table spans": lambda n: page(
        after=f"<table>{many('<tr><td rowspan=65000 colspan=999>B #<td>$#', n // 2)}"
    ),
    "select": lambda n: page(f"<form><select name=s>{many('<option value=#>Choice #', n)}</select></form>"),
    "form fields": lambda n: page(
        after=f"<form>{many('<label for=f#>F#</label><input id=f# name=f#>', n // 2)}"
    ),
    "long words": lambda n: page(title=" lorem ipsum" * 5 * n),
    "one word": lambda n: page(title="a" * 50 * n),
    "digits": lambda n: page(f"<p>{'1' * 20 * n}</p>", title=" 1" * 10 * n),
    "prices in a text": lambda n: page(f"<p>{'$1,299.00 - 3/4/2020 (' * n}</p>"),
    "names in a text": lambda n: page(f"<p class=author>by {'Ann Lee, Bo Wu and ' * n}</p>"),
    "labels in a text": lambda n: page(f"<p>{'ISBN: 1 | Price: ' * n}</p>"),
    "blanks and marks": lambda n: page(title="\xa0 ." * 10 * n + "e" + "\u0301\u0323" * 5 * n),
    "Han text": lambda n: page(title="1万2千円の本" * 3 * n),
    "attribute": lambda n: page(attributes=f'title="{"sea, " * 10 * n}" style="{"color:red;" * 5 * n}"'),
    "attributes": lambda n: page(attributes=many(' data-a#="#"', n // 10)),
    "class list": lambda n: page(attributes=f'class="{many("c# ", 2 * n)}"'),
    "address": lambda n: page(attributes=f'href="https://shop.example/{"../a/" * 3 * n}?{many("k#=v&", n)}"'),
    "srcset": lambda n: page(f'<img alt=cover srcset="{many("/i#.png #w, ", 2 * n)}">'),
    "style sheet": lambda n: page(
        head=f"<style>{many('.c# b{text-decoration:line-through}@media print{', n)}</style>"
    ),
    "JSON-LD": lambda n: page(head=f"<script type=application/ld+json>[{many(_ITEM, n)}0]</script>"),
    "microdata": lambda n: page(
        after=many('<p itemscope itemref="i0" id=i#><b itemprop=name>B#</b>', n // 2)
    ),
    "comments and metas": lambda n: page(head=many('<!-- # --><meta property="og:x#" content="#">', 2 * n)),
}
COMMANDS = {
    "extract": ("extract", "page.html", "--domain", "books"),
    "no domain": ("extract", "page.html"),
    "inspect": ("inspect", "page.html", "--domain", "books", "--html", "out.html"),
    "learn": ("learn", "examples.csv", "--domain", "books", "--no-styles", "--output", "out.wrapper"),
    "ingest": ("ingest", "page.html", "--domain", "books"),
}


def _tried(folder: Path, html: str, command: str) -> Outcome:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    (folder / "page.html").write_text(html, "utf-8")
    (folder / "examples.csv").write_text(
        f"page,title,price\npage.html,{TITLES[0]},$10.99\npage.html,{TITLES[4]},$14.99"
    )
    return run(folder, *COMMANDS[command])


def main(folder: Path, only: Collection[str] = ()) -> int:
    """A page four times the size may take eight times as long, not counting what a plain page takes."""
    commands = [name for name in COMMANDS if name in only] or list(COMMANDS)
    plain = {command: _tried(folder, page(), command).seconds for command in commands}
    print("| CPU seconds, at one and four times the size |", " | ".join(commands), "|")
    print("|---" * (len(commands) + 1) + "|")
    shapes, faults = [name for name in SHAPES if name in only] or list(SHAPES), 0
    for name in shapes:
        cells = []
        for command in commands:
            small, large = (_tried(folder, SHAPES[name](size), command) for size in (SIZE, 4 * SIZE))
            times = [max(0, each.seconds - plain[command]) for each in (small, large)]
            is_fault = large.crashed or times[1] > max(1, 8 * times[0])
            faults += is_fault
            cells.append(
                f"{times[0]:.1f}, {times[1]:.1f}{' FAULT' * is_fault}{' refused' * (large.status == 1)}"
            )
        print(f"| {name} |", " | ".join(cells), "|", flush=True)
    print(f"{len(shapes) * len(commands)} trials of shapes; {faults} crashed or grew too fast")
    return faults
