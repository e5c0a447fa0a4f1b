"""The example pages as other systems save them: does each give the records of the clean file?"""

from __future__ import annotations

import json
import os
import re
import shutil
from collections import Counter
from itertools import cycle, product
from pathlib import Path

from deepweave.pages import read_document
from trials.capped import run
from trials.shapes import page

EXAMPLES = Path(__file__).parents[2] / "examples"
_DECLARATION = re.compile(r"<meta[^<>]*charset[^<>]*>", re.IGNORECASE)
_LONG_SCRIPT = f"<script>{'function show(item) { return item.style; } ' * 700}</script>"
NAMES = (
    *(
        "with spaces.html",
        "copy [1] (2).html",
        "UPPER.HTML",
        "old.HTM",
        "-dash.html",
        "a#1.html",
        "50% off.html",
    ),
    *('it\'s "new".html', "two\nlines.html", "吾輩.html", "cafe\u0301.html", os.fsdecode(b"caf\xe9.html")),
    *("search.php?q=a&b=*", "no ending", "x" * 250 + ".html"),
)
STRAYS = {
    "a.pdf": b"%PDF-1.7\n",
    "b.PNG": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
    "c.html": b"",
    "d.html": b"%PDF-1.4",
}


def _legacy_encoding(html: str) -> str:
    if len(re.findall("[\u4e00-\u9fff]", html)) < 20:
        return "windows-1252"
    return "shift_jis" if re.search("[\u3040-\u30ff]", html) else "gbk"


def encodings(folder: Path) -> int:
    """Extraction depends on the text alone, so the text is compared."""
    counts: Counter[tuple[str, str, bool]] = Counter()
    line_ends = cycle(("\n", "\r\n", "\r"))
    for file in sorted(EXAMPLES.glob("*/*/*.html")):
        if "live" in file.relative_to(EXAMPLES).parts:
            continue
        html = _DECLARATION.sub("", read_document(file).html)
        legacy = _legacy_encoding(html)
        for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", legacy):
            labels = {"right": encoding[:6].strip("-") if "utf" in encoding else legacy, "none": ""}
            labels["wrong"] = legacy if "utf" in encoding else "utf-8"
            for (declared, label), head in product(labels.items(), ("", _LONG_SCRIPT)):
                whole = f'<meta charset="{label}">' * bool(label) + head + html
                clean = whole.encode(encoding, "xmlcharrefreplace").decode(encoding)
                (folder / "page.html").write_bytes(clean.replace("\n", next(line_ends)).encode(encoding))
                counts[encoding, declared, read_document(folder / "page.html").html == clean] += 1
    print("| Read rightly | Declared rightly | Not declared | Declared wrongly |\n|---|---|---|---|")
    for encoding in dict.fromkeys(key[0] for key in counts):
        pairs = ((counts[encoding, each, True], counts[encoding, each, False]) for each in labels)
        print(f"| {encoding} |", " | ".join(f"{right} of {right + wrong}" for right, wrong in pairs), "|")
    return sum(count for (*_, is_right), count in counts.items() if not is_right)


def names(folder: Path) -> int:
    """Odd names and files that are no pages, in one folder with an odd name."""
    pages = folder / os.fsdecode(b"Saved [pages] \xfc")
    pages.mkdir()
    for number, name in enumerate(NAMES):
        (pages / name).write_text(page(after=f"<p>{number}"))
    for name, content in STRAYS.items():
        (pages / name).write_bytes(content)
    faults = 0
    for command in ("extract", "inspect", "ingest"):
        outcome = run(
            folder, command, pages.name, "--domain", "books", *["-f", "jsonl"] * (command != "ingest")
        )
        if command == "ingest":
            read = int(re.findall(r"(\d+) pages", outcome.output + outcome.messages)[-1])
        else:
            read = len({json.loads(line)["page"] for line in outcome.output.splitlines()})
        named = sum(f"{name}: is " in outcome.messages for name in STRAYS)
        print(
            f"{command}: {read} of {len(NAMES)} oddly named pages read; {named} of {len(STRAYS)} others named"
        )
        faults += outcome.crashed + len(NAMES) - read + len(STRAYS) - named
    return faults


def main(folder: Path) -> int:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    return encodings(folder) + names(folder)
